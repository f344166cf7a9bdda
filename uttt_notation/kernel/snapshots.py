"""The position before each ply of two-level games. The types are those of src/snapshots.c."""

import numpy as np

from .library import POINTER, Array, address_of, bind_function, call_with_buffers
from .reading import KernelGames
from .string_column import StringColumn

# The side to move comes first. `key` is equal for mirror images, and for X and O exchanged.
SNAPSHOT = np.dtype(
    [
        ("key", "i8"),
        ("marks", "u2", (2, 9)),
        ("legal", "u2", 9),
        ("boards", "u2", 3),
        ("turn", "u1"),
        ("symmetries", "u1"),
    ],
    align=True,
)

_snapshots = bind_function("take_snapshots", POINTER, POINTER, POINTER, POINTER)
_ufens = bind_function("write_ufens", POINTER, POINTER, POINTER, POINTER)


def position_snapshots(entries: KernelGames, ends: Array, squares: Array) -> Array:
    """`ends` are int32 and `squares` uint16. Recursive games get zeros."""
    found = np.zeros(len(squares), SNAPSHOT)
    _snapshots(entries.as_struct(), address_of(ends), address_of(squares), address_of(found))
    return found


def position_ufens(entries: KernelGames, ends: Array, squares: Array) -> StringColumn:
    """Recursive games get empty texts."""
    _, (text, text_ends) = call_with_buffers(
        _ufens, entries.as_struct(), address_of(ends), address_of(squares), buffers=2
    )
    return StringColumn.from_offsets(text, np.frombuffer(text_ends, np.int32))
