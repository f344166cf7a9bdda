/* This file has the sentences that tell a player what is wrong with a move or a result. */
#include "referee.h"
#include "text.h"

/* These names are the same as in game/squares.py. */
static const char *const PLACE_NAMES[9] = {
    "top-left",     "top-centre",  "top-right",     "middle-left",  "middle-centre",
    "middle-right", "bottom-left", "bottom-centre", "bottom-right",
};
static const char *const OUTCOMES[4] = {"no result", "X won", "O won", "it is a draw"};

/* Name a board or a tiny board, given its node. */
static void append_board_name(Buffer *out, int node) {
    APPEND(out, "the ", PLACE_NAMES[(node - 1) % 9]);
    if (node >= FIRST_TINY_BOARD) APPEND(out, " tiny board of the ", PLACE_NAMES[parent_node(node) - 1]);
    APPEND(out, " board");
}

/* Write why `side` cannot play `square`, given the `status` of that move. A negative square is a lost turn.

   `previous_square` is that of the move before, or negative at the start. `target` and `result` are those of the
   position. */
EXPORT_AS("explainIllegalMove")
void uttt_explain_illegal_move(int status, int square, int previous_square, int side, int target, int result, int rules,
                               int notation, Buffer *out) {
    notation = notation_for_rules(rules, notation);
    const int board = (rules & RECURSIVE ? FIRST_TINY_BOARD : 1) + square / 9;
    if (status == BAD_OPENING) {
        const char *place = rules & CENTRE_START ? "the centre of the centre board" : "a corner cell of a corner board";
        APPEND(out, "the first mark must go on ", place, ", and ");
    }
    append_bytes(out, square < 0 ? string_bytes("--") : square_name(notation, square));
    switch (status) {
    case GAME_OVER: APPEND(out, " comes after the end of the game: ", OUTCOMES[result]); break;
    case BAD_OPENING: APPEND(out, " is not there"); break;
    case SQUARE_TAKEN: APPEND(out, " already has a mark"); break;
    case BAD_PASS:
        if (rules & LOSE_TURN) APPEND(out, " is a lost turn, but ", SIDE_NAMES[side], " has a move to make");
        else APPEND(out, " is a lost turn, but turns are lost only under the lose-turn variant");
        break;
    case BOARD_CLOSED:
        APPEND(out, " is in ");
        append_board_name(out, board);
        APPEND(out, ", which is closed and takes no more marks");
        break;
    case WRONG_BOARD:
        APPEND(out, " is in ");
        append_board_name(out, board >= FIRST_TINY_BOARD && target < FIRST_TINY_BOARD ? parent_node(board) : board);
        APPEND(out, ", but ");
        if (previous_square < 0) APPEND(out, "the start position");
        else append_bytes(out, square_name(notation, previous_square));
        APPEND(out, " sent ", SIDE_NAMES[side], " to ");
        append_board_name(out, target);
    }
}

/* Write why the results of a record are wrong. Either `first` and `other` differ, or the board contradicts both. */
EXPORT_AS("explainResultMismatch")
void uttt_explain_result_mismatch(int first, int other, int on_board, Buffer *out) {
    if (first != other) {
        APPEND(out, "the record gives two results, ", RESULT_NAMES[first], " and ", RESULT_NAMES[other]);
        return;
    }
    APPEND(out, "the record says ", RESULT_NAMES[first]);
    APPEND(out, ", but on the board ", OUTCOMES[on_board], " (", RESULT_NAMES[on_board], ")");
}
