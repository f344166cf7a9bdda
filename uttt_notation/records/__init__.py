"""Games in memory: as they were written, as a tree of moves, and as a batch of columns."""
