"""What is wrong with a game, in a player's words."""

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES, square_path
from ..game.state import RESULTS, SIDES, node_path
from ..notations.moves import Notation

OUTCOMES = ("no result", "X won", "O won", "it is a draw")


def board_description(parts: tuple[int, ...]) -> str:
    """A board, or a tiny board, by name."""
    if len(parts) == 2:
        return f"the {BOARD_NAMES[parts[1]]} tiny board of the {BOARD_NAMES[parts[0]]} board"
    return f"the {BOARD_NAMES[parts[0]]} board"


def illegal_move_message(
    code: str, square: int, previous: int | None, side: int, target: int, result: int, rules: Rules, notation: Notation
) -> str:
    """Why `side` cannot play `square` (negative for `--`) after `previous`, given the target node and board result."""
    move = notation.square_names[square] if square >= 0 else "--"
    if code == "game-over":
        return f"{move} comes after the end of the game: {OUTCOMES[result]}"
    if code == "bad-pass":
        if not rules.lose_turn:
            return "-- is a lost turn, but turns are lost only under the lose-turn variant"
        return f"-- is a lost turn, but {SIDES[side]} has a move to make"
    if code == "bad-opening":
        where = "the centre of the centre board" if rules.centre_start else "a corner cell of a corner board"
        return f"the first mark must go on {where}, and {move} is not there"
    if code == "square-taken":
        return f"{move} already has a mark"
    boards = square_path(square, rules.levels)[:-1]
    if code == "board-closed":
        return f"{move} is in {board_description(boards)}, which is closed and takes no more marks"
    sent = node_path(target)
    sender = "the start position" if previous is None else notation.square_names[previous]
    return f"{move} is in {board_description(boards[: len(sent)])}, but {sender} sent {SIDES[side]} to {board_description(sent)}"


def conflicting_results_message(one: int, other: int) -> str:
    return f"the record gives two results, {RESULTS[one]} and {RESULTS[other]}"


def wrong_result_message(claimed: int, actual: int) -> str:
    return f"the record says {RESULTS[claimed]}, but on the board {OUTCOMES[actual]} ({RESULTS[actual]})"


O_FIRST_HINT = "; it would fit if O had started"
