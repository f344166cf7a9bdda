"""A player for the length of one game, and the players that run in this process."""

import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..engine.builtin_players import Chooser
from ..engine.engine import round_for_display
from ..game.state import State
from ..notations.moves import notation_for_levels
from ..referee.messages import illegal_move_message
from .clocks import Clock

TIME_FORFEIT, ILLEGAL_MOVE, ABANDONED = FORFEITS = ("time forfeit", "illegal move", "abandoned")


class Turn(NamedTuple):
    """What a player may know. `clocks` are X's and O's, and `forced` is the opening's move, while there is one."""

    start: State
    squares: list[int]
    state: State
    clocks: list[Clock]
    forced: int | None = None

    @property
    def clock(self) -> Clock:
        return self.clocks[self.state.turn]


class Reply(NamedTuple):
    """A legal move, its time in milliseconds, and what the player said of it."""

    square: int
    time: float
    metrics: Mapping[str, object] = {}
    remark: str = ""


@dataclass
class Forfeit(Exception):
    """`kind` is one of FORFEITS. The `cause` completes a sentence that starts with the player's name."""

    kind: str
    cause: str
    sent: str = ""  # the last thing that it was told
    stderr_tail: str = ""


class PlayerAdapter:
    """Every method but `leave` may raise Forfeit."""

    is_asked_in_openings = False

    def get_ready(self) -> None:
        """Before any clock runs."""

    def reply(self, turn: Turn) -> Reply:
        raise NotImplementedError

    def leave(self) -> str:
        """Returns the end of what it wrote to standard error."""
        return ""


def square_of(text: str, notation: str, turn: Turn) -> int:
    """Raises Forfeit unless the text is a legal move."""
    state = turn.state
    spelling = notation_for_levels(notation, state.rules.levels)
    square = spelling.parse(text)
    if square is None:
        raise Forfeit(ILLEGAL_MOVE, f"answered {text[:60]!r}, which is no move")
    if code := state.move_error(square):
        previous = turn.squares[-1] if turn.squares else None
        why = illegal_move_message(
            code, square, previous, state.turn, state.target, state.result, state.rules, spelling
        )
        raise Forfeit(ILLEGAL_MOVE, f"made an illegal move: {why}")
    return square


def _since(started: float) -> float:
    return 1000 * (time.perf_counter() - started)


@dataclass
class BuiltinAdapter(PlayerAdapter):
    """A built-in player. One that plays at random has no figures."""

    choose: Chooser

    def reply(self, turn: Turn) -> Reply:
        started = time.perf_counter()
        found = self.choose(turn.state, turn.clock.share() / 1000)
        figures = {"eval": f"{round_for_display(found).value:.2f}", "nodes": found.work} if found.work else {}
        return Reply(found.line[0], _since(started), figures)


@dataclass
class FunctionAdapter(PlayerAdapter):
    """The function gives a move in grid notation, alone or with a dict of figures."""

    function: Callable[[Turn], object]

    def reply(self, turn: Turn) -> Reply:
        started = time.perf_counter()
        try:
            answer = self.function(turn)
        except (Exception, SystemExit) as error:
            raise Forfeit(ABANDONED, f"raised {error!r:.200}", stderr_tail=traceback.format_exc(-3)) from None
        match answer:
            case (move, Mapping() as figures):
                return Reply(square_of(str(move), "grid", turn), _since(started), figures)
        return Reply(square_of(str(answer), "grid", turn), _since(started))
