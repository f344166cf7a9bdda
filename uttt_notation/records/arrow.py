"""Converts NumPy arrays, StringColumns and TagTables to Arrow arrays and back, mostly without copying.

Arrow's own conversion functions import pandas, which takes longer than most commands need to run.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from .tags import TagTable


def _validity_buffer(valid: Array | None) -> Any:
    """Return Arrow's bitmap of the items that are not null, or None if none is null."""
    return None if valid is None or valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))


def from_numbers(numbers: Array) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def from_strings(strings: StringColumn, valid: Array | None = None) -> Any:
    """Return an Arrow array of strings. If the mask `valid` is given, the items outside it are null."""
    data, offsets = strings.pack()
    buffers = [_validity_buffer(valid), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(strings), buffers)


def from_lists(list_type: Any, offsets: Array, items: Any) -> Any:
    """Return an Arrow array of lists or maps, in which list i has the items from offsets[i] up to offsets[i + 1]."""
    return pa.Array.from_buffers(list_type, len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[items])


def from_tags(tags: TagTable) -> Any:
    """Return an Arrow array with one map from names to values for each game."""
    map_type = pa.map_(pa.string(), pa.string())
    names = StringColumn.from_strings(tags.names)[tags.codes]
    pairs = pa.StructArray.from_arrays(
        [from_strings(names), from_strings(tags.values)], fields=[map_type.key_field, map_type.item_field]
    )
    return from_lists(map_type, tags.offsets, pairs)


def to_tags(maps: Any) -> TagTable:
    """Return the tags in an Arrow array that has, for each game, a map or a list of name and value pairs."""
    pairs = list_items(maps)
    return TagTable.from_columns(np.diff(list_offsets(maps)), to_strings(pairs.field(0)), to_strings(pairs.field(1)))


def to_numbers(array: Any) -> Array:
    """Return a read-only view of an Arrow array of integers that has no nulls."""
    dtype = np.dtype(str(array.type))
    start = array.offset * dtype.itemsize if len(array) else 0
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array), start)


def to_strings(array: Any) -> StringColumn:
    """Return a view of an Arrow array of strings or bytes. A null becomes an empty string."""
    strings = StringColumn.from_offsets(array.buffers()[2] or b"", _raw_offsets(array))
    return strings.where(is_valid(array)) if array.null_count else strings


def to_mask(booleans: Any) -> Array:
    """Return an Arrow array of booleans as a NumPy mask. A null becomes False."""
    return np.asarray(booleans.fill_null(False).to_numpy(zero_copy_only=False))


def is_valid(array: Any) -> Array:
    """Return a mask of the items of an Arrow array that are not null."""
    if not array.null_count:
        return np.ones(len(array), bool)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def list_offsets(lists: Any) -> Array:
    """Return where each list of an Arrow array starts among its `list_items`, and where the last one ends."""
    offsets = _raw_offsets(lists)
    return np.asarray(offsets - offsets[0])


def list_items(lists: Any) -> Any:
    """Return the items of all the lists or maps in an Arrow array, which may be a slice of a longer one."""
    offsets = _raw_offsets(lists)
    return lists.values[int(offsets[0]) : int(offsets[-1])]


def _raw_offsets(array: Any) -> Array:
    """Return the offsets of an array of strings or lists. Those of a slice do not start at 0."""
    if not len(array):
        return np.zeros(1, np.int32)
    return np.frombuffer(array.buffers()[1], np.int32, len(array) + 1, 4 * array.offset)
