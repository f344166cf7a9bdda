"""The exact solver, the tree search, and what is built on them: game review, puzzles and self-play."""
