"""Rows of cells and their headings: what every layout of a table is made from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

from ...basics import limits
from ...basics.text import folded_name
from ...notations.moves import is_move_in_any_notation
from ...records.move_list import make_move_list
from ...records.raw_games import GameError, Location, RawGame, RawTag, too_many_error
from ...referee.tag_names import tag_for_label
from ..fields import unguard_formula
from ..labels import is_verdict, players_in
from ..roles import Role

ANNOTATED = "annotated"
PADDING = ("", "-1", "-1.0", "nan", "NaN", "None")
RESULT_CODES = {"-1", "0", "1", "2", "3", "0.5"}
# No layout is looked for past this column.
MOST_COLUMNS = 800
# The heading of a column that a reader adds to keep games apart, and that is no tag.
OWN_ID = "# game"
ID_NAMES = ("game", "gameid", "gameno", "gamenumber", "gameindex", "episode", "match", "matchid", "id")
NUMBER_NAMES = ("no", "nr", "n", "", "ply", "move", "moveno", "movenumber", "number", "step")
PAIR_NUMBER_NAMES = (*NUMBER_NAMES, "turn")
# The end-of-file and byte-order marks that joined files have in the middle.
STRAY = "\x1a\ufeff"
# What Python and a careful spreadsheet user put around a value: np.int64(40), and ="5-3".
_WRAPPED = re.compile(r'np\.u?int[0-9]+\(([0-9]+)\)|^="(.*)"$')
_PAIR = re.compile(r"[(\[]([0-9]), ?([0-9])[)\]]")


class Row(NamedTuple):
    """The trimmed cells of one row, and the text that an error shows."""

    line: int
    cells: list[str]
    text: str
    fault: str | None = None
    lines: tuple[int, ...] = ()  # the line of each cell, if they stood in a column

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def place(self, place: int) -> Location:
        """Where a cell starts in the file."""
        if self.lines:
            return Location(self.lines[min(place, len(self.lines) - 1)])
        start = 0
        for cell in self.cells[:place]:
            start = max(self.text.find(cell, start), start) + len(cell)
        return Location(self.line, self.text.find(self.cell(place), start) + 1 or None)


class Shape(Enum):
    GAME_A_ROW = "a game to a row or column"
    SIDE_A_CELL = "each side's moves"
    MOVE_A_ROW = "a move a row"
    PAPER = "a pair of moves a row"
    BOARD_A_ROW = "a board a row"


@dataclass(frozen=True)
class Header:
    """What a table's columns are for. `moves` are those that hold moves, and `respell` is for their cells."""

    names: list[str]
    shape: Shape
    moves: tuple[int, ...]
    notations: tuple[str, ...] = ()
    respell: Callable[[str], str] = str
    has_lists: bool = False  # several moves to a cell
    game_id: int | None = None
    number: int | None = None
    roles: tuple[tuple[int, Role], ...] = ()
    line: int = 0

    @cached_property
    def width(self) -> int:
        """Up to the last column that has a heading."""
        return 1 + max(place for place, name in enumerate(self.names) if name)

    @cached_property
    def structure(self) -> set[int | None]:
        """The columns that are no tags."""
        has_tree = self.shape == Shape.GAME_A_ROW and ANNOTATED in self.names
        return {*self.moves, self.game_id, self.number, self.names.index(ANNOTATED) if has_tree else None}

    def place(self, names: Iterable[str]) -> int | None:
        own = [folded_name(name) if name and at not in self.moves else None for at, name in enumerate(self.names)]
        return next((own.index(name) for name in names if name in own), None)

    def move_text(self, cell: str) -> str:
        return self.respell(move_text(cell))


def side_of(heading: str) -> str | None:
    """X or O, for a heading such as "X", "Player O" or "X's move"."""
    match = re.fullmatch("(?:player|move)?([xo])(?:s?moves?)?", folded_name(heading))
    return match[1].upper() if match else None


def labels_in(row: Row) -> list[RawTag]:
    """The tags in a row such as "X | Ada | O | Ben", "Winner: O" or "Ada v Ben"."""
    tags = []
    place = 0
    while place < len(row.cells):
        label, _, value = row.cells[place].partition(":")
        if name := tag_for_label(label):
            if not value.strip() and not row.cell(place + 1).endswith(":"):
                place += 1
                value = row.cell(place)
            tags.append(RawTag(name, value.strip(), Location(row.line)))
        elif is_verdict(label):
            tags.append(RawTag("Result", label, Location(row.line)))
        else:
            tags += players_in(row.cells[place], row.line)[0]
        place += 1
    return tags


def square_in(cells: Sequence[str]) -> str:
    """One word from the cells that give a square."""
    parts = list(map(whole_number, cells))
    if len(parts) == 1 or not any(parts):
        return parts[0]
    spellings = [joiner.join(parts) for joiner in (",", "", "/")]
    return spellings[0] if parts[0].isdigit() else next(filter(is_move_in_any_notation, spellings), spellings[0])


def whole_number(text: str) -> str:
    """A number without the ".0" that pandas gives it."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def move_text(cell: str) -> str:
    """A cell of moves without what spreadsheets and programs put around them."""
    if pair := _PAIR.fullmatch(cell):
        return f"{pair[1]},{pair[2]}"
    if "." not in cell and "'" not in cell and "=" not in cell:
        return cell
    text = whole_number(_WRAPPED.sub(lambda match: match[1] or match[2], unguard_formula(cell)))
    # Where the comma is the decimal mark, a spreadsheet takes 5,3 for a number.
    return text.replace(".", ",") if re.fullmatch(r"\d\.\d", text) else text


def places_of(cells: Sequence[tuple[Row, int]]) -> list[Location]:
    return [row.place(place) for row, place in cells]


def game_in(rows: Sequence[Row], header: Header, items: list[str], cells: Sequence[tuple[Row, int]]) -> RawGame:
    """A game of several cells. `items` are its listed moves and comments, and `cells` where the moves stand."""
    game = RawGame(
        moves=make_move_list(items), line=rows[0].line, locations=partial(places_of, cells), notations=header.notations
    )
    if len(rows) > limits.GAME_TOKENS:
        return game.mark_invalid(too_many_error("rows"))
    if 0 <= rows[-1].line - rows[0].line < limits.GAME_TOKENS:
        game.text = _source_of(rows)
    for row in rows:
        if row.fault:
            game.mark_invalid(GameError("syntax", row.fault, row.line))
    return game


def _source_of(rows: Sequence[Row]) -> str:
    """The rows on their own lines, with any that lie between them left blank."""
    text = "\n".join([row.text for row in rows])
    if text.count("\n") == rows[-1].line - rows[0].line:
        return text
    pieces, line = [], rows[0].line
    rows = list({row.line: row for row in rows}.values())
    for row in rows:
        pieces.append("\n" * (row.line - line) + row.text)
        line = row.line + row.text.count("\n")
    return "".join(pieces)
