"""Games from rows of cells: a game a row, a move a row, or laid out as on a paper score sheet."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...records.written import Written
from ..source import Source
from .game_rows import game_rows
from .move_rows import move_rows
from .paper_table import paper_games
from .rows import Row, header_of, is_header

_LOOKAHEAD = 200
_BLANK_OR_RULED = re.compile("([-=_:]{3,})?")


def read_rows(rows: Iterable[Row], source: Source) -> Iterator[Written]:
    """The games of one table. There are none if it has no row of headings."""
    rows = (row for row in rows if row.fault or not all(map(_BLANK_OR_RULED.fullmatch, row.cells)))
    above: list[Row] = []
    for headings in rows:
        if is_header(headings.cells):
            break
        if len(above) == _LOOKAHEAD:
            return iter(())
        above.append(headings)
    else:
        return iter(())
    below = list(islice(rows, _LOOKAHEAD))
    header = header_of(headings, below)
    if header.shape == "paper":
        return paper_games(header, above, chain(below, rows), source)
    for title in above:
        source.ignore(title.text)
    body = (row for row in chain(below, rows) if row.cells[: len(header.names)] != header.names)
    return game_rows(header, body, source) if header.shape == "games" else move_rows(header, body, below, source)
