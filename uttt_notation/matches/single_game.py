"""Plays one game of a match between two players, and records it with its tags, times and metrics."""

import random
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date

from ..basics.text import clean_comment, printable_text
from ..game.state import State, X, win_for
from ..notations.moves import default_square_names
from ..records.game_tree import GameTree, MoveNode, Variation
from ..records.metrics import metrics_comment
from .bot_process import ProcessSupervisor
from .player_adapters import Forfeit, PlayerAdapter, Reply, Turn
from .players import Player
from .schedule import MatchPlan, Opening, ScheduledGame


@dataclass
class PlayedGame:
    """The record of a game, and anything that went wrong in it."""

    tree: GameTree
    players: tuple[Player, Player]  # X and O
    forfeit: Forfeit | None = None
    forfeited_by: str = ""  # the name of the player who forfeited
    opening_ignored_by: str = ""  # the name of a bot that left the prescribed opening


def play_game(plan: MatchPlan, scheduled: ScheduledGame, opening: Opening, supervisor: ProcessSupervisor) -> PlayedGame:
    """Play a game to its end. A player who fails loses by forfeit. Raises UtttError if a bot cannot be started."""
    game = _GameInProgress(plan, scheduled, opening)
    stderr_tails = ["", ""]

    def close_adapter(side: int, adapter: PlayerAdapter) -> None:
        stderr_tails[side] = adapter.close()

    with ExitStack() as stack:
        adapters = []
        for side, player in enumerate(scheduled.players):
            rng = random.Random(f"{plan.seed} {scheduled.number} {side}")
            adapter = player.make_adapter(side, plan.rules, plan.time_control, rng, supervisor, plan.is_strict)
            stack.callback(close_adapter, side, adapter)
            adapters.append(adapter)
        try:
            game.play(adapters, supervisor.stop)
        except Forfeit as forfeit:
            stack.close()  # a bot's standard error is complete only once the bot has ended
            forfeit.stderr_tail = (forfeit.stderr_tail or stderr_tails[game.awaited_side]).strip()
            game.record_forfeit(forfeit)
    return game.played


class _GameInProgress:
    """A game that is being played. Its record so far is `played`."""

    def __init__(self, plan: MatchPlan, scheduled: ScheduledGame, opening: Opening) -> None:
        self._names = [player.name for player in scheduled.players]
        self._clocks = [player.new_clock(plan.time_control) for player in scheduled.players]
        self._opening_moves = opening.squares
        self.awaited_side = X  # the side that is being waited for, and so the one to blame for a forfeit

        tags = scheduled.tags(plan.time_control) | {"Date": f"{date.today():%Y.%m.%d}"}
        for side, player in enumerate(scheduled.players):
            tags |= player.description_tags(side)
        if opening.squares:
            square_names = default_square_names(plan.rules.levels)
            tags["Opening"] = " ".join(square_names[square] for square in opening.squares)
        start = opening.start or State(plan.rules)
        tree = GameTree(Variation(), start, has_position=opening.start is not None, tags=tags, number=scheduled.number)
        self.played = PlayedGame(tree, scheduled.players)

    def play(self, adapters: list[PlayerAdapter], stop: bytearray) -> None:
        """Play until the game is over or the match is stopped. Raises Forfeit."""
        for side, adapter in enumerate(adapters):
            self.awaited_side = side
            adapter.start()

        tree = self.played.tree
        state = tree.start
        squares: list[int] = []
        while not (state.result or stop[0]):
            self.awaited_side = state.turn
            ply = len(squares)
            opening_move = self._opening_moves[ply] if ply < len(self._opening_moves) else None
            move = self._next_move(adapters[state.turn], Turn(tree.start, squares, state, self._clocks, opening_move))
            tree.main.moves.append(move)
            squares.append(move.square)
            state = state.play(move.square)
        tree.result = state.result

        for side, adapter in enumerate(adapters):
            self.awaited_side = side
            adapter.finish(Turn(tree.start, squares, state, self._clocks))

    def _next_move(self, adapter: PlayerAdapter, turn: Turn) -> MoveNode:
        if turn.opening_move is not None and not adapter.is_asked_in_openings:
            return MoveNode(turn.opening_move)
        reply = adapter.request_move(turn)
        turn.clock.spend(reply.time)
        if turn.opening_move is not None and reply.square != turn.opening_move:
            # The move is legal, so this is no forfeit. The game goes on from it, without an opening.
            self.played.opening_ignored_by = self._names[self.awaited_side]
            self._opening_moves = ()
            del self.played.tree.tags["Opening"]
        return MoveNode(reply.square, _reply_comments(reply))

    def record_forfeit(self, forfeit: Forfeit) -> None:
        """End the game as a loss for the side that was being waited for."""
        loser = self._names[self.awaited_side]
        self.played.forfeit = forfeit
        self.played.forfeited_by = loser
        tree = self.played.tree
        tree.result = win_for(1 - self.awaited_side)
        tree.tags |= {"Termination": forfeit.kind, "Fault": _make_printable(f"{loser} {forfeit.cause}")}
        if forfeit.stderr_tail:
            tree.tags["LastWords"] = " | ".join(map(_make_printable, forfeit.stderr_tail.splitlines()))


def _reply_comments(reply: Reply) -> list[str]:
    """Return the comments for a move. If the bot reports a `time_ms` of its own, the measured time replaces it."""
    metrics = {**reply.metrics, "time_ms": round(reply.time, 1)}
    return [_make_printable(text) for text in (metrics_comment(metrics), reply.remark) if text]


def _make_printable(text: str) -> str:
    """Return a bot's text without control characters, which could break a file or a terminal."""
    return text if text.isprintable() else printable_text(clean_comment(text))
