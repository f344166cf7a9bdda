/* This header declares the exact solver, which proves the result of a position with best play. */
#ifndef UTTT_SOLVER_H
#define UTTT_SOLVER_H

#include "move_ordering.h"
#include "network_search.h"

void init_solver(void);

/* Solve a position, and return its result with a best move as a line of one move. If a limit is reached first, the
   result has only `nodes` set.

   `table` is the transposition table. It starts as zeros, and keeps what earlier calls found. `table_size` is its
   number of entries, which must be a power of two. Unless `log` is NULL, it gets a sample of the moves that were tried,
   for training. */
SearchResult solve(const Position *position, Searcher *searcher, uint64_t *table, size_t table_size,
                   SearchLimits limits, OrderingLog *log);

#endif
