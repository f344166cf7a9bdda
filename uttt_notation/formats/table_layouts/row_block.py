"""Defines `RowBlock`, which stores many rows of a table as columns, and builds a batch of games from such columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.raw_games import RawBatch, RawGame, notation_mask
from ..cell_text import unguard_formula
from ..field_tags import FieldTag
from .rows import Row

# The name of a tag, and its value in each game. The value is empty for a game that does not have the tag.
TagColumn = tuple[str, StringColumn]


@dataclass
class RowBlock:
    """Rows of equal width. The fields match those of `Row`, except that a row without an error has an empty one."""

    lines: Array
    texts: StringColumn
    errors: StringColumn
    columns: list[StringColumn]
    cell_lines: tuple[int, ...] = ()  # the same for all rows

    @classmethod
    def from_rows(cls, rows: Sequence[Row], width: int) -> "RowBlock":
        """Each row is padded or cut to `width` cells."""
        cells = StringColumn.from_strings([cell for row in rows for cell in (row.cells + [""] * width)[:width]])
        return cls(
            np.array([row.line for row in rows], np.int64),
            StringColumn.from_strings([row.text for row in rows]),
            StringColumn.from_strings([row.error or "" for row in rows]),
            cells.clean().deinterleave(width),
            rows[0].cell_lines if rows else (),
        )

    @classmethod
    def concatenate(cls, blocks: Sequence["RowBlock"]) -> "RowBlock":
        return cls(
            np.concatenate([block.lines for block in blocks]),
            StringColumn.concatenate([block.texts for block in blocks]),
            StringColumn.concatenate([block.errors for block in blocks]),
            [StringColumn.concatenate(parts) for parts in zip(*(block.columns for block in blocks), strict=True)],
        )

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: Array | slice) -> "RowBlock":
        columns = [column[rows] for column in self.columns]
        return RowBlock(self.lines[rows], self.texts[rows], self.errors[rows], columns)

    def copy(self) -> "RowBlock":
        """Return a copy that, unlike a slice, does not keep the text of other rows in memory."""
        return RowBlock(self.lines, self.texts.copy(), self.errors.copy(), [column.copy() for column in self.columns])

    def row(self, index: int) -> Row:
        cells = [column.text(index) for column in self.columns]
        error = self.errors.text(index) or None
        return Row(int(self.lines[index]), cells, self.texts.text(index), error, self.cell_lines)

    def tag_values(self, column: int, field_tag: FieldTag) -> StringColumn:
        """Return the cells of a column, converted as its tag needs."""
        cells = self.columns[column]
        return cells.map_where(field_tag.convert, cells.sizes > 0) if field_tag.convert else cells


def unguard_formulas(cells: StringColumn) -> StringColumn:
    return cells.map_where(unguard_formula, cells.contains_any("'"))


def columns_to_raw_batch(
    moves: StringColumn,
    syntaxes: Array,
    tags: Sequence[TagColumn],
    notations: tuple[str, ...],
    make_empty_game: Callable[[int], RawGame],
    main_lines: StringColumn | None = None,
) -> RawBatch:
    """Return a batch from columns that have one row per game.

    `make_empty_game` is called only to explain an error. Given the index of a game, it must return a game that has
    the location, the text and any error of its rows.
    """
    values = StringColumn.interleave([column for _, column in tags])
    names = StringColumn.from_strings([name for name, _ in tags])[np.tile(np.arange(len(tags)), len(moves))]
    has_value = values.sizes > 0
    tag_counts = has_value.reshape(len(moves), len(tags)).sum(axis=1, dtype=np.int32)

    def raw_game(index: int) -> RawGame:
        game_tags = [(name, unguard_formula(column.text(index))) for name, column in tags if column.sizes[index]]
        return replace(
            make_empty_game(index),
            tag_names=[name for name, _ in game_tags],
            tag_values=[value for _, value in game_tags],
            moves=moves.text(index),
            syntax=Syntax(syntaxes[index]),
            main_line=main_lines.text(index) if main_lines else "",
        )

    return RawBatch(
        moves,
        syntaxes,
        tag_counts,
        names[has_value],
        unguard_formulas(values[has_value]).strip(),
        raw_game,
        size=int(moves.sizes.sum() + values.sizes.sum()),
        notations=notation_mask(notations),
        main_lines=main_lines,
    )
