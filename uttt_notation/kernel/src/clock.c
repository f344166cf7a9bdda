/* This file reads the clock, for searches that have a time limit. */
#include "search.h"

#ifdef __wasm__
/* The page limits its searches by nodes, so it needs no clock. */
double monotonic_seconds(void) { return 0; }
#else
#include <time.h>

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif
