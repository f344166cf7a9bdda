"""Text with drawn grids in it, or with a board a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...notations.drawn_rows import parse_drawn_row
from ...records.raw_games import Location, RawTag
from ...referee.origins import ResultStyle
from ..bare_text.lines import Kind, kind_of, tags_in
from ..base import Format, RawGames
from ..prose import looks_like_moves, words
from ..source import Source
from .drawn import Drawn, games_of_grids, labelled
from .signs import signs_in

_RULED = re.compile(r"[\W_]*")
_AXES = ("abcdefghi", "123456789", "012345678", "123123123")
_LOOKAHEAD = 120
# Fewer rows than this are just lines.
_FEWEST_ROWS = 5
# A log may name a move, or list the legal ones, beside each board.
_MOVES_TO_A_BOARD = 12
_LONGEST_DRAWING = 40
# A board takes as long to read as this many lines of prose.
_LINES_TO_A_BOARD = 9


class Line(NamedTuple):
    number: int
    text: str
    cells: Sequence[str] = ()


def grids_and_lines(texts: Iterable[str]) -> Iterator[Drawn | Line]:
    """Ruled lines and axes are left out."""
    rows: list[Line] = []
    for number, text in enumerate(texts, 1):
        is_axis = re.sub(r"[\W_]", "", text[:300]).lower() in _AXES
        cells = None if is_axis else parse_drawn_row(text)
        if not cells and (is_axis or _RULED.fullmatch(text)):
            continue
        line = Line(number, text.rstrip("\n"), cells or ())
        is_row = bool(cells) or (bool(rows) and text.count("|") > 1)
        rows += [line] * is_row
        if len(rows) == 9 or not is_row:
            yield from _drawn(rows)
            rows = []
        if not is_row:
            yield Drawn(signs, [number]) if (signs := signs_in(text.strip())) else line
    yield from _drawn(rows)


def _drawn(rows: list[Line]) -> Sequence[Drawn | Line]:
    if len(rows) < _FEWEST_ROWS:
        return rows
    by_line = {row.number: row.text for row in rows}
    shown = range(rows[0].number, rows[-1].number + 1)[:_LONGEST_DRAWING]
    cells = [cell for row in rows for cell in row.cells]
    grid = Drawn(cells, list(by_line), "\n".join(by_line.get(number, "") for number in shown))
    if len(cells) != 81:
        grid.fault = f"a grid needs nine rows of nine squares, and this has {len(cells) // 9}"
    return [grid]


def recognise(source: Source) -> bool:
    """Whether there are boards, and at most a few moves written out beside each."""
    lines = source.uncommented_head.split("\n", _LOOKAHEAD)[:_LOOKAHEAD]
    if source.extension in (".csv", ".tsv") or source.options.columns or not _may_hold_boards(lines):
        return False
    parts = list(grids_and_lines(lines))
    boards = sum(_is_a_board(part) for part in parts if isinstance(part, Drawn))
    moves = (len(words(part.text)) for part in parts if isinstance(part, Line) and looks_like_moves(part.text))
    return boards > 0 and sum(moves) <= _MOVES_TO_A_BOARD * boards


def _may_hold_boards(lines: list[str]) -> bool:
    """A quick test that most small files of moves fail."""
    return sum(len(line) >= 9 for line in lines) >= _FEWEST_ROWS or any(signs_in(line.strip()) for line in lines[:9])


def _is_a_board(grid: Drawn) -> bool:
    """Nine numbers a line may as well be moves, unless nearly all of them count from 1."""
    numbers = [number for number, _ in grid.numbers]
    if not numbers:
        return len(set(grid.cells)) <= 4
    is_a_game_in_index = len(numbers) == 80 and "0" in grid.cells and numbers[-1] == 80
    return 10 * len({*numbers} & {*range(len(numbers) + 2)}) >= 9 * len(numbers) and not is_a_game_in_index


def _grids_and_labels(source: Source) -> Iterator[Drawn | RawTag]:
    for part in grids_and_lines(source.text.lines()):
        if isinstance(part, Drawn):
            source.text.count_loose_line(_LINES_TO_A_BOARD)
            yield part
        elif (kind := kind_of(part.text, False)) == Kind.TAGS:
            yield from tags_in(part.text, part.number)
        elif kind == Kind.RESULT:
            yield RawTag("Result", part.text.strip(), Location(part.number))
        else:
            source.ignore(part.text)


def read(source: Source) -> RawGames:
    return games_of_grids(labelled(_grids_and_labels(source)), source)


FORMAT = Format(
    "grids",
    "drawn grids: one with numbered marks, a last position, or one after each move",
    "X . O | . . . | X X .",
    (),
    recognise,
    read,
    result_style=ResultStyle.TYPED,
)
