"""What a move does, as the referee sees it, and the words for it."""

from ..game.squares import BOARD_NAMES, HAS_LINE, LINE_NAMES, set_bits
from ..game.state import ANYWHERE, State, child_mask, completed_lines, win_for


def board_of(square: int) -> int:
    return square // 9


def the_board(square: int) -> str:
    """The name of the board that it lies in."""
    return f"the {BOARD_NAMES[board_of(square)]} board"


def board_winning_squares(state: State, side: int) -> set[int]:
    """Where a mark of this side would take an undecided board, whether or not it may go there now."""
    own = state.o if side else state.x
    return {
        9 * board + cell
        for board in set_bits(child_mask(~state.decided, 0))
        for cell in set_bits(child_mask(~state.decided, 1 + board))
        if HAS_LINE[child_mask(own, 1 + board) | 1 << cell]
    }


def takes_a_board(state: State, square: int) -> bool:
    return state.play(square).owner(1 + board_of(square)) == win_for(state.turn) != state.owner(1 + board_of(square))


def can_take_a_board(state: State) -> bool:
    return not board_winning_squares(state, state.turn).isdisjoint(state.legal_moves())


def winning_move(state: State) -> int | None:
    """One that wins the game at once."""
    return next((square for square in state.legal_moves() if state.play(square).result == win_for(state.turn)), None)


def gives_a_free_choice(state: State, square: int) -> bool:
    after = state.play(square)
    return after.turn != state.turn and after.target == ANYWHERE and len(set(map(board_of, after.legal_moves()))) > 1


def keeps_the_turn(state: State, square: int) -> bool:
    after = state.play(square)
    return after.turn == state.turn and not after.result


def way_of_winning(end: State) -> str:
    """How a game was won, as what the winner could do: "complete the top row"."""
    x, o, decided = (child_mask(nodes, 0) for nodes in (end.x, end.o, end.decided))
    if end.rules.first_board:
        return "take the first board"
    lines = completed_lines(end.rules, o if end.result == win_for(1) else x, decided ^ x ^ o)
    return f"complete the {LINE_NAMES[lines[0]]} of boards" if lines else "finish with more boards"
