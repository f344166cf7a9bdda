"""Recognises a row of headings, and derives a layout from it. That layout is a hint, which the moves may overrule."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ...basics.text import folded_name
from ...referee.tag_names import likely_tag_for_field, tag_for_field, valid_tag_name
from ..field_names import GAME_ID_NAMES, MOVE_LIST_NAMES, SINGLE_MOVE_NAMES, find_coordinate_pair
from ..field_tags import is_counting_up
from ..move_words import is_mostly_moves_text, split_words
from .layout import TableLayout, TableShape
from .rows import ANNOTATED_HEADING, Row

# The folded headings of a column that numbers single moves, and of one that numbers pairs of moves.
MOVE_NUMBER_NAMES = ("no", "nr", "n", "", "ply", "move", "moveno", "movenumber", "number", "step")
PAIR_NUMBER_NAMES = (*MOVE_NUMBER_NAMES, "turn")

# With --columns moves=A+B, this becomes the heading of B.
_CONTINUED_HEADING = "moves continued"
_MAX_HEADING_LENGTH = 40
_EXAMINED_ROWS = 20


def _fold_headings(cells: Sequence[str]) -> list[str]:
    """Fold each cell. A long cell or a "tag:" heading becomes "?", which matches no known name."""
    return [
        folded_name(cell) if len(cell) < _MAX_HEADING_LENGTH and not cell.startswith("tag:") else "?" for cell in cells
    ]


def side_in_heading(heading: str) -> str | None:
    """Return "X" or "O" for a heading such as "X", "Player O" or "X's move", and otherwise None."""
    match = re.fullmatch("(?:player|move)?([xo])(?:s?moves?)?", folded_name(heading))
    return match[1].upper() if match else None


def is_heading_row(cells: Sequence[str]) -> bool:
    """Return whether these cells are headings that we know."""
    names = _fold_headings(cells)
    if any(name in (*MOVE_LIST_NAMES, *SINGLE_MOVE_NAMES, "move1") for name in names) or find_coordinate_pair(names):
        # A short row such as "Moves: | e5 d6" is a label and its value.
        return not any(cell.endswith(":") for cell in cells) or sum(map(bool, cells)) > 2
    if any(name in PAIR_NUMBER_NAMES for name in names if name) and {"X", "O"} <= set(map(side_in_heading, names)):
        return True
    is_bare_score_sheet = {"x", "o"} <= set(names) <= {"x", "o", "", "comment", *GAME_ID_NAMES}
    return is_bare_score_sheet or _is_results_heading_row(cells)


def _is_results_heading_row(cells: Sequence[str]) -> bool:
    """Return whether the cells head two players and a result or a position.

    The players must be adjacent, or have only the result between them. Labels would have their values in between.
    """
    tags = [likely_tag_for_field(cell) or tag_for_field(cell) for cell in cells if cell]
    players_are_adjacent = any({left, right} == {"X", "O"} for left, right in pairwise(tags))
    result_is_between = any(tags[start : start + 3] == ["X", "Result", "O"] for start in range(len(tags)))
    has_outcome = "Result" in tags or "FEN" in tags
    return (players_are_adjacent or result_is_between) and has_outcome and tags.count("X") == 1


def was_written_by_uttt(headings: Sequence[str]) -> bool:
    """Return whether we may have written this table. Its other columns are then tags, whatever they are called."""
    tags = headings[:-2] if headings[-1] == ANNOTATED_HEADING else headings[:-1]
    return "Result" in tags and headings[len(tags)] == "moves" and all(valid_tag_name(name) == name for name in tags)


def user_named_moves(columns: Mapping[str, str]) -> bool:
    """Return whether --columns says where the moves are."""
    return not columns.keys().isdisjoint(("moves", "move", "row", "board"))


def apply_columns_flag(cells: Sequence[str], columns: Mapping[str, str]) -> list[str] | None:
    """Return the headings, renamed as --columns says. Returns None if it names a heading that is not among the cells.

    Any other heading that has the same meaning as a renamed one becomes an ordinary tag, such as Other_Result.
    """
    claimed = set(map(tag_for_field, columns))
    if user_named_moves(columns):
        claimed.update(MOVE_LIST_NAMES)
    headings = [
        cell if claimed.isdisjoint((tag_for_field(cell), folded_name(cell))) else f"tag:Other_{valid_tag_name(cell)}"
        for cell in cells
    ]
    for new_name, old_name in columns.items():
        old_names = [old_name] if old_name in cells else old_name.split("+")
        for index, heading in enumerate(old_names):
            column = _find_heading(heading, cells)
            if column is None:
                return None
            headings[column] = _CONTINUED_HEADING if index else new_name
    return headings


def _find_heading(heading: str, cells: Sequence[str]) -> int | None:
    """Return the column of a heading. If there is no exact match, case and punctuation are ignored."""
    if heading in cells:
        return cells.index(heading)
    folded = folded_name(heading)
    return next((column for column, cell in enumerate(cells) if folded and folded_name(cell) == folded), None)


def find_game_id_column(headings: Sequence[str], move_columns: Sequence[int], sample: Sequence[Row]) -> int | None:
    """Return the column whose heading says that it names each row's game."""
    names = [folded_name(heading) if column not in move_columns else "" for column, heading in enumerate(headings)]
    for name in GAME_ID_NAMES:
        if name in names:
            column = names.index(name)
            only_numbers_rows = name == "id" and is_counting_up([row.cell(column) for row in sample])
            if not only_numbers_rows:
                return column
    return None


