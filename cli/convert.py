"""uttt convert and uttt select"""

import sys
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from uttt_notation import UtttError

from . import console
from .console import note
from .groups import Choosing, Files, Output, Reading, Scheduler, To, ToNotation, flag

if TYPE_CHECKING:
    from uttt_notation.bulk.part import Games
    from uttt_notation.bulk.writing import Writer

    from .session import Session


def convert(
    files: Files,
    reading: Reading,
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
    scheduler: Scheduler = None,
) -> None:
    """Write games in another format or notation. `uttt formats` lists them.

    \b
    uttt convert selfplay.txt -o selfplay.parquet
    uttt convert club.upgn --to text --to-notation board-cell
    uttt convert runs/ --tags-from-path "{X}-vs-{O}/*" -o all.upgn.gz
    """
    from uttt_notation.bulk.writing import Writer, choose_format

    from .session import session

    format = choose_format(to, output)
    with session(files, reading, scheduler=scheduler) as run:
        write_games(run.collection.games(), Writer(format, to_notation, run.notes), output, run)


def select(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
    split: Annotated[
        str | None, flag(None, "--split", "TAG", "Write a file for each value of this tag, into the folder -o.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Choose games by player, result, date, tag, length, opening or position. Writes UPGN unless told otherwise.

    \b
    uttt select league.upgn --player Ada --result loss
    uttt select big.parquet --opening "e5 d6" --unique --sample 100 -o study.upgn
    uttt select league.upgn --split Event -o events/
    """
    from uttt_notation.bulk.writing import Writer, choose_format

    from .session import session

    if split and output in (None, "-"):
        raise UtttError("--split needs a folder to write into: name it with -o")
    format = choose_format(to, None if split else output, "upgn")
    with session(files, reading, choosing, scheduler) as run:
        writer = Writer(format, to_notation, run.notes)
        if split and output:
            from uttt_notation.bulk.split import write_split

            count = write_split(run.collection.batches(), split, writer, output, run.collection.files)
            note(f"wrote {count:,} files into {output}")
            _finish(writer, run)
        else:
            write_games(run.collection.games(), writer, output, run)
        if run.games:
            note(f"selected {writer.written:,} of {run.games:,} games")


def write_games(
    all_games: Iterable["Games"], writer: "Writer", output: str | None, run: "Session | None" = None
) -> None:
    """With no game to write, an existing output is left as it is."""
    from uttt_notation.formats.output import refuse_inputs
    from uttt_notation.render.words import counted

    if run:
        refuse_inputs(output or "-", run.collection.files)
        run.bar.hidden = output in (None, "-") and sys.stdout.isatty()
    games = (some for some in map(writer.held, all_games) if len(some))
    if (first := next(games, None)) is not None:
        with console.output(output, writer.format.binary) as stream:
            writer.write_held(chain([first], games), stream, output or "")
    if run:
        run.bar.clear()
        _finish(writer, run)
    if output not in (None, "-"):
        note(
            f"wrote {counted(writer.written, 'game')} to {output}"
            if writer.written
            else f"no games to write, so {output} is untouched"
        )
    if writer.left_out and not run:
        raise typer.Exit(1)


def _finish(writer: "Writer", run: "Session") -> None:
    if writer.left_out:
        note(f"left out {writer.left_out:,} of the games, which {writer.format.name} cannot hold")
        run.invalid += writer.left_out
