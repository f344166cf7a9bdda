/* This file finds short forced wins by a plain depth-limited search.

   Puzzles need it, because the solver proves who wins but cannot say how many moves the win takes. */
#include "win_in_n.h"

bool wins_within(const Position *position, int side, int marks, int64_t *nodes_left) {
    if (position->result) return position->result == X_WINS + side;
    const bool attacker_to_move = position->turn == side;
    if (--*nodes_left < 0 || (attacker_to_move && !marks)) return false;
    const int marks_after_move = attacker_to_move ? marks - 1 : marks;
    uint8_t moves[81];
    /* The attacker needs one move that wins, and the defender needs one move that does not lose. */
    for (int i = list_legal_moves(position, moves) - 1; i >= 0; i--) {
        Position after = *position;
        play_move(&after, SQUARE_PARTS[moves[i]].board, SQUARE_PARTS[moves[i]].cell);
        if (wins_within(&after, side, marks_after_move, nodes_left) == attacker_to_move) return attacker_to_move;
    }
    return !attacker_to_move;
}
