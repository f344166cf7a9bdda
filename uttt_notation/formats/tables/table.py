"""Games from rows of cells, in whatever layout they prove to have."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from ...basics import limits
from ...basics.errors import ReadError
from ..base import RawGames
from ..boards.drawn import games_of_grids
from ..source import Source
from . import board_rows, game_rows, move_rows
from .block import Block
from .finding import LOOKAHEAD, Table, find_table
from .grids import grids_of, is_drawn
from .header import header_of
from .headings import is_header, renamed
from .layouts import SAMPLE_ROWS
from .paper_table import paper_games
from .rows import OWN_ID, Header, Row, Shape
from .views import with_last_first

_BLOCK_ROWS = 2000
_BLANK_OR_RULED = re.compile("([-=_:]{3,})?")
_MOST_HEADINGS = 12

# Takes the usual rows that come next, many at once, so that they never become Rows.
SkipAhead = Callable[[Header], Iterable[Block]]


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row.fault or not all(map(_BLANK_OR_RULED.fullmatch, row.cells)))


def sample_of(rows: Iterator[Row]) -> list[Row]:
    """The first rows, up to a size that is soon searched."""
    sample, size = [], 0
    for row in islice(rows, 2 * LOOKAHEAD):
        sample.append(row)
        size += len(row.text)
        if size > limits.MIB and len(sample) > 2:
            break
    return sample


def read_rows(rows: Iterable[Row], source: Source, skip_ahead: SkipAhead = lambda header: ()) -> RawGames:
    """Raises ReadError, which says what was tried, if they are no table of games."""
    rows = filled(rows)
    sample = sample_of(rows)
    games = games_in(sample, rows, source, skip_ahead)
    if games is None and sample:
        raise refusal(sample, source)
    return games or iter(())


def games_in(
    sample: list[Row], rest: Iterator[Row], source: Source, skip_ahead: SkipAhead = lambda header: ()
) -> RawGames | None:
    """None if they are no table of games."""
    if source.options.columns and not any(renamed(row.cells, source.options.columns) for row in sample):
        return None
    if may_be_drawn(sample, source):
        return games_of_grids(grids_of([*sample, *islice(rest, limits.SEARCH_LINES)], source), source)
    table = find_table(sample, source)
    return _games(table, rest, source, skip_ahead) if table else None


def may_be_drawn(sample: list[Row], source: Source) -> bool:
    top = sample[:SAMPLE_ROWS]
    if source.options.columns or any(is_header(row.cells) for row in top if not is_drawn(row)):
        return False
    return bool(grids_of(top, source))


def _games(table: Table, rest: Iterator[Row], source: Source, skip_ahead: SkipAhead) -> RawGames:
    header = header_of(table, source)
    if table.has_last_first:
        rest, skip_ahead = map(with_last_first, rest), lambda header: ()
    if header.shape == Shape.PAPER:
        return paper_games(header, table.above, chain(table.below, rest), source)
    for title in table.above:
        source.ignore(title.text)
    headings = table.rows[table.start - 1].cells if table.names else None
    if header.shape == Shape.BOARD_A_ROW:
        return board_rows.games(header, (row for row in chain(table.below, rest) if row.cells != headings), source)
    is_move_a_row = header.shape == Shape.MOVE_A_ROW
    rows_with_games = move_rows.rows_with_games if is_move_a_row else game_rows.rows_with_games

    def blocks() -> Iterator[Block]:
        for run in chain([table.below], _runs(rest, header.width)):
            body = [row for row in run if headings is None or row.cells[: len(headings)] != headings]
            yield Block.of(list(rows_with_games(body, header, source)), header.width)
            if header.moves:
                yield from skip_ahead(replace(header, names=[*(headings or ()), *header.names[len(headings or ()) :]]))

    some = filter(len, blocks())
    return move_rows.games(header, some, source) if is_move_a_row else game_rows.games(header, some)


def refusal(sample: list[Row], source: Source) -> ReadError:
    """It says what was tried, and offers --columns with the table's own headings."""
    wordiest = max(sample[:5], key=lambda row: sum(cell[:1].isalpha() for cell in row.cells))
    headings = [cell for cell in wordiest.cells if cell not in ("", OWN_ID)]
    listed = ", ".join(repr(heading[:30]) for heading in headings[:_MOST_HEADINGS])
    listed += ", ..." * (len(headings) > _MOST_HEADINGS)
    if missing := [given for name, given in source.options.columns.items() if not renamed(headings, {name: given})]:
        return source.error(f"--columns names {', '.join(map(repr, missing))}, but the fields here are {listed}")
    example = dict(zip("XO", headings[:-1], strict=False)) | {"moves": (headings or ["moves"])[-1]}
    tried = "a game a row or column, a move a row, a score sheet or boards"
    offer = f"If it has moves, say where, as in {source.columns_flag(example)}"
    return source.error(f"no games were found in it: its fields ({listed}) give no legal moves as {tried}. {offer}")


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
