/* This header declares how a review finds the value of every position of a game.

   1. The solver proves positions from the end of the game backwards, until its budget runs out.
   2. Each earlier position gets a short search.
   3. The rest of the budget goes on longer searches, first of all where the move played may have been an error.

   A position is worth the better of two things: the position after the move played, and the best *alternative* to that
   move. The first is known, because the values are filled in backwards. So a search looks only at the alternatives, and
   a move can lose value only against one that was really found to be better.

   This code runs no search itself. It asks its caller for one at a time, so that the caller can show progress or stop.
   A position is known by its ply, where ply 0 is the start position. */
#ifndef UTTT_GAME_VALUES_H
#define UTTT_GAME_VALUES_H

#include "search.h"

enum { MAX_GAME_PLIES = 81, MAX_GAME_POSITIONS = MAX_GAME_PLIES + 1 };

/* What the caller is asked to do with a position. Python and the page have the same values. */
enum {
    NO_TASK,     /* nothing more is needed */
    PROVE,       /* solve it within `budget` nodes */
    ESTIMATE,    /* search every move but `move` with `budget` evaluations */
    EXTEND_LINE, /* give up to `budget` moves of best play after `move`, which has already been proved */
};

/* Python and the page mirror this struct. Budgets are doubles, because JavaScript has no other large numbers. */
typedef struct {
    int32_t task, ply, move;
    float progress; /* the share of the evaluations that has been spent */
    double budget;
} SearchRequest;

typedef struct {
    int plies;
    Position positions[MAX_GAME_POSITIONS];
    int played[MAX_GAME_POSITIONS]; /* the move from each position, which is NO_MOVE for the last */

    enum { SOLVING_BACKWARDS, FIRST_PASS, SOLVING_FORWARDS, CHOOSING_A_POSITION } stage;
    int next_ply;   /* the position that this stage looks at next */
    int chosen_ply; /* the position that is getting a longer search */
    double nodes_left, evaluations_left, total_evaluations;
    double search_sizes[MAX_GAME_POSITIONS]; /* the budget of each position's latest search, or 0 if it needs none */

    SearchResult proofs[MAX_GAME_POSITIONS + 1]; /* a position without a proof has NO_RESULT */
    SearchResult alternatives[MAX_GAME_POSITIONS];
    SearchResult values[MAX_GAME_POSITIONS]; /* if the move played is as good as any other, it counts as the best */
} GameValues;

/* Prepare `game`, which must be all zeros. `squares` are legal moves from `start`. */
void start_game_values(GameValues *game, const Position *start, Bytes squares, double nodes, double evaluations);

/* Return the search that is needed next. If its task is NO_TASK, `values` is complete. */
SearchRequest next_value_search(GameValues *game);

void record_value_search(GameValues *game, SearchRequest request, SearchResult answer);

/* Return roughly the median number of nodes that the solver needs for such a position from a strong game. */
double expected_proof_nodes(const Position *position);

/* Convert a value for X into one for `side`. The same call converts it back. */
static inline double value_for_side(int side, double value) { return side ? -value : value; }

static inline bool has_choice_of_moves(const Position *position) {
    uint8_t moves[81];
    return list_legal_moves(position, moves) > 1;
}

/* Round a value from -2 to 2 to a whole number of hundredths. A half is rounded up. */
static inline int to_hundredths(double value) {
    const double shifted = 100 * value + 0.5;
    const int truncated = (int)shifted;
    return truncated - (shifted < truncated);
}

#endif
