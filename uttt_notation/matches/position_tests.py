"""Asks players for their move in each of a set of positions, and judges the answers. This is `uttt test`.

Each game of the set is one *task*: the position after its last move. A program is started afresh for every task.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from typing import NamedTuple

from ..basics.errors import check_count
from ..basics.notes import Notes
from ..basics.text import format_count, printable_text
from ..basics.threads import run_in_order
from ..engine.puzzles import GRADE_TAG
from ..game.rules import parse_rules
from ..game.state import State, score_sheet_label
from ..notations.moves import GRID
from ..records.game_tree import GameTree
from .answer_judge import AnswerJudge
from .bot_process import ProcessSupervisor
from .clocks import Clock, TimeControl
from .codingame import FOLLOW_THE_LIST_ADVICE, CodinGameAdapter
from .concurrent_games import run_games
from .player_adapters import Forfeit, PlayerAdapter, Turn
from .players import Player
from .settings import PlayerSpec, PlaySettings, choose_concurrency, make_players, make_time_control

SOLVED, FAILED, UNREACHED = "solved", "failed", "unreached"

_IGNORED_LIST_ADVICE = (
    "CodinGame's protocol can lead a bot to a position only by listing one legal move at a time. A bot that ignores "
    f"the list is tested only where it repeats the game's moves by itself. {FOLLOW_THE_LIST_ADVICE}"
)
_NO_MOVES_ADVICE = "a bot without start positions needs whole games, such as those that `uttt analyse --errors` writes"


class PositionTask(NamedTuple):
    """A position to find a move in, and the way to it."""

    number: int
    states: list[State]  # from the start of the game to the position
    squares: list[int]  # the moves between those
    has_start_position: bool

    @property
    def state(self) -> State:
        return self.states[-1]


class TaskResult(NamedTuple):
    """How one player did in one task."""

    player: str
    task: PositionTask
    outcome: str  # SOLVED, FAILED, or UNREACHED if the player could not be led to the position
    square: int | None = None  # its answer, if it gave a legal one
    reason: str = ""  # why it was not solved; this completes a sentence that starts with the player's name
    advice: str = ""  # how such a position could be reached


def tasks_from_games(games: Iterable[GameTree], report_bad_game: Callable[[str], None]) -> list[PositionTask]:
    """Return the task of each game. That of a puzzle is its start position, because its moves are the solution.

    A task has its game's number, or its place among all the games if they come from several files.
    """
    games = list(games)
    has_distinct_numbers = len({game.number for game in games}) == len(games)
    tasks = []
    for place, game in enumerate(games, 1):
        squares = [] if GRADE_TAG in game.tags else game.main.squares
        states = game.positions()[: len(squares) + 1]
        number = game.number if has_distinct_numbers else place
        if game.rules.recursive:
            report_bad_game(f"game {number} is recursive, so the engine cannot judge a move in it")
        elif states[-1].result:
            report_bad_game(f"game {number} is over, so it has no move to find")
        else:
            tasks.append(PositionTask(number, states, squares, game.has_position))
    return tasks


class PositionTester:
    """Tests some players. Raises UtttError if a player or a setting is wrong."""

    def __init__(self, named_specs: list[tuple[str, PlayerSpec]], settings: PlaySettings, notes: Notes) -> None:
        self.players = make_players(named_specs, settings.options)
        self._time_control = make_time_control(settings, self.players, notes)
        self._concurrency = choose_concurrency(settings.concurrency, notes)
        self._seed = settings.seed
        self._notes = notes

    def run(
        self, tasks: Sequence[PositionTask], solver_nodes: int, on_progress: Callable[[str], None] = lambda text: None
    ) -> list[TaskResult]:
        """Return each player's result in each task, in the order of the tasks.

        `on_progress` is called once for each answer, and once more for each task when it has been judged.
        """
        check_count("solver_nodes", solver_nodes)
        self._note_unusual_rules(tasks)
        questions = (
            partial(_ask_player, player, task, self._time_control, self._seed)
            for task, player in product(tasks, self.players)
        )
        answers = {}
        with closing(run_games(partial(next, questions, None), self._concurrency)) as new_answers:
            for answer in new_answers:
                answers[answer.task.number, answer.player] = answer
                on_progress("asking the players")

        # The engine starts only now, so that it takes no time from the players.
        answers_by_task = ([answers[task.number, player.name] for player in self.players] for task in tasks)
        stop = bytearray(1)
        jobs = (partial(_judge_answers, task_answers, solver_nodes, stop) for task_answers in answers_by_task)
        results = []
        lost_count = 0
        for task_results, is_lost in run_in_order(jobs, stop=stop):
            results += task_results
            lost_count += is_lost
            on_progress("judging the answers")
        if lost_count:
            message = f"in {format_count(lost_count, 'position')}, every move loses, so any legal move counts as right"
            self._notes.add("lost", message)
        self._note_unreached(results)
        return results

    def _note_unreached(self, results: list[TaskResult]) -> None:
        """Add a note for each player and each kind of reason why it could not be led to a position."""
        unreached = defaultdict(list)
        for result in results:
            if result.outcome == UNREACHED:
                unreached[result.player, result.advice].append(result)
        for (player, advice), [first, *others] in unreached.items():
            count = format_count(1 + len(others), "position")
            message = f"{player} could not be led to {count}. For position {first.task.number}, it {first.reason}"
            self._notes.add(f"{player} {advice}", message)
        for _, advice in unreached:
            if advice:
                self._notes.add(advice, advice)

    def _note_unusual_rules(self, tasks: Sequence[PositionTask]) -> None:
        codingame_rules = parse_rules(CodinGameAdapter.usual_rules)
        other_rules = next((task.state.rules for task in tasks if task.state.rules != codingame_rules), None)
        if other_rules is not None and any(player.protocol is CodinGameAdapter for player in self.players):
            message = (
                f"answers are judged under {other_rules} rules, but CodinGame plays {codingame_rules}; "
                "--rules sets the rules of games that state none"
            )
            self._notes.add("rules", message)


def _ask_player(
    player: Player, task: PositionTask, time_control: TimeControl, seed: int, supervisor: ProcessSupervisor
) -> TaskResult:
    """Get a player's move in a task. If the move is legal, the result is SOLVED until it has been judged."""
    start = task.states[0]
    protocol = player.protocol
    if protocol and (feature := protocol.unsupported_feature(start.rules, start if task.has_start_position else None)):
        reason = f"uses the {protocol.protocol} protocol, which cannot express {feature}"
        advice = "" if protocol.unsupported_feature(start.rules, None) else _NO_MOVES_ADVICE
        return TaskResult(player.name, task, UNREACHED, reason=reason, advice=advice)

    # Every player gets the same random numbers, so that two versions differ only by what was changed.
    rng = random.Random(f"{seed} {task.number}")
    clocks = [player.new_clock(time_control), player.new_clock(time_control)]
    adapter = player.make_adapter(task.state.turn, start.rules, time_control, rng, supervisor)
    outcome_of_forfeit = UNREACHED
    try:
        adapter.start()
        if departure := _lead_to_position(adapter, task, clocks):
            return TaskResult(player.name, task, UNREACHED, reason=departure, advice=_IGNORED_LIST_ADVICE)
        outcome_of_forfeit = FAILED
        reply = adapter.request_move(Turn(start, task.squares, task.state, clocks))
        return TaskResult(player.name, task, SOLVED, reply.square)
    except Forfeit as forfeit:
        reason, traceback = forfeit.cause, forfeit.stderr_tail
    finally:
        stderr_tail = adapter.close()
    if outcome_of_forfeit == UNREACHED:
        reason = f"failed on the way there: it {reason}"
    if error_lines := (traceback or stderr_tail).strip().splitlines():
        reason += f"; its last line on standard error was: {error_lines[-1]}"
    return TaskResult(player.name, task, outcome_of_forfeit, reason=printable_text(reason))


