/* This header describes a single small board as one number, for the neural networks and the solver.

   A *pattern* is the board's marks as a number in base 3. Digit n is 0 if cell n is empty, 1 for the mark of the side
   from whose view it is seen, and 2 for the opponent's mark.

   Many patterns play alike. Patterns are in the same *class* if they have the same empty cells, and the same sets of
   those cells would give each side a line. All the boards that a side has won are in one class. */
#ifndef UTTT_PATTERNS_H
#define UTTT_PATTERNS_H

#include "rules.h"

enum { PATTERN_COUNT = 19683 /* 3 to the power 9 */, CLASS_COUNT = 8629 };

/* The number in base 3 that has a digit 1 wherever a mask has a bit. */
extern uint16_t MASK_IN_BASE_3[512];
/* The classes are numbered in the order of their lowest patterns. The trained weights depend on that numbering. */
extern uint16_t PATTERN_CLASS[PATTERN_COUNT];

void init_patterns(void);

/* Return a board's pattern as `side` sees it. */
static inline int board_pattern(const Position *position, int side, int board) {
    return MASK_IN_BASE_3[position->marks[side][board]] + 2 * MASK_IN_BASE_3[position->marks[side ^ 1][board]];
}

/* Scramble a number, so that each bit of the result depends on every bit of the input. */
static inline uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93u;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93u;
    return bits ^ bits >> 32;
}

#endif
