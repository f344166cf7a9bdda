"""`uttt test` asks bots for their move in each of a file's positions, and says what was fixed and what broke."""
# ruff: noqa: PT028 - the function `test` is a command, and not one of pytest's tests

from itertools import pairwise
from typing import Annotated

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.text import format_count, join_names
from uttt_notation.matches.answer_judge import DEFAULT_SOLVER_NODES
from uttt_notation.matches.position_tests import (
    FAILED,
    PlayerSummary,
    PositionTask,
    PositionTester,
    TaskResult,
    summarise_results,
    tasks_from_games,
)
from uttt_notation.records.batch_to_trees import batch_to_trees

from ..console import print_error, print_json, print_line, print_rows
from ..match_options import Players, PlayFlags, parse_player
from ..options import AsJson, ReadFlags, flag
from ..progress import ProgressBar
from ..session import Session, open_session

_MAX_BAD_GAMES_SHOWN = 3
_MAX_FAILURES_SHOWN = 10
_MAX_NUMBERS_SHOWN = 30


def test(
    players: Players,
    positions: Annotated[
        str, flag("--positions", "FILE", "Games in any format. Each sets the position after its last move.")
    ],
    play_flags: PlayFlags,
    read_flags: ReadFlags,
    solver_nodes: Annotated[
        int, typer.Option(min=0, metavar="N", help="The solver's budget for proving a position, and each answer.")
    ] = DEFAULT_SOLVER_NODES,
    as_json: AsJson = False,
) -> None:
    """Ask bots for their move in each of some positions. Each is compared with the one named before it.

    An answer is right if it keeps the proved result or, where there is no proof, is not even an inaccuracy.

    \b
    uttt analyse match.upgn --player old --errors -o errors.upgn
    uttt test old=./old new=./new --positions errors.upgn
    uttt test mine=ugi:./engine --positions puzzles.upgn --nodes 100000
    """
    with open_session([positions], read_flags) as session:
        tester = PositionTester([parse_player(text) for text in players], play_flags.to_settings(), session.notes)
        tasks = _read_tasks(session)
        if not tasks:
            return
        bar = session.bar = ProgressBar(len(tasks) * (len(players) + 1))
        results = tester.run(tasks, solver_nodes, lambda description: bar.advance(1, description))
        bar.clear()

        summaries = list(summarise_results(results))
        if as_json:
            for summary in summaries:
                print_json(summary._asdict())
        else:
            _print_failures(results, summaries)
            _print_summaries(summaries)


def _read_tasks(session: Session) -> list[PositionTask]:
    """Read the positions. A game that sets none counts as invalid. Raises UtttError if that is so of every game."""
    problems: list[str] = []
    games = (game for batch in session.collection.batches() for game in batch_to_trees(batch.without_annotations()))
    tasks = tasks_from_games(games, problems.append)
    session.bar.clear()
    if problems and not tasks:
        raise UtttError(
            f"none of these games sets a position to test ({problems[0]}); "
            "`uttt analyse --errors` makes positions from finished games"
        )
    for problem in problems[:_MAX_BAD_GAMES_SHOWN]:
        print_error(problem)
    if problems:
        session.notes.add("no task", f"left out {format_count(len(problems), 'game')} with no position to test")
    session.invalid_count += len(problems)
    return tasks


def _print_failures(results: list[TaskResult], summaries: list[PlayerSummary]) -> None:
    """Print each player's first wrong answers, starting with those that the player before it got right."""
    for summary in summaries:
        failures = [each for each in results if each.player == summary.player and each.outcome == FAILED]
        failures.sort(key=lambda failure: failure.task.number not in summary.broken)
        for failure in failures[:_MAX_FAILURES_SHOWN]:
            print_line(f"Position {failure.task.number}: {failure.player} {failure.reason}")
        if len(failures) > _MAX_FAILURES_SHOWN:
            print_line(f"... and {len(failures) - _MAX_FAILURES_SHOWN:,} more, whose numbers --json gives")
        if failures:
            print_line()


def _print_summaries(summaries: list[PlayerSummary]) -> None:
    rows = []
    for summary in summaries:
        counts = summary.positions, summary.solved, len(summary.failed), len(summary.unreached)
        rows.append([summary.player, *(f"{count:,}" for count in counts)])
    print_rows(["player", "positions", "solved", "failed", "not reached"], rows, is_numeric=[False, *[True] * 4])

    for previous, summary in pairwise(summaries):
        print_line(f"\nFrom {previous.player} to {summary.player}", bold=True)
        print_line(f"Fixed: {_describe_positions(summary.fixed)}")
        print_line(f"Broken: {_describe_positions(summary.broken)}")
        if not_compared := sorted({*previous.unreached, *summary.unreached}):
            print_line(f"Not compared, as one or both did not get there: {_describe_positions(not_compared)}")


def _describe_positions(numbers: list[int]) -> str:
    if not numbers:
        return "none"
    return f"{format_count(len(numbers), 'position')} ({join_names(list(map(str, numbers)), _MAX_NUMBERS_SHOWN)})"
