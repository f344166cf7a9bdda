"""`uttt training` exports games as NumPy arrays for training a network."""

from functools import partial
from typing import Annotated

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.collection.training import TrainingExport
from uttt_notation.formats.numeric.training import training_format
from uttt_notation.pipeline.writer import GameWriter

from ..options import Files, FilterFlags, ReadFlags, Scheduler, flag
from ..output import save_games
from ..session import open_session


def training(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    output: Annotated[str, flag("-o --output", "FILE.npz", "The file to write.")],
    symmetries: Annotated[bool, flag("--symmetries", None, "Write each position in all eight mirror images.")] = False,
    test: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="The share of positions that the array is_test marks."),
    ] = 0.1,
    eval_side: Annotated[
        str | None,
        flag("--eval-side", "X|mover", "Whose score the bots' own evaluations are. By default the results decide."),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Export games as arrays for training a network.

    Each position gives input planes from the side of the player to move, a mask of the legal moves,
    and targets for the move and the value.

    \b
    uttt training selfplay.parquet -o data.npz
    uttt training analysed.upgn --symmetries --test 0.05 -o data.npz
    """
    if not output.lower().endswith(".npz") and output != "-":
        raise UtttError(f"{output}: training data is an npz file, so end its name with .npz")
    export = TrainingExport(symmetries, test, eval_side)
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        writer = GameWriter(training_format(partial(export.arrays, notes=session.notes)), None, session.notes)
        save_games(session.collection.batches(), writer, output, session)
