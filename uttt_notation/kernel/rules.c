#include "rules.h"

uint8_t HAS_LINE[512], COUNT[512], NTH_BIT[512][9];
uint16_t COMPLETES[512];
const uint16_t LINES[8] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
static uint8_t BOARD_OF[256], CELL_OF[256];
static uint16_t CELL_BIT[256];

void init_rules(void) {
    for (int mask = 0; mask < 512; mask++) {
        int count = 0;
        for (int bit = 0; bit < 9; bit++)
            if (mask >> bit & 1) NTH_BIT[mask][count++] = (uint8_t)bit;
        COUNT[mask] = (uint8_t)count;
        for (int line = 0; line < 8; line++) {
            int missing = LINES[line] & ~mask;
            if (!missing) HAS_LINE[mask] = 1;
            else if (!(missing & (missing - 1))) COMPLETES[mask] |= (uint16_t)missing;
        }
    }
    /* Anything past the squares gets board 9, which is never allowed. */
    for (int move = 0; move < 256; move++) {
        BOARD_OF[move] = (uint8_t)(move < 81 ? move / 9 : 9);
        CELL_OF[move] = (uint8_t)(move % 9);
        CELL_BIT[move] = (uint16_t)(1 << move % 9);
    }
}

/* Make moves for as long as they are legal and decide no board, which is most of them. It is `play` for that case
   alone, with the position in registers. Returns how many it made. */
static inline int quiet_moves(Position *restrict p, const uint8_t *restrict moves, int count, uint8_t *restrict events) {
    const unsigned closed = p->closed, keeps_turn = p->rules >> 3 & 1;
    unsigned allowed = p->allowed, side = p->turn, free = p->free;
    int made = 0;
    for (; made < count; made++) {
        unsigned board = BOARD_OF[moves[made]], cell = CELL_BIT[moves[made]];
        if (!(allowed >> board & 1)) break;
        unsigned mine = p->marks[side][board], both = mine | p->marks[side ^ 1][board];
        if ((both | COMPLETES[mine]) & cell || (both | cell) == FULL) break;
        p->marks[side][board] = (uint16_t)(mine | cell);
        free = !!(closed & cell);
        allowed = (cell | (0u - free)) & (FULL ^ closed);
        events[made] = (uint8_t)(side + free * SENT_TO_CLOSED);
        side ^= 1 ^ (free & keeps_turn);
    }
    p->allowed = (uint16_t)allowed, p->turn = (uint8_t)side, p->free = (uint8_t)free;
    return made;
}

Replay replay(const uint8_t *moves, int count, int rules, int first, uint8_t *events) {
    Position p = empty_position(rules, first);
    int at = 0, plies = 0, fault = LEGAL;
    if (count && moves[0] < PASS) fault = fault_of(&p, BOARD_OF[moves[0]], CELL_OF[moves[0]], true);
    for (; !fault && at < count; at++) {
        int made = quiet_moves(&p, moves + at, count - at, events + plies);
        plies += made;
        if ((at += made) == count) break;
        int board = BOARD_OF[moves[at]], cell = CELL_OF[moves[at]];
        if (p.allowed >> board & 1 && empty_cells(&p, board) >> cell & 1) {
            events[plies++] = (uint8_t)play(&p, board, cell);
        } else if (board < 9) {
            fault = fault_of(&p, board, cell, false);
            break;
        } else if (p.result || !(rules & LOSE_TURN && p.free && plies && moves[at] == PASS && moves[at - 1] != PASS)) {
            fault = p.result ? GAME_OVER : BAD_PASS;
            break;
        }
    }
    return (Replay){p, fault, at, plies};
}
