"""Reads the games of a table that has one game per row."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.move_list import TERMINATOR
from ...records.move_resolution import DATE
from ...records.raw_games import RawBatch, RawGame
from ..move_words import looks_like_moves, normalised_words
from ..source import Source
from .column_plan import ColumnPlan
from .layout import TableShape
from .row_block import RowBlock, columns_to_raw_batch, unguard_formulas
from .rows import PADDING, Row, rows_to_game

_MAX_DATE_LENGTH = 20


def filter_rows(rows: Iterable[Row], plan: ColumnPlan, source: Source) -> Iterator[Row]:
    """Yield the rows that are games, each with the width of the table. Subtitles and totals are skipped."""
    for row in rows:
        if len(row.cells) != plan.width:
            row = _fit_to_width(row, plan)
        is_clearly_game = plan.move_columns and row.cells[plan.move_columns[0]] and any(row.cells[1:])
        if is_clearly_game or row.error or not _is_remark(row, plan):
            yield row
        else:
            source.note_ignored_text(row.text)


def _fit_to_width(row: Row, plan: ColumnPlan) -> Row:
    width = plan.width
    last_column = width - 1
    cells = row.cells + [""] * (width - len(row.cells))
    if not any(cells[width:]):
        return row._replace(cells=cells[:width])
    if plan.move_columns[-1:] == (last_column,):  # the extra cells are moves whose commas were not quoted
        moves = ",".join(cells[last_column:]).rstrip(",")
        return row._replace(cells=[*cells[:last_column], moves])
    cause = "this row has more cells than there are headings. If a cell contains a comma, put that cell in quotes"
    return row._replace(cells=cells[:width], error=row.error or cause)


def _is_remark(row: Row, plan: ColumnPlan) -> bool:
    """Return whether a row is a subtitle or a total: it has no moves, no result and not both players."""
    filled = {column for column, cell in enumerate(row.cells) if cell}
    if len(filled) == 1 and filled <= set(plan.move_columns):
        # A subtitle is in the first column, which may happen to be the column of moves.
        return filled == {0} and len(plan.headings) > 1 and not looks_like_moves(row.cells[0])
    tags = {field_tag.tag for column, field_tag in plan.tag_columns if column in filled}
    has_players = {"X", "O"} <= tags and len(filled) > 1
    return filled.isdisjoint(plan.move_columns) and tags.isdisjoint(("Result", "FEN")) and not has_players


def read_games(plan: ColumnPlan, blocks: Iterable[RowBlock]) -> Iterator[RawBatch]:
    return (_block_to_raw_batch(plan, block) for block in blocks)


def _block_to_raw_batch(plan: ColumnPlan, block: RowBlock) -> RawBatch:
    """If a game has annotated moves, they are used, and the referee checks that the plain moves agree with them."""
    tags = [(field_tag.tag, block.tag_values(column, field_tag)) for column, field_tag in plan.tag_columns]
    plain_moves, syntaxes = _plain_moves(plan, block)
    annotated_column = plan.annotated_column
    if annotated_column is None:
        annotated_moves = StringColumn.empty(len(block))
    else:
        annotated_moves = unguard_formulas(block.columns[annotated_column])
    is_annotated = annotated_moves.sizes > 0
    syntaxes[is_annotated] = Syntax.UPGN
    moves = plain_moves.replace_rows(is_annotated, annotated_moves[is_annotated])
    # The space distinguishes a main line without moves from no main line at all.
    main_lines = StringColumn.join_columns(plain_moves, " ").where(is_annotated) if is_annotated.any() else None

    def make_empty_game(index: int) -> RawGame:
        row = block.row(index)
        columns = [annotated_column] if annotated_column is not None and is_annotated[index] else plan.move_columns
        move_cells = [(row, column) for column in columns if row.cells[column] not in PADDING]
        return rows_to_game([row], plan.notations, [], move_cells)

    raw_batch = columns_to_raw_batch(moves, syntaxes, tags, plan.notations, make_empty_game, main_lines)
    faulty_rows = np.flatnonzero(block.errors.sizes).tolist()
    raw_batch.errors = {index: error for index in faulty_rows if (error := make_empty_game(index).error)}
    return raw_batch


def _plain_moves(plan: ColumnPlan, block: RowBlock) -> tuple[StringColumn, Array]:
    """Return the move text of each game, and its syntax."""
    if len(plan.move_columns) > 1 and not plan.has_several_moves_per_cell and plan.shape == TableShape.GAME_PER_ROW:
        return _join_single_moves(plan, block), np.full(len(block), Syntax.MOVE_LIST, np.uint8)

    columns = [block.columns[column] for column in plan.move_columns] or [StringColumn.empty(len(block))]
    moves, *later_columns = (_clean_moves(plan, cells) for cells in columns)
    if plan.shape == TableShape.GAME_PER_ROW_BY_SIDE:
        moves = StringColumn.from_strings(list(map(_alternate_moves, moves.tolist(), later_columns[0].tolist())))
    elif later_columns:
        moves = StringColumn.join_columns(moves, *(part for cells in later_columns for part in (" ", cells)))

    # A cell that a spreadsheet turned into a date is passed on as one move, so that the error can say so.
    is_date = moves.sizes <= _MAX_DATE_LENGTH
    is_date[is_date] = [DATE.fullmatch(text) is not None for text in moves[is_date].tolist()]
    moves = moves.map_where(lambda date: date + TERMINATOR, is_date)
    return moves, np.where(is_date, Syntax.MOVE_LIST, Syntax.PLAIN_TEXT).astype(np.uint8)


def _clean_moves(plan: ColumnPlan, cells: StringColumn) -> StringColumn:
    has_conversion = plan.convert_moves is not str
    may_change = cells.sizes > 0 if has_conversion else cells.contains_any(".'=")
    return cells.map_where(plan.move_text, may_change)


def _join_single_moves(plan: ColumnPlan, block: RowBlock) -> StringColumn:
    """Return move lists from one move per cell. Each distinct text is cleaned only once."""
    cells = StringColumn.interleave([block.columns[column] for column in plan.move_columns])
    codes, distinct_cells = cells.factorize()
    moves = map(plan.move_text, distinct_cells)
    items = StringColumn.from_strings([move + TERMINATOR if move not in PADDING else "" for move in moves])
    return items[codes].join_groups(np.arange(len(block) + 1) * len(plan.move_columns))


def _alternate_moves(first_side: str, second_side: str) -> str:
    pairs = zip_longest(normalised_words(first_side), normalised_words(second_side))
    return " ".join(move for pair in pairs for move in pair if move)
