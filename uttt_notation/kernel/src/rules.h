/* This header defines the rules of the ordinary, two-level game. The referee and the engine both play by them.

   These terms are used throughout the kernel:
   - A *board* is one of the nine small boards, and a *cell* is one of a board's nine places. Both are numbered from 0
     to 8 in reading order.
   - A *square* is a place in the whole game, numbered 9 * board + cell.
   - A *mask* is a set of cells or of boards, with one bit for each.
   - A *side* is 0 for X and 1 for O, so `side ^ 1` is the opponent.
   - A board is *decided* once it is won or full. It is *closed* once it takes no more marks. These differ only under
     rules in which a won board still takes marks.

   A loop of the form `for (mask = ...; mask; mask &= mask - 1)` visits each bit of a mask, lowest first. */
#ifndef UTTT_RULES_H
#define UTTT_RULES_H

#include "c_library.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A rule set is a sum of these bits. game/rules.py has the same bits, and explains each variant. */
enum {
    STANDARD_RULES = 0,
    MOST_BOARDS = 1,
    HALF_POINTS = 2,
    OPEN_BOARDS = 4,
    LOSE_TURN = 8,
    FIRST_BOARD = 16,
    CENTRE_START = 32,
    CORNER_START = 64,
    RECURSIVE = 128,
    SHARED_DRAWS = 256,
    FREE_ANYWHERE = 512,
    WON_BOARDS_TAKE_MARKS = OPEN_BOARDS | FREE_ANYWHERE,
    START_RULES = CENTRE_START | CORNER_START,
};

/* The result of a game. A win for a side is X_WINS + side. */
enum { NO_RESULT, X_WINS, O_WINS, DRAW };

/* The status of a move or a game. Python's `Status` has the same values. */
enum {
    LEGAL,
    GAME_OVER,
    BAD_OPENING,
    WRONG_BOARD,
    SQUARE_TAKEN,
    BOARD_CLOSED,
    BAD_PASS,
    RESULT_MISMATCH,
    /* The last two say that the kernel could not read the move text or the start position. Python then parses it, so
       the game may still be valid. */
    TEXT_NEEDS_GRAMMAR,
    START_NEEDS_GRAMMAR,
};

/* A move's *event* is a sum of these bits, which say what it did. records/batch.py has the same bits. */
enum { BY_O = 1, WON_BOARD = 2, DREW_BOARD = 4, SENT_TO_CLOSED = 8 };

enum { ALL_NINE = 511, CENTRE = 4, CENTRE_MASK = 1 << CENTRE, CORNERS_MASK = 0x145 };

typedef struct {
    uint16_t marks[2][9]; /* a mask of cells for each side and board */
    /* The next five fields are masks of boards. */
    uint16_t won[2];
    uint16_t decided;
    uint16_t closed;
    uint16_t free_targets; /* being sent to these gives a free choice: `closed`, or `decided` under FREE_ANYWHERE */
    uint16_t allowed;      /* where the next mark may go */
    uint16_t rules;
    uint8_t turn; /* the side to move */
    uint8_t result;
    uint8_t has_free_choice; /* the last mark sent to one of `free_targets`, or there is no target board */
} Position;

/* A square taken apart. Looking this up is faster than dividing by nine. */
typedef struct {
    uint16_t board, cell, board_bit, cell_bit;
} SquareParts;

/* `init_rules` fills these tables. Those of 512 entries are indexed by a mask, of cells or of boards alike. */
extern uint8_t HAS_LINE[512];         /* whether the mask contains three in a row */
extern uint8_t BIT_COUNT[512];        /* how many bits it has */
extern uint8_t NTH_BIT[512][9];       /* the numbers of its bits, lowest first */
extern uint16_t COMPLETES_LINE[512];  /* the bits that would each complete a line, if they were added */
extern uint16_t PART_OF_LINE[512];    /* those of its bits that lie in one of its complete lines */
extern SquareParts SQUARE_PARTS[81];
extern const uint16_t LINES[8];       /* the three rows, the three columns and the two diagonals */

void init_rules(void);

static inline int lowest_bit(unsigned mask) { return NTH_BIT[mask][0]; }

static inline Position empty_position(int rules, int starter) {
    Position position = {.allowed = ALL_NINE, .turn = (uint8_t)starter, .rules = (uint16_t)rules, .has_free_choice = 1};
    return position;
}

static inline unsigned empty_cells(const Position *position, int board) {
    return ALL_NINE & ~(unsigned)(position->marks[0][board] | position->marks[1][board]);
}

/* Return whether the side to move can win one of the boards in the mask `candidates` with its next mark. */
static inline bool can_win_a_board(const Position *position, unsigned candidates) {
    const unsigned winnable_now = candidates & position->allowed & ~(unsigned)position->decided;
    for (unsigned boards = winnable_now; boards; boards &= boards - 1) {
        const int board = lowest_bit(boards);
        if (COMPLETES_LINE[position->marks[position->turn][board]] & empty_cells(position, board)) return true;
    }
    return false;
}

