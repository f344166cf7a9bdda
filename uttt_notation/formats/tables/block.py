"""Many rows of a table as columns, and games from such columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.raw_games import RawBatch, RawGame, notation_mask
from ..fields import unguard_formula
from ..roles import Role
from .rows import Header, Row

# A tag's name, and each game's cell for it, which is empty if the game lacks it.
TagColumn = tuple[str, StringColumn]


@dataclass
class Block:
    """Rows of one width. `faults` is empty for a row that has none."""

    lines: Array
    texts: StringColumn
    faults: StringColumn
    columns: list[StringColumn]
    cell_lines: tuple[int, ...] = ()  # as in Row, if all rows have the same

    @classmethod
    def of(cls, rows: Sequence[Row], width: int) -> "Block":
        cells = StringColumn.from_strings([cell for row in rows for cell in (row.cells + [""] * width)[:width]])
        cells = cells.clean()
        return cls(
            np.array([row.line for row in rows], np.int64),
            StringColumn.from_strings([row.text for row in rows]),
            StringColumn.from_strings([row.fault or "" for row in rows]),
            cells.deinterleave(width),
            rows[0].lines if rows and not rows[0].text else (),
        )

    @classmethod
    def chained(cls, blocks: Sequence["Block"]) -> "Block":
        return cls(
            np.concatenate([block.lines for block in blocks]),
            StringColumn.concatenate([block.texts for block in blocks]),
            StringColumn.concatenate([block.faults for block in blocks]),
            [StringColumn.concatenate(parts) for parts in zip(*(block.columns for block in blocks), strict=True)],
        )

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: Array | slice) -> "Block":
        return Block(self.lines[rows], self.texts[rows], self.faults[rows], [column[rows] for column in self.columns])

    def detached(self) -> "Block":
        """A copy that does not keep the text of other rows in memory."""
        return Block(self.lines, self.texts.copy(), self.faults.copy(), [column.copy() for column in self.columns])

    def row(self, row: int) -> Row:
        cells = [column.text(row) for column in self.columns]
        return Row(int(self.lines[row]), cells, self.texts.text(row), self.faults.text(row) or None, self.cell_lines)


def unguarded(cells: StringColumn) -> StringColumn:
    return cells.map_where(unguard_formula, cells.contains_any("'"))


def changed(cells: StringColumn, role: Role) -> StringColumn:
    return cells.map_where(role.change, cells.sizes > 0) if role.change else cells


def pile_of(
    header: Header,
    moves: StringColumn,
    syntaxes: Array,
    tags: Sequence[TagColumn],
    located: Callable[[int], RawGame],
    main_lines: StringColumn | None = None,
) -> RawBatch:
    """`located` gives a game that says only where it stands, and what is wrong with its rows."""
    values = StringColumn.interleave([column for _, column in tags])
    is_given = values.sizes > 0
    names = StringColumn.from_strings([name for name, _ in tags])[np.tile(np.arange(len(tags)), len(moves))]
    counts = is_given.reshape(len(moves), len(tags)).sum(axis=1, dtype=np.int32)

    def written(game: int) -> RawGame:
        given = [(name, unguard_formula(column.text(game))) for name, column in tags if column.sizes[game]]
        return replace(
            located(game),
            tag_names=[name for name, _ in given],
            tag_values=[value for _, value in given],
            moves=moves.text(game),
            syntax=Syntax(syntaxes[game]),
            main_line=main_lines.text(game) if main_lines else "",
        )

    size = int(moves.sizes.sum() + values.sizes.sum())
    notations = notation_mask(header.notations)
    return RawBatch(
        moves,
        syntaxes,
        counts,
        names[is_given],
        unguarded(values[is_given]).strip(),
        written,
        size,
        notations,
        main_lines,
    )
