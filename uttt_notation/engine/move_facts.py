"""Answers simple questions about a move, such as whether it wins a board, for the sentences of reviews and puzzles.

Every answer follows from the rules alone, with no search. To "take" a board is to win it.
"""

from ..game.squares import BOARD_NAMES, HAS_LINE, LINE_NAMES, set_bits
from ..game.state import ANYWHERE, O_WINS, State, child_mask, completed_lines, win_for

# A State numbers its nodes: the whole game is node 0, and small board n is node 1 + n.
_WHOLE_GAME, _FIRST_BOARD_NODE = 0, 1


def board_index(square: int) -> int:
    """Return the small board, from 0 to 8, that a square lies in."""
    return square // 9


def board_phrase(square: int) -> str:
    """Return the words for the board that a square lies in, such as "the centre board"."""
    return f"the {BOARD_NAMES[board_index(square)]} board"


def board_winning_squares(state: State, side: int) -> set[int]:
    """Return the squares where a mark of `side` would take an undecided board, whether or not it may go there now."""
    marks = state.o if side else state.x
    undecided = ~state.decided
    return {
        9 * board + cell
        for board in set_bits(child_mask(undecided, _WHOLE_GAME))
        for cell in set_bits(child_mask(undecided, _FIRST_BOARD_NODE + board))
        if HAS_LINE[child_mask(marks, _FIRST_BOARD_NODE + board) | 1 << cell]
    }


def takes_a_board(state: State, square: int) -> bool:
    """Return whether playing `square` wins a board that the mover did not already own."""
    node = _FIRST_BOARD_NODE + board_index(square)
    mover_wins = win_for(state.turn)
    return state.play(square).owner(node) == mover_wins and state.owner(node) != mover_wins


def can_take_a_board(state: State) -> bool:
    """Return whether the side to move can win a board with its next move."""
    return not board_winning_squares(state, state.turn).isdisjoint(state.legal_moves())


def winning_move(state: State) -> int | None:
    """Return a move that wins the game at once, or None if there is none."""
    return next((square for square in state.legal_moves() if state.play(square).result == win_for(state.turn)), None)


def gives_a_free_choice(state: State, square: int) -> bool:
    """Return whether playing `square` lets the opponent choose among two or more boards."""
    after = state.play(square)
    if after.turn == state.turn or after.target != ANYWHERE:
        return False
    open_boards = set(map(board_index, after.legal_moves()))
    return len(open_boards) > 1


def keeps_the_turn(state: State, square: int) -> bool:
    """Return whether the mover plays again after `square`, which happens under the lose-turn rule."""
    after = state.play(square)
    return after.turn == state.turn and not after.result


def winning_phrase(final_state: State) -> str:
    """Return how a game was won, in words that follow "could", such as "complete the top row of boards"."""
    if final_state.rules.first_board:
        return "take the first board"
    x_boards = child_mask(final_state.x, _WHOLE_GAME)
    o_boards = child_mask(final_state.o, _WHOLE_GAME)
    drawn_boards = child_mask(final_state.decided, _WHOLE_GAME) ^ x_boards ^ o_boards
    winner_boards = o_boards if final_state.result == O_WINS else x_boards
    lines = completed_lines(final_state.rules, winner_boards, drawn_boards)
    return f"complete the {LINE_NAMES[lines[0]]} of boards" if lines else "finish with more boards"
