/* This header defines the state of a game under any rule set, whether it has two levels or three.

   The two-level game is the `Position` of rules.h. The recursive game has a third level: each of its nine boards
   consists of nine *tiny boards*, so it has 729 squares. The referee uses `GameState`, and so handles both alike. */
#ifndef UTTT_GAME_STATE_H
#define UTTT_GAME_STATE_H

#include "buffer.h"
#include "rules.h"

/* A game's boards form a tree, numbered as in game/state.py. The whole game is node 0, and the children of node n are
   9n + 1 to 9n + 9. So the boards are nodes 1 to 9, the tiny boards are 10 to 90, and the squares start at 91. In a
   two-level game the squares start at 10 instead. */
enum { FIRST_TINY_BOARD = 10, BOARD_NODES = 91 };

/* Each array has, for each node, a mask of its nine children. A marked square is owned, decided and closed. */
typedef struct {
    uint16_t owned[2][BOARD_NODES], decided[BOARD_NODES], closed[BOARD_NODES];
    int target; /* the node that the next mark must go in, or 0 for a free choice */
} BoardTree;

/* A two-level game uses only `position`. A recursive game keeps its squares in `tree`, and uses `position` only for
   its outer boards, rules, turn and result. */
typedef struct {
    Position position;
    bool is_empty;
    BoardTree tree;
} GameState;

/* Set `state` to the position of a ufen string, or to the empty board with `starter` to move if the string is empty.
   Returns false if the ufen is not in canonical form, or if its position is impossible. */
bool set_up_state(GameState *state, Bytes ufen, int rules, int starter);

int check_recursive_move(const GameState *state, int square);
int play_recursive_move(GameState *state, int square);

static inline int parent_node(int node) { return (node - 1) / 9; }

/* A two-level game does not use the tree, which is most of the struct, so its tree is not copied. */
static inline void copy_state(GameState *to, const GameState *from) {
    if (from->position.rules & RECURSIVE) *to = *from;
    else memcpy(to, from, offsetof(GameState, tree));
}

/* Return the node that the next mark must go in, or 0 for a free choice. */
static inline int target_node(const GameState *state) {
    const Position *position = &state->position;
    if (position->rules & RECURSIVE) return state->tree.target;
    return position->has_free_choice || position->result ? 0 : 1 + lowest_bit(position->allowed);
}

/* Return LEGAL, or the status that says why the side to move may not mark this square. */
static inline int check_square(const GameState *state, int square) {
    if (state->position.rules & RECURSIVE) return check_recursive_move(state, square);
    return check_move(&state->position, square / 9, square % 9, state->is_empty);
}

/* Play a legal move and return its event. */
static inline int play_square(GameState *state, int square) {
    state->is_empty = false;
    if (state->position.rules & RECURSIVE) return play_recursive_move(state, square);
    return play_move(&state->position, square / 9, square % 9);
}

#endif
