"""uttt analyse"""

import sys
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from uttt_notation import UtttError

from .console import note, say_json
from .convert import write_games
from .groups import AsJson, Choosing, Files, Output, Paper, Reading, To

if TYPE_CHECKING:
    from uttt_notation.engine.review import Budget
    from uttt_notation.record import Record

    from .session import Session


def analyse(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    output: Output = None,
    to: To = None,
    puzzles: Annotated[
        bool, typer.Option("--puzzles", help="Write positions with one winning move instead; -o may be a .pdf.")
    ] = False,
    nodes: Annotated[int, typer.Option(min=0, metavar="N", help="The solver's budget for each game.")] = 1_000_000,
    simulations: Annotated[
        int, typer.Option(min=1, max=1_000_000, metavar="N", help="The search's budget for each earlier ply.")
    ] = 5_000,
    paper: Paper = "A4",
    as_json: AsJson = False,
) -> None:
    """Show where each game was won and lost: proved backwards from its end, and estimated before that.

    Writes the games with values, ? and ?? for proved mistakes, and better lines.
    The same --seed and budgets give the same output. Not for recursive games.

    \b
    uttt analyse club.upgn -o analysed.upgn
    uttt analyse club.upgn --puzzles -o puzzles.pdf
    """
    from uttt_notation.bulk.writing import Writer, choose_format
    from uttt_notation.compiled import require
    from uttt_notation.engine.review import Budget

    from .session import session

    require("analyse")
    if as_json and (puzzles or output == "-"):
        raise UtttError("--json prints each ply's value; for puzzles or games as JSON, use --to jsonl")
    printed = puzzles and (output or "").lower().endswith(".pdf")
    with session(files, reading, choosing) as run:
        records = _reviewed(run, Budget(nodes, simulations, choosing.seed), puzzles, as_json)
        if printed and output:
            _print_puzzles(records, output, paper, run)
        elif as_json and not output:
            for _ in records:
                pass
        else:
            writer = Writer(choose_format(to, output, "upgn"), None, run.notes)
            write_games(([record] for record in records), writer, output, run)


def _review(
    record: "Record", budget: "Budget", puzzles: bool, stop: bytearray
) -> tuple["Record | None", dict[str, Any]]:
    from uttt_notation.engine.review import Review
    from uttt_notation.game.state import RESULTS
    from uttt_notation.notations.moves import default_spellings

    review, names = Review(record, budget, stop, estimates=not puzzles), default_spellings()
    plies = [
        {
            "move": names[square],
            "value": RESULTS[after.result] if after.result else None,
            "eval": after.value,
            "best": None if before.best is None else names[before.best],
        }
        for square, before, after in zip(record.main.squares, review.judged, review.judged[1:], strict=False)
    ]
    return review.puzzle() if puzzles else review.annotated(), {
        "file": record.file,
        "game": record.number,
        "plies": plies,
    }


def _reviewed(run: "Session", budget: "Budget", puzzles: bool, as_json: bool) -> Iterator["Record"]:
    from uttt_notation.threads import in_order

    from .session import Bar

    def searchable() -> Iterator["Record"]:
        for record in run.collection.records():
            if record.rules.recursive:
                run.notes.add("recursive", "recursive games are not searched, and are left out")
                run.invalid += 1
            else:
                yield record

    stop, hidden = bytearray(1), run.bar.hidden or (as_json and sys.stdout.isatty())
    run.bar.hidden, bar = True, Bar(None)
    bar.hidden = hidden
    try:
        for done, (record, row) in enumerate(
            in_order((partial(_review, each, budget, puzzles, stop) for each in searchable()), stop=stop), 1
        ):
            bar.advance(1, f"analysed {done:,}")
            if as_json:
                say_json(row)
            if record:
                yield record
    finally:
        bar.clear()


def _print_puzzles(records: Iterator["Record"], output: str, paper: str, run: "Session") -> None:
    from uttt_notation.formats.output import refuse_inputs, whole_file
    from uttt_notation.render.paper import paper_size, write_puzzle_sheet
    from uttt_notation.render.words import counted

    refuse_inputs(output, run.collection.files)
    paper_size(paper)
    if found := list(records):
        with whole_file(output) as stream:
            write_puzzle_sheet(stream, found, paper)
    note(
        f"wrote {counted(len(found), 'puzzle')} to {output}"
        if found
        else "no position with just one winning move was found"
    )
