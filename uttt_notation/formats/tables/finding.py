"""Finds a table in some rows: its layout, and its headings if it has any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ...basics import limits
from ...basics.text import folded_name
from ...referee.tag_names import CONTINUATION
from ..respelling import AS_WRITTEN
from ..source import Source
from ..trial import Fit
from .board_rows import find_boards
from .guessing import Columns, guesses
from .headings import id_column, is_header, is_ours, layout_of, names_moves, numbered_run, renamed
from .layouts import SAMPLE_ROWS, Layout, Tried, best_of, best_spelling, in_any_spelling
from .rows import Row, Shape
from .views import ends_with_codes, transposed, with_last_first

LOOKAHEAD = 200
# A column of moves with such a heading may follow from the game, but is no part of it.
_NOT_PLAYED = re.compile("next|best|pv|line|legal|solution|suggest|predict|label|target|engine|hint|annotated|^tag")


@dataclass
class Table:
    """`rows` is the sample that it was found in, as the layout sees it. Its games start at `start`."""

    rows: list[Row]
    start: int
    names: list[str]  # none if there are no headings
    layout: Layout
    fit: Fit
    notations: tuple[str, ...] = ()
    is_guessed: bool = True
    has_last_first: bool = False

    @property
    def above(self) -> list[Row]:
        return self.rows[: self.start - bool(self.names)]

    @property
    def below(self) -> list[Row]:
        return self.rows[self.start :]


def find_table(rows: list[Row], source: Source) -> Table | None:
    """A layout that the headings state stands if its moves mostly obey the rules, or if no other's do."""
    stated = _stated(rows, source)
    if stated and (stated.fit.weight > 0 or is_ours(stated.names)):
        return stated
    if not names_moves(source.options.columns):
        guessed = max(_guessed(rows, stated, source), key=lambda table: table.fit.weight, default=None)
        if guessed and guessed.fit.is_convincing:
            return guessed
    if stated and not stated.layout.moves:
        return _with_any_moves(stated, source)
    return _of_boards(rows, source) or stated


def _names(row: Row, source: Source) -> list[str]:
    return renamed(row.cells, source.options.columns) or row.cells


def _is_known(row: Row, source: Source) -> bool:
    """Whether it has headings that we know, or those that we were told."""
    names = renamed(row.cells, source.options.columns)
    return names is not None and (bool(source.options.columns) or is_header(names))


def _stated(rows: list[Row], source: Source) -> Table | None:
    top = next((place for place, row in enumerate(rows[:LOOKAHEAD]) if _is_known(row, source)), None)
    if top is None or not is_header(names := _names(rows[top], source)):
        return None
    sample = rows[top + 1 :][:SAMPLE_ROWS]
    layout, notations = layout_of(names, sample)
    tried = best_spelling(layout._replace(game_id=id_column(names, layout.moves, sample)), sample, source)
    if layout.shape == Shape.GAME_A_ROW and len(layout.moves) == 1 and not is_ours(names):
        tried = _continued(tried, names, sample, source)
    return Table(rows, top + 1, names, *tried, notations, is_guessed=tried.layout.moves != layout.moves)


def _continued(tried: Tried, names: list[str], sample: list[Row], source: Source) -> Tried:
    """With the further columns that are headed as going on from the moves, or that do."""
    layout = tried.layout
    headings = ["tag" if name.startswith("tag:") else folded_name(name) for name in names]
    if said := [place for place, heading in enumerate(headings) if CONTINUATION.search(heading)]:
        return best_of([layout._replace(moves=(*layout.moves, *said))], sample, source) or tried
    if not any(any(row.cells[layout.moves[0] + 1 :]) for row in sample):
        return tried
    shunned = [place for place, heading in enumerate(headings) if _NOT_PLAYED.search(heading)]
    longer = Columns(sample, layout.respelling, source).continuations(layout)
    return best_of([layout, *takewhile(lambda each: each.moves[-1] not in shunned, longer)], sample, source) or tried


def _with_any_moves(results: Table, source: Source) -> Table:
    """In a table of results, a column that looks like moves is refereed, even if they are illegal."""
    lists = Columns(results.below[:SAMPLE_ROWS], AS_WRITTEN, source).lists
    return replace(results, layout=Layout(Shape.GAME_A_ROW, tuple(lists[:1])), is_guessed=True)


def _guessed(rows: list[Row], stated: Table | None, source: Source) -> Iterator[Table]:
    """The best layout of the rows as they are, with a code at their end, and with a game a column."""
    yield from _best_guess(rows, stated.start - 1 if stated else 0, source, tuple(Shape))
    if ends_with_codes(rows[:SAMPLE_ROWS]):
        for table in _best_guess(list(map(with_last_first, rows)), 0, source):
            yield replace(table, has_last_first=True)
    if 1 < len(rows) < 2 * LOOKAHEAD and sum(len(row.text) for row in rows) < limits.MIB:
        yield from _best_guess(transposed(rows), 0, source)


def _best_guess(
    rows: list[Row], top: int, source: Source, shapes: Sequence[Shape] = (Shape.GAME_A_ROW,)
) -> list[Table]:
    """One table or none. Any headings are in the row `top` or soon after it."""
    sample = rows[top:][:SAMPLE_ROWS]
    names = _names(sample[0], source) if sample else []
    run = numbered_run(names)
    layouts = in_any_spelling(Layout(Shape.GAME_A_ROW, run), sample, source) if run else []
    layouts += guesses(sample, source, id_column(names, (), sample[1:]), shapes)
    tried = best_of(layouts, sample, source)
    if tried is None or tried.fit.weight <= 0:
        return []
    first = next(place for place in range(top, len(rows)) if tried.layout.has_moves(rows[place]))
    heading = _heading_row(rows[:first], tried.layout, source)
    if heading is None:
        return [Table(rows, first, [], *tried)]
    return [Table(rows, heading + 1, _names(rows[heading], source), *tried)]


def _heading_row(above: list[Row], layout: Layout, source: Source) -> int | None:
    """Of the rows above the first moves, one with known headings or else the fullest, unless that is a title."""
    known = [place for place, row in enumerate(above) if _is_known(row, source)]
    if known or not above:
        return max(known, default=None)
    fullest = max(reversed(range(len(above))), key=lambda place: sum(map(bool, above[place].cells)))
    is_title = sum(map(bool, above[fullest].cells)) == 1 and not above[fullest].cell(layout.moves[-1])
    return None if is_title else fullest


def _of_boards(rows: list[Row], source: Source) -> Table | None:
    found = find_boards(rows, source)
    if found is None:
        return None
    start, columns, fit = found
    return Table(rows, start, _names(rows[start - 1], source) if start else [], Layout(Shape.BOARD_A_ROW, columns), fit)
