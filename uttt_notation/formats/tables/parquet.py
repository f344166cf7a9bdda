"""Parquet: the store for large collections. Files laid out like JSON games or a table are read too."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from ...basics import limits
from ...records.batch import Batch
from ...referee.origins import ResultStyle
from ..base import EVERYTHING, Format, RawGames, WriteTarget
from ..json_games.reader import games_of_objects
from ..source import Source
from . import stored
from .parquet_file import VERSION, VERSION_KEY, opened

GROUP_GAMES = 50_000
GROUP_BYTES = 32 * limits.MIB


def write_tables(tables: Iterable[Any], target: WriteTarget, rows: int) -> None:
    """Write tables of one schema as one file, in groups of about this many rows."""
    import pyarrow.parquet as pq

    pieces = (piece for table in tables for piece in _halved(table))
    held = [next(pieces)]
    with pq.ParquetWriter(target.stream, held[0].schema, compression="zstd") as writer:
        for table in pieces:
            if sum(map(len, held)) >= rows or sum(table.nbytes for table in held) >= GROUP_BYTES:
                writer.write_table(pa.concat_tables(held))
                held = []
            held.append(table)
        writer.write_table(pa.concat_tables(held))


def _halved(table: Any) -> list[Any]:
    """Pieces small enough that no row group is refused on reading."""
    if table.nbytes <= GROUP_BYTES or len(table) < 2:
        return [table]
    return _halved(table.slice(0, len(table) // 2)) + _halved(table.slice(len(table) // 2))


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    tables = (stored.table_of(batch).replace_schema_metadata({VERSION_KEY: str(VERSION)}) for batch in batches)
    write_tables(tables, target, GROUP_GAMES)


def independent_row_groups(source: Source) -> range:
    """The row groups that can be read each by itself."""
    with opened(source) as file:
        return file.groups if stored.has_stored_form(file.schema) else range(0)


def read(source: Source, groups: range | None = None) -> RawGames:
    with opened(source) as file:
        batches = file.batches(groups or file.groups)
        if stored.has_stored_form(file.schema):
            yield from (stored.pile_of(rows, source) for rows in batches)
        else:
            yield from games_of_objects(_as_dicts(batches), source)


def _as_dicts(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The rows of Arrow record batches, with only a few in memory as Python objects."""
    for rows in batches:
        step = max(min(256, limits.MIB * len(rows) // (rows.nbytes + 1)), 1)
        for start in range(0, len(rows), step):
            yield from rows.slice(start, step).to_pylist()


FORMAT = Format(
    "parquet",
    "a game a row, compact and fast; opens in pandas and DuckDB",
    "X, O, result, rules, moves (bytes), tags, ...",
    (".parquet",),
    lambda source: source.input.head.startswith(b"PAR1"),
    read,
    write,
    keeps=EVERYTHING,
    binary=True,
    has_fixed_notation=True,
    result_style=ResultStyle.FIELD,
)
