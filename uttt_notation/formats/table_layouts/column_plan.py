"""Decides the purpose of every column of a table, once the columns of moves have been detected."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile

from ...basics.text import folded_name
from ...referee.tag_names import tag_for_field
from ..field_tags import FieldTag, detect_field_tags, is_counting_up, note_guessed_tags, placeholder_name
from ..rule_fit import measure_fits
from ..source import Source
from .detection import LOOKAHEAD_ROWS, DetectedTable
from .from_headings import MOVE_NUMBER_NAMES, find_game_id_column, user_named_moves, was_written_by_uttt
from .layout import MIN_MOVE_COLUMNS, SAMPLE_ROWS, TableShape
from .rows import ANNOTATED_HEADING, PADDING, Row, clean_move_cell

_MAX_GAME_LENGTH = 81
# A game id or a move number is looked for in this many columns.
_EXAMINED_COLUMNS = 40


@dataclass(frozen=True)
class ColumnPlan:
    """Everything that is needed to turn the rows of one table into games."""

    headings: list[str]  # with names such as "column 3" where the table has none
    shape: TableShape
    move_columns: tuple[int, ...]
    notations: tuple[str, ...] = ()  # the only ones that the moves can be in, or () for any
    convert_moves: Callable[[str], str] = str
    has_several_moves_per_cell: bool = False
    game_id_column: int | None = None
    move_number_column: int | None = None
    tag_columns: tuple[tuple[int, FieldTag], ...] = ()
    heading_line: int = 0

    @cached_property
    def width(self) -> int:
        """The number of columns up to the last one that has a heading."""
        return 1 + max(column for column, heading in enumerate(self.headings) if heading)

    @cached_property
    def annotated_column(self) -> int | None:
        return self.headings.index(ANNOTATED_HEADING) if ANNOTATED_HEADING in self.headings else None

    def find_column(self, folded_names: Iterable[str]) -> int | None:
        """Return the column that has the first of these names that occurs. The columns of moves are not searched."""
        names = [
            folded_name(heading) if heading and column not in self.move_columns else None
            for column, heading in enumerate(self.headings)
        ]
        return next((names.index(name) for name in folded_names if name in names), None)

    def move_text(self, cell: str) -> str:
        return self.convert_moves(clean_move_cell(cell))


def plan_columns(table: DetectedTable, source: Source) -> ColumnPlan:
    """Return the plan, and tell the user what was guessed.

    Raises ReadError if a column might be either the starter or the winner.
    """
    layout = table.layout
    sample = table.body[:LOOKAHEAD_ROWS]
    move_columns = _with_spare_move_columns(table)
    first_column_only = layout._replace(move_columns=move_columns[:1])
    plan = ColumnPlan(
        _complete_headings(table, move_columns),
        layout.shape,
        move_columns,
        table.notations,
        layout.conversion.convert,
        has_several_moves_per_cell=any(len(first_column_only.moves(row)) > 2 for row in sample[:SAMPLE_ROWS]),
        heading_line=table.rows[table.body_start - 1].line,
    )
    if layout.shape == TableShape.MOVE_PER_ROW:
        plan = _with_game_and_number_columns(plan, table, source)
    if layout.shape != TableShape.SCORE_SHEET:
        plan = replace(plan, tag_columns=_find_tag_columns(plan, sample, source))

    if layout.conversion.note:
        source.notes.add("respelled", layout.conversion.note)
    if table.is_guessed and plan.move_columns and not user_named_moves(source.settings.columns):
        source.notes.add("layout", _describe_guess(table, plan))
    note_guessed_tags([field_tag for _, field_tag in plan.tag_columns], source)
    return plan


def _describe_guess(table: DetectedTable, plan: ColumnPlan) -> str:
    reason = "because that reading fits the rules best"
    if table.is_transposed:
        return f"each column was read as one game, {reason}"
    if table.has_last_cell_first:  # the numbers of the columns do not match the file
        return f"each row was read as the moves of one game followed by its result, {reason}"
    names = [repr(plan.headings[column][:40]) for column in table.layout.move_columns]
    columns = f"{names[0]} to {names[-1]}" if len(names) > 4 else " and ".join(names)
    content = "boards" if plan.shape == TableShape.BOARD_PER_ROW else "moves"
    return f"the {content} were taken from {columns}, with {plan.shape.value}, {reason}"


def _with_spare_move_columns(table: DetectedTable) -> tuple[int, ...]:
    """With one move per cell, add the empty columns after the moves. Later games may be longer than the sample's."""
    columns = table.layout.move_columns
    if not table.is_guessed or table.layout.shape != TableShape.GAME_PER_ROW or len(columns) < MIN_MOVE_COLUMNS:
        return columns

    def is_spare(column: int) -> bool:
        if column < len(table.headings):
            may_be_a_move = re.search(r"\d$|^$", table.headings[column]) is not None
        else:
            may_be_a_move = column < columns[0] + _MAX_GAME_LENGTH and not any(table.headings[columns[0] + 1 :])
        return may_be_a_move and all(row.cell(column) in PADDING for row in table.body[:SAMPLE_ROWS])

    return (*columns, *takewhile(is_spare, count(columns[-1] + 1)))


