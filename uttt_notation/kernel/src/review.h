/* This header declares the review of a game, which judges each move by how much value it gave away.

   The library and the board page both use it in the same way:
   1. Start a review.
   2. Run each search that `uttt_next_review_search` asks for, and pass its result to `uttt_record_review_search`.
   3. Read the assessments, and have review_comments.c put them into words. error_reasons.c explains each error.
   4. Free the review. */
#ifndef UTTT_REVIEW_H
#define UTTT_REVIEW_H

#include "game_values.h"

/* A move's judgement. The last three are errors. */
enum { BEST, GOOD, INACCURACY, MISTAKE, BLUNDER };

/* The verdict on one move. Python and the page mirror this struct. */
typedef struct {
    SearchResult before, after; /* the value and best line of the positions before and after the move */
    double value_lost;          /* what the move gave away, from 0 to 2 */
    int32_t judgement;
    int32_t glyph; /* the number of an error's annotation symbol, as in PGN, or 0 */
} MoveAssessment;

enum { NO_ACCURACY = -1 };

/* The verdict on the whole game. Plies count from 1, and 0 means that there is none. Python mirrors this struct. */
typedef struct {
    int32_t accuracies[2]; /* from 0 to 100, or NO_ACCURACY for a side that never had a choice that mattered */
    int32_t deciding_ply;  /* the last move that is proved to have changed the result */
    int32_t turning_ply;   /* the loser's worst error since they were last still in the game */
} ReviewSummary;

typedef struct {
    GameValues game;
    int result;        /* the game's result, which may be a resignation */
    int imposed_plies; /* the first moves, which an opening imposed on the players */
    bool is_graded;    /* the values are complete, so `moves` and `summary` are set */
    int lines_checked; /* each move has two lines that may need extending, `before` and `after` */
    SearchRequest request;
    MoveAssessment moves[MAX_GAME_PLIES];
    ReviewSummary summary;
} Review;

/* Start the review of the legal moves `squares`. `opening` is the game's tag Opening. `nodes` and `evaluations` are the
   budgets of the solver and the search for the whole game. Returns NULL if memory ran out. */
Review *start_review(const Position *start, Bytes squares, Bytes opening, int result, double nodes, double evaluations);

static inline bool is_proved_assessment(const MoveAssessment *move) {
    return move->before.result && move->after.result;
}

#endif
