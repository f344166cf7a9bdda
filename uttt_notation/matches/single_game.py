"""One game of a match, as a record."""

import random
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date

from ..basics.text import clean_comment, printable_text
from ..game.state import State, win_for
from ..notations.moves import default_square_names
from ..records.game_tree import GameTree, MoveNode, Variation
from ..records.metrics import metrics_comment
from .bot_process import ProcessSupervisor
from .player_adapters import Forfeit, PlayerAdapter, Reply, Turn
from .schedule import MatchPlan, Opening, ScheduledGame


@dataclass
class PlayedGame:
    """`loser` is the name of whoever forfeited, and `strayer` that of a bot that did not keep to the opening."""

    tree: GameTree
    forfeit: Forfeit | None = None
    loser: str = ""
    opening_ignored_by: str = ""


def play_game(plan: MatchPlan, fixture: ScheduledGame, opening: Opening, warden: ProcessSupervisor) -> PlayedGame:
    """Raises UtttError if a bot cannot be started."""
    game = _Game(plan, fixture, opening)
    last_words = ["", ""]

    def leave(side: int, seat: PlayerAdapter) -> None:
        last_words[side] = seat.leave()

    with ExitStack() as stack:
        seats = []
        for side, player in enumerate(fixture.players):
            chance = random.Random(f"{plan.seed} {fixture.number} {side}")
            seats.append(player.seated(side, plan.time_control, chance, warden))
            stack.callback(leave, side, seats[side])
        try:
            game.play(seats, warden.stop)
        except Forfeit as forfeit:
            stack.close()
            forfeit.stderr_tail = (forfeit.stderr_tail or last_words[game.side]).strip()
            game.end_by(forfeit)
    return game.played


class _Game:
    """`side` is that of the player who is being waited for."""

    def __init__(self, plan: MatchPlan, fixture: ScheduledGame, opening: Opening) -> None:
        self._names = [player.name for player in fixture.players]
        self._clocks = [player.clock(plan.time_control) for player in fixture.players]
        self._opening = opening.squares
        tags = fixture.tags(plan.time_control) | {"Date": f"{date.today():%Y.%m.%d}"}
        if opening.squares:
            tags["Opening"] = " ".join(default_square_names(plan.rules.levels)[square] for square in opening.squares)
        start = opening.start or State(plan.rules)
        self.played = PlayedGame(
            GameTree(Variation(), start, opening.start is not None, tags=tags, number=fixture.number)
        )
        self.side = 0

    def play(self, seats: list[PlayerAdapter], stop: bytearray) -> None:
        for self.side, seat in enumerate(seats):
            seat.get_ready()
        record = self.played.tree
        state = record.start
        squares: list[int] = []
        while not (state.result or stop[0]):
            self.side = state.turn
            forced = self._opening[len(squares)] if len(squares) < len(self._opening) else None
            move = self._move(seats[state.turn], Turn(record.start, squares, state, self._clocks, forced))
            record.main.moves.append(move)
            squares.append(move.square)
            state = state.play(move.square)
        record.result = state.result

    def _move(self, seat: PlayerAdapter, turn: Turn) -> MoveNode:
        if turn.forced is not None and not seat.is_asked_in_openings:
            return MoveNode(turn.forced)
        reply = seat.reply(turn)
        turn.clock.spend(reply.time)
        if turn.forced not in (None, reply.square):
            self.played.opening_ignored_by, self._opening = self._names[self.side], ()
            del self.played.tree.tags["Opening"]
        return MoveNode(reply.square, _comments(reply))

    def end_by(self, forfeit: Forfeit) -> None:
        played = self.played
        played.forfeit, played.loser = forfeit, self._names[self.side]
        played.tree.result = win_for(1 - self.side)
        played.tree.tags |= {"Termination": forfeit.kind, "Fault": _tidy(f"{played.loser} {forfeit.cause}")}
        if forfeit.stderr_tail:
            played.tree.tags["LastWords"] = " | ".join(map(_tidy, forfeit.stderr_tail.splitlines()))


def _comments(reply: Reply) -> list[str]:
    """The runner's time stands, whatever the bot calls its own."""
    figures = {**reply.metrics, "time_ms": round(reply.time, 1)}
    return [_tidy(text) for text in (metrics_comment(figures), reply.remark) if text]


def _tidy(text: str) -> str:
    return text if text.isprintable() else printable_text(clean_comment(text))
