"""What each column of a table is for, once its moves have been found."""

import re
from dataclasses import replace
from itertools import count, takewhile

from ...referee.tag_names import tag_for_field
from ..roles import Role, is_counting, roles_of, tell_roles, unnamed_field
from ..source import Source
from ..trial import fits_of
from .finding import LOOKAHEAD, Table
from .headings import id_column, is_ours, names_moves
from .layouts import SAMPLE_ROWS
from .rows import NUMBER_NAMES, PADDING, Header, Row, Shape

_LONGEST_GAME = 81
_FEWEST_ACROSS = 4


def header_of(table: Table, source: Source) -> Header:
    """Raises ReadError if a column seems to decide the games and is not understood."""
    layout, sample = table.layout, table.below[:LOOKAHEAD]
    moves = _to_the_end(table)
    header = Header(
        _all_names(table, moves),
        layout.shape,
        moves,
        table.notations,
        layout.respelling.change,
        has_lists=any(len(layout._replace(moves=moves[:1]).words(row)) > 2 for row in sample[:SAMPLE_ROWS]),
        line=table.rows[table.start - 1].line,
    )
    if layout.shape == Shape.MOVE_A_ROW:
        header = _with_game_columns(header, table, source)
    if layout.shape != Shape.PAPER:
        header = replace(header, roles=_roles(header, sample, source))
    _tell(table, header, source)
    return header


def _to_the_end(table: Table) -> tuple[int, ...]:
    """With a move a cell, later games may be longer than those of the sample."""
    moves = table.layout.moves
    if not table.is_guessed or table.layout.shape != Shape.GAME_A_ROW or len(moves) < _FEWEST_ACROSS:
        return moves

    def is_spare(place: int) -> bool:
        if place < len(table.names):
            return re.search(r"\d$|^$", table.names[place]) is not None and is_empty(place)
        return place < moves[0] + _LONGEST_GAME and is_empty(place) and not any(table.names[moves[0] + 1 :])

    def is_empty(place: int) -> bool:
        return all(row.cell(place) in PADDING for row in table.below[:SAMPLE_ROWS])

    return (*moves, *takewhile(is_spare, count(moves[-1] + 1)))


def _all_names(table: Table, moves: tuple[int, ...]) -> list[str]:
    """Every column of moves has one and, where there are no headings, so has every other."""
    widths = [len(table.names)] if table.names else [len(row.cells) for row in table.below]
    width = max(*widths, max(moves, default=0) + 1)
    names = table.names + [""] * (width - len(table.names))
    return [name or unnamed_field(place) * (place in moves or not table.names) for place, name in enumerate(names)]


def _with_game_columns(header: Header, table: Table, source: Source) -> Header:
    """The columns that name the game and number its moves: by their headings, or else by what they do."""
    sample = table.below[:LOOKAHEAD]
    game_id, number = id_column(header.names, header.moves, sample), header.place(NUMBER_NAMES)
    if game_id is not None or number is not None:
        return replace(header, game_id=game_id, number=number)
    others = [place for place in range(min(header.width, SAMPLE_ROWS)) if place not in header.moves]
    for place in others:
        if _numbers_moves([row.cell(place) for row in sample]):
            return replace(header, number=place)
    layouts = [table.layout._replace(game_id=place) for place in (None, *others)]
    weights = [fit.weight for fit in fits_of([layout.reading(sample) for layout in layouts], source.options.rules)]
    return replace(header, game_id=layouts[weights.index(max(weights))].game_id)


def _numbers_moves(cells: list[str]) -> bool:
    """Whether a column counts from 0 or 1, and starts again within the length of a game."""
    is_restarted = len(cells) <= _LONGEST_GAME or cells[0] in cells[1:]
    return is_counting(cells[:4]) and cells[0] in ("0", "1") and is_restarted


def _roles(header: Header, sample: list[Row], source: Source) -> tuple[tuple[int, Role], ...]:
    fields = {place: name for place, name in enumerate(header.names) if name and place not in header.structure}
    if is_ours(header.names):
        return tuple((place, Role(name, tag_for_field(name))) for place, name in fields.items())
    body = [row for row in sample if row.cells[: len(header.names)] != header.names and any(row.cells[1:])]
    values = {name: [row.cell(place) for row in body] for place, name in fields.items()}
    roles = roles_of(values, source, has_movers=header.shape == Shape.MOVE_A_ROW)
    by_field = {name: [role for role in roles if role.field == name] for name in values}
    return tuple((place, role) for place, name in fields.items() for role in by_field[name])


def _tell(table: Table, header: Header, source: Source) -> None:
    if table.layout.respelling.note:
        source.notes.add("respelled", table.layout.respelling.note)
    if table.is_guessed and header.moves and not names_moves(source.options.columns):
        shown = [repr(header.names[place][:40]) for place in table.layout.moves]
        columns = f"{shown[0]} to {shown[-1]}" if len(shown) > _FEWEST_ACROSS else " and ".join(shown)
        source.notes.add("layout", f"the rules show {header.shape.value}, in {columns}")
    tell_roles([role for _, role in header.roles], source)
