/* This file fills the lookup tables that make the rules fast. rules.h says what each table contains. */
#include "rules.h"

/* The masks are in octal, so each digit is one row of a board, with the top row last. */
const uint16_t LINES[8] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

uint8_t HAS_LINE[512], BIT_COUNT[512], NTH_BIT[512][9];
uint16_t COMPLETES_LINE[512], PART_OF_LINE[512];
SquareParts SQUARE_PARTS[81];

void init_rules(void) {
    for (uint16_t square = 0; square < 81; square++) {
        const uint16_t board = square / 9, cell = square % 9;
        SQUARE_PARTS[square] = (SquareParts){board, cell, (uint16_t)(1 << board), (uint16_t)(1 << cell)};
    }
    for (int mask = 0; mask < 512; mask++) {
        int count = 0;
        for (int bit = 0; bit < 9; bit++)
            if (mask >> bit & 1) NTH_BIT[mask][count++] = (uint8_t)bit;
        BIT_COUNT[mask] = (uint8_t)count;
        for (int line = 0; line < 8; line++) {
            const int missing = LINES[line] & ~mask;
            const bool misses_several = missing & (missing - 1);
            if (!missing) {
                HAS_LINE[mask] = 1;
                PART_OF_LINE[mask] |= LINES[line];
            } else if (!misses_several) {
                COMPLETES_LINE[mask] |= (uint16_t)missing;
            }
        }
    }
}
