/* This file implements the rules of the recursive game, and reads start positions.

   Both work on a BoardTree: a start position of either size is first read into a tree. */
#include "game_state.h"

static inline uint16_t bit_in_parent(int node) { return (uint16_t)(1u << (node - 1) % 9); }

static inline bool is_node_closed(const BoardTree *tree, int node) {
    return node && tree->closed[parent_node(node)] & bit_in_parent(node);
}

static void mark_square_node(BoardTree *tree, int node, int side) {
    tree->owned[side][parent_node(node)] |= bit_in_parent(node);
    tree->decided[parent_node(node)] |= bit_in_parent(node);
    tree->closed[parent_node(node)] |= bit_in_parent(node);
}

/* Record in its parent whether a board is won, decided or closed, going by its children. Only `side` can win it. */
static void update_board_status(BoardTree *tree, int node, int side, int rules) {
    const int parent = parent_node(node);
    const uint16_t bit = bit_in_parent(node);
    if (!(tree->decided[parent] & bit)) {
        const bool is_won = HAS_LINE[tree->owned[side][node]];
        if (is_won) tree->owned[side][parent] |= bit;
        if (is_won || tree->decided[node] == ALL_NINE) tree->decided[parent] |= bit;
    }
    const bool closes = rules & WON_BOARDS_TAKE_MARKS ? tree->closed[node] == ALL_NINE : tree->decided[parent] & bit;
    if (closes) tree->closed[parent] |= bit;
}

/* Copy the nine outer boards from the tree into the position, and work out the result from them. */
static void copy_outer_boards(GameState *state) {
    Position *position = &state->position;
    position->won[0] = state->tree.owned[0][0];
    position->won[1] = state->tree.owned[1][0];
    position->decided = state->tree.decided[0];
    position->closed = state->tree.closed[0];
    position->free_targets = position->rules & FREE_ANYWHERE ? position->decided : position->closed;
    position->result = (uint8_t)compute_result(position);
}

/* ---- The recursive game ---- */

int check_recursive_move(const GameState *state, int square) {
    const BoardTree *tree = &state->tree;
    const int tiny_board = FIRST_TINY_BOARD + square / 9;
    const int outer_board = parent_node(tiny_board);
    const unsigned opening = opening_mask(state->position.rules);
    if (state->position.result) return GAME_OVER;
    if (state->is_empty) {
        /* The start rule applies at each of the three levels. */
        const bool is_allowed = opening >> square / 81 & opening >> square / 9 % 9 & opening >> square % 9 & 1;
        if (!is_allowed) return BAD_OPENING;
    }
    if (tree->target && tree->target != tiny_board && tree->target != outer_board) return WRONG_BOARD;
    if (tree->decided[tiny_board] >> square % 9 & 1) return SQUARE_TAKEN;
    return is_node_closed(tree, tiny_board) || is_node_closed(tree, outer_board) ? BOARD_CLOSED : LEGAL;
}

int play_recursive_move(GameState *state, int square) {
    Position *position = &state->position;
    BoardTree *tree = &state->tree;
    const int side = position->turn;
    const int tiny_board = FIRST_TINY_BOARD + square / 9;
    const unsigned decided_before = position->decided;
    mark_square_node(tree, BOARD_NODES + square, side);
    update_board_status(tree, tiny_board, side, position->rules);
    update_board_status(tree, parent_node(tiny_board), side, position->rules);
    copy_outer_boards(state);

    /* The move a-b-c sends the opponent to tiny board c of board b. If that is closed, the target is all of board b.
       If board b is closed, there is no target. */
    const int sent_to = FIRST_TINY_BOARD + square % 81;
    if (is_node_closed(tree, parent_node(sent_to))) tree->target = 0;
    else tree->target = is_node_closed(tree, sent_to) ? parent_node(sent_to) : sent_to;
    const bool sent_to_closed = tree->target != sent_to;
    if (sent_to_closed && position->rules & LOSE_TURN) tree->target = 0;
    else position->turn ^= 1;

    int event = side | (sent_to_closed && !position->result ? SENT_TO_CLOSED : 0);
    const unsigned newly_decided = position->decided ^ decided_before;
    if (newly_decided) event |= newly_decided & position->won[side] ? WON_BOARD : DREW_BOARD;
    return event;
}

