"""Builds a batch of raw games from Arrow columns, such as those of a Parquet file or a data frame."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records import arrow
from ...records.raw_games import RawBatch, RawGame, notation_mask
from ...records.tags import TagTable


def add_tag_columns(tags: TagTable, columns: Mapping[str, Any]) -> None:
    """Set a tag from each Arrow array of strings, replacing any tag of the same name. A null changes nothing."""
    for name, column in columns.items():
        has_value = arrow.is_valid(column)
        tags.put(name, has_value, arrow.to_strings(column)[has_value])


def raw_batch_in_grid_notation(tags: TagTable, moves: StringColumn, syntaxes: Array) -> RawBatch:
    """Return a batch whose notation is not detected: it is `grid`, or `board-cell` for recursive games."""
    tags.values = tags.values.clean().strip()
    tag_counts = np.diff(tags.offsets)
    tag_names = StringColumn.from_strings(tags.names)[tags.codes]
    raw_game = partial(_make_raw_game, tags, moves, syntaxes)
    return RawBatch(moves, syntaxes, tag_counts, tag_names, tags.values, raw_game, notations=notation_mask(("grid",)))


def _make_raw_game(tags: TagTable, moves: StringColumn, syntaxes: Array, index: int) -> RawGame:
    tag_rows = slice(*tags.game_of_row.searchsorted([index, index + 1]))
    names = [tags.names[code] for code in tags.codes[tag_rows]]
    return RawGame(names, tags.values[tag_rows].tolist(), moves.text(index), Syntax(syntaxes[index]))
