"""Opens a Parquet file and gives its rows, refusing any that would unpack past the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ...basics import limits
from ..source import Source

VERSION = 1
VERSION_KEY = b"uttt_notation.format"
_VALUE_BYTES = 8  # what a value takes in memory, besides any text


class ParquetFile:
    """`schema` is the Arrow schema, and `groups` the numbers of the row groups."""

    def __init__(self, stream: IO[bytes], source: Source) -> None:
        import pyarrow.parquet as pq

        self._stream, self._source, self._file = stream, source, pq.ParquetFile(stream)
        self.schema = self._file.schema_arrow
        self.groups = range(self._file.num_row_groups)
        self.rows: int = self._file.metadata.num_rows

    def batches(self, groups: range, size: int = limits.PARQUET_ROWS) -> Iterator[Any]:
        """The rows of some row groups as Arrow record batches, with their text checked to be UTF-8."""
        for group in groups:
            self._check_size(group)
            for rows in self._file.iter_batches(size, [group], use_threads=False):
                rows.validate(full=True)
                yield rows

    def _check_size(self, group: int) -> None:
        """A dictionary holds a text once, however often it is used, so the stated size can be far too small."""
        import pyarrow.parquet as pq

        # pyarrow aborts the process if `column` meets damaged statistics. Reading no rows finds them first, and raises.
        next(self._file.reader.iter_batches(0, [group], use_threads=False), None)
        stated = self._file.metadata.row_group(group)
        columns = [stated.column(place) for place in range(stated.num_columns)]
        refusal = self._source.error(
            f"too large: row group {group + 1} unpacks to over {limits.PARQUET_BYTES // limits.MIB} MiB"
        )
        if stated.total_byte_size > limits.PARQUET_BYTES:
            raise refusal
        if any(column.num_values > limits.GAME_TOKENS * stated.num_rows for column in columns):
            raise self._source.error(f"too large: a row has more than {limits.GAME_TOKENS:,} items in one column")
        # By place, since the names in a damaged row group need not be the schema's.
        shared = [place for place, column in enumerate(columns) if _has_shared_texts(column)]
        packed = pq.ParquetFile(self._stream, metadata=self._file.metadata, read_dictionary=shared)

        # One row brings the whole of each dictionary, which mostly shows that there is nothing to fear.
        first = next(packed.iter_batches(1, [group], use_threads=False), None)
        leaves = [] if first is None else _leaves(first.columns)
        if len(leaves) == len(columns) and sum(map(_worst_size, columns, leaves)) <= limits.PARQUET_BYTES:
            return
        for rows in packed.iter_batches(limits.PARQUET_ROWS, [group], use_threads=False):
            rows.validate(full=True)
            if sum(map(_unpacked_size, _leaves(rows.columns))) > limits.PARQUET_BYTES:
                raise refusal


def _has_shared_texts(column: Any) -> bool:
    encodings = " ".join(column.encodings)
    return column.physical_type == "BYTE_ARRAY" and "DICTIONARY" in encodings and "DELTA" not in encodings


def _leaves(arrays: list[Any]) -> list[Any]:
    """The flat arrays inside lists, maps and structs: one for each column of the file."""
    found = []
    for array in arrays:
        if pa.types.is_struct(array.type):
            found += _leaves([array.field(place) for place in range(array.type.num_fields)])
        else:
            found += _leaves([array.values]) if pa.types.is_nested(array.type) else [array]
    return found


def _text_sizes(leaf: Any) -> Any:
    """The bytes of each entry of a dictionary of texts. Any other array has no entries."""
    import pyarrow.compute as pc

    if pa.types.is_dictionary(leaf.type) and not pa.types.is_primitive(leaf.type.value_type):
        return pc.binary_length(leaf.dictionary).fill_null(0).to_numpy()
    return np.zeros(0, np.int32)


def _worst_size(column: Any, first: Any) -> int:
    """The most that a column can unpack to, given its first row."""
    sizes = _text_sizes(first)
    longest = sizes.max() if len(sizes) else column.total_uncompressed_size * _has_shared_texts(column)
    return int(column.num_values) * (_VALUE_BYTES + int(longest))


def _unpacked_size(leaf: Any) -> int:
    sizes = _text_sizes(leaf)
    texts = sizes[leaf.indices.drop_null().to_numpy()].sum(dtype="int64") if len(sizes) else leaf.nbytes
    return _VALUE_BYTES * len(leaf) + int(texts)


@contextmanager
def opened(source: Source) -> Iterator[ParquetFile]:
    """The file, with its version checked. Arrow's errors become ReadError."""
    with source.input.seekable() as stream:
        try:
            file = ParquetFile(stream, source)
            version = (file.schema.metadata or {}).get(VERSION_KEY, b"1").decode()
            if version != str(VERSION):
                raise source.error(
                    f"this is format version {version[:20]} and only {VERSION} is known; upgrade uttt-notation"
                )
            yield file
        except MemoryError:
            raise source.error("too large: there is not enough memory to unpack it") from None
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise source.error(f"the Parquet file is damaged or cut off ({error!s:.100})") from None
