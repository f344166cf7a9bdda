"""A move a row, for analysis: Parquet if the output's name says so, and otherwise CSV."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .base import EVERYTHING, Format, Target
from .fields import FORMULA
from .parquet import write_tables

if TYPE_CHECKING:
    from ..batch import Batch


def _tables(batches: Iterable["Batch"], target: Target) -> Iterator[Any]:
    from ..batch import in_pieces
    from ..ply_columns import ply_table

    for batch in in_pieces(batches):
        if not batch.plies.all():
            target.notes.add("no moves", "a game with no moves has no row in plies")
        yield ply_table(batch)


def write(batches: Iterable["Batch"], target: Target) -> None:
    import pyarrow.compute as pc
    from pyarrow import csv

    if target.name.lower().endswith(".parquet"):
        write_tables(_tables(batches, target), target, 1_000_000)
        return
    for number, table in enumerate(_tables(batches, target)):
        for name in ("comment", "X", "O"):
            guarded = pc.replace_substring_regex(table[name], f"^({FORMULA})", r"'\1", max_replacements=1)
            table = table.set_column(table.schema.get_field_index(name), name, guarded)
        csv.write_csv(table, target.stream, csv.WriteOptions(include_header=not number))


FORMAT = Format(
    "plies",
    "a move a row, as CSV or (by the output's name) Parquet",
    "game,ply,side,move,index,board,cell,...",
    write_batches=write,
    keeps=EVERYTHING - {"tags", "annotations"},
    partly={"tags": "tags other than the players", "annotations": "glyphs, variations, or a comment before the moves"},
    fixed_spelling=True,
)
