"""A table with a game a row."""

from collections.abc import Iterable, Iterator
from functools import partial

from ...kernel.reading import Syntax
from ...records.spelling import DATE
from ...records.written import Fault, Written
from ...referee.tag_names import loose_name
from ..fields import unguard_formula
from ..prose import looks_like_moves
from ..source import Source
from .rows import Header, Row, game_in, move_text, places_of

ANNOTATED = "annotated"
_LONGEST_DATE = 20


def game_rows(header: Header, rows: Iterable[Row], source: Source) -> Iterator[Written]:
    annotated = header.place([ANNOTATED]) if ANNOTATED in header.names else None
    named = [place for place, name in enumerate(header.names) if name]
    tags = {place: loose_name(header.names[place]) for place in named if place not in (*header.moves, annotated)}
    names, width = tuple(tags.values()), named[-1] + 1
    for row in rows:
        cells = row.cells
        if len(cells) != width:
            row = _fitted(row, header, width)
            cells = row.cells
        if not (cells[header.moves[0]] and any(cells[1:])) and not row.fault and _is_remark(row, header, tags):
            source.ignore(row.text)
            continue
        game = _moves_of(row, header, annotated)
        values = [cells[place] for place in tags]
        game.names = names if all(values) else [name for name, value in zip(names, values, strict=True) if value]
        game.values = list(map(unguard_formula, filter(None, values)) if "'" in row.text else filter(None, values))
        yield game


def _fitted(row: Row, header: Header, width: int) -> Row:
    """A row with as many cells as there are headings."""
    cells = row.cells + [""] * (width - len(row.cells))
    if not any(cells[width:]):
        return row._replace(cells=cells[:width])
    if header.moves[-1] == width - 1:  # the moves' own commas were not quoted
        return row._replace(cells=[*cells[: width - 1], ",".join(cells[width - 1 :]).rstrip(",")])
    cause = "this row has more cells than there are headings; is a comma not quoted?"
    return row._replace(cells=cells[:width], fault=row.fault or cause)


def _is_remark(row: Row, header: Header, tags: dict[int, str]) -> bool:
    """Whether a row is a subtitle or a total: it has no moves, and neither a result nor two players."""
    filled = {place for place, cell in enumerate(row.cells) if cell}
    if len(filled) == 1 and filled <= set(header.moves):
        return filled == {0} and len(header.names) > 1 and not looks_like_moves(row.cells[0])
    named = {tags.get(place) for place in filled}
    return filled.isdisjoint(header.moves) and "Result" not in named and not {"X", "O"} <= named


def _moves_of(row: Row, header: Header, annotated: int | None) -> Written:
    place = header.moves[0]
    text = move_text(row.cells[place])
    if len(header.moves) > 1 or (len(text) <= _LONGEST_DATE and DATE.fullmatch(text)):
        cells = [(row, place) for place in header.moves if row.cells[place]]
        return game_in([row], header, [move_text(row.cells[place]) for _, place in cells], cells)
    game = Written((), (), text, Syntax.TEXT, row.line, row.text)
    if annotated is not None and row.cells[annotated]:
        place = annotated
        game.moves, game.syntax, game.main_line = unguard_formula(row.cells[place]), Syntax.UPGN, text or " "
    game.places = partial(places_of, ((row, place),))
    return game.refuse(Fault("syntax", row.fault)) if row.fault else game
