"""Counts how often each distinct row of a table occurs. Most statistics about players are built on these counts."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records import arrow
from ..records.batch import Batch

if TYPE_CHECKING:
    import pandas as pd

# A new table is merged at once if it has more rows than this.
_SMALL_TABLE_ROWS = 500
# Added tables are merged only when they have this many rows together, and more rows than the merged table.
_MIN_PENDING_ROWS = 250_000
# Each added table counts as this many more rows, so that a great many tiny tables are merged too.
_TABLE_OVERHEAD_ROWS = 100
# These limit the array that `_merge_rows_in_array` allocates.
_MAX_CELLS = 2_000_000
_MAX_CELLS_PER_ROW = 20


def name_column(names: Sequence[str], codes: Array) -> Any:
    """Return a column of players' names for RowCounts, as an Arrow dictionary array. Item i is names[codes[i]]."""
    return pa.DictionaryArray.from_arrays(
        arrow.from_numbers(codes), arrow.from_strings(StringColumn.from_strings(names)), safe=False
    )


def player_column(batch: Batch, games: Array, sides: Array) -> Any:
    """Return a name column whose item i is the player of side sides[i] in game games[i]."""
    return name_column(batch.players.names, batch.player_codes(games, sides))


def weighted_quantile(values: "pd.Series[float]", counts: "pd.Series[int]", share: float) -> float:
    """Return the smallest value that at least this share of the counted rows do not exceed, or NaN if there is none."""
    return float(np.quantile(values, share, weights=counts, method="inverted_cdf")) if len(values) else math.nan


class RowCounts:
    """An accumulator that counts equal rows. Its memory grows only with the number of distinct rows.

    Each keyword argument is a column. Columns of players' names must come from `name_column`, so that `rename` finds
    them. `n` gives each row's count, which is 1 by default. Rows that come with counts are assumed to be mostly
    distinct, so merging them is put off until there are many.
    """

    def __init__(self, n: Array | None = None, **columns: Any) -> None:
        row_count = len(next(iter(columns.values())))
        self._tables = [pa.table({**columns, "n": np.ones(row_count, np.int64) if n is None else n})]
        self._pending_rows = row_count
        if n is None and row_count > _SMALL_TABLE_ROWS:
            self._merge_rows()

    def add(self, other: "RowCounts") -> None:
        self._tables += other._tables
        self._pending_rows += sum(map(len, other._tables)) + _TABLE_OVERHEAD_ROWS
        if self._pending_rows > max(len(self._tables[0]), _MIN_PENDING_ROWS):
            self._merge_rows()

    def _merge_rows(self) -> None:
        table = pa.concat_tables(self._tables).unify_dictionaries()
        self._tables = [_merge_rows_in_array(table) or _merge_rows_by_hashing(table)]
        self._pending_rows = 0

    def table(self) -> Any:
        """Return the distinct rows as an Arrow table, whose last column `n` has their counts."""
        if self._pending_rows:
            self._merge_rows()
        return self._tables[0].combine_chunks()

    def frame(self) -> "pd.DataFrame":
        """Return `table()` as a DataFrame, with names as plain strings. After `rename`, some rows may be equal."""
        table = self.table()
        fields = [field.with_type(pa.string()) if _is_name_column(field) else field for field in table.schema]
        frame: pd.DataFrame = table.cast(pa.schema(fields)).to_pandas()
        return frame

    def rename(self, names: Mapping[str, str]) -> None:
        table = self.table()
        for index, field in enumerate(table.schema):
            if _is_name_column(field) and len(table):
                [column] = table.column(index).chunks
                renamed = [names.get(name, name) for name in column.dictionary.to_pylist()]
                table = table.set_column(index, field, name_column(renamed, arrow.to_numbers(column.indices)))
        self._tables = [table]


def _is_name_column(field_or_array: Any) -> bool:
    return bool(pa.types.is_dictionary(field_or_array.type))


def _merge_rows_by_hashing(table: Any) -> Any:
    keys = table.column_names[:-1]
    merged = table.group_by(keys, use_threads=False).aggregate([("n", "sum")])
    return merged.select([*keys, "n_sum"]).rename_columns(table.column_names)


def _merge_rows_in_array(table: Any) -> Any:
    """Merge equal rows in an array with one cell per possible row, which is several times faster than hashing.

    Returns None unless every column contains integers or names, and there are few possible rows.
    """
    columns = [column.combine_chunks() for column in table.columns[:-1]]
    arrow_codes = [column.indices if _is_name_column(column) else column for column in columns]
    if not len(table) or not all(pa.types.is_integer(codes.type) for codes in arrow_codes):
        return None
    all_codes = list(map(arrow.to_numbers, arrow_codes))
    minimums = [int(codes.min()) for codes in all_codes]
    shape = [int(codes.max()) - minimum + 1 for codes, minimum in zip(all_codes, minimums, strict=True)]
    if math.prod(shape) > min(_MAX_CELLS, _MAX_CELLS_PER_ROW * len(table)):
        return None

    cells = np.zeros(len(table), np.int32)
    for codes, minimum, size in zip(all_codes, minimums, shape, strict=True):
        cells *= size
        cells += codes - minimum
    totals = np.bincount(cells, table["n"].to_numpy())

    used_cells = np.flatnonzero(totals)
    coordinates = np.unravel_index(used_cells, shape)
    merged_columns = []
    for column, codes, minimum, coordinate in zip(columns, all_codes, minimums, coordinates, strict=True):
        values = arrow.from_numbers((coordinate + minimum).astype(codes.dtype))
        if _is_name_column(column):
            values = pa.DictionaryArray.from_arrays(values, column.dictionary)
        merged_columns.append(values)
    return pa.table([*merged_columns, totals[used_cells].astype(np.int64)], schema=table.schema)