def find_numbered_columns(headings: Sequence[str]) -> tuple[int, ...]:
    """Return the columns that are headed like "1", "2", "3" or "Move 1", "Move 2", "Move 3"."""
    matches = (re.fullmatch("([a-z]*)([0-9]+)", name) for name in _fold_headings(headings))
    numbered = {column: match for column, match in enumerate(matches) if match}
    # The prefix of the last one is used, because "Player 1" and "Player 2" may come before the moves.
    prefix = numbered[max(numbered)][1] if numbered else ""
    columns = tuple(column for column, match in numbered.items() if match[1] == prefix)
    return columns if is_counting_up([numbered[column][2] for column in columns[:3]]) else ()


def layout_from_headings(headings: Sequence[str], rows: Sequence[Row]) -> tuple[TableLayout, tuple[str, ...]]:
    """Return the layout that the headings describe, and the only notations that they allow, or () for any.

    Some headings are ambiguous: "Move" may be a move or its number, and "X" may be a player or that player's move.
    The rows below the headings decide.
    """
    names = _fold_headings(headings)

    def values(column: int) -> list[str]:
        return [cell for row in rows[:_EXAMINED_ROWS] if (cell := row.cell(column)) and cell != headings[column]]

    def max_words(column: int) -> int:
        return max((len(split_words(cell.replace(",", " "))) for cell in values(column)), default=0)

    if list_columns := [column for column, name in enumerate(names) if name in MOVE_LIST_NAMES]:
        return TableLayout(TableShape.GAME_PER_ROW, (max(list_columns, key=max_words),)), ()
    if "move1" in names:
        numbered = tuple(column for column, name in enumerate(names) if re.fullmatch(r"move\d+", name))
        return TableLayout(TableShape.GAME_PER_ROW, numbered), ()

    move_column = next((column for column, name in enumerate(names) if name in SINGLE_MOVE_NAMES), None)
    moves_may_be_elsewhere = move_column is None or all(re.fullmatch(r"\d+[.)]?", cell) for cell in values(move_column))
    if moves_may_be_elsewhere:
        coordinates = find_coordinate_pair(heading for heading in headings if not heading.startswith("tag:"))
        if coordinates:
            pair, notations = coordinates
            return TableLayout(TableShape.MOVE_PER_ROW, tuple(map(headings.index, pair))), notations

    side_columns = tuple(column for column, name in enumerate(names) if side_in_heading(name))
    if move_column is None:
        sides_have_moves = any(is_mostly_moves_text(cell) for column in side_columns for cell in values(column))
        if not side_columns or (_is_results_heading_row(headings) and not sides_have_moves):
            return TableLayout(TableShape.GAME_PER_ROW, ()), ()  # a table of results, without moves
        return TableLayout(TableShape.SCORE_SHEET, side_columns), ()
    if moves_may_be_elsewhere and side_columns:
        # A column of moves has no repeats, whereas a player's name would be repeated in every row.
        cells = values(side_columns[0])
        if cells and len(set(cells)) == len(cells):
            return TableLayout(TableShape.SCORE_SHEET, side_columns), ()
    shape = TableShape.GAME_PER_ROW if max_words(move_column) > 3 else TableShape.MOVE_PER_ROW
    return TableLayout(shape, (move_column,)), ()
