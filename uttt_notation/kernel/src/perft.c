/* This file counts the legal move sequences from a position, as "perft" does in chess programming.

   The tests compare these counts with those of our Python rules, and with other people's figures. */
#include "game_state.h"

static uint64_t count_move_sequences(const GameState *state, int depth) {
    const int squares = state->position.rules & RECURSIVE ? 729 : 81;
    uint64_t count = 0;
    if (depth == 1) {
        for (int square = 0; square < squares; square++) count += check_square(state, square) == LEGAL;
        return count;
    }
    for (int square = 0; square < squares; square++) {
        if (check_square(state, square) != LEGAL) continue;
        GameState after;
        copy_state(&after, state);
        play_square(&after, square);
        count += count_move_sequences(&after, depth - 1);
    }
    return count;
}

/* Return how many sequences of `depth` marks are legal from a ufen, or from the empty board if `size` is 0. Returns 0
   if the ufen is refused or `depth` is not positive. */
EXPORT uint64_t uttt_perft(const uint8_t *ufen, size_t size, int rules, int depth) {
    GameState state;
    if (!set_up_state(&state, (Bytes){ufen, size}, rules, 0) || depth <= 0) return 0;
    return count_move_sequences(&state, depth);
}
