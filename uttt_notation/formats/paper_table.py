"""Games from a table laid out like a paper score sheet: labels, then a numbered pair of moves a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from ..notations.moves import NOTATIONS
from ..record import Record, Tag
from ..tags import folded, is_known_label, loose_name
from .fields import note_of
from .rows import ID_NAMES, PAIR_NUMBER_NAMES, Header, Row, add_cell, is_header, record_for, side_of
from .source import Source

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
            tags.append(Tag(loose_name(label), value.strip(), row.line))
        place += 1
    return tags


def paper_games(header: Header, above: list[Row], rows: Iterable[Row], source: Source) -> Iterator[Record]:
    game, number = header.place(ID_NAMES), header.place(PAIR_NUMBER_NAMES)
    for place, name in enumerate(header.names):
        if (
            name
            and place not in (*header.moves, game, header.place(_COMMENT_NAMES))
            and folded(name) not in PAIR_NUMBER_NAMES
        ):
            source.not_read(name)
    tags: list[Tag] = []
    waiting: list[Tag] = []  # labels since the last move: the next game's, but for a result straight below
    moves: list[Row] = []
    for row in chain(above, [None], rows):
        if row is None:
            above = []
        elif is_header(row.cells):
            continue
        elif (labels := _labels(row)) or above or not (row.fault or any(map(row.cell, header.moves))):
            if (
                not labels
                and not all(re.fullmatch(r"\d*[.)]?", cell) for cell in row.cells)
                and not row.text.startswith("#")
            ):
                source.ignore(row.text)
            for tag in (tag for tag in labels if tag.value):
                mine = not moves or (not waiting and tag.name == "Result" and all(t.name != "Result" for t in tags))
                (tags if mine else waiting).append(tag)
        else:
            restarts = number is not None and row.cell(number).rstrip(".)") == "1"
            renamed = game is not None and moves and row.cell(game) not in ("", moves[0].cell(game))
            if moves and (waiting or restarts or renamed):
                yield _paper_game(header, tags, moves)
                tags, waiting, moves = waiting, [], []
            moves.append(row)
    if moves:
        yield _paper_game(header, tags + waiting, moves)
    elif any(tag.name in ("X", "O", "Result") for tag in tags):
        yield Record(written_tags=tags, line=tags[0].line)


def _paper_game(header: Header, tags: list[Tag], rows: list[Row]) -> Record:
    record = record_for(rows, header)
    record.written_tags, record.numbered = tags, True
    sides = [side_of(header.names[place]) or "" for place in header.moves[:2]]
    said = next((tag.value for tag in tags if tag.name == "First"), None)
    starter = next((tag.name for tag in tags if tag.name in sides and tag.value == said), (said or "").upper())
    waits = not rows[0].cell(header.moves[0])
    if said is None:
        starter = sides[-1] if waits or _sends(rows, header.moves[1::-1]) > _sends(rows, header.moves[:2]) else sides[0]
        tags += [Tag("First", "O", rows[0].line)] * (starter == "O")
    # If the second column's player started and the first row is full, that column comes first in every row.
    step = -1 if starter == sides[-1] and not waits else 1
    comment = header.place(_COMMENT_NAMES)
    for block in range(0, len(header.moves), 2):
        for row in rows:
            for place in header.moves[block : block + 2][::step]:
                add_cell(record, row, place)
            if (
                comment is not None
                and not block
                and record.main.moves
                and (note := note_of("comment", row.cell(comment)))
            ):
                record.main.moves[-1].comments.append(note)
    return record


def _sends(rows: list[Row], order: tuple[int, ...]) -> int:
    """How many of the first moves obey the send rule if the columns are read in this order, in any notation."""
    cells = [row.cell(place) for row in rows[:10] for place in order]
    readings = ([notation.read(cell) for cell in cells] for notation in NOTATIONS.values())
    return max(
        sum(None not in (a, b) and (a or 0) % 9 == (b or 0) // 9 for a, b in pairwise(squares)) for squares in readings
    )
