"""`uttt convert` writes games in another format or notation."""

import os
from typing import Annotated

from uttt_notation.pipeline.writer import GameWriter, choose_format

from ..options import Files, Output, ReadFlags, Scheduler, To, ToNotation, flag
from ..output import save_games, save_into_folder
from ..session import open_session


def convert(
    files: Files,
    read_flags: ReadFlags,
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
    portable: Annotated[
        bool,
        flag("--portable", None, "For upgn, utn and ugn: write only what other programs with that format can read."),
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Write games in another format or notation. `uttt formats` lists them.

    \b
    uttt convert selfplay.txt -o selfplay.parquet
    uttt convert club.upgn --to text --to-notation board-cell
    uttt convert runs/ --tags-from-path "{X}-vs-{O}/*" -o all.upgn.gz
    uttt convert club.upgn --to utn --portable -o games/
    """
    format = choose_format(to, output, portable=portable)
    with open_session(files, read_flags, scheduler=scheduler) as session:
        writer = GameWriter(format, to_notation, session.notes)
        if format.one_game_per_file and output and output.endswith(("/", os.sep)):
            save_into_folder(None, writer, output, session)
        else:
            save_games(session.collection.batches(), writer, output, session)
