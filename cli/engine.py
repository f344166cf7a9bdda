"""uttt solve, uttt analyse and uttt generate"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import tee
from typing import TYPE_CHECKING, Annotated, Any

import typer

from uttt_notation import UtttError

from .console import complain, note, say, say_json
from .convert import write_games
from .groups import AsJson, Choosing, Files, Output, Paper, Reading, RulesFlag, To, ToNotation, flag

if TYPE_CHECKING:
    from uttt_notation.engine.review import Budget
    from uttt_notation.record import Record

    from .session import Session


def solve(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A position a line, in any notation; - is standard input.", show_default=False
        ),
    ],
    seconds: Annotated[float, typer.Option(metavar="S", help="The time for each position.")] = 10,
    rules: RulesFlag = "standard",
    as_json: AsJson = False,
) -> None:
    """The exact value and a best move of each position, or unknown if the time runs out. Not for recursive games.

    \b
    uttt solve endgames.txt --seconds 60
    uttt convert game.upgn --to positions | tail -20 | uttt solve -
    """
    from uttt_notation.engine.solver import require_searchable, solve_all
    from uttt_notation.formats.position_lists import each_position
    from uttt_notation.formats.source import open_source
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.game.state import RESULTS, SIDES, State
    from uttt_notation.notations.moves import default_spellings
    from uttt_notation.notations.positions import ufen
    from uttt_notation.options import Notes, Options

    require_searchable(State(parse_rules(rules)))
    errors: list[str] = []
    solved = 0
    with open_source(file, Options(), Notes(note)) as source:
        states, to_solve = tee(each_position(source, parse_rules(rules), errors))
        for state, (result, best, nodes) in zip(states, solve_all(to_solve, seconds), strict=True):
            value, move, solved = (
                RESULTS[result] if result else None,
                None if best is None else default_spellings()[best],
                solved + 1,
            )
            if as_json:
                say_json({"position": ufen(state), "value": value, "best": move, "nodes": nodes})
            else:
                verdict = (f"unknown after {seconds:g} s", "X wins", "O wins", "draw")[result]
                say(f"{ufen(state)}  {verdict}{f'; best for {SIDES[state.turn]} is {move}' if move else ''}")
            sys.stdout.flush()
        for error in errors[:20]:
            complain(error)
        if source.damage or not solved:
            raise source.error(
                source.damage[0] if source.damage else "there is no position in it; for whole games, use `uttt analyse`"
            )
    raise typer.Exit(bool(errors))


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


def generate(
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many games.")] = 100,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="The same seed gives the same games.")] = 0,
    rules: RulesFlag = "standard",
    players: Annotated[
        str,
        typer.Option(metavar="LIST", help="random, or simulations a move; with several, all play all on both sides."),
    ] = "random",
    first: Annotated[str, flag(None, "--first", "X|O", "Who starts (default: X).")] = "X",
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
) -> None:
    """Play seeded games between random players or tree searches. Only random players play recursive games.

    \b
    uttt generate --games 100000 --rules lose-turn -o random.parquet
    uttt generate --games 600 --players random,100,1000 --seed 7 -o league.upgn
    """
    from uttt_notation.bulk.part import Games
    from uttt_notation.bulk.writing import Writer, choose_format
    from uttt_notation.engine.generate import Tournament, strength
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.options import Notes, Options

    from .session import Bar

    strengths = [strength(player) for player in players.split(",")]
    tournament = Tournament(games, seed, parse_rules(rules), strengths, Options.from_text(first=first).first or 0)
    bar = Bar(games)
    bar.hidden = output in (None, "-") and sys.stdout.isatty()

    def played() -> Iterator[Games]:
        for some in tournament.play(processes=True):
            bar.advance(len(some), "playing")
            yield some
        bar.clear()

    try:
        write_games(played(), Writer(choose_format(to, output, "upgn"), to_notation, Notes(note)), output)
    finally:
        bar.clear()
