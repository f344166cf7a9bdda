"""A table with a move a row."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice, zip_longest
from operator import itemgetter

from ...basics import limits
from ...basics.text import folded
from ...notations.moves import is_some_move
from ...records.written import Fault, Place, Tag, Written
from ...referee.tag_names import loose_name
from ..fields import SIDE_NAMES, note_command, note_item, unguard_formula
from ..source import Source
from .rows import ID_NAMES, NUMBER_NAMES, Header, Row, game_in, move_text, whole_number

# A row, and what tells its game from others.
_Keyed = tuple[str, Row]


def move_rows(header: Header, rows: Iterable[Row], first_rows: list[Row], source: Source) -> Iterator[Written]:
    game_id, number = header.place(ID_NAMES), header.place(NUMBER_NAMES)
    rows = _with_moves(rows, header, source)
    keyed: Iterable[_Keyed] = _by_numbering(rows, number) if game_id is None else _by_id(rows, game_id)
    if game_id is not None and _are_mixed(first_rows, game_id):
        keyed = _sorted_by_game(keyed, source)
    seen = set()
    for key, group in groupby(keyed, key=itemgetter(0)):
        game = _game([row for _, row in islice(group, limits.GAME_TOKENS + 1)], header, game_id, number, source)
        if key in seen:
            game.refuse(Fault("syntax", f"game {key[:40]} has rows further up too; sort the table by game"))
        seen.add(key)
        yield game


def _with_moves(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Row]:
    for row in rows:
        if row.fault or row.cell(header.moves[0]) or row.cell(header.moves[-1]):
            yield row
        else:
            source.ignore(row.text)


def _by_id(rows: Iterable[Row], game_id: int) -> Iterator[_Keyed]:
    """An empty cell means the same game as above."""
    key = ""
    for row in rows:
        key = row.cell(game_id) or key
        yield key, row


def _by_numbering(rows: Iterable[Row], number: int | None) -> Iterator[_Keyed]:
    """A game ends where the numbering starts again."""
    games, previous = 0, ""
    for row in rows:
        count = "" if number is None else row.cell(number).rstrip(".)")
        if count in ("0", "1") and previous not in ("0", count):
            games += 1
        previous = count
        yield str(games), row


def _are_mixed(rows: list[Row], game_id: int) -> bool:
    """Whether games stand side by side, as parallel self-play logs them."""
    runs = [key for key, _ in groupby(row.cell(game_id) for row in rows if row.cell(game_id))]
    return len(runs) > len(set(runs)) + 1


def _sorted_by_game(keyed: Iterable[_Keyed], source: Source) -> list[_Keyed]:
    rows = list(islice(keyed, limits.SEARCH_LINES + 1))
    if len(rows) > limits.SEARCH_LINES:
        raise source.error(f"the games' rows are mixed, and over {limits.SEARCH_LINES:,}; sort the table by game")
    order: dict[str, int] = {}
    return sorted(rows, key=lambda item: order.setdefault(item[0], len(order)))


def _game(rows: list[Row], header: Header, game_id: int | None, number: int | None, source: Source) -> Written:
    in_order = rows
    if number is not None:
        counts = [row.cell(number) for row in rows]
        if all(counts) and "".join(counts).isdecimal() and max(map(len, counts)) <= 6:
            in_order = [row for _, row in sorted(zip(map(int, counts), rows, strict=True), key=itemgetter(0))]
    columns = list(zip_longest(header.names, *(row.cells for row in in_order), fillvalue=""))
    cells = {place: column[1:] for place, column in enumerate(columns)}
    moves = list(map(move_text if len(header.moves) == 1 else _square, *(cells[place] for place in header.moves)))

    notes = {place: command for place, name in enumerate(header.names) if (command := note_command(name)) is not None}
    game = game_in(rows, header, _with_notes(moves, notes, cells), [(row, header.moves[0]) for row in in_order])
    for place, name in enumerate(header.names):
        if name and place not in (*header.moves, *notes, number):
            game.add_tags(*_tags(name if place != game_id else "GameID", cells[place], Place(rows[0].line), source))
    return game


@lru_cache(4096)
def _square(outer: str, inner: str) -> str:
    parts = whole_number(outer), whole_number(inner)
    spellings = [joiner.join(parts) for joiner in (",", "", "/")]
    return spellings[0] if parts[0].isdigit() else next(filter(is_some_move, spellings), spellings[0])


def _with_notes(moves: list[str], notes: dict[int, str], cells: dict[int, tuple[str, ...]]) -> list[str]:
    filled = {place: command for place, command in notes.items() if any(cells[place])}
    if not filled:
        return moves
    items = []
    for ply, move in enumerate(moves):
        items.append(move)
        items += [note_item(command, cells[place][ply]) for place, command in filled.items() if cells[place][ply]]
    return items


def _tags(heading: str, cells: tuple[str, ...], place: Place, source: Source) -> list[Tag]:
    """A column that is constant in a game is a tag, and one of sides says who started."""
    values = {unguard_formula(cell) for cell in set(cells) if cell}
    if values and folded(heading) in SIDE_NAMES and {value.upper() for value in values} <= {"X", "O"}:
        return [Tag("First", cells[0], place)]
    if len(values) > 1:
        source.not_read(heading)
        return []
    return [Tag(loose_name(heading), value, place) for value in values]
