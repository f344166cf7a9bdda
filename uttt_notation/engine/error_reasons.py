"""Explains a bad move in a reviewed game: it finds the kind of error, and a sentence that a child can check.

A sentence states only what follows from the rules. It names boards and never squares, so it is right in any notation.
The board page's script has the same sentences, and a test checks that the two agree.

Each kind of error has a function here. It returns the sentence if the error is of that kind, and otherwise None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..game.state import ANYWHERE, State, win_for
from .move_facts import (
    board_index,
    board_phrase,
    board_winning_squares,
    can_take_a_board,
    gives_a_free_choice,
    keeps_the_turn,
    takes_a_board,
    winning_move,
    winning_phrase,
)


@dataclass
class ErrorContext:
    """A bad move, with what is needed to explain it."""

    before: State  # the position in which the move was played
    played: int  # the bad move
    better: int  # the move that should have been played
    reply: int | None  # the best move after the bad one, or None if the game is over
    names: tuple[str, str]  # what to call X and O

    @cached_property
    def after(self) -> State:
        """The position after the bad move."""
        return self.before.play(self.played)

    @property
    def opponent_reply(self) -> int | None:
        """The best reply, or None if it is not the opponent's turn, as when the opponent has lost a turn."""
        return self.reply if self.after.turn != self.before.turn else None

    @property
    def player(self) -> str:
        return self.names[self.before.turn]

    @property
    def opponent(self) -> str:
        return self.names[1 - self.before.turn]

    def describe_chance_given(self, square: int, action: str, location: str = "") -> str:
        """Return the sentence that the bad move let the opponent do `action`, by playing `square`.

        `location`, such as " in the centre board", is added only after a free choice. Otherwise the sentence has
        already named the board.
        """
        opponent = self.opponent
        if self.after.target != ANYWHERE:
            return f"This sent {opponent} to {board_phrase(square)}, where {opponent} could {action}."
        return f"This sent {opponent} to a finished board, so {opponent} could go anywhere and {action}{location}."


def _explain_missed_win(error: ErrorContext) -> str | None:
    square = winning_move(error.before)
    if square is None:
        return None
    return f"{error.player} missed a chance to {winning_phrase(error.before.play(square))} and win the game at once."


def _explain_allowed_win(error: ErrorContext) -> str | None:
    if error.after.result == win_for(1 - error.before.turn):
        return f"This ended the game, and let {error.opponent} {winning_phrase(error.after)}."
    if error.opponent_reply is None:
        return None
    square = winning_move(error.after)
    if square is None:
        return None
    return error.describe_chance_given(square, winning_phrase(error.after.play(square)))


def _explain_missed_extra_move(error: ErrorContext) -> str | None:
    """This can apply only under the variant lose-turn."""
    if keeps_the_turn(error.before, error.better) and not keeps_the_turn(error.before, error.played):
        return f"{error.player} could have sent {error.opponent} to a finished board, and so played again."
    return None


def _explain_wrong_board(error: ErrorContext) -> str | None:
    both_take_a_board = takes_a_board(error.before, error.played) and takes_a_board(error.before, error.better)
    if both_take_a_board and board_index(error.played) != board_index(error.better):
        return f"{error.player} took {board_phrase(error.played)}, but could have taken {board_phrase(error.better)}."
    return None


def _explain_free_choice(error: ErrorContext) -> str | None:
    if not gives_a_free_choice(error.before, error.played) or gives_a_free_choice(error.before, error.better):
        return None
    reply = error.opponent_reply
    if reply is not None and takes_a_board(error.after, reply):
        return error.describe_chance_given(reply, f"take {board_phrase(reply)}")
    return f"This sent {error.opponent} to a finished board, so {error.opponent} could go anywhere."


def _explain_gave_board(error: ErrorContext) -> str | None:
    reply = error.opponent_reply
    if reply is None or not takes_a_board(error.after, reply):
        return None
    # Giving the board away is not the reason if the better move would have given it away too.
    after_better = error.before.play(error.better)
    reply_is_still_legal = after_better.turn == error.after.turn and reply in after_better.legal_moves()
    if reply_is_still_legal and takes_a_board(after_better, reply):
        return None
    board = "that board" if error.after.target else board_phrase(reply)
    return error.describe_chance_given(reply, f"take {board}")


def _explain_missed_board(error: ErrorContext) -> str | None:
    if takes_a_board(error.before, error.better) and not takes_a_board(error.before, error.played):
        return f"{error.player} could have taken {board_phrase(error.better)}."
    return None


def _explain_hasty_board(error: ErrorContext) -> str | None:
    is_hasty = takes_a_board(error.before, error.played) and not takes_a_board(error.before, error.better)
    if not is_hasty or error.opponent_reply is None:
        return None
    taken = board_phrase(error.played)
    target = board_phrase(error.opponent_reply) if error.after.target else "a finished board"
    return f"{error.player} did not have to take {taken}, and doing so sent {error.opponent} to {target}."


def _explain_trapped(error: ErrorContext) -> str | None:
    reply = error.opponent_reply
    if reply is None:
        return None
    after_reply = error.after.play(reply)
    if after_reply.result or after_reply.turn != error.before.turn:
        return None
    for square in after_reply.legal_moves():
        after_move = after_reply.play(square)
        if after_move.turn == after_reply.turn:
            return None
        if not (gives_a_free_choice(after_reply, square) or can_take_a_board(after_move)):
            return None
    action = f"leave {error.player} only moves that give away a board or a free choice"
    return error.describe_chance_given(reply, action)


def _explain_missed_block(error: ErrorContext) -> str | None:
    if error.better in board_winning_squares(error.after, 1 - error.before.turn):
        return f"{error.player} could have blocked {error.opponent}'s two in a row in {board_phrase(error.better)}."
    return None


def _explain_allowed_block(error: ErrorContext) -> str | None:
    reply = error.opponent_reply
    if reply is None or reply not in board_winning_squares(error.after, error.before.turn):
        return None
    return error.describe_chance_given(reply, f"block {error.player}'s two in a row", f" in {board_phrase(reply)}")


def _explain_allowed_threat(error: ErrorContext) -> str | None:
    reply = error.opponent_reply
    if reply is None:
        return None
    threats_before = board_winning_squares(error.after, error.after.turn)
    threats_after = board_winning_squares(error.after.play(reply), error.after.turn)
    if threats_after.issubset(threats_before):
        return None
    return error.describe_chance_given(reply, "make two in a row", f" in {board_phrase(reply)}")


# An error is of the first kind that fits it. records/review_comments.py describes each kind for the report.
_EXPLAINERS_BY_KIND: dict[str, Callable[[ErrorContext], str | None]] = {
    "missed-win": _explain_missed_win,
    "allowed-win": _explain_allowed_win,
    "missed-extra-move": _explain_missed_extra_move,
    "wrong-board": _explain_wrong_board,
    "free-choice": _explain_free_choice,
    "gave-board": _explain_gave_board,
    "missed-board": _explain_missed_board,
    "hasty-board": _explain_hasty_board,
    "trapped": _explain_trapped,
    "missed-block": _explain_missed_block,
    "allowed-block": _explain_allowed_block,
    "allowed-threat": _explain_allowed_threat,
}


def explain_error(error: ErrorContext) -> tuple[str | None, str]:
    """Return the kind of an error and a sentence about it. If no kind fits, return None and a general sentence."""
    for kind, explain in _EXPLAINERS_BY_KIND.items():
        if sentence := explain(error):
            return kind, sentence
    return None, f"{error.player} had a better move, for a reason that shows only later in the game."
