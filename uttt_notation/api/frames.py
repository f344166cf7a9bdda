"""The raw tables: a game a row, a ply a row, and a verdict a row."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..batch import Batch, ends_of, entries_of, places_by_value, rule_names
from ..bulk.part import identity
from ..formats.batches import batch_of
from ..ply_columns import move_names, ply_table
from ..verdicts import FINISHED
from .frame_input import OWN_COLUMNS
from .inputs import Data, ReadOptions, collect
from .verdict_rows import verdict_rows


def games(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """A game a row, with a column for each tag. Any rows of it can be passed to every statistic."""
    batches = collect(source, options).batches()
    tables = [_game_table(batch) for batch in batches] or [_game_table(batch_of([]))]
    frame: pd.DataFrame = pa.concat_tables(tables, promote_options="default").to_pandas()
    return frame


def _game_table(batch: Batch) -> Any:
    columns = {
        "file": pa.repeat(batch.file, len(batch)),
        "game": batch["game"],
        "X": batch.tag("X", None),
        "O": batch.tag("O", None),
        "result": batch.tag("Result"),
        "rules": rule_names(batch["rules"]),
        "first": batch.tag("First"),
        "plies": batch.plies,
        "finished": batch["ending"] == FINISHED,
        "annotated": batch.annotation_counts > 0,
        "moves": pc.binary_join(pa.ListArray.from_arrays(batch.ends, move_names(batch)), " "),
    }
    if not batch.from_empty.all():
        columns["FEN"] = batch.arrow("start")
    tags = batch.arrow("tags")
    names, values = entries_of(tags)
    owners = np.repeat(np.arange(len(batch)), np.diff(ends_of(tags)))
    for name, entries in places_by_value(names):
        places = np.full(len(batch), -1)
        places[owners[entries]] = entries
        columns[f"tag:{name}" if name in OWN_COLUMNS else name] = values.take(pa.array(places, mask=places < 0))
    return pa.table(columns)


def plies(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """A ply a row. `file` and `game` match those of `games()`."""
    tables = [
        ply_table(batch).add_column(0, "file", pa.repeat(batch.file, len(batch.squares)))
        for batch in [*collect(source, options).batches(), batch_of([])]
    ]
    frame: pd.DataFrame = pa.concat_tables(tables).to_pandas()
    return frame


def validate(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """A verdict a row, for valid and invalid games alike. Only a file that cannot be read raises."""
    collection, rows = collect(source, {**options, "on_illegal": "skip"}), []
    for part in collection.parts(identity):
        collection.listen(replace(part, problems=[]))
        rows += [row | (row["error"] or {}) for row in verdict_rows(part)]
    columns = ["file", "game", "valid", "rules", "notation", "plies", "result", "finished"]
    frame = pd.DataFrame(rows, columns=[*columns, "code", "message", "ply", "line", "column", "legal_under"])
    return frame.astype(dict.fromkeys(("ply", "line", "column"), "Int64"))
