"""Computes statistics from batches of games. Nothing in this package reads a file or draws a figure.

Every statistic is computed in two steps. First, each batch is reduced to a small accumulator, and the accumulators of
all batches are added together (see accumulators.py). Then the total is turned into pandas tables.
docs/statistics.md describes the tables and the methods for users.

These words are used throughout:

- The `starter` is the player who made a game's first move, and `second` is the other player.
- An `outcome` is NONE (no result), WIN, DRAWN or LOSS. It is the starter's unless something else is stated.
- A score is points per game. A win is worth 1 point and a draw is worth half.
- In a DataFrame of counted rows, the column `n` says how many games each row stands for.
- The canonical image of a sequence of moves is the one of its eight mirror images whose squares sort first.
"""
