"""Defines `Row`, one row of a table, with functions that clean its cells and build a game from several rows."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ...basics import limits
from ...notations.moves import is_move_in_any_notation
from ...records.move_list import make_move_list
from ...records.raw_games import GameError, Location, RawGame, RawTag, too_many_error
from ...referee.tag_names import tag_for_label
from ..cell_text import unguard_formula
from ..player_labels import is_winner_phrase, parse_pairing

# The heading under which our own CSV files have a game's moves with their comments and variations.
ANNOTATED_HEADING = "annotated"
# The heading of a column that a reader adds to keep the games apart. It does not become a tag.
INTERNAL_GAME_ID = "# game"
# What programs put in the cells after the end of a short game.
PADDING = ("", "-1", "-1.0", "nan", "NaN", "None")
# The end-of-file and byte-order marks that remain in the middle when files are concatenated.
STRAY_CHARACTERS = "\x1a\ufeff"

# What Python and a careful spreadsheet user put around a value: np.int64(40) and ="5-3".
_WRAPPED_VALUE = re.compile(r'np\.u?int[0-9]+\(([0-9]+)\)|^="(.*)"$')
_BRACKETED_PAIR = re.compile(r"[(\[]([0-9]), ?([0-9])[)\]]")


class Row(NamedTuple):
    """One row of a table, with its cells trimmed."""

    line: int
    cells: list[str]
    text: str  # the source of the row, to show in an error
    error: str | None = None
    cell_lines: tuple[int, ...] = ()  # the line of each cell, if this row is a column of the file

    def cell(self, column: int) -> str:
        """Return a cell, or "" if the row is too short to have it."""
        return self.cells[column] if column < len(self.cells) else ""

    def locate_cell(self, column: int) -> Location:
        """Return where a cell starts in the file."""
        if self.cell_lines:
            return Location(self.cell_lines[min(column, len(self.cell_lines) - 1)])
        offset = 0
        for cell in self.cells[:column]:
            offset = max(self.text.find(cell, offset), offset) + len(cell)
        start = self.text.find(self.cell(column), offset)
        return Location(self.line, start + 1 if start >= 0 else None)


# A row, and the index of one of its cells.
CellAddress = tuple[Row, int]


def parse_labels(row: Row) -> list[RawTag]:
    """Return the tags in a row such as "X | Ada | O | Ben", "Winner: O" or "Ada v Ben"."""
    tags = []
    column = 0
    while column < len(row.cells):
        label, _, value = row.cells[column].partition(":")
        if name := tag_for_label(label):
            value_is_in_next_cell = not value.strip() and not row.cell(column + 1).endswith(":")
            if value_is_in_next_cell:
                column += 1
                value = row.cell(column)
            tags.append(RawTag(name, value.strip(), Location(row.line)))
        elif is_winner_phrase(label):
            tags.append(RawTag("Result", label, Location(row.line)))
        else:
            tags += parse_pairing(row.cells[column], row.line)[0]
        column += 1
    return tags


def join_coordinates(cells: Sequence[str]) -> str:
    """Return one move from the cells that give its square. "4" and "5" give "4,5", while "e" and "5" give "e5"."""
    parts = list(map(strip_zero_decimal, cells))
    if len(parts) == 1 or not any(parts):
        return parts[0]
    candidates = [separator.join(parts) for separator in (",", "", "/")]
    if parts[0].isdigit():
        return candidates[0]
    return next(filter(is_move_in_any_notation, candidates), candidates[0])


def strip_zero_decimal(text: str) -> str:
    """Remove the ".0" that pandas adds to a whole number."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def clean_move_cell(cell: str) -> str:
    """Remove what spreadsheets and programs put around the moves in a cell."""
    if pair := _BRACKETED_PAIR.fullmatch(cell):
        return f"{pair[1]},{pair[2]}"
    if "." not in cell and "'" not in cell and "=" not in cell:
        return cell
    unwrapped = _WRAPPED_VALUE.sub(lambda match: match[1] or match[2], unguard_formula(cell))
    text = strip_zero_decimal(unwrapped)
    # Where the comma is the decimal mark, a spreadsheet takes the move 5,3 for the number 5.3.
    return text.replace(".", ",") if re.fullmatch(r"\d\.\d", text) else text


def rows_to_game(
    rows: Sequence[Row], notations: tuple[str, ...], move_items: list[str], move_cells: Sequence[CellAddress]
) -> RawGame:
    """Return a game without tags that has the text and the errors of these rows.

    `move_items` are its moves and comments, and `move_cells` has the cell of each move.
    """
    locations = partial(_locate_cells, move_cells)
    game = RawGame(moves=make_move_list(move_items), line=rows[0].line, locations=locations, notations=notations)
    if len(rows) > limits.GAME_TOKENS:
        return game.mark_invalid(too_many_error("rows"))
    if 0 <= rows[-1].line - rows[0].line < limits.GAME_TOKENS:
        game.text = _source_text(rows)
    for row in rows:
        if row.error:
            game.mark_invalid(GameError("syntax", row.error, row.line))
    return game


def _locate_cells(cells: Sequence[CellAddress]) -> list[Location]:
    return [row.locate_cell(column) for row, column in cells]


def _source_text(rows: Sequence[Row]) -> str:
    """Return the rows on their own lines, with blank lines in place of any other rows between them."""
    text = "\n".join([row.text for row in rows])
    if text.count("\n") == rows[-1].line - rows[0].line:
        return text
    parts = []
    line = rows[0].line
    one_row_per_line = {row.line: row for row in rows}  # one line of JSON or of a log may give several rows
    for row in one_row_per_line.values():
        parts.append("\n" * (row.line - line) + row.text)
        line = row.line + row.text.count("\n")
    return "".join(parts)