/* ---- Start positions ----

   A ufen such as "9/9/9/3O5/4X4/9/9/9/9 X 7" gives the rows from the top, the side to move and the target board. This
   reader only accepts or refuses one. notations/positions.py explains what is wrong with a ufen that is refused. */

enum { NO_SIDE = -1 };

typedef struct {
    const uint8_t *at, *end;
} UfenReader;

static inline int peek_ufen(const UfenReader *reader) { return reader->at < reader->end ? *reader->at : 0; }

/* If `byte` comes next, move past it and return true. */
static inline bool accept_byte(UfenReader *reader, int byte) {
    if (peek_ufen(reader) != byte) return false;
    reader->at++;
    return true;
}

static int read_side(UfenReader *reader) {
    if (accept_byte(reader, 'X')) return 0;
    return accept_byte(reader, 'O') ? 1 : NO_SIDE;
}

/* Read a board (one digit) or a tiny board (two digits), and return its node. Returns 0 if no digit comes next.
   A ufen numbers the boards from 1 at the bottom left, as a keypad does. */
static int read_board_node(UfenReader *reader, int levels) {
    int node = 0;
    for (int level = 1; level < levels && peek_ufen(reader) > '0' && peek_ufen(reader) <= '9'; level++) {
        const int keypad_index = *reader->at++ - '1';
        const int row = 2 - keypad_index / 3;
        node = 9 * node + 1 + 3 * row + keypad_index % 3;
    }
    return node;
}

/* Read the rows into `tree`, and count each side's marks. A number in a row stands for that many empty squares. */
static bool read_ufen_rows(UfenReader *reader, BoardTree *tree, int levels, int mark_counts[2]) {
    const int width = levels == 3 ? 27 : 9;
    const int first_square_node = levels == 3 ? BOARD_NODES : FIRST_TINY_BOARD;
    for (int row = 0; row < width; row++) {
        int column = 0;
        while (column < width) {
            const int side = read_side(reader);
            if (side >= 0) {
                const int outer_board = row / 9 * 3 + column / 9; /* always 0 with two levels */
                const int inner_board = row / 3 % 3 * 3 + column / 3 % 3;
                const int cell = row % 3 * 3 + column % 3;
                mark_square_node(tree, first_square_node + 81 * outer_board + 9 * inner_board + cell, side);
                mark_counts[side]++;
                column++;
                continue;
            }
            if (peek_ufen(reader) == '0') return false;
            int gap = 0;
            while (is_digit(peek_ufen(reader)) && gap <= width) gap = 10 * gap + *reader->at++ - '0';
            if (!gap) return false;
            column += gap;
        }
        const int separator = row + 1 < width ? '/' : ' ';
        if (column > width || !accept_byte(reader, separator)) return false;
    }
    return true;
}

/* Read the optional fourth field, such as "5=X,7=O". It says who first won each board in which both sides have a line.
   Returns how many boards it names, or -1 if it is malformed, out of order or followed by anything. */
static int read_board_winners(UfenReader *reader, int levels, int8_t winners[BOARD_NODES]) {
    const uint8_t *previous_entry = NULL;
    int count = 0;
    memset(winners, NO_SIDE, BOARD_NODES);
    for (; accept_byte(reader, count ? ',' : ' '); count++) {
        const uint8_t *entry = reader->at;
        const int node = read_board_node(reader, levels);
        if (!node || !accept_byte(reader, '=')) return -1;
        winners[node] = (int8_t)read_side(reader);
        if (winners[node] < 0) return -1;
        if (previous_entry && memcmp(previous_entry, entry, 2) >= 0) return -1;
        previous_entry = entry;
    }
    return reader->at < reader->end ? -1 : count;
}

