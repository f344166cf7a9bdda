"""Suggests layouts for a table from what its cells look like, for when the headings are missing, unknown or wrong."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, dropwhile, groupby, pairwise, permutations, takewhile

from ...basics.text import folded_name
from ...notations.moves import is_move_in_any_notation, is_part_of_a_move
from ..field_tags import is_counting_up
from ..move_conversion import MoveConversion, candidate_conversions
from ..move_words import is_mostly_moves_text
from ..side_codes import NUMERIC_RESULT_CODES
from ..source import Source
from .layout import MAX_COLUMNS, MIN_MOVE_COLUMNS, TableLayout, TableShape, score_layouts, with_each_conversion
from .rows import PADDING, Row, clean_move_cell

# These limits keep the number of suggestions small for a wide table.
_MAX_CANDIDATE_COLUMNS = 12
_MAX_SIDE_COLUMNS = 4
_MAX_LEADING_FIELDS = 4
_MAX_COORDINATE_COLUMNS = 6
_REMARK_PREFIXES = ("#", "```")
# Each order says which of four columns are the board's row, the board's column, the cell's row and the cell's
# column. The table may have the board first, both rows first, or the cell first.
_COORDINATE_ORDERS = ((0, 1, 2, 3), (0, 2, 1, 3), (2, 3, 0, 1))


def suggest_layouts(
    rows: Sequence[Row], source: Source, game_id_column: int | None, only_game_per_row: bool
) -> Iterator[TableLayout]:
    """Yield the layouts that are worth scoring, with each conversion of the moves that might apply."""
    cells = list({cell for row in rows for cell in row.cells[:MAX_COLUMNS]})
    for conversion in candidate_conversions(cells, source.settings):
        classifier = ColumnClassifier(rows, conversion, source)
        yield from classifier.game_per_row_layouts()
        if not only_game_per_row:
            yield from classifier.move_per_row_layouts(game_id_column)


class ColumnClassifier:
    """Classifies the columns of some rows by what their cells look like after one conversion."""

    def __init__(self, rows: Sequence[Row], conversion: MoveConversion, source: Source) -> None:
        self._rows = rows
        self._conversion = conversion
        self._source = source
        width = min(max((len(row.cells) for row in rows), default=0), MAX_COLUMNS)
        columns = ([row.cell(column) for row in rows if row.cell(column) not in PADDING] for column in range(width))
        self._cells_by_column = [[conversion.convert(clean_move_cell(cell)) for cell in cells] for cells in columns]

    @cached_property
    def list_columns(self) -> list[int]:
        """The columns of moves in which some cell has several moves."""
        return [column for column in self._move_columns if any(map(_has_several_moves, self._cells_by_column[column]))]

    def game_per_row_layouts(self) -> Iterator[TableLayout]:
        for column in self.list_columns[:_MAX_CANDIDATE_COLUMNS]:
            layout = self._make_layout(TableShape.GAME_PER_ROW, [column])
            yield layout
            yield from self.extended_layouts(layout)
        for pair in combinations(self.list_columns[:_MAX_SIDE_COLUMNS], 2):
            yield self._make_layout(TableShape.GAME_PER_ROW_BY_SIDE, pair)
        # Within a run of adjacent columns, the difference between a column and its index in the list is constant.
        for _, group in groupby(enumerate(self._single_move_columns), lambda item: item[1] - item[0]):
            adjacent = [column for _, column in group]
            if len(adjacent) >= MIN_MOVE_COLUMNS:
                yield self._move_per_cell_layout(adjacent)

    def extended_layouts(self, layout: TableLayout) -> Iterator[TableLayout]:
        """Yield the layout with the next one, two, three and more columns in which its games might continue."""
        next_column = layout.move_columns[-1] + 1
        later = [column for column in self._move_columns if column >= next_column]
        # Columns of plain numbers are probably not moves, unless several of them follow directly.
        if later[:MIN_MOVE_COLUMNS] != list(range(next_column, next_column + MIN_MOVE_COLUMNS)):
            later = [column for column in later if not self._whole_numbers(column)]
        for count in range(1, len(later) + 1):
            if count < _MAX_CANDIDATE_COLUMNS or count == len(later):
                yield layout._replace(move_columns=(*layout.move_columns, *later[:count]))

    def move_per_row_layouts(self, game_id_column: int | None) -> Iterator[TableLayout]:
        """Yield layouts with one move per row, in one, two or four cells, and then with a pair of moves per row."""
        single_columns = self._single_move_columns[:_MAX_CANDIDATE_COLUMNS]
        coordinate_columns = self._columns_mostly(is_part_of_a_move)[:_MAX_CANDIDATE_COLUMNS]
        # The first layout wins a tie, so the likeliest order of two coordinates must come first.
        pairs = list(permutations(coordinate_columns, 2))
        pairs.sort(key=lambda pair: (self._is_headed_as_horizontal(pair[0]), pair[0] > pair[1]))
        for columns in (*zip(single_columns), *pairs):
            yield self._make_layout(TableShape.MOVE_PER_ROW, columns, game_id_column)
        for columns in self._four_coordinate_columns(coordinate_columns):
            layout = self._make_layout(TableShape.MOVE_PER_ROW, columns, game_id_column)
            yield from with_each_conversion(layout, self._rows, self._source)[1:]  # four numbers always need one
        for pair in pairwise(single_columns):
            yield self._make_layout(TableShape.SCORE_SHEET, pair)

    def _make_layout(self, shape: TableShape, columns: Sequence[int], game_id_column: int | None = None) -> TableLayout:
        return TableLayout(shape, tuple(columns), self._conversion, game_id_column)

    def _columns_mostly(self, test: Callable[[str], bool]) -> list[int]:
        """Return the columns in which at least half of the filled cells pass the test."""
        return [
            column
            for column, cells in enumerate(self._cells_by_column)
            if cells and 2 * sum(map(test, cells)) >= len(cells)
        ]

    @cached_property
    def _move_columns(self) -> list[int]:
        return self._columns_mostly(is_mostly_moves_text)

    @cached_property
    def _single_move_columns(self) -> list[int]:
        mostly_lists = self._columns_mostly(_has_several_moves)
        columns = [column for column in self._move_columns if column not in mostly_lists]
        return [column for column in columns if not is_counting_up(self._whole_numbers(column)[:9])]

    def _whole_numbers(self, column: int) -> list[str]:
        """Return a column's cells below any titles and headings if they are all whole numbers, and otherwise []."""
        below_headings = dropwhile(lambda cell: not cell.isdigit(), self._cells_by_column[column])
        cells = [cell for cell in below_headings if not cell.startswith(_REMARK_PREFIXES)]
        return cells if all(map(str.isdigit, cells)) else []

    def _move_per_cell_layout(self, columns: list[int]) -> TableLayout:
        """Return a layout for adjacent columns, without any at the start or the end that are ids or a result."""
        last_numbers = self._whole_numbers(columns[-1])
        if len(last_numbers) >= len(self._whole_numbers(columns[0])) > 1 and set(last_numbers) <= NUMERIC_RESULT_CODES:
            columns = columns[:-1]
        if self._whole_numbers(columns[0]) and not self._whole_numbers(columns[1]):
            columns = columns[1:]
        leading_numeric = list(
            takewhile(lambda column: len(self._whole_numbers(column)) > 1, columns[:-1][:_MAX_LEADING_FIELDS])
        )
        layouts = [
            self._make_layout(TableShape.GAME_PER_ROW, columns[start:]) for start in range(len(leading_numeric) + 1)
        ]
        # The send score is used because, after a recording error, free choices no longer count as legal. By the
        # full score, one such error could make it seem better to drop the first move of every game.
        scored_layouts = score_layouts(layouts, self._rows, self._source)
        return max(scored_layouts, key=lambda scored: scored.fit.send_score).layout

    def _four_coordinate_columns(self, candidates: list[int]) -> Iterator[tuple[int, ...]]:
        """Yield choices of columns for the board's row and column and the cell's row and column."""
        columns = []
        for column in candidates:
            values = set(self._cells_by_column[column][1:])
            if len(values) > 1 and values <= set("0123"):
                columns.append(column)
        for four in combinations(columns[:_MAX_COORDINATE_COLUMNS], 4):
            for order in _COORDINATE_ORDERS:
                board_row, board_column, cell_row, cell_column = (four[index] for index in order)
                if self._is_headed_as_horizontal(board_row):
                    yield board_column, board_row, cell_column, cell_row
                else:
                    yield board_row, board_column, cell_row, cell_column

    def _is_headed_as_horizontal(self, column: int) -> bool:
        """A game is just as legal with rows and columns swapped, so only a heading like "col" or "x" can decide."""
        return re.search("col|x$|^x", folded_name(self._cells_by_column[column][0])) is not None


def _has_several_moves(cell: str) -> bool:
    return is_mostly_moves_text(cell) and not is_move_in_any_notation(cell) and len(cell) > len("5-5-5")
