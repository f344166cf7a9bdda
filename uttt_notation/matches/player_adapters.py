"""Defines PlayerAdapter, through which a game asks any kind of player for its moves.

An adapter lasts for one game. This module has those for players that run inside this process: the built-in players and
Python functions. program_adapter.py has the one for outside programs.
"""

import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..engine.builtin_players import MoveChooser
from ..engine.engine import round_for_display
from ..game.state import State
from ..notations.moves import notation_for_levels
from ..referee.messages import illegal_move_message
from .clocks import Clock

# The ways to forfeit a game. These are the values of its Termination tag.
TIME_FORFEIT = "time forfeit"
ILLEGAL_MOVE = "illegal move"
ABANDONED = "abandoned"  # the player crashed or exited
FORFEIT_KINDS = TIME_FORFEIT, ILLEGAL_MOVE, ABANDONED

_TRACEBACK_FRAMES = 3


class Turn(NamedTuple):
    """All that a player may know when it is asked for a move."""

    start: State  # the position that the game started from
    squares: list[int]  # the moves so far
    state: State  # the current position
    clocks: list[Clock]  # those of X and O
    opening_move: int | None = None  # the move that the game's opening prescribes, until that opening is over

    @property
    def clock(self) -> Clock:
        """The clock of the player who is to move."""
        return self.clocks[self.state.turn]


class Reply(NamedTuple):
    """A player's legal move, and what came with it."""

    square: int
    time: float  # how long it took, in milliseconds
    metrics: Mapping[str, object] = {}  # what the player reported about its search, such as {"depth": 9}
    remark: str = ""  # any other text that the player sent


@dataclass
class Forfeit(Exception):
    """Raised when a player loses the game by failing to give a legal move in time."""

    kind: str  # one of FORFEIT_KINDS
    cause: str  # completes a sentence that starts with the player's name, such as "exited with exit code 1"
    last_sent: str = ""  # the last text that the player was sent
    stderr_tail: str = ""  # the end of its standard error, or of a function's traceback


class PlayerAdapter:
    """One player for the length of one game. `start`, `request_move` and `finish` may raise Forfeit."""

    # Most players are not asked for the moves of an opening, and simply learn of them with their first turn.
    is_asked_in_openings = False

    def start(self) -> None:
        """Prepare for the game, before any clock runs."""

    def request_move(self, turn: Turn) -> Reply:
        raise NotImplementedError

    def finish(self, turn: Turn) -> None:
        """Learn of the final position, in a game that was played to its end."""

    def close(self) -> str:
        """Release the player, and return the end of what it wrote to standard error."""
        return ""


def parse_legal_move(text: str, notation_name: str, state: State, previous_square: int | None = None) -> int:
    """Return the square of a player's move. Raises Forfeit unless the text is a legal move in this notation.

    `previous_square` is the move before, which helps to explain why a move is illegal.
    """
    notation = notation_for_levels(notation_name, state.rules.levels)
    square = notation.parse(text)
    if square is None:
        raise Forfeit(ILLEGAL_MOVE, f"answered {text[:60]!r}, which is not a move")
    if code := state.move_error(square):
        reason = illegal_move_message(
            code, square, previous_square, state.turn, state.target, state.result, state.rules, notation
        )
        raise Forfeit(ILLEGAL_MOVE, f"made an illegal move: {reason}")
    return square


def parse_answer(text: str, notation_name: str, turn: Turn) -> int:
    """Return the square that a player has answered with in this turn. Raises Forfeit unless it is a legal move."""
    return parse_legal_move(text, notation_name, turn.state, turn.squares[-1] if turn.squares else None)


def _milliseconds_since(start_time: float) -> float:
    return 1000 * (time.perf_counter() - start_time)


@dataclass
class BuiltinAdapter(PlayerAdapter):
    """A built-in player. Unless it plays at random, it reports the metrics `eval` and `nodes`."""

    choose_move: MoveChooser

    def request_move(self, turn: Turn) -> Reply:
        start_time = time.perf_counter()
        search = self.choose_move(turn.state, turn.clock.thinking_time() / 1000)
        metrics = {"eval": f"{round_for_display(search).value:.2f}", "nodes": search.nodes} if search.nodes else {}
        return Reply(search.line[0], _milliseconds_since(start_time), metrics)


@dataclass
class FunctionAdapter(PlayerAdapter):
    """A Python function as a player. It returns a move in grid notation, or a pair of that and a dict of metrics."""

    function: Callable[[Turn], object]

    def request_move(self, turn: Turn) -> Reply:
        start_time = time.perf_counter()
        try:
            answer = self.function(turn)
        except (Exception, SystemExit) as error:
            innermost_frames = traceback.format_exc(limit=-_TRACEBACK_FRAMES)
            raise Forfeit(ABANDONED, f"raised {error!r:.200}", stderr_tail=innermost_frames) from None
        match answer:
            case (move, Mapping() as metrics):
                return Reply(parse_answer(str(move), "grid", turn), _milliseconds_since(start_time), metrics)
        return Reply(parse_answer(str(answer), "grid", turn), _milliseconds_since(start_time))
