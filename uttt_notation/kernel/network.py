"""Loads and saves the weights of the engine's two neural networks, and packs them as the kernel reads them.

The value network estimates who is ahead in a position. The move-ordering network tells the solver which move to try
first. src/network.h and src/move_ordering.h describe them, and have the same sizes as the constants here.
"""

import ctypes
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from .library import Array, address_of, bind_function

BOARD_COUNT = 9
# A position's target is the board that the mover is sent to, or FREE_CHOICE.
FREE_CHOICE = 9
TARGET_COUNT = 10
# One set of weights is for the standard rules, and the other for rules that count the boards won.
RULE_SET_COUNT = 2
# A pattern is one arrangement of marks in a small board. Patterns that play alike are in one class.
PATTERN_COUNT = 3**9
CLASS_COUNT = 8629

# The sizes of the value network's layers.
EMBEDDING_SIZE = 32
ACCUMULATOR_SIZE = 256
PRODUCT_SIZE = 128
SECOND_LAYER_SIZE = 16
THIRD_LAYER_SIZE = 32

# The sizes of the move-ordering network.
ORDERING_ACCUMULATOR_SIZE = 32
ORDERING_SLOTS = 27
MOVE_FEATURE_COUNT = 2122
FEATURES_PER_MOVE = 4
RULE_FEATURES = 2112  # the move features from this index on stand for the bits of the rule set

SHIPPED_WEIGHTS_PATH = Path(__file__).with_name("network.npz")

# These arrays have a different key in a file than their name in the code. Users keep networks that they have trained,
# so the keys must not change. The last two occur only in a training folder's parameters.npz.
FILE_KEYS = {
    "embeddings": "traits",
    "board_matrices": "places",
    "target_matrices": "sent",
    "ordering_matrices": "guide_places",
    "move_features": "cues",
    "ordering_output": "guide_last",
    "output": "last",
    "output_bias": "last_bias",
    "ordering_bias": "guide_bias",
    "feature_embeddings": "traits_from_facts",
    "common_output": "common_last",
}
_NAMES_BY_FILE_KEY = {key: name for name, key in FILE_KEYS.items()}

_ALIGNMENT_BYTES = 64
_MATRIX_NAMES = "board_matrices", "target_matrices", "ordering_matrices", "second", "third"

_pattern_classes = bind_function("pattern_classes", returns=ctypes.POINTER(ctypes.c_uint16))


def load_arrays(path: Path) -> dict[str, Array]:
    """Return the arrays of an .npz file of weights or parameters, by the names that they have in the code."""
    with np.load(path) as arrays:
        return {_NAMES_BY_FILE_KEY.get(key, key): array for key, array in arrays.items()}


def with_file_keys(arrays: dict[str, Array]) -> dict[str, Any]:
    """Return the same arrays by the keys that they have in a file, as keyword arguments for `np.savez`."""
    return {FILE_KEYS.get(name, name): array for name, array in arrays.items()}


class Weights(NamedTuple):
    """The weights of both networks, as int16 in fixed point. The fields are in the order of Weights in src/network.h.

    `board_matrices` and `target_matrices` together are that struct's `slot_matrices`. The last two axes of a matrix are
    its inputs and its outputs.
    """

    embeddings: Array
    board_matrices: Array
    target_matrices: Array
    ordering_matrices: Array
    move_features: Array
    ordering_output: Array
    target_bias: Array
    rule_bias: Array
    second: Array
    second_bias: Array
    third: Array
    third_bias: Array
    output: Array
    output_bias: Array
    ordering_bias: Array

    @classmethod
    def load(cls, path: Path) -> "Weights":
        """Read a network.npz. Raises TypeError if it has other arrays than these."""
        return cls(**load_arrays(path))

    def save(self, file: IO[bytes]) -> None:
        np.savez_compressed(file, **with_file_keys(self._asdict()))

    def pack(self) -> Array:
        """Return all the weights as one aligned array of bytes, in the layout of the kernel's struct."""
        matrices = {name: _pair_inputs(getattr(self, name)) for name in _MATRIX_NAMES}
        numbers = np.concatenate([array.ravel() for array in self._replace(**matrices)], dtype=np.int16)
        memory = np.empty(numbers.nbytes + _ALIGNMENT_BYTES, np.uint8)
        padding = -address_of(memory) % _ALIGNMENT_BYTES
        aligned = memory[padding : padding + numbers.nbytes]
        aligned[:] = numbers.view(np.uint8)
        return aligned


def _pair_inputs(matrix: Array) -> Array:
    """Rearrange a matrix as [pair of inputs][output][2], the order in which vector instructions multiply it."""
    return matrix.reshape(-1, 2, matrix.shape[-1]).mT


@cache
def packed_shipped_weights() -> Array:
    """Return the weights that come with the package, packed for the kernel."""
    return Weights.load(SHIPPED_WEIGHTS_PATH).pack()


def pattern_classes() -> Array:
    """Return the class of each pattern.

    A pattern is a number in base 3. Its digit n is 0 if cell n is empty, 1 for the mover's mark, and 2 for the
    opponent's.
    """
    return np.ctypeslib.as_array(_pattern_classes(), (PATTERN_COUNT,)).copy()
