"""Makes small minimax bots for `uttt.match`, each of which can be given one planted fault."""

import random

from uttt_notation.game.state import DRAW, child_mask, completed_lines, win_for
from uttt_notation.notations.moves import GRID

WIN_SCORE = 1000


def boards_of(state, side):
    return child_mask(state.o if side else state.x, 0)


def minimax_bot(has_inverted_tie_break=False, crash_rate=0.0):
    """Return a bot that looks two plies ahead, or four near the end, and reports its score for the mover."""

    def value(state, depth):
        if state.result == DRAW:
            return 0
        if state.result:
            has_won = state.result == win_for(state.turn)
            has_line = any(completed_lines(state.rules, boards_of(state, side), 0) for side in (0, 1))
            seems_won = has_won != (has_inverted_tie_break and not has_line)
            return (WIN_SCORE + depth) * (1 if seems_won else -1)
        if depth == 0:
            return 10 * (boards_of(state, state.turn).bit_count() - boards_of(state, 1 - state.turn).bit_count())
        return max(-value(state.play(move), depth - 1) for move in state.legal_moves())

    def choose_move(position):
        rng = random.Random(position.text())
        if rng.random() < crash_rate:
            raise RuntimeError("a planted crash")
        state = position._state
        depth = 3 if state.playable_count() < 14 else 1
        score, _, move = max((-value(state.play(move), depth), rng.random(), move) for move in state.legal_moves())
        return GRID.square_names[move], {"score": score}

    return choose_move
