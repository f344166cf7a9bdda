"""Reads games from the rows of a table: detects the layout in the first rows, and then applies it to all of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from ...basics import limits
from ...basics.errors import ReadError
from ..base import RawGames
from ..boards.drawn_grid import grids_to_games
from ..source import Source, columns_flag
from . import board_rows, game_rows, move_rows, score_sheet
from .column_plan import ColumnPlan, plan_columns
from .detection import MAX_DETECTION_ROWS, DetectedTable, detect_table, move_last_cell_first
from .from_headings import apply_columns_flag, is_heading_row
from .layout import SAMPLE_ROWS, TableShape
from .row_block import RowBlock
from .rows import INTERNAL_GAME_ID, Row
from .sheet_grids import find_sheet_grids, is_row_of_marks

_ROWS_PER_BLOCK = 2000
_BLANK_OR_RULED_CELL = re.compile("([-=_:]{3,})?")
_MAX_LISTED_HEADINGS = 12

# A format may supply a function that reads the following well-formed rows straight into blocks. That is much faster
# than making a `Row` of each. It must stop at the first unusual row, which the ordinary iterator then yields.
ReadBlocks = Callable[[ColumnPlan], Iterable[RowBlock]]


def read_table(rows: Iterable[Row], source: Source, read_blocks: ReadBlocks | None = None) -> RawGames:
    """Return the games in the rows. Raises ReadError if there are rows but they are not a table of games."""
    rows = skip_blank_rows(rows)
    sample = take_sample(rows)
    games = try_read_table(sample, rows, source, read_blocks)
    if games is None and sample:
        raise no_games_error(sample, source)
    return games or iter(())


def skip_blank_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Drop the rows that are empty or only a ruled line, like the one below the headings of a Markdown table."""
    return (row for row in rows if row.error or not all(map(_BLANK_OR_RULED_CELL.fullmatch, row.cells)))


def take_sample(rows: Iterator[Row]) -> list[Row]:
    """Consume the first rows, up to an amount in which a layout can be detected quickly."""
    sample = []
    size = 0
    for row in islice(rows, MAX_DETECTION_ROWS):
        sample.append(row)
        size += len(row.text)
        if size > limits.MIB and len(sample) > 2:
            break
    return sample


def try_read_table(
    sample: list[Row], later_rows: Iterator[Row], source: Source, read_blocks: ReadBlocks | None = None
) -> RawGames | None:
    """Return the games in the sample and in the rows after it, or None if the sample is not a table of games."""
    columns = source.settings.columns
    if columns and not any(apply_columns_flag(row.cells, columns) for row in sample):
        return None
    if has_drawn_grids(sample, source):
        rows = [*sample, *islice(later_rows, limits.SEARCH_LINES)]
        return grids_to_games(find_sheet_grids(rows, source), source)
    table = detect_table(sample, source)
    return _read_games(table, later_rows, source, read_blocks) if table else None


def has_drawn_grids(sample: list[Row], source: Source) -> bool:
    first_rows = sample[:SAMPLE_ROWS]
    if source.settings.columns or any(is_heading_row(row.cells) for row in first_rows if not is_row_of_marks(row)):
        return False
    return bool(find_sheet_grids(first_rows, source))


def _read_games(
    table: DetectedTable, later_rows: Iterator[Row], source: Source, read_blocks: ReadBlocks | None
) -> RawGames:
    plan = plan_columns(table, source)
    if table.has_last_cell_first:
        later_rows = map(move_last_cell_first, later_rows)
        read_blocks = None
    if plan.shape == TableShape.SCORE_SHEET:
        return score_sheet.read_games(plan, table.title_rows, chain(table.body, later_rows), source)
    for row in table.title_rows:
        source.note_ignored_text(row.text)

    # These are the headings before --columns renamed them. They recur where several files were concatenated.
    file_headings = table.rows[table.body_start - 1].cells if table.headings else []
    if plan.shape == TableShape.BOARD_PER_ROW:
        rows = (row for row in chain(table.body, later_rows) if not file_headings or row.cells != file_headings)
        return board_rows.read_games(plan, rows, source)

    row_is_move = plan.shape == TableShape.MOVE_PER_ROW
    filter_rows = move_rows.filter_rows if row_is_move else game_rows.filter_rows
    plan_with_file_headings = replace(plan, headings=[*file_headings, *plan.headings[len(file_headings) :]])

    def all_blocks() -> Iterator[RowBlock]:
        for group in chain([table.body], _group_rows(later_rows, plan.width)):
            body = [row for row in group if not file_headings or row.cells[: len(file_headings)] != file_headings]
            yield RowBlock.from_rows(list(filter_rows(body, plan, source)), plan.width)
            if read_blocks and plan.move_columns:
                yield from read_blocks(plan_with_file_headings)

    blocks = filter(len, all_blocks())
    return move_rows.read_games(plan, blocks, source) if row_is_move else game_rows.read_games(plan, blocks)


def _group_rows(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    """Yield lists of rows of a bounded size. If reading fails, the rows before the error are still yielded."""
    group: list[Row] = []
    size = 0
    try:
        for row in rows:
            group.append(row)
            size += len(row.text) + width
            if len(group) == _ROWS_PER_BLOCK or size > limits.MIB:
                yield group
                group = []
                size = 0
    except ReadError:
        yield group
        raise
    yield group


def no_games_error(sample: list[Row], source: Source) -> ReadError:
    """Return an error that says which layouts were tried, and suggests --columns with the table's own headings."""
    heading_row = max(sample[:5], key=lambda row: sum(cell[:1].isalpha() for cell in row.cells))
    headings = [cell for cell in heading_row.cells if cell not in ("", INTERNAL_GAME_ID)]
    heading_list = ", ".join(repr(heading[:30]) for heading in headings[:_MAX_LISTED_HEADINGS])
    if len(headings) > _MAX_LISTED_HEADINGS:
        heading_list += ", ..."

    columns = source.settings.columns
    missing = [heading for name, heading in columns.items() if not apply_columns_flag(headings, {name: heading})]
    if missing:
        return source.error(f"--columns names {', '.join(map(repr, missing))}, but the fields here are {heading_list}")
    example = dict(zip("XO", headings[:-1], strict=False))
    example["moves"] = headings[-1] if headings else "moves"
    return source.error(
        f"no games were found in it. Its fields ({heading_list}) give no legal moves when read with one game per row "
        "or column, with one move per row, as a score sheet, or as boards. "
        f"If it does have moves, say where they are, for example with {columns_flag(example)}"
    )
