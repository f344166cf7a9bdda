"""The network's weights, as src/network.h lays them out."""

import ctypes
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .library import Array, address_of, bind_function

BOARDS, TARGETS, FREE_CHOICE, RULE_SETS = 9, 10, 9, 2
PATTERNS, KINDS = 3**9, 8629
TRAITS, SUMS, PRODUCTS, SECOND, THIRD = 32, 256, 128, 16, 32
GUIDE_SUMS, GUIDE_PLACES, CUES, CUES_A_MOVE, RULE_CUES = 32, 27, 2122, 4, 2112

SHIPPED = Path(__file__).with_name("network.npz")
_ALIGNMENT = 64
_MATRICES = "places", "sent", "guide_places", "second", "third"

_kinds = bind_function("pattern_classes", returns=ctypes.POINTER(ctypes.c_uint16))


class Weights(NamedTuple):
    """Arrays of int16. The last two axes of a matrix are its inputs and its outputs."""

    traits: Array
    places: Array
    sent: Array
    guide_places: Array
    cues: Array
    guide_last: Array
    target_bias: Array
    rule_bias: Array
    second: Array
    second_bias: Array
    third: Array
    third_bias: Array
    last: Array
    last_bias: Array
    guide_bias: Array

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with np.load(path) as arrays:
            return cls(**arrays)

    def packed(self) -> Array:
        """The bytes that the kernel reads."""
        paired = {name: _by_pairs_of_inputs(getattr(self, name)) for name in _MATRICES}
        numbers = np.concatenate([array.ravel() for array in self._replace(**paired)], dtype=np.int16)
        room = np.empty(numbers.nbytes + _ALIGNMENT, np.uint8)
        aligned = room[-address_of(room) % _ALIGNMENT :][: numbers.nbytes]
        aligned[:] = numbers.view(np.uint8)
        return aligned


def _by_pairs_of_inputs(matrix: Array) -> Array:
    return matrix.reshape(-1, 2, matrix.shape[-1]).mT


@cache
def packed_shipped_weights() -> Array:
    return Weights.load(SHIPPED).packed()


def kinds_of_patterns() -> Array:
    """By a board's pattern, in which cell n is the nth digit in base 3: 1 for the mover's mark, 2 for the other's."""
    return np.ctypeslib.as_array(_kinds(), (PATTERNS,)).copy()
