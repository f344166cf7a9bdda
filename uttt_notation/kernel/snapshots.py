"""Wraps the kernel's functions that replay games and record the position before each ply (src/snapshots.c).

Both functions take the main lines as `squares` (uint16) with `offsets` (int32). They do not replay recursive games.
"""

import numpy as np

from .library import POINTER, Array, address_of, bind_function, call_with_buffers
from .reading import KernelGames
from .string_column import StringColumn

# A position as the side to move sees it. This mirrors Snapshot.
SNAPSHOT = np.dtype(
    [
        ("key", "i8"),  # a hash that is equal for mirror images, and for X and O exchanged
        ("marks", "u2", (2, 9)),  # for the side to move and then its opponent, the mask of its cells in each board
        ("legal", "u2", 9),  # the mask of legal cells in each board
        ("boards", "u2", 3),  # masks of the boards that the side to move won, that its opponent won, and that are drawn
        ("turn", "u1"),  # the side to move
        ("symmetries", "u1"),  # has a bit for each symmetry that gives the mirror image that the key was made from
    ],
    align=True,
)

_take_snapshots = bind_function("take_snapshots", POINTER, POINTER, POINTER, POINTER)
_write_ufens = bind_function("write_ufens", POINTER, POINTER, POINTER, POINTER)


def position_snapshots(games: KernelGames, offsets: Array, squares: Array) -> Array:
    """Return the position before each ply as a SNAPSHOT. Those of recursive games are all zeros."""
    snapshots = np.zeros(len(squares), SNAPSHOT)
    _take_snapshots(games.as_struct(), address_of(offsets), address_of(squares), address_of(snapshots))
    return snapshots


def position_ufens(games: KernelGames, offsets: Array, squares: Array) -> StringColumn:
    """Return the position before each ply in ufen. Those of recursive games are empty strings."""
    arguments = games.as_struct(), address_of(offsets), address_of(squares)
    _, (text, text_offsets) = call_with_buffers(_write_ufens, *arguments, buffers=2)
    return StringColumn.from_offsets(text, np.frombuffer(text_offsets, np.int32))
