/* This file does the counting for the statistics that look at every ply of every game. */
#include "buffer.h"
#include "rules.h"

/* Add to `counts` how often each value occurs in `values`. */
EXPORT void uttt_count_values(const uint16_t *values, size_t size, int64_t counts[1 << 16]) {
    for (size_t i = 0; i < size; i++) counts[values[i]]++;
}

enum { PHASES = 3 };
/* A move's category has four bits. Two are its own BY_O and SENT_TO_CLOSED, and these are the other two. */
enum { NEXT_MOVE_WINS_BOARD = WON_BOARD, IS_LAST_MOVE = 4 };
/* A game has at most nine board wins. The next power of two makes the remainder below cheap. */
enum { BOARD_WIN_SLOTS = 16 };

/* Count three things in one pass over games that each have `square_count` squares (81 or 729).

   The plies of game n are those from offsets[n] up to offsets[n + 1] in `squares` and `events`. The first two phases of
   a game last `phase_plies` each, and the third is the rest. The outputs are:
   - move_counts[category][phase][square], which counts the moves;
   - board_wins[board][ply], which counts the outer boards won on each ply, from ply 1;
   - free_choice_balance[game], which is the free choices that X gave minus those that O gave. */
EXPORT void uttt_count_plies(size_t games, const int32_t *offsets, const uint16_t *squares, const uint8_t *events,
                             int square_count, int phase_plies, int64_t *restrict move_counts,
                             int64_t *restrict board_wins, int32_t *restrict free_choice_balance) {
    for (size_t game = 0; game < games; game++) {
        const int start = offsets[game], end = offsets[game + 1];
        int winning_moves[BOARD_WIN_SLOTS];
        int win_count = 0, balance = 0;
        for (int index = start; index < end; index++) {
            const int event = events[index];
            const int phase = (index - start >= phase_plies) + (index - start >= 2 * phase_plies);
            const int sequel = index + 1 < end ? events[index + 1] & NEXT_MOVE_WINS_BOARD : IS_LAST_MOVE;
            const int category = (event & (BY_O | SENT_TO_CLOSED)) | sequel;
            move_counts[(category * PHASES + phase) * square_count + squares[index]]++;

            /* The rest avoids branches, which the processor could not predict. */
            const int gave_free_choice = event >= SENT_TO_CLOSED; /* that is the highest bit of an event */
            const int sign = 1 - 2 * (event & BY_O);
            balance += gave_free_choice * sign;
            winning_moves[win_count % BOARD_WIN_SLOTS] = index; /* overwritten, unless this move won a board */
            win_count += (event & WON_BOARD) > 0;
        }
        while (win_count--) {
            const int index = winning_moves[win_count];
            const int board = squares[index] / (square_count / 9);
            board_wins[board * (square_count + 1) + index - start + 1]++;
        }
        free_choice_balance[game] = balance;
    }
}