static inline bool has_no_marks(const Position *position) {
    unsigned any_marks = 0;
    for (int board = 0; board < 9; board++) any_marks |= position->marks[0][board] | position->marks[1][board];
    return !any_marks;
}

/* Return the boards in which the game's first mark may go. The same mask gives the cells that it may go on. */
static inline unsigned opening_mask(int rules) {
    return rules & CENTRE_START ? CENTRE_MASK : rules & CORNER_START ? CORNERS_MASK : ALL_NINE;
}

static inline bool is_allowed_opening(int rules, int board, int cell) {
    return opening_mask(rules) >> board & opening_mask(rules) >> cell & 1;
}

/* Return the boards that count towards a line for `side`. Under SHARED_DRAWS, these include the drawn boards. */
static inline unsigned counted_boards(const Position *position, int side) {
    return position->rules & SHARED_DRAWS ? position->decided ^ position->won[side ^ 1] : position->won[side];
}

/* A line of boards needs at least one board that the side really won. */
static inline bool has_line_of_boards(const Position *position, int side) {
    return PART_OF_LINE[counted_boards(position, side)] & position->won[side];
}

/* Return the boards that would win the game for the side to move, if it won any one of them. */
static inline unsigned game_winning_boards(const Position *position) {
    return position->rules & FIRST_BOARD ? ALL_NINE : COMPLETES_LINE[counted_boards(position, position->turn)];
}

/* Work out the game's result from who has won which boards. Returns NO_RESULT if the game goes on. */
static inline int compute_result(const Position *position) {
    const bool x_wins = position->rules & FIRST_BOARD ? position->won[0] : has_line_of_boards(position, 0);
    const bool o_wins = position->rules & FIRST_BOARD ? position->won[1] : has_line_of_boards(position, 1);
    if (x_wins || o_wins) return x_wins && o_wins ? DRAW : x_wins ? X_WINS : O_WINS;

    const unsigned finished_boards = position->rules & FREE_ANYWHERE ? position->closed : position->decided;
    if (finished_boards != ALL_NINE) return NO_RESULT;
    const bool counts_boards = position->rules & (MOST_BOARDS | HALF_POINTS);
    const int x_lead = counts_boards ? BIT_COUNT[position->won[0]] - BIT_COUNT[position->won[1]] : 0;
    return x_lead > 0 ? X_WINS : x_lead < 0 ? O_WINS : DRAW;
}

/* Return LEGAL, or the status that says why the side to move may not mark this cell. */
static inline int check_move(const Position *position, int board, int cell, bool is_first_move) {
    if (position->result) return GAME_OVER;
    if (is_first_move && !is_allowed_opening(position->rules, board, cell)) return BAD_OPENING;
    if (!position->has_free_choice && !(position->allowed >> board & 1)) return WRONG_BOARD;
    if (!(empty_cells(position, board) >> cell & 1)) return SQUARE_TAKEN;
    return position->closed >> board & 1 ? BOARD_CLOSED : LEGAL;
}

/* Update everything but `marks` for a mark on this cell, and return the move's event. The caller says whether the
   board, with the new mark, has a line of the mover's and whether it is full. */
ALWAYS_INLINE int apply_move_effects(Position *position, int board, int cell, bool has_line, bool is_full) {
    const int side = position->turn;
    const unsigned board_bit = 1u << board;
    int event = side; /* BY_O is 1 */
    if (has_line | is_full) {
        if (is_full || !(position->rules & WON_BOARDS_TAKE_MARKS)) position->closed |= (uint16_t)board_bit;
        if (!(position->decided & board_bit)) {
            position->decided |= (uint16_t)board_bit;
            if (has_line) position->won[side] |= (uint16_t)board_bit;
            event |= has_line ? WON_BOARD : DREW_BOARD;
        }
        position->free_targets = position->rules & FREE_ANYWHERE ? position->decided : position->closed;
        position->result = (uint8_t)compute_result(position);
        if (position->result) {
            position->allowed = 0;
            const bool opponent_loses_turn = position->rules & LOSE_TURN && position->free_targets >> cell & 1;
            position->turn ^= !opponent_loses_turn;
            return event;
        }
    }
    /* The rest uses arithmetic instead of branches, because the processor cannot predict a free choice. */
    const unsigned is_free = position->free_targets >> cell & 1;
    const unsigned every_board_if_free = 0u - is_free;
    const unsigned opponent_loses_turn = is_free & (position->rules / LOSE_TURN); /* the division moves that bit to 1 */
    position->has_free_choice = (uint8_t)is_free;
    position->allowed = (uint16_t)(((1u << cell) | every_board_if_free) & ALL_NINE & ~(unsigned)position->closed);
    position->turn = (uint8_t)(side ^ 1 ^ opponent_loses_turn);
    return event | (int)is_free * SENT_TO_CLOSED;
}

/* Play a legal move and return its event. Once the game is over, no board is allowed. */
ALWAYS_INLINE int play_move(Position *position, int board, int cell) {
    position->marks[position->turn][board] |= (uint16_t)(1u << cell);
    const bool has_line = HAS_LINE[position->marks[position->turn][board]];
    return apply_move_effects(position, board, cell, has_line, !empty_cells(position, board));
}

#endif
