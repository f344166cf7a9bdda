"""Rows of cells and their headings: what every layout of a table is made from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ...basics import limits
from ...basics.text import folded
from ...records.listed import listed
from ...records.written import Fault, Place, Written, too_many
from ..fields import GAME_NAMES, MOVE_NAMES, coordinate_fields, unguard_formula
from ..prose import words

ID_NAMES = ("game", "gameid", "gameno", "gamenumber", "match", "id")
NUMBER_NAMES = ("no", "nr", "n", "", "ply", "move", "moveno", "movenumber", "number", "step")
PAIR_NUMBER_NAMES = (*NUMBER_NAMES, "turn")
# The end-of-file and byte-order marks that joined files have in the middle.
STRAY = "\x1a\ufeff"
# What Python and a careful spreadsheet user put around a value: np.int64(40), and ="5-3".
_WRAPPED = re.compile(r'np\.u?int[0-9]+\(([0-9]+)\)|^="(.*)"$')


class Row(NamedTuple):
    """The trimmed cells of one row, and the text that an error shows."""

    line: int
    cells: list[str]
    text: str
    fault: str | None = None

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def place(self, place: int) -> Place:
        """Where a cell starts in the file."""
        start = 0
        for cell in self.cells[:place]:
            start = max(self.text.find(cell, start), start) + len(cell)
        return Place(self.line, self.text.find(self.cell(place), start) + 1 or None)


@dataclass(frozen=True)
class Header:
    """A row of headings. `moves` are the columns that hold moves, and `shape` is games, moves or paper."""

    names: list[str]
    shape: str
    moves: tuple[int, ...]
    notations: tuple[str, ...] = ()

    @cached_property
    def width(self) -> int:
        """Up to the last column that has a heading."""
        return 1 + max(place for place, name in enumerate(self.names) if name)

    def place(self, names: Iterable[str]) -> int | None:
        own = [folded(name) if name and at not in self.moves else None for at, name in enumerate(self.names)]
        return next((own.index(name) for name in names if name in own), None)


def side_of(heading: str) -> str | None:
    """X or O, for a heading such as "X", "Player O" or "X's move"."""
    match = re.fullmatch("(?:player|move)?([xo])(?:s?moves?)?", folded(heading))
    return match[1].upper() if match else None


def is_header(cells: list[str]) -> bool:
    names = [folded(cell) if len(cell) < 40 and not cell.startswith("tag:") else "?" for cell in cells]
    if not any(name in (*GAME_NAMES, *MOVE_NAMES, "move1") for name in names) and not coordinate_fields(names):
        if any(name in PAIR_NUMBER_NAMES for name in names if name):
            return {"X", "O"} <= set(map(side_of, names))
        return {"x", "o"} <= set(names) <= {"x", "o", "", "comment", *ID_NAMES}
    return not any(cell.endswith(":") for cell in cells) or len([cell for cell in cells if cell]) > 2


def header_of(row: Row, below: list[Row]) -> Header:
    """Headings can mean two things (Move may be a number, X a player or a move), so the rows below decide."""
    names = [folded(cell) if not cell.startswith("tag:") else "?" for cell in row.cells]

    def filled(place: int) -> list[str]:
        return [cell for other in below[:20] if (cell := other.cell(place)) and cell != row.cell(place)]

    def word_count(place: int) -> int:
        return max((len(words(cell.replace(",", " "))) for cell in filled(place)), default=0)

    if lists := [place for place, name in enumerate(names) if name in GAME_NAMES]:
        return Header(row.cells, "games", (max(lists, key=word_count),))
    if "move1" in names:
        return Header(row.cells, "games", tuple(p for p, name in enumerate(names) if re.fullmatch(r"move\d+", name)))
    single = next((place for place, name in enumerate(names) if name in MOVE_NAMES), None)
    counts = single is None or all(re.fullmatch(r"\d+[.)]?", cell) for cell in filled(single))
    if counts and (found := coordinate_fields(cell for cell in row.cells if not cell.startswith("tag:"))):
        return Header(row.cells, "moves", tuple(map(row.cells.index, found[0])), found[1])
    sides = tuple(place for place, name in enumerate(names) if side_of(name))
    if single is None or (counts and sides and len(set(filled(sides[0]))) >= len(filled(sides[0])) > 0):
        return Header(row.cells, "paper", sides)
    return Header(row.cells, "games" if word_count(single) > 3 else "moves", (single,))


def whole_number(text: str) -> str:
    """A number without the ".0" that pandas gives it."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def move_text(cell: str) -> str:
    """A cell of moves without what spreadsheets and programs put around them."""
    if "." not in cell and "'" not in cell and "=" not in cell:
        return cell
    text = whole_number(_WRAPPED.sub(lambda match: match[1] or match[2], unguard_formula(cell)))
    # Where the comma is the decimal mark, a spreadsheet takes 5,3 for a number.
    return text.replace(".", ",") if re.fullmatch(r"\d\.\d", text) else text


def places_of(cells: Sequence[tuple[Row, int]]) -> list[Place]:
    return [row.place(place) for row, place in cells]


def game_in(rows: Sequence[Row], header: Header, items: list[str], cells: Sequence[tuple[Row, int]]) -> Written:
    """A game of several cells. `items` are its listed moves and comments, and `cells` where the moves stand."""
    game = Written(moves=listed(items), line=rows[0].line, places=partial(places_of, cells), notations=header.notations)
    if len(rows) > limits.GAME_TOKENS:
        return game.refuse(too_many("rows"))
    if rows[-1].line - rows[0].line < limits.GAME_TOKENS:
        game.text = _source_of(rows)
    for row in rows:
        if row.fault:
            game.refuse(Fault("syntax", row.fault, row.line))
    return game


def _source_of(rows: Sequence[Row]) -> str:
    """The rows on their own lines, with any that lie between them left blank."""
    text = "\n".join([row.text for row in rows])
    if text.count("\n") == rows[-1].line - rows[0].line:
        return text
    pieces, line = [], rows[0].line
    for row in rows:
        pieces.append("\n" * (row.line - line) + row.text)
        line = row.line + row.text.count("\n")
    return "".join(pieces)
