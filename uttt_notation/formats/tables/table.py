"""Games from rows of cells: a game a row, a move a row, or laid out as on a paper score sheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from ...basics import limits
from ...basics.errors import ReadError
from ..base import Games
from ..source import Source
from . import game_rows, move_rows
from .block import Block
from .paper_table import paper_games
from .rows import Header, Row, header_of, is_header

_LOOKAHEAD = 200
_BLOCK_ROWS = 2000
_BLANK_OR_RULED = re.compile("([-=_:]{3,})?")

# Takes the usual rows that come next, many at once, so that they never become Rows.
SkipAhead = Callable[[Header], Iterable[Block]]


def read_rows(rows: Iterable[Row], source: Source, skip_ahead: SkipAhead = lambda header: ()) -> Games:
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
    is_game_a_row = header.shape == "games"
    rows_with_games = game_rows.rows_with_games if is_game_a_row else move_rows.rows_with_games

    def blocks() -> Iterator[Block]:
        for run in chain([below], _runs(rows, header.width)):
            body = [row for row in run if row.cells[: len(header.names)] != header.names]
            yield Block.of(list(rows_with_games(body, header, source)), header.width)
            yield from skip_ahead(header)

    filled = filter(len, blocks())
    return game_rows.games(header, filled) if is_game_a_row else move_rows.games(header, filled, source)


def _runs(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    run: list[Row] = []
    size = 0
    try:
        for row in rows:
            run.append(row)
            size += len(row.text) + width
            if len(run) == _BLOCK_ROWS or size > limits.MIB:
                yield run
                run, size = [], 0
    except ReadError:
        yield run
        raise
    yield run
