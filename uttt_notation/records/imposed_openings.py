"""Finds the first moves that a match imposed on its players. They say nothing about what those players would choose.

A match lists such moves in the tag Opening, in grid notation. The tag counts only if the game really starts with them,
because people also use it for the name of an opening.
"""

from functools import cache

import numpy as np

from ..kernel.library import Array
from ..kernel.string_column import offsets_from_sizes
from ..notations.moves import default_square_names
from .batch import Batch
from .game_tree import GameTree

OPENING_TAG = "Opening"
IMPOSED_MOVES_NOTE = "the moves of imposed openings are left out, because no player chose them"


def count_imposed_plies(game: GameTree) -> int:
    """Return how many of one game's plies were imposed."""
    opening = _parse_opening(game.tags.get(OPENING_TAG, ""))
    return len(opening) if game.main.squares[: len(opening)] == opening else 0


def imposed_plies(batch: Batch) -> Array:
    """Return how many plies were imposed in each game of a batch."""
    texts, has_tag = batch.tag_values(OPENING_TAG)
    if not has_tag.any():
        return np.zeros(len(batch), int)
    codes, distinct_texts = texts.factorize()
    openings = list(map(_parse_opening, distinct_texts))
    lengths = np.array(list(map(len, openings)))
    listed_squares = np.array([square for opening in openings for square in opening])
    counts = np.where(lengths[codes] <= batch.plies, lengths[codes], 0)

    # Compare each ply that a tag lists with the one that was played.
    plies = np.flatnonzero(batch.ply_numbers <= counts[batch.game_of_ply])
    games = batch.game_of_ply[plies]
    listed = listed_squares[offsets_from_sizes(lengths)[codes[games]] + batch.ply_numbers[plies] - 1]
    counts[games[listed != batch.squares[plies]]] = 0
    return counts


def _parse_opening(text: str) -> list[int]:
    """Return the squares that the tag lists, or none if any word of it is not a square."""
    squares = _squares_by_name()
    words = text.split()
    return [squares[word] for word in words] if all(word in squares for word in words) else []


@cache
def _squares_by_name() -> dict[str, int]:
    return {name: square for levels in (2, 3) for square, name in enumerate(default_square_names(levels))}
