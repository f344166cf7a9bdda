"""The sentences that tell a player what is wrong with a move or a result.

The board page has the same sentences in JavaScript. tests/render/test_board_scripts.py checks that the two agree.
"""

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES, square_path
from ..game.state import RESULTS, SIDES, node_path
from ..notations.moves import Notation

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
    move = notation.square_names[square] if square >= 0 else "--"
    if code == "game-over":
        return f"{move} comes after the end of the game: {OUTCOMES[result]}"
    if code == "bad-pass" and not rules.lose_turn:
        return "-- is a lost turn, but turns are lost only under the lose-turn variant"
    if code == "bad-pass":
        return f"-- is a lost turn, but {SIDES[side]} has a move to make"
    if code == "bad-opening":
        allowed = "the centre of the centre board" if rules.centre_start else "a corner cell of a corner board"
        return f"the first mark must go on {allowed}, and {move} is not there"
    if code == "square-taken":
        return f"{move} already has a mark"
    board_path = square_path(square, rules.levels)[:-1]
    if code == "board-closed":
        return f"{move} is in {board_description(board_path)}, which is closed and takes no more marks"
    target_path = node_path(target)
    played_board = board_description(board_path[: len(target_path)])
    sender = "the start position" if previous is None else notation.square_names[previous]
    return f"{move} is in {played_board}, but {sender} sent {SIDES[side]} to {board_description(target_path)}"


def conflicting_results_message(one: int, other: int) -> str:
    return f"the record gives two results, {RESULTS[one]} and {RESULTS[other]}"


def wrong_result_message(stated: int, on_board: int) -> str:
    return f"the record says {RESULTS[stated]}, but on the board {OUTCOMES[on_board]} ({RESULTS[on_board]})"
