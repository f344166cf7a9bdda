"""Games from a table laid out like a paper score sheet: labels, then a numbered pair of moves a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...basics.text import folded
from ...notations.moves import NOTATIONS
from ...records.listed import comment_item
from ...records.written import Place, Tag, Written
from ...referee.tag_names import is_known_label, loose_name
from ..source import Source
from .rows import ID_NAMES, PAIR_NUMBER_NAMES, Header, Row, game_in, is_header, move_text, side_of

_COMMENT_NAMES = ("comment", "comments", "note", "notes", "remark", "remarks")


def _labels(row: Row) -> list[Tag]:
    """The tags in a row such as "X | Ada | O | Ben" or "Winner: O"."""
    tags = []
    place = 0
    while place < len(row.cells):
        label, _, value = row.cells[place].partition(":")
        if is_known_label(label) and len(label) < 40:
            if not value.strip() and not row.cell(place + 1).endswith(":"):
                place += 1
                value = row.cell(place)
            tags.append(Tag(loose_name(label), value.strip(), Place(row.line)))
        place += 1
    return tags


def paper_games(header: Header, above: list[Row], rows: Iterable[Row], source: Source) -> Iterator[Written]:
    known = (*header.moves, header.place(ID_NAMES), header.place(_COMMENT_NAMES))
    for place, name in enumerate(header.names):
        if name and place not in known and folded(name) not in PAIR_NUMBER_NAMES:
            source.not_read(name)
    tags = [tag for row in above for tag in _stated(row, source)]
    waiting: list[Tag] = []  # labels since the last move: the next game's, but for a result straight below
    moves: list[Row] = []
    for row in (row for row in rows if not is_header(row.cells)):
        if _labels(row) or not (row.fault or any(map(row.cell, header.moves))):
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
        yield Written(line=tags[0].place.line).add_tags(*tags)


def _stated(row: Row, source: Source) -> list[Tag]:
    """The labels of a row with no moves that are filled in."""
    labels = _labels(row)
    is_only_numbers = all(re.fullmatch(r"\d*[.)]?", cell) for cell in row.cells)
    if not labels and not is_only_numbers and not row.text.startswith("#"):
        source.ignore(row.text)
    return [tag for tag in labels if tag.value]


def _starts_game(row: Row, first: Row, header: Header) -> bool:
    game, number = header.place(ID_NAMES), header.place(PAIR_NUMBER_NAMES)
    restarts = number is not None and row.cell(number).rstrip(".)") == "1"
    return restarts or (game is not None and row.cell(game) not in ("", first.cell(game)))


def _paper_game(header: Header, tags: list[Tag], rows: list[Row]) -> Written:
    sides = [side_of(header.names[place]) or "" for place in header.moves[:2]]
    first_cell_is_empty = not rows[0].cell(header.moves[0])
    said = next((tag.value for tag in tags if tag.name == "First"), None)
    if said is None:
        second_starts = first_cell_is_empty or _sends(rows, header.moves[1::-1]) > _sends(rows, header.moves[:2])
        starter = sides[-1] if second_starts else sides[0]
        tags = [*tags, Tag("First", starter, Place(rows[0].line))]
    else:
        starter = next((tag.name for tag in tags if tag.name in sides and tag.value == said), said.upper())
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
                items.append(move_text(row.cell(place)))
                cells.append((row, place))
            if comment is not None and not block and items and row.cell(comment):
                items.append(comment_item(row.cell(comment)))
    return items, cells


def _sends(rows: list[Row], order: tuple[int, ...]) -> int:
    """How many of the first moves obey the send rule if the columns are read in this order, in any notation."""
    cells = [row.cell(place) for row in rows[:10] for place in order]
    readings = ([notation.read(cell) for cell in cells] for notation in NOTATIONS.values())
    return max(
        sum(None not in (a, b) and (a or 0) % 9 == (b or 0) // 9 for a, b in pairwise(squares)) for squares in readings
    )
