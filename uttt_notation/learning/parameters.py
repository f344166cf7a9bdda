"""Has what the two networks share in training: named arrays of parameters, and the gradient of a lookup table."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from ..kernel.library import Array

# A network's floating-point parameters by name. A gradient has the same form.
Parameters = dict[str, Array]


class ParameterSpec(NamedTuple):
    """The shape of an array of parameters, and the normal distribution that its first values are drawn from."""

    shape: tuple[int, ...]
    mean: float = 0
    deviation: float = 0


def random_parameters(specs: dict[str, ParameterSpec], rng: np.random.Generator) -> Parameters:
    """Return the parameters of an untrained network."""
    return {name: rng.normal(spec.mean, spec.deviation, spec.shape).astype(np.float32) for name, spec in specs.items()}


def lookup_gradient(rows: Array, output_gradients: Array, table_size: int) -> Array:
    """Return the gradient of a lookup table that has `table_size` rows.

    Each output is the sum of the same number of table rows, and `rows` lists those for one output after another. A
    row's gradient is then the sum of the gradients of the outputs that used it.
    """
    # A sparse matrix product adds these up much faster than np.add.at does.
    output_count = len(output_gradients)
    rows_per_output = rows.size // output_count
    column_offsets = np.arange(0, rows.size + 1, rows_per_output, dtype=np.int32)
    ones = np.ones(rows.size, np.float32)
    uses = csc_array((ones, rows.astype(np.int32).ravel(), column_offsets), shape=(table_size, output_count))
    return np.asarray(uses @ output_gradients)
