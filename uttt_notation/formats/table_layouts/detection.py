"""Detects the layout of a table from its first rows: which cells are moves, and which row has the headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ...basics import limits
from ...basics.text import folded_name
from ...referee.tag_names import CONTINUATION
from ..boards.board_sequence import RawBoard, detect_encoding
from ..boards.signs import parse_board_cells, parse_board_text
from ..move_conversion import NO_CONVERSION
from ..rule_fit import RuleFit
from ..side_codes import NUMERIC_RESULT_CODES
from ..source import Source
from .from_cells import ColumnClassifier, suggest_layouts
from .from_headings import (
    apply_columns_flag,
    find_game_id_column,
    find_numbered_columns,
    is_heading_row,
    layout_from_headings,
    user_named_moves,
    was_written_by_uttt,
)
from .layout import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    ScoredLayout,
    TableLayout,
    TableShape,
    best_layout,
    with_best_conversion,
    with_each_conversion,
)
from .rows import Row, strip_zero_decimal

# Headings are looked for in this many rows. Detection is given at most twice as many.
LOOKAHEAD_ROWS = 200
MAX_DETECTION_ROWS = 2 * LOOKAHEAD_ROWS

# The moves under such a heading may legally continue the game, but they were not played in it.
_UNPLAYED_MOVES = re.compile("next|best|pv|line|legal|solution|suggest|predict|label|target|engine|hint|annotated|^tag")
_BOARD_SAMPLE_ROWS = 30
# A board is looked for at this many starting columns.
_BOARD_START_COLUMNS = 20


@dataclass
class DetectedTable:
    """A layout, with the rows that it was detected in."""

    rows: list[Row]  # already transposed or rotated, if the layout needs that
    body_start: int  # the index in `rows` where the games start
    headings: list[str]  # empty if the table has none
    layout: TableLayout
    fit: RuleFit
    notations: tuple[str, ...] = ()  # the only ones that the headings allow, or () for any
    is_guessed: bool = True  # the headings did not say where the moves are
    has_last_cell_first: bool = False  # all rows must be passed through `move_last_cell_first`

    @property
    def title_rows(self) -> list[Row]:
        """The rows above the headings, or above the games if there are no headings."""
        return self.rows[: self.body_start - 1 if self.headings else self.body_start]

    @property
    def body(self) -> list[Row]:
        return self.rows[self.body_start :]

    @property
    def is_transposed(self) -> bool:
        """Whether the file has one game per column."""
        return bool(self.rows[0].cell_lines)


def detect_table(rows: list[Row], source: Source) -> DetectedTable | None:
    """Return the table in these rows, or None if no layout fits.

    The layout that the headings state is used if its moves mostly obey the rules, or if no other layout's do.
    """
    stated = _table_from_headings(rows, source)
    if stated and (stated.fit.score > 0 or was_written_by_uttt(stated.headings)):
        return stated
    if not user_named_moves(source.settings.columns):
        guessed = max(_tables_from_cells(rows, stated, source), key=lambda table: table.fit.score, default=None)
        if guessed and guessed.fit.is_convincing:
            return guessed
    if stated and not stated.layout.move_columns:
        return _add_any_moves_column(stated, source)
    return _table_of_boards(rows, source) or stated


def _headings_in(row: Row, source: Source) -> list[str]:
    return apply_columns_flag(row.cells, source.settings.columns) or row.cells


def _has_known_headings(row: Row, source: Source) -> bool:
    """Return whether a row has the headings that --columns names or, without that flag, headings that we know."""
    headings = apply_columns_flag(row.cells, source.settings.columns)
    return headings is not None and (bool(source.settings.columns) or is_heading_row(headings))


def _table_from_headings(rows: list[Row], source: Source) -> DetectedTable | None:
    candidates = (index for index, row in enumerate(rows[:LOOKAHEAD_ROWS]) if _has_known_headings(row, source))
    heading_index = next(candidates, None)
    if heading_index is None:
        return None
    headings = _headings_in(rows[heading_index], source)
    if not is_heading_row(headings):
        return None
    body_start = heading_index + 1
    sample = rows[body_start : body_start + SAMPLE_ROWS]
    stated, notations = layout_from_headings(headings, sample)
    stated = stated._replace(game_id_column=find_game_id_column(headings, stated.move_columns, sample))
    scored = with_best_conversion(stated, sample, source)
    if stated.shape == TableShape.GAME_PER_ROW and len(stated.move_columns) == 1 and not was_written_by_uttt(headings):
        scored = _add_continuation_columns(scored, headings, sample, source)
    is_guessed = scored.layout.move_columns != stated.move_columns
    return DetectedTable(rows, body_start, headings, scored.layout, scored.fit, notations, is_guessed)


def _add_continuation_columns(
    scored: ScoredLayout, headings: list[str], sample: list[Row], source: Source
) -> ScoredLayout:
    """Add the columns that are headed like "Moves continued" or, without such headings, that continue the games."""
    layout = scored.layout
    names = ["tag" if heading.startswith("tag:") else folded_name(heading) for heading in headings]
    if headed := [column for column, name in enumerate(names) if CONTINUATION.search(name)]:
        return best_layout([layout._replace(move_columns=(*layout.move_columns, *headed))], sample, source) or scored
    has_later_cells = any(any(row.cells[layout.move_columns[0] + 1 :]) for row in sample)
    if not has_later_cells:
        return scored
    unplayed = [column for column, name in enumerate(names) if _UNPLAYED_MOVES.search(name)]
    extended = ColumnClassifier(sample, layout.conversion, source).extended_layouts(layout)
    allowed = takewhile(lambda candidate: candidate.move_columns[-1] not in unplayed, extended)
    return best_layout([layout, *allowed], sample, source) or scored


def _add_any_moves_column(results: DetectedTable, source: Source) -> DetectedTable:
    """If a table of results has a column that looks like moves, use it, so that its illegal moves are reported."""
    list_columns = ColumnClassifier(results.body[:SAMPLE_ROWS], NO_CONVERSION, source).list_columns
    return replace(results, layout=TableLayout(TableShape.GAME_PER_ROW, tuple(list_columns[:1])), is_guessed=True)


def _tables_from_cells(rows: list[Row], stated: DetectedTable | None, source: Source) -> Iterator[DetectedTable]:
    """Yield the best guess for the rows as they are, with their last cell moved to the front, and transposed."""
    heading_index = stated.body_start - 1 if stated else 0
    if table := _guess_table(rows, heading_index, source, only_game_per_row=False):
        yield table
    if _rows_end_with_result_codes(rows[:SAMPLE_ROWS]):
        rotated_rows = list(map(move_last_cell_first, rows))
        if table := _guess_table(rotated_rows, 0, source, only_game_per_row=True):
            yield replace(table, has_last_cell_first=True)
    # Transposing needs all the rows of the file, so it is only tried if the sample was not cut short.
    is_whole_file = 1 < len(rows) < MAX_DETECTION_ROWS and sum(len(row.text) for row in rows) < limits.MIB
    if is_whole_file and (table := _guess_table(_transpose(rows), 0, source, only_game_per_row=True)):
        yield table


def move_last_cell_first(row: Row) -> Row:
    """Move the last filled cell to the front, so that the results after games of different lengths line up."""
    *cells, last = list(filter(None, row.cells)) or [""]
    return row._replace(cells=[strip_zero_decimal(last), *cells])


def _rows_end_with_result_codes(rows: Sequence[Row]) -> bool:
    rotated = [move_last_cell_first(row).cells for row in rows]
    lengths_differ = len(set(map(len, rotated))) > 1
    return lengths_differ and all(cells[0] in NUMERIC_RESULT_CODES for cells in rotated)


def _transpose(rows: Sequence[Row]) -> list[Row]:
    lines = tuple(row.line for row in rows)
    width = min(max(len(row.cells) for row in rows), MAX_COLUMNS)
    columns = ([row.cell(column) for row in rows] for column in range(width))
    return [Row(lines[0], cells, "", cell_lines=lines) for cells in columns if any(cells)]


def _guess_table(rows: list[Row], start: int, source: Source, only_game_per_row: bool) -> DetectedTable | None:
    """Return the best layout for the rows from `start` on. Any headings are in that row or soon after it."""
    sample = rows[start : start + SAMPLE_ROWS]
    headings = _headings_in(sample[0], source) if sample else []
    layouts = []
    if numbered_columns := find_numbered_columns(headings):
        layouts += with_each_conversion(TableLayout(TableShape.GAME_PER_ROW, numbered_columns), sample, source)
    layouts += suggest_layouts(sample, source, find_game_id_column(headings, (), sample[1:]), only_game_per_row)
    best = best_layout(layouts, sample, source)
    if best is None or best.fit.score <= 0:
        return None
    first_moves = next(index for index in range(start, len(rows)) if best.layout.has_moves(rows[index]))
    heading_index = _find_heading_row(rows[:first_moves], best.layout, source)
    if heading_index is None:
        return DetectedTable(rows, first_moves, [], best.layout, best.fit)
    return DetectedTable(rows, heading_index + 1, _headings_in(rows[heading_index], source), best.layout, best.fit)


def _find_heading_row(rows: list[Row], layout: TableLayout, source: Source) -> int | None:
    """Choose among the rows above the first moves: the last with known headings, or else the fullest.

    Returns None if there are no such rows, or if the fullest is only a title.
    """
    known = [index for index, row in enumerate(rows) if _has_known_headings(row, source)]
    if known or not rows:
        return max(known, default=None)
    filled_counts = [sum(map(bool, row.cells)) for row in rows]
    fullest = max(reversed(range(len(rows))), key=filled_counts.__getitem__)
    is_title = filled_counts[fullest] == 1 and not rows[fullest].cell(layout.move_columns[-1])
    return None if is_title else fullest


def board_in_row(row: Row, columns: Sequence[int]) -> list[str] | None:
    """Return the signs of a board that is in one cell or in 81, or None if those cells are not a board."""
    if len(columns) == 1:
        return parse_board_text(row.cell(columns[0]))
    return parse_board_cells(map(row.cell, columns))


def _table_of_boards(rows: list[Row], source: Source) -> DetectedTable | None:
    """Look for one board per row. If other small numbers adjoin the 81, the send rule shows which are the board."""
    sample = rows[:_BOARD_SAMPLE_ROWS]
    width = max((len(row.cells) for row in sample), default=0)
    choices: list[tuple[int, ...]] = [(column,) for column in range(min(width, _BOARD_START_COLUMNS))]
    choices += [tuple(range(start, start + 81)) for start in range(min(width - 80, _BOARD_START_COLUMNS))]
    tables = []
    for columns in choices:
        boards = {index: RawBoard(signs) for index, row in enumerate(sample) if (signs := board_in_row(row, columns))}
        if boards and 2 * len(boards) >= len(sample):
            _, fit = detect_encoding(list(boards.values()), source)
            body_start = min(boards)
            headings = _headings_in(rows[body_start - 1], source) if body_start else []
            tables.append(
                DetectedTable(rows, body_start, headings, TableLayout(TableShape.BOARD_PER_ROW, columns), fit)
            )
    best = max(tables, key=lambda table: table.fit.score, default=None)
    return best if best and (best.fit.score > 0 or len(tables) == 1) else None
