"""Defines `TableLayout`, a hypothesis about which cells are moves, and scores such hypotheses against the rules."""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import chain, zip_longest
from typing import NamedTuple

from ..field_tags import is_counting_up
from ..move_conversion import NO_CONVERSION, MoveConversion, candidate_conversions
from ..move_words import is_mostly_moves_text, normalised_words
from ..rule_fit import Reading, RuleFit, measure_fits
from ..source import Source
from .rows import PADDING, Row, clean_move_cell, join_coordinates

# A layout is scored on this many rows, and is looked for in this many columns.
SAMPLE_ROWS = 40
MAX_COLUMNS = 800
# It takes at least this many adjacent columns to count as one move per cell.
MIN_MOVE_COLUMNS = 4


class TableShape(Enum):
    """What one row of a table contains. The values are used in a note to the user."""

    GAME_PER_ROW = "one game per row"
    GAME_PER_ROW_BY_SIDE = "one game per row and one column for each side's moves"
    MOVE_PER_ROW = "one move per row"
    SCORE_SHEET = "one pair of moves per row"
    BOARD_PER_ROW = "one board per row"


class TableLayout(NamedTuple):
    shape: TableShape
    move_columns: tuple[int, ...]
    conversion: MoveConversion = NO_CONVERSION
    game_id_column: int | None = None

    def move_texts(self, row: Row) -> list[str]:
        """Return a row's cells of moves. With one move per row, its coordinates are joined into one text."""
        cells = [row.cell(column) for column in self.move_columns]
        return [join_coordinates(cells)] if self.shape == TableShape.MOVE_PER_ROW else cells

    def moves(self, row: Row) -> list[str]:
        """Return the moves in a row, in the order of play."""
        convert = self.conversion.convert
        by_cell = [
            normalised_words(convert(clean_move_cell(text))) for text in self.move_texts(row) if text not in PADDING
        ]
        if self.shape == TableShape.GAME_PER_ROW_BY_SIDE:
            return [move for pair in zip_longest(*by_cell) for move in pair if move]
        return list(chain.from_iterable(by_cell))

    def has_moves(self, row: Row) -> bool:
        # Headings such as 1, 2, 3 or c1, c2, c3 look like moves too.
        numbers = [re.sub("^[a-zA-Z]", "", text) for text in self.move_texts(row)[:6] if text]
        return not is_counting_up(numbers) and is_mostly_moves_text(" ".join(self.moves(row)[:9]))

    def reading(self, rows: Sequence[Row]) -> Reading:
        """Return the games that these rows contain if this layout is right."""
        rows = list(filter(self.has_moves, rows))
        if self.shape in (TableShape.GAME_PER_ROW, TableShape.GAME_PER_ROW_BY_SIDE):
            return list(map(self.moves, rows))
        games: dict[str, list[str]] = {}
        for row in rows:
            game_id = "" if self.game_id_column is None else row.cell(self.game_id_column)
            games.setdefault(game_id, []).extend(self.moves(row))
        return list(games.values())


class ScoredLayout(NamedTuple):
    layout: TableLayout
    fit: RuleFit


def score_layouts(layouts: Sequence[TableLayout], rows: Sequence[Row], source: Source) -> list[ScoredLayout]:
    fits = measure_fits([layout.reading(rows) for layout in layouts], source.settings.rules)
    return list(map(ScoredLayout, layouts, fits))


def best_layout(layouts: Sequence[TableLayout], rows: Sequence[Row], source: Source) -> ScoredLayout | None:
    """Return the layout that fits best, or None if there are none. The first one wins a tie."""
    return max(score_layouts(layouts, rows, source), key=lambda scored: scored.fit.score, default=None)


def with_each_conversion(layout: TableLayout, rows: Sequence[Row], source: Source) -> list[TableLayout]:
    """Return the layout without a conversion of its moves, and then with each conversion that applies."""
    texts = [text for row in rows for text in layout.move_texts(row)]
    return [layout._replace(conversion=conversion) for conversion in candidate_conversions(texts, source.settings)]


def with_best_conversion(layout: TableLayout, rows: Sequence[Row], source: Source) -> ScoredLayout:
    """Return the layout with the conversion that fits best. Moves that are legal as they stand are not converted."""
    layouts = with_each_conversion(layout, rows, source)
    if layout.shape == TableShape.SCORE_SHEET:  # either of the two columns may have the first move
        layouts += [other._replace(move_columns=other.move_columns[:2][::-1]) for other in layouts]
    candidates = score_layouts(layouts, rows, source)
    best = candidates[0] if candidates[0].fit.is_perfect else max(candidates, key=lambda scored: scored.fit.score)
    return ScoredLayout(layout._replace(conversion=best.layout.conversion), best.fit)
