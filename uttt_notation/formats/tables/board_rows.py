"""A table with a board a row: in one cell, or in 81."""

from collections.abc import Iterable, Iterator, Sequence

from ...records.raw_games import Location, RawGame, RawTag
from ..boards.sequence import Board, games_of_boards, key_of
from ..boards.signs import signs_in, signs_of
from ..source import Source
from ..trial import Fit
from .rows import Header, Row

_SAMPLE = 30
_MOST_OTHERS = 20


def _signs(row: Row, columns: Sequence[int]) -> list[str] | None:
    return signs_in(row.cell(columns[0])) if len(columns) == 1 else signs_of(map(row.cell, columns))


def find_boards(rows: Sequence[Row], source: Source) -> tuple[int, tuple[int, ...], Fit] | None:
    """The first row with a board, and its columns. Where other numbers stand beside 81, the send rule tells which."""
    sample = rows[:_SAMPLE]
    width = max((len(row.cells) for row in sample), default=0)
    ways: list[tuple[int, ...]] = [(place,) for place in range(min(width, _MOST_OTHERS))]
    ways += [tuple(range(start, start + 81)) for start in range(min(width - 80, _MOST_OTHERS))]
    found = []
    for columns in ways:
        boards = {place: Board(signs) for place, row in enumerate(sample) if (signs := _signs(row, columns))}
        if 0 < len(boards) >= len(sample) / 2:
            found.append((min(boards), columns, key_of(list(boards.values()), source)[1]))
    best = max(found, key=lambda way: way[2].weight, default=None)
    return best if best and (best[2].weight > 0 or len(found) == 1) else None


def games(header: Header, rows: Iterable[Row], source: Source) -> Iterator[RawGame]:
    return games_of_boards(_boards(header, rows, source), source)


def _boards(header: Header, rows: Iterable[Row], source: Source) -> Iterator[Board]:
    for row in rows:
        if signs := _signs(row, header.moves):
            cells = ((role, row.cell(place)) for place, role in header.roles)
            tags = [RawTag(role.tag, (role.change or str)(cell), Location(row.line)) for role, cell in cells if cell]
            yield Board(signs, row.line, tags)
        elif row.fault or any(map(row.cell, header.moves)):
            yield Board((), row.line)
        else:
            source.ignore(row.text)
