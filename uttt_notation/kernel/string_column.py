"""A column of texts that points into other buffers, so that choosing, replacing and joining copy no text."""

import ctypes
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from ..basics.text import clean_text
from .library import INT, POINTER, SIZE, Array, address_of, bind_function

_trim = bind_function("trim_strings", POINTER, SIZE)
_pack = bind_function("concatenate_strings", POINTER, SIZE, POINTER, POINTER)
_hash = bind_function("hash_strings", POINTER, SIZE, POINTER)
_distinct = bind_function("factorize_strings", POINTER, SIZE, POINTER, POINTER, returns=INT)


def offsets_from_sizes(sizes: Array | Sequence[int]) -> Array:
    """A 0, and then where each of some runs ends, given their sizes."""
    ends = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=ends[1:])
    return ends


class StringColumn:
    """`spans` has a row for each text: the address of its UTF-8 and its size. `owners` keeps that memory alive."""

    __slots__ = ("owners", "spans")

    def __init__(self, spans: Array, owners: tuple[Any, ...] = ()) -> None:
        self.spans = spans
        self.owners = owners

    @classmethod
    def from_ranges(cls, data: Any, starts: Array, sizes: Array) -> "StringColumn":
        """Ranges of bytes, of an array or of an Arrow buffer."""
        spans = np.empty((len(sizes), 2), np.intp)
        spans[:, 0] = starts
        spans[:, 0] += data.address if hasattr(data, "address") else address_of(data)
        spans[:, 1] = sizes
        return cls(spans, (data,))

    @classmethod
    def from_offsets(cls, data: Any, ends: Array) -> "StringColumn":
        """Texts that stand end to end."""
        return cls.from_ranges(data, ends[:-1], ends[1:] - ends[:-1])

    @classmethod
    def from_strings(cls, texts: Sequence[str]) -> "StringColumn":
        whole = "".join(texts)
        if whole.isascii():
            return cls.from_offsets(
                whole.encode(), offsets_from_sizes(np.fromiter(map(len, texts), np.int32, len(texts)))
            )
        encoded = [text.encode(errors="replace") for text in texts]
        return cls.from_offsets(b"".join(encoded), offsets_from_sizes(list(map(len, encoded))))

    @classmethod
    def empty(cls, count: int) -> "StringColumn":
        return cls(np.zeros((count, 2), np.intp))

    @classmethod
    def concatenate(cls, columns: Sequence["StringColumn"]) -> "StringColumn":
        """One column below another."""
        return cls(np.concatenate([column.spans for column in columns]), tuple(column.owners for column in columns))

    @classmethod
    def interleave(cls, columns: Sequence["StringColumn"]) -> "StringColumn":
        """The first row of each column, then the second, and so on."""
        if not columns:
            return cls.empty(0)
        spans = np.stack([column.spans for column in columns], axis=1)
        return cls(spans.reshape(-1, 2), tuple(column.owners for column in columns))

    @classmethod
    def join_columns(cls, *columns: "StringColumn | str") -> "StringColumn":
        """Each row's texts as one. A string stands in every row."""
        count = next(len(column) for column in columns if isinstance(column, StringColumn))
        parts = [cls.from_strings([column]) if isinstance(column, str) else column for column in columns]
        spans = np.empty((count, len(parts), 2), np.intp)
        for place, part in enumerate(parts):
            spans[:, place] = part.spans
        data, ends = cls(spans.reshape(-1, 2)).pack()
        return cls.from_offsets(data, ends[:: len(parts)])

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: Array | slice) -> "StringColumn":
        """Some rows, by their places or by a mask."""
        if isinstance(rows, slice):
            return StringColumn(self.spans[rows], self.owners)
        choose = self.spans.compress if rows.dtype == bool else self.spans.take
        return StringColumn(choose(rows, axis=0), self.owners)

    def __reduce__(self) -> NoReturn:
        raise TypeError("Texts holds addresses, which mean nothing to another process")

    @property
    def sizes(self) -> Array:
        return self.spans[:, 1]

    def text(self, row: int) -> str:
        return ctypes.string_at(*self.spans[row].tolist()).decode()

    def tolist(self) -> list[str]:
        data, ends = self.pack()
        whole = data.tobytes()
        return [whole[start:end].decode() for start, end in pairwise(ends.tolist())]

    def deinterleave(self, columns: int) -> list["StringColumn"]:
        """The reverse of `interleaved`."""
        return [StringColumn(self.spans[place::columns], self.owners) for place in range(columns)]

    def copy(self) -> "StringColumn":
        """With memory of its own."""
        return StringColumn.from_offsets(*self.pack())

    def replace_rows(self, rows: Array, texts: "StringColumn") -> "StringColumn":
        spans = self.spans.copy()
        spans[rows] = texts.spans
        return StringColumn(spans, (self.owners, texts.owners))

    def where(self, mask: Array) -> "StringColumn":
        """With the other rows empty."""
        return StringColumn(self.spans * mask[:, None], self.owners) if mask.any() else StringColumn.empty(len(self))

    def clean(self) -> "StringColumn":
        """With no NUL, which no format can store."""
        return self.map_where(clean_text, self.contains_any("\0"))

    def strip(self) -> "StringColumn":
        spans = self.spans.copy()
        _trim(address_of(spans), len(spans))
        return StringColumn(spans, self.owners)

    def pack(self) -> tuple[Array, Array]:
        """The bytes of all texts end to end, and where each ends, from 0."""
        spans = np.ascontiguousarray(self.spans)
        size = int(self.sizes.sum())
        if size >= 1 << 31:
            raise MemoryError
        data, ends = np.empty(size, np.uint8), np.empty(len(spans) + 1, np.int32)
        _pack(address_of(spans), len(spans), address_of(data), address_of(ends))
        return data, ends

    def join_groups(self, ends: Array) -> "StringColumn":
        """Runs of rows as one text each."""
        data, own_ends = self.pack()
        return StringColumn.from_offsets(data, own_ends[ends])

    def with_inserts(self, rows: Array, cuts: Array, inserts: "StringColumn") -> "StringColumn":
        """Each insert put into one of the rows, after that many of its bytes."""
        rows = np.concatenate([rows, np.arange(len(self))])
        cuts = np.concatenate([cuts, self.sizes])
        order = np.lexsort((cuts, rows))
        rows, cuts = rows[order], cuts[order]
        starts = np.where(np.diff(rows, prepend=-1), 0, np.roll(cuts, 1))
        pieces = StringColumn(np.stack([self.spans[rows, 0] + starts, cuts - starts], axis=1), self.owners)
        inserts = StringColumn.concatenate([inserts, StringColumn.empty(len(self))])[order]
        return StringColumn.join_columns(pieces, inserts).join_groups(offsets_from_sizes(np.bincount(rows)))

    def factorize(self) -> tuple[Array, list[str]]:
        """A code for each row, and the text of each code."""
        codes, firsts = self.factorize_rows()
        return codes, self[firsts].tolist()

    def factorize_rows(self) -> tuple[Array, Array]:
        """A code for each row that is equal for equal texts, and the row where each code first stands."""
        spans = np.ascontiguousarray(self.spans)
        codes, firsts = np.empty((2, len(spans)), np.int32)
        count = _distinct(address_of(spans), len(spans), address_of(codes), address_of(firsts))
        if count < 0:
            raise MemoryError
        return codes, firsts[:count]

    def hashes(self) -> Array:
        """64 bits for each text."""
        spans, hashes = np.ascontiguousarray(self.spans), np.empty(len(self), np.uint64)
        _hash(address_of(spans), len(spans), address_of(hashes))
        return hashes

    def contains_any(self, characters: str) -> Array:
        """Which rows have any of these ASCII characters."""
        data, ends = self.pack()
        found, text = np.zeros(len(self), bool), data.tobytes()
        for byte in characters.encode():
            if byte in text:
                found[np.searchsorted(ends, np.flatnonzero(data == byte), side="right") - 1] = True
        return found

    def first_and_last_bytes(self) -> tuple[Array, Array]:
        """Each text's first and last byte, which are 0 if it is empty."""
        data, ends = self.pack()
        data, is_empty = np.append(data, np.uint8(0)), self.sizes == 0
        return data[np.where(is_empty, -1, ends[:-1])], data[np.where(is_empty, -1, ends[1:] - 1)]

    def map_where(self, change: Callable[[str], str], mask: Array) -> "StringColumn":
        """With the rows of the mask changed, by one call for each distinct text."""
        if not mask.any():
            return self
        codes, texts = self[mask].factorize()
        return self.replace_rows(mask, StringColumn.from_strings([change(text) for text in texts])[codes])
