/* This header declares the search for a forced win in a given number of moves, like a "mate in N" in chess. */
#ifndef UTTT_WIN_IN_N_H
#define UTTT_WIN_IN_N_H

#include "search.h"

/* Return whether `side` can force a win with at most `marks` more marks of its own. Each node takes one from
   `*nodes_left`. If that ends below 0, the answer means nothing. */
bool wins_within(const Position *position, int side, int marks, int64_t *nodes_left);

#endif
