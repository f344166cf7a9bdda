"""NumPy arrays and Texts to Arrow and back. Arrow's own conversions would import pandas, which takes longer than
most commands do."""

from typing import Any

import numpy as np
import pyarrow as pa

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from .tags import TagTable


def _validity(valid: Array | None) -> Any:
    return None if valid is None or valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))


def from_numbers(numbers: Array) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def from_strings(texts: StringColumn, valid: Array | None = None) -> Any:
    """Strings, which are null outside the mask `valid`."""
    data, ends = texts.pack()
    return pa.Array.from_buffers(pa.string(), len(texts), [_validity(valid), pa.py_buffer(ends), pa.py_buffer(data)])


def from_lists(kind: Any, ends: Array, items: Any) -> Any:
    """Lists or maps of the type `kind`."""
    return pa.Array.from_buffers(kind, len(ends) - 1, [None, pa.py_buffer(ends)], children=[items])


def from_tags(tags: TagTable) -> Any:
    """A map for each game."""
    kind = pa.map_(pa.string(), pa.string())
    columns = [from_strings(StringColumn.from_strings(tags.names)[tags.codes]), from_strings(tags.values)]
    return from_lists(kind, tags.offsets, pa.StructArray.from_arrays(columns, fields=[kind.key_field, kind.item_field]))


def to_tags(maps: Any) -> TagTable:
    """From maps, or from lists of name and value."""
    pairs = list_items(maps)
    return TagTable.from_columns(np.diff(list_offsets(maps)), to_strings(pairs.field(0)), to_strings(pairs.field(1)))


def to_numbers(array: Any) -> Array:
    """A view of an array of whole numbers with no nulls."""
    kind = np.dtype(str(array.type))
    return np.frombuffer(array.buffers()[1] or b"", kind, len(array), array.offset * kind.itemsize * bool(len(array)))


def _offsets(array: Any) -> Array:
    if not len(array):
        return np.zeros(1, np.int32)
    return np.frombuffer(array.buffers()[1], np.int32, len(array) + 1, 4 * array.offset)


def to_strings(array: Any) -> StringColumn:
    """A view of strings or bytes. A null is empty."""
    texts = StringColumn.from_offsets(array.buffers()[2] or b"", _offsets(array))
    return texts.where(is_valid(array)) if array.null_count else texts


def is_valid(array: Any) -> Array:
    if not array.null_count:
        return np.ones(len(array), bool)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def list_offsets(lists: Any) -> Array:
    """The offsets of a list or map array, counted from 0."""
    offsets = _offsets(lists)
    return np.asarray(offsets - offsets[0])


def list_items(lists: Any) -> Any:
    """The items in a list or map array, which may be a slice."""
    offsets = _offsets(lists)
    return lists.values[int(offsets[0]) : int(offsets[-1])]


def to_mask(booleans: Any) -> Array:
    return np.asarray(booleans.fill_null(False).to_numpy(zero_copy_only=False))