def _lead_to_position(adapter: PlayerAdapter, task: PositionTask, clocks: list[Clock]) -> str:
    """Have a bot play its side's moves of the task, if it needs that. Returns words for its first other move, or ""."""
    if not adapter.is_asked_in_openings:
        return ""
    for ply, square in enumerate(task.squares):
        if task.states[ply].turn != task.state.turn:
            continue
        turn = Turn(task.states[0], task.squares[:ply], task.states[ply], clocks, opening_move=square)
        reply = adapter.request_move(turn)
        turn.clock.spend(reply.time)
        if reply.square != square:
            played, listed = GRID.square_names[reply.square], GRID.square_names[square]
            return f"played {played} at {score_sheet_label(task.states[: ply + 1])}, where only {listed} was listed"
    return ""


def _judge_answers(answers: list[TaskResult], solver_nodes: int, stop: bytearray) -> tuple[list[TaskResult], bool]:
    """Judge all the answers to one task. Also returns whether its position is proved to be lost."""
    squares = {answer.square for answer in answers if answer.square is not None}
    if not squares:
        return answers, False
    judge = AnswerJudge(answers[0].task.state, solver_nodes, stop)
    errors = {square: judge.describe_error(square) for square in sorted(squares)}
    results = []
    for answer in answers:
        error = "" if answer.square is None else errors[answer.square]
        results.append(answer._replace(outcome=FAILED, reason=f"played {error}") if error else answer)
    return results, judge.is_lost


class PlayerSummary(NamedTuple):
    """One player's results in all the tasks. The lists have the numbers of tasks."""

    player: str
    positions: int
    solved: int
    failed: list[int]
    unreached: list[int]
    compared_with: str | None  # the player named before this one
    fixed: list[int]  # solved, where that player failed
    broken: list[int]  # failed, where that player solved


def summarise_results(results: Sequence[TaskResult]) -> Iterator[PlayerSummary]:
    """Yield a summary for each player, in order."""
    previous_name = None
    previous = {outcome: set[int]() for outcome in (SOLVED, FAILED)}
    for name in dict.fromkeys(result.player for result in results):
        own_results = [result for result in results if result.player == name]
        numbers = {
            outcome: {result.task.number for result in own_results if result.outcome == outcome}
            for outcome in (SOLVED, FAILED, UNREACHED)
        }
        yield PlayerSummary(
            player=name,
            positions=len(own_results),
            solved=len(numbers[SOLVED]),
            failed=sorted(numbers[FAILED]),
            unreached=sorted(numbers[UNREACHED]),
            compared_with=previous_name,
            fixed=sorted(numbers[SOLVED] & previous[FAILED]),
            broken=sorted(numbers[FAILED] & previous[SOLVED]),
        )
        previous_name, previous = name, numbers
