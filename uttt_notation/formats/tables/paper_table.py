"""Games from a table laid out like a paper score sheet: labels, then a numbered pair of moves a row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from ...basics.text import folded_name
from ...game.state import SIDES
from ...notations.drawn_rows import EMPTY
from ...notations.moves import NOTATIONS
from ...notations.results import find_player_side
from ...records.move_list import comment_item
from ...records.raw_games import Location, RawGame, RawTag
from ...referee.tag_names import tag_for_label
from ..boards.drawn import games_of_grids
from ..labels import players_in
from ..source import Source
from .grids import grid_at
from .headings import is_header
from .rows import ID_NAMES, PAIR_NUMBER_NAMES, Header, Row, game_in, labels_in, side_of

# In a workbook from `uttt sheet`, this stands over a grid of nine by nine cells.
GRID_HEADING = "Or fill in the grid"
_COMMENT_NAMES = ("comment", "comments", "note", "notes", "remark", "remarks")


def paper_games(header: Header, above: list[Row], rows: Iterable[Row], source: Source) -> Iterator[RawGame]:
    grid = next((place for place, name in enumerate(header.names) if name == GRID_HEADING), None)
    known = (*header.moves, header.place(ID_NAMES), header.place(_COMMENT_NAMES), grid)
    for place, name in enumerate(header.names):
        if name and place not in known and folded_name(name) not in PAIR_NUMBER_NAMES:
            source.not_read(name)
    tags = [tag for row in above for tag in _stated(row, source)]
    tags = _players(header) + tags
    if grid is not None:
        rows = list(rows)
        drawn = grid_at(rows, range(header.line + 1, header.line + 10), range(grid, grid + 9))
        rows = [row._replace(cells=row.cells[:grid]) for row in rows]
        if set(drawn.cells) != {EMPTY} and any(row.cell(place) for row in rows for place in header.moves):
            source.notes.add("grid", "where a sheet lists its moves, its grid is not read")
        elif set(drawn.cells) != {EMPTY}:
            yield from games_of_grids([replace(drawn, tags=tags)], source)
            return
    waiting: list[RawTag] = []  # labels since the last move: the next game's, but for a result straight below
    moves: list[Row] = []
    for row in (row for row in rows if not is_header(row.cells) and row.cells != header.names):
        if labels_in(row) or not (row.fault or any(map(row.cell, header.moves))):
            for tag in _stated(row, source):
                is_its_result = tag.name == "Result" and not waiting and all(own.name != "Result" for own in tags)
                (tags if is_its_result or not moves else waiting).append(tag)
            continue
        if moves and (waiting or _starts_game(row, moves[0], header)):
            yield _paper_game(header, tags, moves)
            tags, waiting, moves = waiting, [], []
        moves.append(row)
    if moves:
        yield _paper_game(header, tags + waiting, moves)
    elif any(tag.name in ("X", "O", "Result") for tag in tags):
        yield RawGame(line=tags[0].location.line).add_tags(*tags)


def _sides(header: Header) -> list[str]:
    """Those of the first two columns of moves."""
    sides = [side_of(header.names[place]) or "" for place in header.moves[:2]]
    return sides if all(sides) else [tag.name for tag in _players(header)] or list(SIDES)


def _players(header: Header) -> list[RawTag]:
    """Their names may head the columns."""
    names = [header.names[place] for place in header.moves[:2]]
    if any(side_of(name) or tag_for_label(name) or name.startswith("column ") for name in names):
        return []
    return players_in(" v ".join(names), header.line)[0]


def _stated(row: Row, source: Source) -> list[RawTag]:
    """The labels of a row with no moves that are filled in."""
    labels = labels_in(row)
    is_only_numbers = all(re.fullmatch(r"\d*[.)]?", cell) for cell in row.cells)
    if not labels and not is_only_numbers and not row.text.startswith("#"):
        source.ignore(row.text)
    return [tag for tag in labels if tag.value]


def _starts_game(row: Row, first: Row, header: Header) -> bool:
    game, number = header.place(ID_NAMES), header.place(PAIR_NUMBER_NAMES)
    restarts = number is not None and row.cell(number).rstrip(".)") == "1"
    return restarts or (game is not None and row.cell(game) not in ("", first.cell(game)))


def _paper_game(header: Header, tags: list[RawTag], rows: list[Row]) -> RawGame:
    sides = _sides(header)
    first_cell_is_empty = not rows[0].cell(header.moves[0])
    said = next((tag.value for tag in tags if tag.name == "First"), None)
    if said is None:
        second_starts = first_cell_is_empty or _sends(rows, header, -1) > _sends(rows, header, 1)
        starter = sides[-1] if second_starts else sides[0]
        tags = [*tags, RawTag("First", starter, Location(rows[0].line))]
    else:
        players = tuple(next((tag.value for tag in tags if tag.name == side), "") for side in SIDES)
        side = find_player_side(said, players)
        starter = said.upper() if side is None else SIDES[side]
    # If the second column's player started and the first row is full, that column comes first in every row.
    step = -1 if starter == sides[-1] and not first_cell_is_empty else 1
    return game_in(rows, header, *_moves(header, rows, step)).add_tags(*tags)


def _moves(header: Header, rows: list[Row], step: int) -> tuple[list[str], list[tuple[Row, int]]]:
    """The listed items and their cells. A sheet may go on in a further pair of columns."""
    items, cells = [], []
    comment = header.place(_COMMENT_NAMES)
    for block in range(0, len(header.moves), 2):
        for row in rows:
            for place in filter(row.cell, header.moves[block : block + 2][::step]):
                items.append(header.move_text(row.cell(place)))
                cells.append((row, place))
            if comment is not None and not block and items and row.cell(comment):
                items.append(comment_item(row.cell(comment)))
    return items, cells


def _sends(rows: list[Row], header: Header, step: int) -> int:
    """How many of the first moves obey the send rule if the columns are read in this order, in any notation."""
    cells = [header.move_text(row.cell(place)) for row in rows[:10] for place in header.moves[:2][::step]]
    readings = ([notation.parse(cell) for cell in cells] for notation in NOTATIONS.values())
    return max(
        sum(None not in (a, b) and (a or 0) % 9 == (b or 0) // 9 for a, b in pairwise(squares)) for squares in readings
    )
