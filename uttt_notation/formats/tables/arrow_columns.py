"""Games that are already in Arrow columns, as a Parquet file or a data frame holds them, as a pile."""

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
    """Arrays of strings become tags, in the place of any of the same names. A null changes nothing."""
    for name, column in columns.items():
        games = arrow.is_valid(column)
        tags.put(name, games, arrow.to_strings(column)[games])


def raw_batch_in_grid_notation(tags: TagTable, moves: StringColumn, syntaxes: Array) -> RawBatch:
    """Games whose moves can only be in `grid`, or in `board-cell` if they are recursive."""
    tags.values = tags.values.clean().strip()
    names, written = StringColumn.from_strings(tags.names)[tags.codes], partial(_written, tags, moves, syntaxes)
    return RawBatch(
        moves, syntaxes, np.diff(tags.offsets), names, tags.values, written, notations=notation_mask(("grid",))
    )


def _written(tags: TagTable, moves: StringColumn, syntaxes: Array, game: int) -> RawGame:
    rows = slice(*tags.game_of_row.searchsorted([game, game + 1]))
    names = [tags.names[code] for code in tags.codes[rows]]
    return RawGame(names, tags.values[rows].tolist(), moves.text(game), Syntax(syntaxes[game]))
