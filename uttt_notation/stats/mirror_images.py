"""Merges the mirror images of games, a whole batch at a time, and names the 15 distinct first moves.

The grid has eight symmetries (rotations and reflections), so every sequence of moves has eight mirror images. The one
whose square numbers sort first is the canonical image, and it represents all eight.
"""

from functools import cache

import numpy as np

from ..game.squares import canonical_image, symmetries
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..notations.moves import GRID
from ..records.batch import Batch

# "Outer" means towards the rim of the whole grid, and "inner" means towards its centre.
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
    """Return a name such as "corner board, inner edge". First moves of the recursive game have none, and give ""."""
    if levels != 2:
        return ""
    [canonical_square] = canonical_image([square])
    return FIRST_MOVE_NAMES[GRID.square_names[canonical_square]]


@cache
def square_images(levels: int) -> Array:
    """Return the table in which item [symmetry, square] is the square's image under that symmetry."""
    return np.array(symmetries(levels), np.uint16)


def canonical_symmetries(batch: Batch, levels: int) -> Array:
    """Return, for each game, a symmetry that gives the canonical image of the game and of any opening of it."""
    best = np.zeros(len(batch), np.intp)
    # All eight symmetries start as candidates. Each ply keeps only those that give it the smallest square.
    undecided = np.flatnonzero(batch.plies > 0)
    is_candidate = np.ones((8, len(undecided)), bool)
    ply = 0
    while len(undecided):
        squares = square_images(levels).take(batch.squares[batch.offsets[undecided] + ply], axis=1)
        squares[~is_candidate] = 9**levels  # This is larger than any square.
        is_candidate = squares == squares.min(axis=0)
        best[undecided] = is_candidate.argmax(axis=0)
        ply += 1
        needs_next_ply = (is_candidate.sum(axis=0) > 1) & (batch.plies[undecided] > ply)
        undecided = undecided[needs_next_ply]
        is_candidate = is_candidate[:, needs_next_ply]
    return best


def canonical_openings(batch: Batch, games: Array, depth: int, levels: int) -> Array:
    """Return the canonical image of the first `depth` plies of these games, one game per row, padded with -1."""
    if not len(batch.squares):
        return np.full((len(games), depth), -1, np.int16)
    squares = batch.squares.take(batch.opening_indexes(games, depth), mode="clip")
    canonical = square_images(levels)[canonical_symmetries(batch, levels)[games, None], squares].astype(np.int16)
    return np.where(np.arange(depth) < batch.plies[games, None], canonical, np.int16(-1))


def opening_labels(moves: Array) -> Array:
    """Return a non-negative label for each row of squares. It is a hash, or the square itself if there is only one."""
    if moves.shape[1] == 1:
        return np.asarray(moves[:, 0], np.int64)
    rows = np.ascontiguousarray(moves, np.int16)
    byte_offsets = np.arange(len(rows) + 1) * rows.itemsize * rows.shape[1]
    hashes = StringColumn.from_offsets(rows, byte_offsets).hashes()
    return np.asarray(hashes >> np.uint64(1), np.int64)


def hash_moves(batch: Batch, squares: Array) -> Array:
    """Return a 64-bit hash of each game's moves. `squares` is `batch.squares` or a mirror image of it."""
    byte_offsets = 2 * batch.offsets
    return StringColumn.from_offsets(np.ascontiguousarray(squares, np.uint16), byte_offsets).hashes()
