"""Games from rows of cells: a game a row, a move a row, or laid out as on a paper score sheet."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from .. import limits
from ..notations.moves import is_some_move
from ..record import PASS, Fault, Move, Record, Tag
from ..tags import folded, loose_name
from .fields import SIDE_NAMES, note_of, unguard_formula
from .movetext import looks_like_moves, parse_into, refuse
from .paper_table import paper_games
from .rows import ID_NAMES, NUMBER_NAMES, Header, Row, add_cell, header_of, is_header, record_for, whole
from .source import Source

ANNOTATED = "annotated"
_LOOKAHEAD = 200
_BLANK_OR_RULED = re.compile("([-=_:]{3,})?")


def read_rows(rows: Iterable[Row], source: Source, sheet: str | None = None) -> Iterator[Record]:
    """The games of one table. Yields nothing if it has no row of headings."""
    rows = (row for row in rows if row.fault or not all(map(_BLANK_OR_RULED.fullmatch, row.cells)))
    above: list[Row] = []
    for row in rows:
        if is_header(row.cells):
            break
        if len(above) == _LOOKAHEAD:
            return
        above.append(row)
    else:
        return
    below = list(islice(rows, _LOOKAHEAD))
    header = header_of(row, below)
    rest = chain(below, rows)
    if header.shape == "paper":
        records = paper_games(header, above, rest, source)
    else:
        for title in above:
            source.ignore(title.text)
        body = (other for other in rest if other.cells[: len(row.cells)] != row.cells)
        records = (
            _game_rows(header, body, source) if header.shape == "games" else _move_rows(header, body, below, source)
        )
    for record in records:
        record.sheet = sheet
        yield record


def _game_rows(header: Header, rows: Iterable[Row], source: Source) -> Iterator[Record]:
    annotated = header.place([ANNOTATED]) if ANNOTATED in header.names else None
    tags = {
        at: loose_name(name) for at, name in enumerate(header.names) if name and at not in (*header.moves, annotated)
    }
    last = max(place for place, name in enumerate(header.names) if name)
    for row in rows:
        filled = [place for place, cell in enumerate(row.cells) if cell]
        if not row.fault and _is_remark(row, filled, header, tags):
            source.ignore(row.text)
            continue
        record = record_for([row], header)
        record.written_tags = [Tag(tags[at], unguard_formula(row.cells[at]), row.line) for at in filled if at in tags]
        if filled and filled[-1] > last and header.moves[-1] == last:  # the moves' own commas were not quoted
            add_cell(record, row, last, ",".join(row.cells[last : filled[-1] + 1]))
        elif filled and filled[-1] > last:
            refuse(record, Fault("syntax", "this row has more cells than there are headings; is a comma not quoted?"))
        else:
            for place in header.moves:
                add_cell(record, row, place)
        if annotated is not None and row.cell(annotated) and not record.fault:
            _use_annotations(record, row, annotated)
        yield record


def _is_remark(row: Row, filled: list[int], header: Header, tags: dict[int, str]) -> bool:
    """Whether a row is a subtitle or a total: it has no moves, and neither a result nor two players."""
    if len(filled) == 1 and filled[0] in header.moves:
        return filled[0] == 0 and len(header.names) > 1 and not looks_like_moves(row.cells[0])
    named = {tags.get(place) for place in filled}
    return not set(filled) & set(header.moves) and "Result" not in named and not {"X", "O"} <= named


def _use_annotations(record: Record, row: Row, place: int) -> None:
    full = Record(line=record.line)
    parse_into(full, "upgn", unguard_formula(row.cell(place)), row.line, row.column(place) or 1)
    if full.fault:
        refuse(record, full.fault)
    elif [move.text for move in full.main.moves if move.square != PASS] != [move.text for move in record.main.moves]:
        refuse(record, Fault("syntax", f"the {ANNOTATED} column has other moves than the moves column; empty one"))
    else:
        record.main = full.main


def _move_rows(header: Header, rows: Iterable[Row], first_rows: list[Row], source: Source) -> Iterator[Record]:
    game, number = header.place(ID_NAMES), header.place(NUMBER_NAMES)
    current = ""
    restarts = 0

    def name(row: Row) -> str:
        nonlocal current, restarts
        if game is None:  # then a game ends where the numbering starts again
            count = row.cell(number).rstrip(".)") if number is not None else ""
            restarts += count in ("0", "1") and current not in ("0", count)
            current = count
            return str(restarts)
        current = row.cell(game) or current
        return current

    def is_move(row: Row) -> bool:
        if row.fault or any(row.cell(place) for place in header.moves):
            return True
        source.ignore(row.text)
        return False

    named: Iterable[tuple[str, Row]] = ((name(row), row) for row in rows if is_move(row))
    runs = (
        [key for key, _ in groupby(row.cell(game) for row in first_rows if row.cell(game))] if game is not None else []
    )
    if len(runs) > len(set(runs)) + 1:  # games side by side, as parallel self-play logs them
        order: dict[str, int] = {}
        named = sorted(_counted(named, source), key=lambda item: order.setdefault(item[0], len(order)))
    seen = set()
    for key, group in groupby(named, key=lambda item: item[0]):
        own = [row for _, row in islice(group, limits.GAME_TOKENS + 1)]
        record = record_for(own, header)
        if key in seen:
            refuse(record, Fault("syntax", f"game {key[:40]} has rows further up too; sort the table by game"))
        seen.add(key)
        if number is not None and all(re.fullmatch("[0-9]{1,6}", row.cell(number)) for row in own):
            own.sort(key=lambda row: int(row.cell(number)))
        _read_move_rows(record, own, header, (game, number), source)
        yield record


def _counted(rows: Iterable[tuple[str, Row]], source: Source) -> Iterator[tuple[str, Row]]:
    for count, row in enumerate(rows):
        if count == limits.SEARCH_LINES:
            raise source.error(f"the games' rows are mixed, and over {limits.SEARCH_LINES:,}; sort the table by game")
        yield row


def _read_move_rows(
    record: Record, rows: list[Row], header: Header, keys: tuple[int | None, int | None], source: Source
) -> None:
    notes = [place for place, name in enumerate(header.names) if note_of(name, "?")]
    for row in rows:
        parts = [whole(row.cell(place)) for place in header.moves]
        if len(parts) == 1:
            add_cell(record, row, header.moves[0])
        else:
            spellings = [joiner.join(parts) for joiner in (",", "", "/")]
            text = spellings[0] if parts[0].isdigit() else next(filter(is_some_move, spellings), spellings[0])
            record.main.moves.append(Move(text=text, line=row.line, column=row.column(header.moves[0])))
        for place in notes:
            if record.main.moves and (note := note_of(header.names[place], row.cell(place))):
                record.main.moves[-1].comments.append(note)
    for place, name in enumerate(header.names):
        values = {unguard_formula(row.cell(place)) for row in rows if row.cell(place)}
        if not name or not values or place in (*header.moves, *notes, keys[1]):
            continue
        if folded(name) in SIDE_NAMES and {value.upper() for value in values} <= {"X", "O"}:
            record.written_tags.append(Tag("First", rows[0].cell(place), rows[0].line))
        elif len(values) == 1:
            record.written_tags.append(
                Tag("GameID" if place == keys[0] else loose_name(name), values.pop(), rows[0].line)
            )
        else:
            source.not_read(name)
