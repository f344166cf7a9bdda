"""Reads the games of a table that has one board per row, either in one cell or in 81."""

from collections.abc import Iterable, Iterator

from ...records.raw_games import Location, RawGame, RawTag
from ..boards.board_sequence import RawBoard, boards_to_games
from ..source import Source
from .column_plan import ColumnPlan
from .detection import board_in_row
from .rows import Row


def read_games(plan: ColumnPlan, rows: Iterable[Row], source: Source) -> Iterator[RawGame]:
    return boards_to_games(_read_boards(plan, rows, source), source)


def _read_boards(plan: ColumnPlan, rows: Iterable[Row], source: Source) -> Iterator[RawBoard]:
    for row in rows:
        if signs := board_in_row(row, plan.move_columns):
            tags = [
                RawTag(tag, convert(cell) if convert else cell, Location(row.line))
                for column, (_, tag, convert) in plan.tag_columns
                if (cell := row.cell(column))
            ]
            yield RawBoard(signs, row.line, tags)
        elif row.error or any(map(row.cell, plan.move_columns)):
            yield RawBoard((), row.line)  # a board without signs makes its game invalid
        else:
            source.note_ignored_text(row.text)
