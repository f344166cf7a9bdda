"""Answers questions about a position with the Python rules alone, so that tests can check the engine and kernel.

A side is 0 for X and 1 for O. `state.owner(1 + board)` is the winner of a board, and `state.owner(10 + square)` the
mark on a square. An owner or a result is 0 for none, 1 for X, 2 for O and 3 for a draw.
"""

import re

from uttt_notation.game.squares import LINE_MASKS, LINE_NAMES


def boards_won(state, side):
    """Return the small boards that this side has won."""
    return {board for board in range(9) if state.owner(1 + board) == side + 1}


def takes_board(state, square):
    """Return whether the side to move wins a small board by playing this square."""
    return square // 9 in boards_won(state.play(square), state.turn) - boards_won(state, state.turn)


def winning_cells(state, side, board):
    """Return the empty cells of an undecided board that would complete a line for this side."""
    if state.owner(1 + board):
        return set()
    owners = [state.owner(10 + 9 * board + cell) for cell in range(9)]
    lines = ([cell for cell in range(9) if mask >> cell & 1] for mask in LINE_MASKS)
    full = [line for line in lines if sorted(owners[cell] for cell in line) == [0, side + 1, side + 1]]
    return {cell for line in full for cell in line if not owners[cell]}


def is_won_by(end, side, way):
    """Return whether this side won the finished game in the way described, such as "finish with more boards"."""
    if end.result != side + 1:
        return False
    if line := re.fullmatch("complete the (.+) of boards", way):
        mask = LINE_MASKS[LINE_NAMES.index(line[1])]
        counted = (side + 1, 3) if end.rules.shared_draws else (side + 1,)
        return all(end.owner(1 + board) in counted for board in range(9) if mask >> board & 1)
    assert way in ("finish with more boards", "take the first board")
    return len(boards_won(end, side)) > len(boards_won(end, 1 - side))


def gives_board_or_free_choice(state, square):
    """Return whether this move lets the opponent win a board or play anywhere."""
    after = state.play(square)
    if after.turn == state.turn:
        return False
    return bool(after.owner(1 + square % 9)) or any(takes_board(after, reply) for reply in after.legal_moves())


def count_sequences(state, depth):
    """Return the number of legal move sequences of this length (perft), by the Python rules."""
    if depth == 1:
        return state.legal_mask().bit_count()
    return sum(count_sequences(state.play(square), depth - 1) for square in state.legal_moves())
