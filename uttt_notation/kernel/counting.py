"""np.bincount for small numbers. NumPy's own first widens them and finds their range, which takes most of its time."""

import numpy as np

from .library import POINTER, SIZE, Array, address_of, function

_count = function("count", POINTER, SIZE, POINTER)


def counts_of(numbers: Array, size: int) -> Array:
    """How often each number below `size` occurs in an array of uint16."""
    numbers, counts = np.ascontiguousarray(numbers, np.uint16), np.zeros(1 << 16, np.int64)
    _count(address_of(numbers), len(numbers), address_of(counts))
    return counts[:size].copy()
