"""Defines the `plies` format: one move per row, for analysis. It is Parquet if the output's name says so, or CSV."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...files.input_file import file_extension
from ...records.batch import Batch, split_batches
from ..base import ALL_FEATURES, Format, WriteTarget
from ..cell_text import FORMULA_START
from .parquet import write_arrow_tables

_ROWS_PER_GROUP = 1_000_000
_FREE_TEXT_COLUMNS = ("comment", "X", "O")


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    import pyarrow.compute as pc
    from pyarrow import csv

    extension = file_extension(target.name)
    tables = _ply_tables(batches, target)
    if extension == ".parquet":
        write_arrow_tables(tables, target, _ROWS_PER_GROUP)
        return
    delimiter = "\t" if extension == ".tsv" else ","
    for index, table in enumerate(tables):
        for name in _FREE_TEXT_COLUMNS:  # this is `guard_formula` for a whole column
            guarded = pc.replace_substring_regex(table[name], f"^({FORMULA_START})", r"'\1", max_replacements=1)
            table = table.set_column(table.schema.get_field_index(name), name, guarded)
        csv.write_csv(table, target.stream, csv.WriteOptions(include_header=index == 0, delimiter=delimiter))


def _ply_tables(batches: Iterable[Batch], target: WriteTarget) -> Iterator[Any]:
    from ...records.ply_table import ply_table

    for batch in split_batches(batches):
        if not batch.plies.all():
            target.notes.add("no moves", "the plies format has one row per move, so games with no moves are left out")
        yield ply_table(batch)


FORMAT = Format(
    name="plies",
    summary="a table with one move per row; it is CSV unless the output's name ends in .parquet",
    example="game,ply,side,move,index,board,cell,...",
    write=write,
    stored_features=ALL_FEATURES - {"tags", "annotations"},
    partial_losses={
        "tags": "tags other than the players",
        "annotations": "glyphs, variations, or a comment before the moves",
    },
    has_fixed_notation=True,
)
