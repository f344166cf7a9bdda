"""The kind of an error, and a sentence about it that a child can check on the board.

A sentence states only what follows from the rules. It names no square, so it holds in any notation.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..game.state import State, win_for
from .move_facts import (
    board_of,
    board_winning_squares,
    can_take_a_board,
    gives_a_free_choice,
    keeps_the_turn,
    takes_a_board,
    the_board,
    way_of_winning,
    winning_move,
)


@dataclass
class ErrorContext:
    """`reply` is the best move after the one played, if the game goes on. `names` are X's and O's."""

    before: State
    played: int
    better: int
    reply: int | None
    names: tuple[str, str]

    @cached_property
    def after(self) -> State:
        return self.before.play(self.played)

    @property
    def answer(self) -> int | None:
        """The reply, if it is the opponent's."""
        return self.reply if self.after.turn != self.before.turn else None

    @property
    def player(self) -> str:
        return self.names[self.before.turn]

    @property
    def opponent(self) -> str:
        return self.names[1 - self.before.turn]

    def let_opponent(self, square: int, deed: str, where: str = "") -> str:
        """That the opponent, playing this square, could do the `deed`. `where` follows it after a free choice."""
        if self.after.target:
            return f"This sent {self.opponent} to {the_board(square)}, where {self.opponent} could {deed}."
        return f"This sent {self.opponent} to a finished board, so {self.opponent} could go anywhere and {deed}{where}."


def _missed_win(error: ErrorContext) -> str | None:
    square = winning_move(error.before)
    if square is None:
        return None
    return f"{error.player} missed a chance to {way_of_winning(error.before.play(square))} and win the game at once."


def _allowed_win(error: ErrorContext) -> str | None:
    if error.after.result == win_for(1 - error.before.turn):
        return f"This ended the game, and let {error.opponent} {way_of_winning(error.after)}."
    if error.answer is None or (square := winning_move(error.after)) is None:
        return None
    return error.let_opponent(square, way_of_winning(error.after.play(square)))


def _missed_extra_move(error: ErrorContext) -> str | None:
    if keeps_the_turn(error.before, error.better) and not keeps_the_turn(error.before, error.played):
        return f"{error.player} could have sent {error.opponent} to a finished board, and so played again."
    return None


def _wrong_board(error: ErrorContext) -> str | None:
    both_take = takes_a_board(error.before, error.played) and takes_a_board(error.before, error.better)
    if both_take and board_of(error.played) != board_of(error.better):
        return f"{error.player} took {the_board(error.played)}, but could have taken {the_board(error.better)}."
    return None


def _free_choice(error: ErrorContext) -> str | None:
    if not gives_a_free_choice(error.before, error.played) or gives_a_free_choice(error.before, error.better):
        return None
    if error.answer is not None and takes_a_board(error.after, error.answer):
        return error.let_opponent(error.answer, f"take {the_board(error.answer)}")
    return f"This sent {error.opponent} to a finished board, so {error.opponent} could go anywhere."


def _gave_board(error: ErrorContext) -> str | None:
    if error.answer is None or not takes_a_board(error.after, error.answer):
        return None
    instead = error.before.play(error.better)
    if (
        instead.turn == error.after.turn
        and error.answer in instead.legal_moves()
        and takes_a_board(instead, error.answer)
    ):
        return None
    return error.let_opponent(error.answer, f"take {'that board' if error.after.target else the_board(error.answer)}")


def _missed_board(error: ErrorContext) -> str | None:
    if takes_a_board(error.before, error.better) and not takes_a_board(error.before, error.played):
        return f"{error.player} could have taken {the_board(error.better)}."
    return None


def _hasty_board(error: ErrorContext) -> str | None:
    is_hasty = takes_a_board(error.before, error.played) and not takes_a_board(error.before, error.better)
    if is_hasty and error.answer is not None:
        where = the_board(error.answer) if error.after.target else "a finished board"
        taken = the_board(error.played)
        return f"{error.player} did not have to take {taken}, and doing so sent {error.opponent} to {where}."
    return None


def _trapped(error: ErrorContext) -> str | None:
    if error.answer is None:
        return None
    then = error.after.play(error.answer)
    if then.result or then.turn != error.before.turn:
        return None
    for square in then.legal_moves():
        last = then.play(square)
        if last.turn == then.turn or not (gives_a_free_choice(then, square) or can_take_a_board(last)):
            return None
    deed = f"leave {error.player} only moves that give away a board or a free choice"
    return error.let_opponent(error.answer, deed)


def _missed_block(error: ErrorContext) -> str | None:
    if error.better in board_winning_squares(error.after, 1 - error.before.turn):
        return f"{error.player} could have blocked {error.opponent}'s two in a row in {the_board(error.better)}."
    return None


def _allowed_block(error: ErrorContext) -> str | None:
    if error.answer is None or error.answer not in board_winning_squares(error.after, error.before.turn):
        return None
    return error.let_opponent(error.answer, f"block {error.player}'s two in a row", f" in {the_board(error.answer)}")


def _allowed_threat(error: ErrorContext) -> str | None:
    if error.answer is None:
        return None
    side = error.after.turn
    if board_winning_squares(error.after.play(error.answer), side) <= board_winning_squares(error.after, side):
        return None
    return error.let_opponent(error.answer, "make two in a row", f" in {the_board(error.answer)}")


# The first that fits is the kind. records/reviews.py describes each for the report.
_KINDS: dict[str, Callable[[ErrorContext], str | None]] = {
    "missed-win": _missed_win,
    "allowed-win": _allowed_win,
    "missed-extra-move": _missed_extra_move,
    "wrong-board": _wrong_board,
    "free-choice": _free_choice,
    "gave-board": _gave_board,
    "missed-board": _missed_board,
    "hasty-board": _hasty_board,
    "trapped": _trapped,
    "missed-block": _missed_block,
    "allowed-block": _allowed_block,
    "allowed-threat": _allowed_threat,
}


def explain_error(error: ErrorContext) -> tuple[str | None, str]:
    """The kind, or None, and the sentence."""
    for kind, explain in _KINDS.items():
        if sentence := explain(error):
            return kind, sentence
    return None, f"{error.player} had a better move, for a reason that shows only later in the game."
