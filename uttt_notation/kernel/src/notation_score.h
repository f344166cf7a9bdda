/* This header declares the measure of how well a game's moves read in a given notation.

   It rests on the send rule: a move's cell names the board of the next move. A wrong notation seldom obeys that. Unlike
   the referee, the scorer carries on after an illegal move, so one typo does not hide the right notation. */
#ifndef UTTT_NOTATION_SCORE_H
#define UTTT_NOTATION_SCORE_H

#include "referee.h"

/* Python mirrors this struct, and render/scripts/ reads it. */
typedef struct {
    uint64_t fingerprint;  /* a hash of all the squares, which is equal for notations that read the game alike */
    int32_t needs_grammar; /* the text could not be tokenised, so the other fields cover at most its start */
    int32_t words;         /* how many words of the main line were scored */
    int32_t unknown_words; /* those that are no move in this notation */
    int32_t sends;         /* the moves that obey the send rule, given the move written before */
    int32_t repeats;       /* the moves on a square that was already used */
    int32_t score;
} NotationScore;

/* Score plain text as a game from the empty board, in each of the first `notations` notations, and then in that of the
   recursive game. So `scores` needs room for one more than `notations`. */
void score_plain_text(Referee *referee, Bytes text, int notations, NotationScore *scores);

#endif
