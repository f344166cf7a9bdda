/* The rules of the two-level game on 9-bit masks: shared by the referee and the engine. */
#ifndef UTTT_RULES_H
#define UTTT_RULES_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_BOARDS = 1, HALF_POINTS = 2, OPEN_BOARDS = 4, LOSE_TURN = 8, FIRST_BOARD = 16, CENTRE_START = 32,
       CORNER_START = 64, RECURSIVE = 128, BOTH_STARTS = CENTRE_START | CORNER_START };
enum { NO_RESULT, X_WINS, O_WINS, DRAW };
/* As Ruling in reading.py. */
enum { LEGAL, GAME_OVER, BAD_OPENING, WRONG_BOARD, SQUARE_TAKEN, BOARD_CLOSED, BAD_PASS, RESULT_MISMATCH,
       DECLINED_TEXT, DECLINED_START };
/* What a ply did, as in records/batch.py. */
enum { BY_O = 1, WON_BOARD = 2, DREW_BOARD = 4, SENT_TO_CLOSED = 8 };
enum { FULL = 511, CORNER_CELLS = 0x145 };

typedef struct {
    uint16_t marks[2][9];
    uint16_t won[2], decided, closed;
    uint16_t allowed; /* the boards that the next mark may go in */
    uint16_t rules;
    uint8_t turn, result;
    uint8_t free;     /* the last mark sent to a closed board, or there is no target */
} Position;

extern uint8_t HAS_LINE[512];
extern uint8_t COUNT[512];
extern uint8_t NTH_BIT[512][9];
extern uint16_t COMPLETES[512]; /* the cells that would give these marks a line */
/* Each square's board and cell, and the bit of each. */
typedef struct { uint16_t board, cell, board_bit, cell_bit; } Parts;
extern Parts PARTS[81];
extern const uint16_t LINES[8];

void init_rules(void);

static inline int lowest_bit(unsigned mask) { return NTH_BIT[mask][0]; }

static inline Position empty_position(int rules, int first) {
    Position p = {.allowed = FULL, .turn = (uint8_t)first, .rules = (uint16_t)rules, .free = 1};
    return p;
}

static inline unsigned empty_cells(const Position *p, int board) {
    return FULL & ~(unsigned)(p->marks[0][board] | p->marks[1][board]);
}

/* Whether the side to move can win one of the boards `among` with its next mark. */
static inline bool can_win_a_board(const Position *p, unsigned among) {
    for (unsigned boards = among & p->allowed & ~(unsigned)p->decided; boards; boards &= boards - 1)
        if (COMPLETES[p->marks[p->turn][lowest_bit(boards)]] & empty_cells(p, lowest_bit(boards))) return true;
    return false;
}

static inline bool is_empty(const Position *p) {
    unsigned any = 0;
    for (int board = 0; board < 9; board++) any |= p->marks[0][board] | p->marks[1][board];
    return !any;
}

/* The boards, and the cells in them, that the start rule allows. */
static inline unsigned opening_mask(int rules) {
    return rules & CENTRE_START ? 16 : rules & CORNER_START ? CORNER_CELLS : FULL;
}

/* The result, given the outer boards that each side has won and all that are decided. */
static inline int result_of(int rules, const uint16_t won[2], unsigned decided) {
    for (int side = 0; side < 2; side++)
        if (HAS_LINE[won[side]] || (rules & FIRST_BOARD && won[side])) return X_WINS + side;
    if (decided != FULL) return NO_RESULT;
    int lead = rules & (MOST_BOARDS | HALF_POINTS) ? COUNT[won[0]] - COUNT[won[1]] : 0;
    return lead > 0 ? X_WINS : lead < 0 ? O_WINS : DRAW;
}

/* Why a mark is illegal, or LEGAL. */
static inline int fault_of(const Position *p, int board, int cell, bool opening) {
    if (p->result) return GAME_OVER;
    if (opening && !(opening_mask(p->rules) >> board & opening_mask(p->rules) >> cell & 1)) return BAD_OPENING;
    if (!p->free && !(p->allowed >> board & 1)) return WRONG_BOARD;
    if (!(empty_cells(p, board) >> cell & 1)) return SQUARE_TAKEN;
    return p->closed >> board & 1 ? BOARD_CLOSED : LEGAL;
}

/* Make a legal mark and return what it did. Once the game is over no board is allowed. */
static inline __attribute__((always_inline)) int play(Position *p, int board, int cell) {
    int side = p->turn, did = side;
    unsigned mine = p->marks[side][board] |= (uint16_t)(1u << cell), bit = 1u << board;
    bool line = HAS_LINE[mine], full = (mine | p->marks[side ^ 1][board]) == FULL;
    if (line | full) {
        if (full || !(p->rules & OPEN_BOARDS)) p->closed |= (uint16_t)bit;
        if (!(p->decided & bit)) {
            p->decided |= (uint16_t)bit;
            if (line) p->won[side] |= (uint16_t)bit;
            did |= line ? WON_BOARD : DREW_BOARD;
            if ((p->result = (uint8_t)result_of(p->rules, p->won, p->decided))) {
                p->allowed = 0;
                p->turn ^= !(p->rules & LOSE_TURN && p->closed >> cell & 1);
                return did;
            }
        }
    }
    unsigned closed = p->closed >> cell & 1;
    p->free = (uint8_t)closed;
    p->allowed = (uint16_t)(((1u << cell) | (0u - closed)) & FULL & ~(unsigned)p->closed);
    p->turn = (uint8_t)(side ^ 1 ^ (closed & (p->rules >> 3)));
    return did | (int)closed * SENT_TO_CLOSED;
}

#endif
