/* This header declares Monte Carlo tree search with random playouts. It needs no network, so it serves every rule
   set. */
#ifndef UTTT_PLAYOUT_SEARCH_H
#define UTTT_PLAYOUT_SEARCH_H

#include "search.h"

/* Search as if `excluded_move`, which may be NO_MOVE, were illegal. The limit on nodes counts playouts. The result's
   line is empty if memory ran out. */
SearchResult search_by_playouts(const Position *root, int excluded_move, uint64_t seed, SearchLimits limits);

#endif
