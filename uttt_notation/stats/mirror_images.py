"""The eight mirror images of many games at once, and names for the first moves."""

from functools import cache

import numpy as np

from ..game.squares import canonical_image, symmetries
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..notations.moves import GRID
from ..records.batch import Batch

# Outer is towards the rim of the whole grid, and inner towards its centre.
FIRST_MOVE_NAMES = {
    "e5": "centre board, centre",
    "e6": "centre board, edge",
    "d6": "centre board, corner",
    "b8": "corner board, centre",
    "a9": "corner board, outer corner",
    "b9": "corner board, outer edge",
    "c9": "corner board, flank corner",
    "c8": "corner board, inner edge",
    "c7": "corner board, inner corner",
    "e8": "side board, centre",
    "d9": "side board, outer corner",
    "e9": "side board, outer edge",
    "d8": "side board, flank edge",
    "e7": "side board, inner edge",
    "d7": "side board, inner corner",
}


def first_move_name(square: int, levels: int = 2) -> str:
    return FIRST_MOVE_NAMES[GRID.square_names[canonical_image([square])[0]]] if levels == 2 else ""


@cache
def images(levels: int) -> Array:
    return np.array(symmetries(levels), np.uint16)


def smallest_symmetry(batch: Batch, levels: int) -> Array:
    """For each game, a symmetry that gives its smallest image. It gives the smallest image of every opening too."""
    symmetry = np.zeros(len(batch), np.intp)
    tied, ply = np.flatnonzero(batch.plies > 0), 0
    possible = np.ones((8, len(tied)), bool)
    while len(tied):
        squares = images(levels).take(batch.squares[batch.offsets[tied] + ply], axis=1)
        squares[~possible] = 9**levels
        possible = squares == squares.min(axis=0)
        symmetry[tied] = possible.argmax(axis=0)
        ply += 1
        goes_on = (possible.sum(axis=0) > 1) & (batch.plies[tied] > ply)
        tied, possible = tied[goes_on], possible[:, goes_on]
    return symmetry


def folded_openings(batch: Batch, games: Array, depth: int, levels: int) -> Array:
    """The smallest image of these games' first plies, a row a game. Past a game's end the square is -1."""
    if not len(batch.squares):
        return np.full((len(games), depth), -1, np.int16)
    squares = batch.squares.take(batch.opening_indexes(games, depth), mode="clip")
    folded = images(levels)[smallest_symmetry(batch, levels)[games, None], squares].astype(np.int16)
    return np.where(np.arange(depth) < batch.plies[games, None], folded, np.int16(-1))


def opening_labels(moves: Array) -> Array:
    """A number from 0 for each row of squares: the square itself, if there is only one."""
    if moves.shape[1] == 1:
        return np.asarray(moves[:, 0], np.int64)
    rows = np.ascontiguousarray(moves, np.int16)
    hashes = StringColumn.from_offsets(rows, np.arange(len(rows) + 1) * 2 * rows.shape[1]).hashes()
    return np.asarray(hashes >> np.uint64(1), np.int64)


def fingerprints(batch: Batch, squares: Array) -> Array:
    """64 bits for each game's sequence of `squares`, which has an item a ply."""
    return StringColumn.from_offsets(np.ascontiguousarray(squares, np.uint16), 2 * batch.offsets).hashes()
