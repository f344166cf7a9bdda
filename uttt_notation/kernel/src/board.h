/* A position of either size, as the referee sees it: the two-level rules of rules.h, or the recursive game. */
#ifndef UTTT_BOARD_H
#define UTTT_BOARD_H

#include "buffer.h"
#include "rules.h"

/* The game is node 0 and the parts of node n are 9n+1 to 9n+9, as in game/state.py. A mask holds a node's parts. */
enum { NODES = 91, FIRST_TINY_BOARD = 10 };

typedef struct {
    uint16_t owned[2][NODES], decided[NODES], closed[NODES];
    int target;
} Tree;

/* A recursive game keeps its squares in `tree`. `flat` then has only its outer boards, rules, turn and result. */
typedef struct {
    Position flat;
    bool is_empty;
    Tree tree;
} Board;

/* The empty board, or the position of a `ufen`. Returns false unless that is canonical and possible. */
bool set_up(Board *board, Bytes ufen, int rules, int first);
int recursive_fault(const Board *board, int square);
int recursive_play(Board *board, int square);

static inline void copy_board(Board *to, const Board *from) {
    if (from->flat.rules & RECURSIVE) *to = *from;
    else memcpy(to, from, offsetof(Board, tree));
}

/* The node that the next mark must go in; 0 for a free choice. */
static inline int target_of(const Board *board) {
    const Position *p = &board->flat;
    return p->rules & RECURSIVE ? board->tree.target : p->free || p->result ? 0 : 1 + lowest_bit(p->allowed);
}

/* Why a mark is illegal, or LEGAL. */
static inline int fault_at(const Board *board, int square) {
    if (board->flat.rules & RECURSIVE) return recursive_fault(board, square);
    return fault_of(&board->flat, square / 9, square % 9, board->is_empty);
}

/* Make a legal mark and return what it did. */
static inline int play_at(Board *board, int square) {
    board->is_empty = false;
    return board->flat.rules & RECURSIVE ? recursive_play(board, square) : play(&board->flat, square / 9, square % 9);
}

#endif
