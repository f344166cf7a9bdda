"""Parquet: a game a row, with its moves as bytes. The store for large collections."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .. import limits
from ..errors import UtttError
from ..game.rules import parse_rules
from ..notations.moves import default_spellings
from ..record import PASS, Fault, Move, Record, Tag, clean_comment
from ..tags import valid_name
from .base import EVERYTHING, Format, Target
from .fields import GAME_NAMES, plain_text
from .json_games import record_of
from .json_stream import Item
from .movetext import parse_into, refuse
from .parquet_file import VERSION, VERSION_KEY, ParquetFile, opened
from .rows import Row
from .source import Source
from .table import read_rows

if TYPE_CHECKING:
    from ..batch import Array, Batch

GROUP_GAMES = 50_000
GROUP_BYTES = 32 * limits.MIB
_OWN = ("X", "O", "result", "rules", "first", "plies", "moves", "start", "tags", "comments", "annotations")


def packed_moves(squares: "Array", plies: "Array", recursive: "Array") -> Any:
    """The moves column. A move is one byte, its index; in a recursive game, two with the low one first."""
    import numpy as np
    import pyarrow as pa

    data = squares.astype(np.uint8)
    if recursive.any():
        keep = np.stack([np.ones(len(data), bool), np.repeat(recursive, plies)], axis=1)
        data = squares.astype("<u2").view(np.uint8)[keep.ravel()]
    ends = np.concatenate([[0], np.cumsum(plies * (1 + recursive))]).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), len(plies), [None, pa.py_buffer(ends), pa.py_buffer(data)])


def table_of(batch: "Batch") -> Any:
    """A batch in the stored form."""
    import numpy as np
    import pyarrow as pa

    from ..batch import rule_names

    columns = (
        batch.tag("X", None),
        batch.tag("O", None),
        batch.tag("Result"),
        rule_names(batch["rules"]),
        batch.tag("First"),
        pa.array(batch.plies.astype(np.int16)),
        packed_moves(batch.squares, batch.plies, batch.recursive),
        *map(batch.arrow, _OWN[7:]),
    )
    return pa.table(columns, names=_OWN).replace_schema_metadata({VERSION_KEY: str(VERSION)})


def write_tables(tables: Iterable[Any], target: Target, rows: int) -> None:
    """Write tables of one schema as one file, in groups of about this many rows."""
    import pyarrow as pa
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


def write(batches: Iterable["Batch"], target: Target) -> None:
    write_tables(map(table_of, batches), target, GROUP_GAMES)


def has_own_columns(schema: Any) -> bool:
    return "moves" in schema.names and "binary" in str(schema.field("moves").type)


def read(source: Source) -> Iterator[Record]:
    with opened(source) as file:
        yield from records(file, source)


def records(file: ParquetFile, source: Source) -> Iterator[Record]:
    """The games of an open file: in the stored form, or laid out like JSON games or a table."""
    names = file.schema.names
    rows = (row for part in file.batches(file.groups, 64) for row in as_dicts(part))
    if has_own_columns(file.schema):
        yield from (record_of_row(row, source) for row in rows)
    elif any(name.lower() in GAME_NAMES for name in names):
        yield from (record_of(Item(row, 0, 0, ""), source) for row in rows)
    else:
        cells = ([plain_text(value) for value in row.values()] for row in rows)
        lines = (Row(line, row, " | ".join(row)) for part in ([names], cells) for line, row in enumerate(part, 1))
        yield from read_rows(lines, source)


def as_dicts(rows: Any) -> Iterator[dict[str, Any]]:
    """The rows of a record batch, with only a few in memory as Python objects."""
    step = max(min(64, limits.MIB * len(rows) // (rows.nbytes + 1)), 1)
    for start in range(0, len(rows), step):
        yield from rows.slice(start, step).to_pylist()


def record_of_row(row: dict[str, Any], source: Source) -> Record:
    """One row in the stored form, also as pandas or DuckDB write it back."""
    record = Record(notation="grid", notations=("grid",), closed=True)
    try:
        _fill(record, row, source)
    except (AttributeError, KeyError, TypeError, ValueError, IndexError):
        refuse(record, Fault("syntax", "this row's moves, tags or comments are not in the stored form"))
    return record


def _fill(record: Record, row: dict[str, Any], source: Source) -> None:
    pairs = row.get("tags") or []
    listed = pairs.items() if isinstance(pairs, dict) else pairs
    tags = dict(tuple(pair.values() if isinstance(pair, dict) else pair) for pair in listed)
    columns = {"X": "X", "O": "O", "result": "Result", "rules": "Variant", "first": "First", "start": "FEN"}
    for name, value in row.items():
        if isinstance(value, list | dict | bytes) and name not in _OWN:
            source.not_read(name)
        elif value is not None and (name in columns or name not in _OWN) and not name.startswith("__index"):
            tags[columns.get(name, name)] = value
    record.written_tags = [Tag(valid_name(name), plain_text(value)) for name, value in tags.items()]
    try:
        levels = parse_rules(row.get("rules") or "").levels
    except UtttError:
        return  # reported with the tags
    data, size, spellings = row["moves"] or b"", levels - 1, default_spellings(levels)
    if len(data) > limits.GAME_TOKENS:
        refuse(record, Fault("too-large", f"the game has more than {limits.GAME_TOKENS:,} moves"))
        return
    squares = [int.from_bytes(data[place : place + size], "little") for place in range(0, len(data), size)]
    texts = [spellings[square] if square < len(spellings) else f"byte {square}" for square in squares]
    if row.get("annotations") is not None:
        parse_into(record, "upgn", row["annotations"], None)
        if [move.text for move in record.main.moves if move.square != PASS] != texts:
            refuse(record, Fault("syntax", "the annotations column has other moves than the moves column"))
        return
    record.main.moves = [Move(text=text) for text in texts]
    for comment in row.get("comments") or []:
        place = record.main.moves[comment["ply"] - 1] if comment["ply"] else record.main
        place.comments.append(clean_comment(comment["text"]))


FORMAT = Format(
    "parquet",
    "a game a row, compact and fast; opens in pandas and DuckDB",
    "X, O, result, rules, moves (bytes), tags, ...",
    (".parquet",),
    lambda source: source.head.startswith(b"PAR1"),
    read,
    write_batches=write,
    keeps=EVERYTHING,
    binary=True,
    fixed_spelling=True,
)
