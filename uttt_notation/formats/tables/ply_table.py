"""A move a row, for analysis: Parquet if the output's name says so, and otherwise CSV."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...files.input_file import file_extension
from ...records.batch import Batch, split_batches
from ..base import EVERYTHING, Format, WriteTarget
from ..fields import FORMULA
from .parquet import write_tables


def _tables(batches: Iterable[Batch], target: WriteTarget) -> Iterator[Any]:
    from ...records.ply_table import ply_table

    for batch in split_batches(batches):
        if not batch.plies.all():
            target.notes.add("no moves", "a game with no moves has no row in plies")
        yield ply_table(batch)


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    import pyarrow.compute as pc
    from pyarrow import csv

    extension = file_extension(target.name)
    if extension == ".parquet":
        write_tables(_tables(batches, target), target, 1_000_000)
        return
    delimiter = "\t" if extension == ".tsv" else ","
    for number, table in enumerate(_tables(batches, target)):
        for name in ("comment", "X", "O"):
            guarded = pc.replace_substring_regex(table[name], f"^({FORMULA})", r"'\1", max_replacements=1)
            table = table.set_column(table.schema.get_field_index(name), name, guarded)
        csv.write_csv(table, target.stream, csv.WriteOptions(include_header=not number, delimiter=delimiter))


FORMAT = Format(
    "plies",
    "a move a row, as CSV or (by the output's name) Parquet",
    "game,ply,side,move,index,board,cell,...",
    write=write,
    keeps=EVERYTHING - {"tags", "annotations"},
    partly_kept={
        "tags": "tags other than the players",
        "annotations": "glyphs, variations, or a comment before the moves",
    },
    has_fixed_notation=True,
)
