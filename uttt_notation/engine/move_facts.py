"""Says what a move does, for puzzles and the coach. Every answer follows from the rules alone, with no search."""

from functools import lru_cache

from ..game.squares import BOARD_NAMES, LINE_NAMES
from ..game.state import O_WINS, State, child_mask, completed_lines
from ..kernel.move_facts import MoveFacts, find_move_facts
from ..notations.positions import to_ufen

# A State numbers its nodes, and the whole game is node 0.
_WHOLE_GAME = 0


@lru_cache(16)
def move_facts(state: State) -> dict[int, MoveFacts]:
    """Return the facts of each legal move, by its square. The game must not be recursive."""
    return find_move_facts(to_ufen(state), state.rules.bits, state.legal_moves())


def board_phrase(square: int) -> str:
    """Return the words for the board that a square lies in, such as "the centre board"."""
    return f"the {BOARD_NAMES[square // 9]} board"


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
