"""How often each distinct row occurs: the sum behind every statistic that holds players' names."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records import arrow

if TYPE_CHECKING:
    import pandas as pd

_ROWS_TO_WAIT_FOR = 250_000
_MOST_CELLS = 2_000_000


def name_column(names: Sequence[str], codes: Array) -> Any:
    """Players' names as a column of `Counts`."""
    return pa.DictionaryArray.from_arrays(
        arrow.from_numbers(codes), arrow.from_strings(StringColumn.from_strings(names)), safe=False
    )


class RowCounts:
    """It grows with the distinct rows.

    Rows that come with their counts `n` are taken to be mostly distinct already.
    """

    def __init__(self, n: Array | None = None, **columns: Any) -> None:
        size = len(next(iter(columns.values())))
        self._tables = [pa.table({**columns, "n": np.ones(size, np.int64) if n is None else n})]
        self._waiting = size
        if n is None and size > 500:
            self._compact()

    def add(self, other: "RowCounts") -> None:
        self._tables += other._tables
        self._waiting += sum(map(len, other._tables)) + 100
        if self._waiting > max(len(self._tables[0]), _ROWS_TO_WAIT_FOR):
            self._compact()

    def _compact(self) -> None:
        table = pa.concat_tables(self._tables).unify_dictionaries()
        self._tables, self._waiting = [_summed_in_an_array(table) or _summed_by_hashing(table)], 0

    def table(self) -> Any:
        if self._waiting:
            self._compact()
        return self._tables[0].combine_chunks()

    def frame(self) -> "pd.DataFrame":
        """After `rename`, some rows may be equal."""
        table = self.table()
        plain = [field.with_type(pa.string()) if _holds_names(field) else field for field in table.schema]
        frame: pd.DataFrame = table.cast(pa.schema(plain)).to_pandas()
        return frame

    def rename(self, names: Mapping[str, str]) -> None:
        table = self.table()
        for place, field in enumerate(table.schema):
            if _holds_names(field) and len(table):
                [column] = table.column(place).chunks
                renamed = [names.get(name, name) for name in column.dictionary.to_pylist()]
                table = table.set_column(place, field, name_column(renamed, arrow.to_numbers(column.indices)))
        self._tables = [table]


def _holds_names(field: Any) -> bool:
    return bool(pa.types.is_dictionary(field.type))


def _summed_by_hashing(table: Any) -> Any:
    keys = table.column_names[:-1]
    summed = table.group_by(keys, use_threads=False).aggregate([("n", "sum")])
    return summed.select([*keys, "n_sum"]).rename_columns(table.column_names)


def _summed_in_an_array(table: Any) -> Any:
    """Several times faster, but None unless the columns are numbers or names with few combinations."""
    columns = [column.combine_chunks() for column in table.columns[:-1]]
    codes = [column.indices if _holds_names(column) else column for column in columns]
    if not len(table) or not all(pa.types.is_integer(column.type) for column in codes):
        return None
    numbers = list(map(arrow.to_numbers, codes))
    spans = [range(int(column.min()), int(column.max()) + 1) for column in numbers]
    shape = [span.stop - span.start for span in spans]
    if math.prod(shape) > min(_MOST_CELLS, 20 * len(table)):
        return None
    cells = np.zeros(len(table), np.int32)
    for column, span in zip(numbers, spans, strict=True):
        cells *= len(span)
        cells += column - span.start
    sums = np.bincount(cells, table["n"].to_numpy())
    filled = np.flatnonzero(sums)
    summed = []
    for column, own, span, places in zip(columns, numbers, spans, np.unravel_index(filled, shape), strict=True):
        values = arrow.from_numbers((places + span.start).astype(own.dtype))
        summed.append(pa.DictionaryArray.from_arrays(values, column.dictionary) if _holds_names(column) else values)
    return pa.table([*summed, sums[filled].astype(np.int64)], schema=table.schema)
