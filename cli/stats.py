"""uttt stats and uttt explore"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from uttt_notation import UtttError

from .console import note, say, say_board, say_json, say_table
from .groups import AsJson, By, Choosing, Depth, Files, Reading, Scheduler, flag

if TYPE_CHECKING:
    import pandas as pd

    from uttt_notation.stats.summary import Summary

    from .session import Session

TABLE_HELP = (
    "Just one table: results, first-player, lengths, first-moves, openings, squares, boards, free-choices, "
    "free-choice-results, sends, falls, lines, phases, advice or thrown-wins."
)


def stats(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    depth: Depth = 1,
    by: By = None,
    table: Annotated[str | None, flag(None, "--table", "NAME", TABLE_HELP)] = None,
    top: Annotated[
        int | None, flag(None, "--top", "N", "Rows to show of a long table (default: 15, or 200 with --table).", min=1)
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print a table as CSV; openings unless --table says otherwise.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Results, lengths, openings, squares and boards, with 95% intervals. Rule sets are never pooled.

    \b
    uttt stats league.upgn --depth 2
    uttt stats league.upgn --table first-player --by X
    uttt stats league.upgn --table advice
    uttt stats league.upgn --table squares --csv > squares.csv
    """
    from uttt_notation.api import jobs
    from uttt_notation.stats.summary import Summary

    from .session import session

    if as_json and as_csv:
        raise UtttError("choose --json or --csv, not both")
    with session(files, reading, choosing, scheduler) as run:
        if table or as_csv:
            frame = jobs.named_table(run.collection, table or "openings", by, depth)
            if say_if_empty(run, len(frame.columns) > 1):
                _one_table(frame, table, top or 200, as_json, as_csv)
            return
        found = run.collection.sums(partial(Summary.of, depth=depth), jobs.tag_named(by))
        say_if_empty(run, bool(found))
        for (rules, value), summary in found.items():
            if as_json:
                head = {"rules": str(rules), **({"by": {by: value}} if by else {}), "games": summary.games}
                say_json(head | {"skipped": run.collection.left_out[rules.bits]} | summary.as_json())
            else:
                _overview(f"{rules} rules{f', {by} = {value}' if by else ''}", summary, top or 15)


def say_if_empty(run: "Session", found: bool) -> bool:
    run.bar.clear()
    if not found and run.games:
        note("no game is left to count")
    return found


def _one_table(frame: "pd.DataFrame", name: str | None, most: int, as_json: bool, as_csv: bool) -> None:
    from uttt_notation.formats.fields import guard_formula
    from uttt_notation.stats.advice import CAVEAT

    from .console import output

    if as_json:
        for row in frame.to_dict("records"):
            say_json({str(key): value for key, value in row.items()})
    elif as_csv:
        texts = {
            str(column): frame[column].map(lambda text: text and guard_formula(text))
            for column in frame
            if frame[column].dtype.kind not in "biuf"
        }
        with output(None) as stream:
            stream.write(
                frame.assign(**texts).rename(columns=guard_formula).to_csv(index=False, lineterminator="\n").encode()
            )
    elif name == "advice":
        say_table(frame.drop(columns=["id", "measure"]), most=most)
        say(f"The effect is in percentage points of score. {CAVEAT}")
    else:
        say_table(frame, most=most)


def _overview(heading: str, summary: "Summary", top: int) -> None:
    from uttt_notation.render.words import counted
    from uttt_notation.stats import tables

    say(f"== {heading}: {counted(summary.games, 'game')} ==\n", bold=True)
    if undecided := int(summary.results[0]):
        say(f"{counted(undecided, 'game')} with no result: counted in lengths and squares, but in no score.\n")
    say_table(tables.results(summary), "Results (1-0 is a win for X, whoever started)")
    say_table(tables.first_player(summary), "The side that started")
    say_table(tables.lengths(summary), "Length")
    openings = tables.openings(summary, 100_000).drop(columns=["share", "share_low", "share_high"])
    say_table(openings, "Openings, mirror images folded; the score is the starter's", top)
    say_table(
        tables.boards(summary).drop(columns=["games", "drawn_share", "drawn_low", "drawn_high"]), "Who wins each board"
    )
    say("More with --table: first-moves, squares, free-choices, lines, advice and others (see --help).\n", dim=True)


def explore(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    moves: Annotated[
        str | None, flag(None, "--moves", "MOVES", 'The moves that lead to the position, as in "e5 d6".')
    ] = None,
    position: Annotated[
        str | None, flag(None, "--position", "TEXT", "The position, in any notation; --moves then go on from it.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Keep mirror images apart.")] = False,
    as_json: AsJson = False,
    scheduler: Scheduler = None,
) -> None:
    """The moves played from a position and how they scored, with move orders and mirror images merged.

    \b
    uttt explore league.upgn
    uttt explore league.upgn --moves "e5 d6" --player Ada --side first
    """
    from uttt_notation.api import jobs
    from uttt_notation.filters import typed_goal, typed_moves
    from uttt_notation.notations.moves import default_spellings
    from uttt_notation.notations.positions import ufen
    from uttt_notation.render.words import counted
    from uttt_notation.stats.reach import Goal
    from uttt_notation.stats.summary import tally

    from .session import session

    before, levels, text = typed_goal(position or "")
    more_levels, more = typed_moves(moves or "")
    goal = Goal(before + more, more_levels if more else levels, text)
    with session(files, reading, choosing, scheduler) as run:
        found = jobs.continuations(run.collection, goal, exact)
        say_if_empty(run, bool(found))
        for state, seen in found.values():
            if as_json:
                played = {
                    default_spellings(state.rules.levels)[square]: tally(seen.moves[square].tolist())
                    for square in seen.played()
                }
                say_json({"rules": str(state.rules), "position": ufen(state), "games": seen.games, "moves": played})
                continue
            if state.decided:
                say_board(state, goal.moves[-1] if goal.moves else None)
            heading = f"{seen.games:,} of {counted(seen.seen, 'game')} under {state.rules} rules reached this position"
            if seen.played():
                table = seen.table(named=not state.decided and not state.rules.recursive)
                say_table(table, f"{heading}; the score is the mover's", bars=True)
            else:
                say(heading)
