"""StringColumn is a column of strings that points into other buffers, such as a block of a file.

Selecting, replacing or stacking rows moves only addresses, and copies no text. The kernel reads such a column directly,
so a batch of games goes from a file to the referee without becoming Python strings.
"""

import ctypes
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from ..basics.text import clean_text
from .library import INT, POINTER, SIZE, Array, address_of, bind_function

# Offsets are int32, so the strings of one column must be smaller than this in all.
_MAX_PACKED_BYTES = 1 << 31

_trim_strings = bind_function("trim_strings", POINTER, SIZE)
_concatenate_strings = bind_function("concatenate_strings", POINTER, SIZE, POINTER, POINTER)
_hash_strings = bind_function("hash_strings", POINTER, SIZE, POINTER)
_factorize_strings = bind_function("factorize_strings", POINTER, SIZE, POINTER, POINTER, returns=INT)


def offsets_from_sizes(sizes: Array | Sequence[int]) -> Array:
    """Return the offsets of items that stand end to end. For example, the sizes [2, 0, 3] give [0, 2, 2, 5]."""
    offsets = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


class StringColumn:
    """A column of UTF-8 strings.

    `spans` has one row per string, with its address and its size in bytes. `owners` refers to the objects that contain
    those bytes, only so that they stay alive.
    """

    __slots__ = ("owners", "spans")

    def __init__(self, spans: Array, owners: tuple[Any, ...] = ()) -> None:
        self.spans = spans
        self.owners = owners

    @classmethod
    def from_ranges(cls, data: Any, starts: Array, sizes: Array) -> "StringColumn":
        """Make a column from ranges of `data`, which is a bytes object, a NumPy array or an Arrow buffer."""
        spans = np.empty((len(sizes), 2), np.intp)
        spans[:, 0] = starts
        spans[:, 0] += data.address if hasattr(data, "address") else address_of(data)
        spans[:, 1] = sizes
        return cls(spans, (data,))

    @classmethod
    def from_offsets(cls, data: Any, offsets: Array) -> "StringColumn":
        """Make a column whose string n is `data[offsets[n] : offsets[n + 1]]`."""
        return cls.from_ranges(data, offsets[:-1], offsets[1:] - offsets[:-1])

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> "StringColumn":
        joined = "".join(strings)
        if joined.isascii():  # each string then has as many bytes as characters, so one call encodes them all
            sizes = np.fromiter(map(len, strings), np.int32, len(strings))
            return cls.from_offsets(joined.encode(), offsets_from_sizes(sizes))
        encoded = [string.encode(errors="replace") for string in strings]
        return cls.from_offsets(b"".join(encoded), offsets_from_sizes(list(map(len, encoded))))

    @classmethod
    def empty(cls, count: int) -> "StringColumn":
        """Make a column of `count` empty strings."""
        return cls(np.zeros((count, 2), np.intp))

    @classmethod
    def concatenate(cls, columns: Sequence["StringColumn"]) -> "StringColumn":
        """Stack the columns one below another."""
        return cls(np.concatenate([column.spans for column in columns]), tuple(column.owners for column in columns))

    @classmethod
    def interleave(cls, columns: Sequence["StringColumn"]) -> "StringColumn":
        """Make one column from the first row of each column, then the second row of each, and so on."""
        if not columns:
            return cls.empty(0)
        spans = np.stack([column.spans for column in columns], axis=1)
        return cls(spans.reshape(-1, 2), tuple(column.owners for column in columns))

    @classmethod
    def join_columns(cls, *columns: "StringColumn | str") -> "StringColumn":
        """Join the columns' strings row by row. A plain string among them is repeated in every row.

        For example, `join_columns(names, ": ", scores)` might give "Ann: 3" and "Ben: 2".
        """
        row_count = next(len(column) for column in columns if isinstance(column, StringColumn))
        parts = [cls.from_strings([column]) if isinstance(column, str) else column for column in columns]
        spans = np.empty((row_count, len(parts), 2), np.intp)
        for index, part in enumerate(parts):
            spans[:, index] = part.spans
        data, offsets = cls(spans.reshape(-1, 2)).pack()
        return cls.from_offsets(data, offsets[:: len(parts)])

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: Array | slice) -> "StringColumn":
        """Select rows by a slice, an array of indexes or a boolean mask."""
        if isinstance(rows, slice):
            return StringColumn(self.spans[rows], self.owners)
        select = self.spans.compress if rows.dtype == bool else self.spans.take
        return StringColumn(select(rows, axis=0), self.owners)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a StringColumn cannot be pickled, because its addresses mean nothing to another process")

    @property
    def sizes(self) -> Array:
        """The size of each string in bytes."""
        return self.spans[:, 1]

    def text(self, row: int) -> str:
        """Return the string in one row."""
        address, size = self.spans[row].tolist()
        return ctypes.string_at(address, size).decode()

    def tolist(self) -> list[str]:
        data, offsets = self.pack()
        joined = data.tobytes()
        return [joined[start:end].decode() for start, end in pairwise(offsets.tolist())]

    def deinterleave(self, column_count: int) -> list["StringColumn"]:
        """Deal the rows out into `column_count` columns. This reverses `interleave`."""
        return [StringColumn(self.spans[index::column_count], self.owners) for index in range(column_count)]

    def copy(self) -> "StringColumn":
        """Return the same strings in memory of their own, so that the original buffers can be freed."""
        return StringColumn.from_offsets(*self.pack())

    def replace_rows(self, rows: Array, replacements: "StringColumn") -> "StringColumn":
        """Return a column in which `rows`, given as indexes or as a mask, have the strings of `replacements`."""
        spans = self.spans.copy()
        spans[rows] = replacements.spans
        return StringColumn(spans, (self.owners, replacements.owners))

    def where(self, mask: Array) -> "StringColumn":
        """Return a column that keeps the strings where `mask` is true, and has empty strings elsewhere."""
        if not mask.any():
            return StringColumn.empty(len(self))
        return StringColumn(self.spans * mask[:, None], self.owners)

    def clean(self) -> "StringColumn":
        """Apply `clean_text` to the strings that contain NUL, which no file format can store."""
        return self.map_where(clean_text, self.contains_any("\0"))

    def strip(self) -> "StringColumn":
        """Return the strings without white space at either end."""
        spans = self.spans.copy()
        _trim_strings(address_of(spans), len(spans))
        return StringColumn(spans, self.owners)

    def pack(self) -> tuple[Array, Array]:
        """Copy the strings end to end, and return those bytes and their offsets. Raises MemoryError from 2 GiB on."""
        spans = np.ascontiguousarray(self.spans)
        total_size = int(self.sizes.sum())
        if total_size >= _MAX_PACKED_BYTES:
            raise MemoryError
        data = np.empty(total_size, np.uint8)
        offsets = np.empty(len(spans) + 1, np.int32)
        _concatenate_strings(address_of(spans), len(spans), address_of(data), address_of(offsets))
        return data, offsets

    def join_groups(self, group_offsets: Array) -> "StringColumn":
        """Join runs of rows into one string each. Run n is the rows from `group_offsets[n]` up to the next offset."""
        data, offsets = self.pack()
        return StringColumn.from_offsets(data, offsets[group_offsets])

    def with_inserts(self, rows: Array, positions: Array, inserts: "StringColumn") -> "StringColumn":
        """Return the column with each `inserts[n]` put into the row `rows[n]`, after its first `positions[n]` bytes."""
        # Add an empty insert at the end of every row. Each piece of a row is then followed by exactly one insert.
        rows = np.concatenate([rows, np.arange(len(self))])
        positions = np.concatenate([positions, self.sizes])
        inserts = StringColumn.concatenate([inserts, StringColumn.empty(len(self))])

        order = np.lexsort((positions, rows))
        rows = rows[order]
        piece_ends = positions[order]
        is_first_in_row = np.diff(rows, prepend=-1) != 0
        piece_starts = np.where(is_first_in_row, 0, np.roll(piece_ends, 1))
        piece_spans = np.stack([self.spans[rows, 0] + piece_starts, piece_ends - piece_starts], axis=1)

        pieces_with_inserts = StringColumn.join_columns(StringColumn(piece_spans, self.owners), inserts[order])
        return pieces_with_inserts.join_groups(offsets_from_sizes(np.bincount(rows)))

    def factorize(self) -> tuple[Array, list[str]]:
        """Number the distinct strings, as pandas.factorize does. Returns each row's code, and each code's string."""
        codes, first_rows = self.factorize_rows()
        return codes, self[first_rows].tolist()

    def factorize_rows(self) -> tuple[Array, Array]:
        """Like `factorize`, but return the first row that has each code, instead of that row's string."""
        spans = np.ascontiguousarray(self.spans)
        codes, first_rows = np.empty((2, len(spans)), np.int32)
        distinct_count = _factorize_strings(address_of(spans), len(spans), address_of(codes), address_of(first_rows))
        if distinct_count < 0:
            raise MemoryError
        return codes, first_rows[:distinct_count]

    def hashes(self) -> Array:
        """Return a 64-bit hash of each string. Unlike Python's own hashes, these are the same in every process."""
        spans = np.ascontiguousarray(self.spans)
        hashes = np.empty(len(self), np.uint64)
        _hash_strings(address_of(spans), len(spans), address_of(hashes))
        return hashes

    def contains_any(self, characters: str) -> Array:
        """Return a mask of the rows that contain any of these ASCII characters."""
        data, offsets = self.pack()
        joined = data.tobytes()
        mask = np.zeros(len(self), bool)
        for byte in characters.encode():
            if byte in joined:  # this is much quicker than the comparison below, and is nearly always false
                rows = np.searchsorted(offsets, np.flatnonzero(data == byte), side="right") - 1
                mask[rows] = True
        return mask

    def first_and_last_bytes(self) -> tuple[Array, Array]:
        """Return the first byte of each string, and the last byte of each. Both are 0 for an empty string."""
        data, offsets = self.pack()
        data = np.append(data, np.uint8(0))  # empty strings take this byte, at index -1
        is_empty = self.sizes == 0
        return data[np.where(is_empty, -1, offsets[:-1])], data[np.where(is_empty, -1, offsets[1:] - 1)]

    def map_where(self, function: Callable[[str], str], mask: Array) -> "StringColumn":
        """Return the column with `function` applied where `mask` is true. It is called once per distinct string."""
        if not mask.any():
            return self
        codes, distinct_strings = self[mask].factorize()
        mapped = StringColumn.from_strings([function(string) for string in distinct_strings])
        return self.replace_rows(mask, mapped[codes])
