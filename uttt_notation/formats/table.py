"""Games from rows of cells: a game a row, a move a row, or laid out as on a paper score sheet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

from .. import limits
from ..notations.moves import is_some_move
from ..record import PASS, Fault, Move, Record, Tag
from ..replay.spelling import DATE
from ..tags import folded, is_known_label, loose_name
from .fields import GAME_NAMES, MOVE_NAMES, SIDE_NAMES, coordinate_fields, note_of, unguard_formula
from .movetext import looks_like_moves, parse_into, refuse, words
from .source import Source

ANNOTATED = "annotated"
_ID_NAMES = ("game", "gameid", "gameno", "gamenumber", "match", "id")
_NUMBER_NAMES = ("no", "nr", "n", "", "ply", "move", "moveno", "movenumber", "number", "step")
_LOOKAHEAD = 200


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


def is_header(cells: list[str]) -> bool:
    names = [folded(cell) if len(cell) < 40 and not cell.startswith("tag:") else "?" for cell in cells]
    if not any(name in (*GAME_NAMES, *MOVE_NAMES, "move1") for name in names) and not coordinate_fields(names):
        return {"x", "o"} <= set(names) and all(
            name in ("x", "o", "comment", *_ID_NAMES, *_NUMBER_NAMES) for name in names
        )
    return not any(cell.endswith(":") for cell in cells) or len([cell for cell in cells if cell]) > 2


def _header(row: Row, below: list[Row]) -> Header:
    """Headings can mean two things (Move may be a number, X a player or a move), so the rows below decide."""
    names = [folded(cell) if not cell.startswith("tag:") else "?" for cell in row.cells]

    def filled(place: int) -> list[str]:
        return [cell for other in below[:20] if (cell := other.cell(place)) and cell != row.cell(place)]

    def word_count(place: int) -> int:
        return max((len(words(cell.replace(",", " "))) for cell in filled(place)), default=0)

    if whole := [place for place, name in enumerate(names) if name in GAME_NAMES]:
        return Header(row.cells, "games", (max(whole, key=word_count),))
    if "move1" in names:
        return Header(row.cells, "games", tuple(p for p, name in enumerate(names) if re.fullmatch(r"move\d+", name)))
    single = next((place for place, name in enumerate(names) if name in MOVE_NAMES), None)
    counts = single is None or all(re.fullmatch(r"\d+[.)]?", cell) for cell in filled(single))
    if counts and (found := coordinate_fields(cell for cell in row.cells if not cell.startswith("tag:"))):
        return Header(row.cells, "moves", tuple(map(row.cells.index, found[0])), found[1])
    sides = tuple(place for place, name in enumerate(names) if name in ("x", "o"))
    if single is None or (counts and sides and len(set(filled(sides[0]))) >= len(filled(sides[0])) > 0):
        return Header(row.cells, "paper", sides)
    return Header(row.cells, "games" if word_count(single) > 3 else "moves", (single,))


def read_rows(rows: Iterable[Row], source: Source, sheet: str | None = None) -> Iterator[Record]:
    """The games of one table. Yields nothing if it has no row of headings."""
    rows = (row for row in rows if row.fault or any(row.cells))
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
    header = _header(row, below)
    rest = chain(below, rows)
    if header.shape == "paper":
        records = _paper(header, above, rest, source)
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


def _add_cell(record: Record, row: Row, place: int, text: str | None = None) -> None:
    text = unguard_formula(row.cell(place)) if text is None else text
    if re.fullmatch(r"\d\.\d", text):  # where the comma is the decimal mark, a spreadsheet takes 5,3 for a number
        text = text.replace(".", ",")
    if is_some_move(text) or DATE.fullmatch(text):
        record.main.moves.append(Move(text=text, line=row.line, column=row.column(place)))
    elif text and record.parsed:
        parse_into(record, "text", text, row.line, row.column(place) or 1)


def _record(rows: list[Row], header: Header) -> Record:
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
        record = _record([row], header)
        record.written_tags = [Tag(tags[at], unguard_formula(row.cells[at]), row.line) for at in filled if at in tags]
        if filled and filled[-1] > last and header.moves[-1] == last:  # the moves' own commas were not quoted
            _add_cell(record, row, last, ",".join(row.cells[last : filled[-1] + 1]))
        elif filled and filled[-1] > last:
            refuse(record, Fault("syntax", "this row has more cells than there are headings; is a comma not quoted?"))
        else:
            for place in header.moves:
                _add_cell(record, row, place)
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
    game, number = header.place(_ID_NAMES), header.place(_NUMBER_NAMES)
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
        record = _record(own, header)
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
        parts = [row.cell(place) for place in header.moves]
        if len(parts) == 1:
            _add_cell(record, row, header.moves[0])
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


def _paper(header: Header, above: list[Row], rows: Iterable[Row], source: Source) -> Iterator[Record]:
    game, number = header.place(_ID_NAMES), header.place(_NUMBER_NAMES)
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
    record = _record(rows, header)
    record.written_tags, record.numbered = tags, True
    sides = [folded(header.names[place]).upper() for place in header.moves[:2]]
    said = next((tag.value for tag in tags if tag.name == "First"), None)
    starter = next((tag.name for tag in tags if tag.name in sides and tag.value == said), (said or "").upper())
    waits = not rows[0].cell(header.moves[0])
    if said is None and (sides[-1] if waits else sides[0]) == "O":
        tags.append(Tag("First", "O", rows[0].line))
    # If the second column's player started and the first row is full, that column comes first in every row.
    step = -1 if starter == sides[-1] and not waits else 1
    comment = header.place(["comment"])
    for block in range(0, len(header.moves), 2):
        for row in rows:
            for place in header.moves[block : block + 2][::step]:
                _add_cell(record, row, place)
            if (
                comment is not None
                and not block
                and record.main.moves
                and (note := note_of("comment", row.cell(comment)))
            ):
                record.main.moves[-1].comments.append(note)
    return record
