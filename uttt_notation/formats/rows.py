"""Rows of cells and their headings: what every layout of a table is made from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .. import limits
from ..notations.moves import is_some_move
from ..record import Fault, Move, Record
from ..replay.spelling import DATE
from ..tags import folded
from .fields import GAME_NAMES, MOVE_NAMES, coordinate_fields, unguard_formula
from .movetext import parse_into, refuse, words

ID_NAMES = ("game", "gameid", "gameno", "gamenumber", "match", "id")
NUMBER_NAMES = ("no", "nr", "n", "", "ply", "move", "moveno", "movenumber", "number", "step")
PAIR_NUMBER_NAMES = (*NUMBER_NAMES, "turn")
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

    def column(self, place: int) -> int | None:
        """Where a cell starts in `text`, from 1."""
        start = 0
        for cell in self.cells[:place]:
            start = max(self.text.find(cell, start), start) + len(cell)
        return self.text.find(self.cell(place), start) + 1 or None


@dataclass(frozen=True)
class Header:
    """A row of headings. `moves` are the columns that hold moves, and `shape` is games, moves or paper."""

    names: list[str]
    shape: str
    moves: tuple[int, ...]
    notations: tuple[str, ...] = ()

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


def whole(text: str) -> str:
    """A number without the ".0" that pandas gives it."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def add_cell(record: Record, row: Row, place: int, text: str | None = None) -> None:
    text = unguard_formula(row.cell(place)) if text is None else text
    text = whole(_WRAPPED.sub(lambda match: match[1] or match[2], text))
    if re.fullmatch(r"\d\.\d", text):  # where the comma is the decimal mark, a spreadsheet takes 5,3 for a number
        text = text.replace(".", ",")
    if is_some_move(text) or DATE.fullmatch(text):
        record.main.moves.append(Move(text=text, line=row.line, column=row.column(place)))
    elif text and record.parsed:
        parse_into(record, "text", text, row.line, row.column(place) or 1)


def record_for(rows: list[Row], header: Header) -> Record:
    record = Record(line=rows[0].line, notations=header.notations)
    if rows[-1].line - rows[0].line < limits.GAME_TOKENS:
        text, line = [], rows[0].line
        for row in rows:
            text.append("\n" * (row.line - line) + row.text)
            line = row.line + row.text.count("\n")
        record.text = "".join(text)
    if len(rows) > limits.GAME_TOKENS:
        refuse(record, Fault("too-large", f"the game has more than {limits.GAME_TOKENS:,} rows"))
    for row in rows:
        if row.fault:
            refuse(record, Fault("syntax", row.fault, row.line))
    return record