/* Work out the status of every board from the marks, innermost first. Returns false unless `winners` names exactly the
   boards in which both sides have a line. */
static bool update_all_boards(BoardTree *tree, int levels, int rules, const int8_t winners[BOARD_NODES],
                              int winner_count) {
    const int last_board_node = (levels == 3 ? BOARD_NODES : FIRST_TINY_BOARD) - 1;
    for (int node = last_board_node; node; node--) {
        int side = HAS_LINE[tree->owned[1][node]]; /* O if it has a line, and otherwise X */
        const bool both_have_lines = side && HAS_LINE[tree->owned[0][node]];
        if (both_have_lines) {
            if (!(rules & WON_BOARDS_TAKE_MARKS) || winners[node] < 0) return false;
            side = winners[node];
            winner_count--;
        }
        update_board_status(tree, node, side, rules);
    }
    return winner_count == 0;
}

/* Return false for a position that plainly cannot arise. This does not prove that some game reaches the others. */
static bool is_possible_position(const GameState *state, const int mark_counts[2]) {
    const Position *position = &state->position;
    const int target = state->tree.target;

    /* One mark can give both sides a line only through a shared drawn board. */
    const bool both_have_lines = has_line_of_boards(position, 0) && has_line_of_boards(position, 1);
    if (both_have_lines && (HAS_LINE[position->won[0]] || HAS_LINE[position->won[1]])) return false;
    if (target && position->rules & FREE_ANYWHERE && position->free_targets & bit_in_parent(target)) return false;
    if (position->rules & FIRST_BOARD && position->won[0] && position->won[1]) return false;

    /* Unless turns can be lost, the side that just moved has as many marks as the other, or one more. */
    const int extra_marks = mark_counts[position->turn ^ 1] - mark_counts[position->turn];
    if (!(position->rules & LOSE_TURN) && extra_marks != 0 && extra_marks != 1) return false;

    for (int node = target; node; node = parent_node(node)) {
        if (is_node_closed(&state->tree, node)) return false;
        if (state->is_empty && !(opening_mask(position->rules) & bit_in_parent(node))) return false;
    }
    return true;
}

bool set_up_state(GameState *state, Bytes ufen, int rules, int starter) {
    Position *position = &state->position;
    BoardTree *tree = &state->tree;
    *position = empty_position(rules, starter);
    state->is_empty = true;
    if (ufen.size || rules & RECURSIVE) *tree = (BoardTree){0};
    if (!ufen.size) return true;

    UfenReader reader = {ufen.data, ufen.data + ufen.size};
    const int levels = rules & RECURSIVE ? 3 : 2;
    int mark_counts[2] = {0, 0};
    if (!read_ufen_rows(&reader, tree, levels, mark_counts)) return false;
    const int turn = read_side(&reader);
    if (turn < 0 || !accept_byte(&reader, ' ')) return false;
    if (!accept_byte(&reader, '0')) {
        tree->target = read_board_node(&reader, levels);
        if (!tree->target) return false;
    }
    int8_t winners[BOARD_NODES];
    const int winner_count = read_board_winners(&reader, levels, winners);
    if (winner_count < 0 || !update_all_boards(tree, levels, rules, winners, winner_count)) return false;

    position->turn = (uint8_t)turn;
    state->is_empty = !mark_counts[0] && !mark_counts[1];
    copy_outer_boards(state);
    if (levels == 2) {
        for (int side = 0; side < 2; side++)
            memcpy(position->marks[side], &tree->owned[side][1], sizeof position->marks[side]);
        const unsigned target_boards = tree->target ? bit_in_parent(tree->target) : ALL_NINE;
        position->has_free_choice = !tree->target;
        position->allowed = position->result ? 0 : target_boards & ~position->closed;
    }
    return is_possible_position(state, mark_counts);
}
