"""The sentences that tell a player what is wrong with a move or a result.

The kernel has their words, in kernel/src/verdict_messages.c, so the board page says the same.
"""

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES
from ..kernel.reading import Status, explain_illegal_move
from ..notations.moves import Notation
from ..notations.numbering import NOTATION_NUMBERS

# The words for each of the RESULTS.
OUTCOMES = ("no result", "X won", "O won", "it is a draw")
O_FIRST_HINT = "; it would fit if O had started"


def board_description(path: tuple[int, ...]) -> str:
    """Return a name such as "the top-left board". A path of two numbers is a tiny board of the recursive game."""
    if len(path) == 2:
        return f"the {BOARD_NAMES[path[1]]} tiny board of the {BOARD_NAMES[path[0]]} board"
    return f"the {BOARD_NAMES[path[0]]} board"


def illegal_move_message(
    code: str, square: int, previous: int | None, side: int, target: int, result: int, rules: Rules, notation: Notation
) -> str:
    """Return why `side` cannot play `square`, given the error `code` for that move. A negative square is a lost turn.

    `previous` is the square of the move before, or None at the start. `target` and `result` are those of the position.
    """
    status = Status[code.upper().replace("-", "_")]
    previous_square = -1 if previous is None else previous
    number = NOTATION_NUMBERS[notation.name]
    return explain_illegal_move(status, square, previous_square, side, target, result, rules.bits, number)