def _complete_headings(table: DetectedTable, move_columns: tuple[int, ...]) -> list[str]:
    """Give a placeholder name to each unnamed column of moves, or to every column if the table has no headings."""
    widths = [len(table.headings)] if table.headings else [len(row.cells) for row in table.body]
    width = max(*widths, max(move_columns, default=0) + 1)
    headings = table.headings + [""] * (width - len(table.headings))
    for column in move_columns if table.headings else range(width):
        headings[column] = headings[column] or placeholder_name(column)
    return headings


def _with_game_and_number_columns(plan: ColumnPlan, table: DetectedTable, source: Source) -> ColumnPlan:
    """Find the columns that separate the games in a table with one move per row.

    Their headings are tried first, then a column that counts up, and then whichever column gives the best fit.
    """
    sample = table.body[:LOOKAHEAD_ROWS]
    game_id_column = find_game_id_column(plan.headings, plan.move_columns, sample)
    move_number_column = plan.find_column(MOVE_NUMBER_NAMES)
    if game_id_column is not None or move_number_column is not None:
        return replace(plan, game_id_column=game_id_column, move_number_column=move_number_column)
    others = [column for column in range(min(plan.width, _EXAMINED_COLUMNS)) if column not in plan.move_columns]
    for column in others:
        if _are_move_numbers([row.cell(column) for row in sample]):
            return replace(plan, move_number_column=column)
    choices = [None, *others]
    readings = [table.layout._replace(game_id_column=column).reading(sample) for column in choices]
    scores = [fit.score for fit in measure_fits(readings, source.settings.rules)]
    return replace(plan, game_id_column=choices[scores.index(max(scores))])


def _are_move_numbers(cells: list[str]) -> bool:
    """Return whether a column counts up from 0 or 1, and starts again if it is longer than a game can be."""
    restarts_in_time = len(cells) <= _MAX_GAME_LENGTH or cells[0] in cells[1:]
    return is_counting_up(cells[:4]) and cells[0] in ("0", "1") and restarts_in_time


def _find_tag_columns(plan: ColumnPlan, sample: list[Row], source: Source) -> tuple[tuple[int, FieldTag], ...]:
    used_columns = {*plan.move_columns, plan.game_id_column, plan.move_number_column}
    if plan.shape == TableShape.GAME_PER_ROW:
        used_columns.add(plan.annotated_column)
    fields = {column: name for column, name in enumerate(plan.headings) if name and column not in used_columns}
    if was_written_by_uttt(plan.headings):
        return tuple((column, FieldTag(name, tag_for_field(name))) for column, name in fields.items())
    # Repeated headings and subtitles would mislead the detection.
    data_rows = [row for row in sample if row.cells[: len(plan.headings)] != plan.headings and any(row.cells[1:])]
    values = {name: [row.cell(column) for row in data_rows] for column, name in fields.items()}
    field_tags = detect_field_tags(values, source, row_is_move=plan.shape == TableShape.MOVE_PER_ROW)
    tags_by_field = {name: [field_tag for field_tag in field_tags if field_tag.field == name] for name in values}
    return tuple((column, field_tag) for column, name in fields.items() for field_tag in tags_by_field[name])
