"""Opens a Parquet file safely: a small file must not be able to unpack to more memory than the limits allow."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ...basics import limits
from ..base import unknown_version_message
from ..source import Source

# The metadata of every file that we write has this key, with this value.
VERSION_KEY = b"uttt_notation.format"
VERSION = 1
_BYTES_PER_VALUE = 8  # the memory that a value takes, besides any text


class SafeParquetFile:
    """Reads row groups after checking their size. `schema` is the Arrow schema."""

    def __init__(self, stream: IO[bytes], source: Source) -> None:
        import pyarrow.parquet as pq

        self._stream = stream
        self._source = source
        self._file = pq.ParquetFile(stream)
        self.schema = self._file.schema_arrow
        self.row_groups = range(self._file.num_row_groups)

    def read_batches(self, row_groups: range) -> Iterator[Any]:
        """Yield the rows of these row groups as Arrow record batches, with their text checked to be UTF-8."""
        for group in row_groups:
            self._check_size(group)
            for rows in self._file.iter_batches(limits.PARQUET_ROWS, [group], use_threads=False):
                rows.validate(full=True)
                yield rows

    def _check_size(self, group: int) -> None:
        """Raise ReadError if a row group would unpack to too much.

        Its stated size is not enough to go by, because a dictionary stores a text only once however often it is used.
        """
        import pyarrow.parquet as pq

        # pyarrow aborts the whole process if `column` meets damaged statistics. Reading zero rows finds such damage
        # first, and raises an exception instead.
        next(self._file.reader.iter_batches(0, [group], use_threads=False), None)
        metadata = self._file.metadata.row_group(group)
        columns = [metadata.column(index) for index in range(metadata.num_columns)]
        too_large = self._source.error(
            f"too large: row group {group + 1} unpacks to over {limits.PARQUET_BYTES // limits.MIB} MiB"
        )
        if metadata.total_byte_size > limits.PARQUET_BYTES:
            raise too_large
        if any(column.num_values > limits.GAME_TOKENS * metadata.num_rows for column in columns):
            raise self._source.error(f"too large: a row has more than {limits.GAME_TOKENS:,} items in one column")

        # The columns are given by index, because the names in a damaged row group may differ from the schema's.
        dictionary_columns = [index for index, column in enumerate(columns) if _is_text_dictionary(column)]
        undecoded = pq.ParquetFile(self._stream, metadata=self._file.metadata, read_dictionary=dictionary_columns)
        # Reading one row loads every dictionary, which usually proves that even the worst case is small enough.
        first_row = next(undecoded.iter_batches(1, [group], use_threads=False), None)
        leaves = [] if first_row is None else _leaf_arrays(first_row.columns)
        if len(leaves) == len(columns) and sum(map(_worst_case_size, columns, leaves)) <= limits.PARQUET_BYTES:
            return
        for rows in undecoded.iter_batches(limits.PARQUET_ROWS, [group], use_threads=False):
            rows.validate(full=True)
            if sum(map(_decoded_size, _leaf_arrays(rows.columns))) > limits.PARQUET_BYTES:
                raise too_large


@contextmanager
def open_parquet(source: Source) -> Iterator[SafeParquetFile]:
    """Open the file and check its version. Any error from Arrow inside the `with` block becomes a ReadError."""
    with source.input.seekable() as stream:
        try:
            file = SafeParquetFile(stream, source)
            version = (file.schema.metadata or {}).get(VERSION_KEY, b"1").decode()
            if version != str(VERSION):
                raise source.error(unknown_version_message(version[:20], VERSION))
            yield file
        except MemoryError:
            raise source.error("too large: there is not enough memory to unpack it") from None
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise source.error(f"the Parquet file is damaged or cut off ({error!s:.100})") from None


def _is_text_dictionary(column: Any) -> bool:
    encodings = " ".join(column.encodings)
    return column.physical_type == "BYTE_ARRAY" and "DICTIONARY" in encodings and "DELTA" not in encodings


def _leaf_arrays(arrays: list[Any]) -> list[Any]:
    """Return the flat arrays inside lists, maps and structs. There is one for each column of the Parquet file."""
    leaves = []
    for array in arrays:
        if pa.types.is_struct(array.type):
            leaves += _leaf_arrays([array.field(index) for index in range(array.type.num_fields)])
        elif pa.types.is_nested(array.type):
            leaves += _leaf_arrays([array.values])
        else:
            leaves.append(array)
    return leaves


def _dictionary_entry_sizes(leaf: Any) -> Any:
    """Return the bytes of each entry of a dictionary of texts. For any other array, the result is empty."""
    import pyarrow.compute as pc

    if pa.types.is_dictionary(leaf.type) and not pa.types.is_primitive(leaf.type.value_type):
        return pc.binary_length(leaf.dictionary).fill_null(0).to_numpy()
    return np.zeros(0, np.int32)


def _worst_case_size(column: Any, first_row: Any) -> int:
    """Return the bytes that a column would take if every value were the longest entry of its dictionary."""
    entry_sizes = _dictionary_entry_sizes(first_row)
    if len(entry_sizes):
        longest = entry_sizes.max()
    elif _is_text_dictionary(column):  # the first row did not load the dictionary
        longest = column.total_uncompressed_size
    else:
        longest = 0
    return int(column.num_values) * (_BYTES_PER_VALUE + int(longest))


def _decoded_size(leaf: Any) -> int:
    entry_sizes = _dictionary_entry_sizes(leaf)
    text_size = entry_sizes[leaf.indices.drop_null().to_numpy()].sum(dtype="int64") if len(entry_sizes) else leaf.nbytes
    return _BYTES_PER_VALUE * len(leaf) + int(text_size)
