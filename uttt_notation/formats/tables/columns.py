"""Games that are already in Arrow columns, as a Parquet file or a data frame holds them, as a pile."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.texts import Texts
from ...records import arrow
from ...records.tags import TagTable
from ...records.written import Pile, Written, notation_mask


def put_columns(tags: TagTable, columns: Mapping[str, Any]) -> None:
    """Arrays of strings become tags, in the place of any of the same names. A null changes nothing."""
    for name, column in columns.items():
        games = arrow.is_valid(column)
        tags.put(name, games, arrow.to_texts(column)[games])


def pile_in_grid(tags: TagTable, moves: Texts, syntaxes: Array) -> Pile:
    """Games whose moves can only be in `grid`, or in `board-cell` if they are recursive."""
    tags.values = tags.values.cleaned().trimmed()
    names, written = Texts.of(tags.names)[tags.codes], partial(_written, tags, moves, syntaxes)
    return Pile(moves, syntaxes, np.diff(tags.ends), names, tags.values, written, notations=notation_mask(("grid",)))


def _written(tags: TagTable, moves: Texts, syntaxes: Array, game: int) -> Written:
    rows = slice(*tags.owners.searchsorted([game, game + 1]))
    names = [tags.names[code] for code in tags.codes[rows]]
    return Written(names, tags.values[rows].tolist(), moves.text(game), Syntax(syntaxes[game]))
