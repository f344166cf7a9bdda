"""This package finds good moves, and builds on them: game reviews, puzzles, balanced openings and generated games.

The exact solver and the searches run in the C kernel, and engine.py is the way in to them. Throughout the package, a
position's *value* runs from -1 (O wins) to 1 (X wins). A result is *proved* if it is certain with best play, and
otherwise the value is an *estimate*. docs/engine.md describes the methods.
"""
