"""The layouts that are worth trying on a table, going by what its cells look like."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, dropwhile, groupby, pairwise, permutations, takewhile

from ...basics.text import folded_name
from ...notations.moves import is_move_in_any_notation, is_part_of_a_move
from ..respelling import Respelling, respellings_for
from ..roles import is_counting
from ..source import Source
from ..trial import holds_moves
from .layouts import Layout, in_any_spelling, tried
from .rows import MOST_COLUMNS, PADDING, RESULT_CODES, Row, Shape, move_text

_MOST_OF_A_KIND = 12
_MOST_FIELDS = 4
_FEWEST_ACROSS = 4
_REMARKS = ("#", "```")
# Which of four columns are a board's row and column and its cell's: as they come, by rows first, or the cell first.
_ORDERS_OF_FOUR = ((0, 1, 2, 3), (0, 2, 1, 3), (2, 3, 0, 1))


def guesses(rows: Sequence[Row], source: Source, game_id: int | None, shapes: Sequence[Shape]) -> Iterator[Layout]:
    cells = list({cell for row in rows for cell in row.cells[:MOST_COLUMNS]})
    for respelling in respellings_for(cells, source.options):
        columns = Columns(rows, respelling, source)
        yield from columns.across()
        if Shape.MOVE_A_ROW in shapes:
            yield from columns.down(game_id)


class Columns:
    """The columns of a sample, by what they look like under one respelling."""

    def __init__(self, rows: Sequence[Row], respelling: Respelling, source: Source) -> None:
        self._rows, self._respelling, self._source = rows, respelling, source
        width = min(max((len(row.cells) for row in rows), default=0), MOST_COLUMNS)
        filled = ([row.cell(place) for row in rows if row.cell(place) not in PADDING] for place in range(width))
        self._cells = [[respelling.change(move_text(cell)) for cell in cells] for cells in filled]

    def _mostly(self, test: Callable[[str], bool]) -> list[int]:
        return [place for place, cells in enumerate(self._cells) if 0 < len(cells) <= 2 * sum(map(test, cells))]

    @cached_property
    def _of_moves(self) -> list[int]:
        return self._mostly(holds_moves)

    @cached_property
    def lists(self) -> list[int]:
        """The columns with several moves to a cell."""
        return [place for place in self._of_moves if any(map(_is_list, self._cells[place]))]

    @cached_property
    def _singles(self) -> list[int]:
        of_lists = self._mostly(_is_list)
        others = [place for place in self._of_moves if place not in of_lists]
        return [place for place in others if not is_counting(self._numbers(place)[:9])]

    def _numbers(self, place: int) -> list[str]:
        """A column's cells below any titles and heading, if they are all whole numbers."""
        below = dropwhile(lambda cell: not cell.isdigit(), self._cells[place])
        cells = [cell for cell in below if not cell.startswith(_REMARKS)]
        return cells if all(map(str.isdigit, cells)) else []

    def _layout(self, shape: Shape, moves: Sequence[int], game_id: int | None = None) -> Layout:
        return Layout(shape, tuple(moves), self._respelling, game_id)

    def across(self) -> Iterator[Layout]:
        """With a game a row."""
        for place in self.lists[:_MOST_OF_A_KIND]:
            yield (layout := self._layout(Shape.GAME_A_ROW, [place]))
            yield from self.continuations(layout)
        for pair in combinations(self.lists[:_MOST_FIELDS], 2):
            yield self._layout(Shape.SIDE_A_CELL, pair)
        for _, group in groupby(enumerate(self._singles), lambda pair: pair[1] - pair[0]):
            if len(run := [place for _, place in group]) >= _FEWEST_ACROSS:
                yield self._without_fields(run)

    def continuations(self, layout: Layout) -> Iterator[Layout]:
        """A layout with each further column that may go on from it, and with all of them."""
        later = [place for place in self._of_moves if place > layout.moves[-1]]
        if later[:_FEWEST_ACROSS] != list(range(layout.moves[-1] + 1, layout.moves[-1] + 1 + _FEWEST_ACROSS)):
            later = [place for place in later if not self._numbers(place)]
        for count in sorted({*range(1, min(len(later), _MOST_OF_A_KIND)), len(later)} - {0}):
            yield layout._replace(moves=(*layout.moves, *later[:count]))

    def _without_fields(self, run: list[int]) -> Layout:
        """Numbers at either end of a row may be its number or its result, and not moves."""
        ends = self._numbers(run[-1])
        if len(ends) >= len(self._numbers(run[0])) > 1 and set(ends) <= RESULT_CODES:
            run = run[:-1]
        if self._numbers(run[0]) and not self._numbers(run[1]):
            run = run[1:]
        numeric = takewhile(lambda place: len(self._numbers(place)) > 1, run[:-1][:_MOST_FIELDS])
        starts = range(len(list(numeric)) + 1)
        layouts = [self._layout(Shape.GAME_A_ROW, run[start:]) for start in starts]
        # After a slip, a game's free choices no longer count as legal, which must not cost every game its first move.
        return max(tried(layouts, self._rows, self._source), key=lambda each: each.fit.sends).layout

    def down(self, game_id: int | None) -> Iterator[Layout]:
        """With a move a row, in one, two or four cells, or with a pair of moves a row."""
        singles, parts = self._singles[:_MOST_OF_A_KIND], self._mostly(is_part_of_a_move)[:_MOST_OF_A_KIND]
        pairs = sorted(permutations(parts, 2), key=lambda pair: (self._is_across(pair[0]), pair[0] > pair[1]))
        for square in (*zip(singles), *pairs):
            yield self._layout(Shape.MOVE_A_ROW, square, game_id)
        for square in self._fours(parts):
            yield from in_any_spelling(self._layout(Shape.MOVE_A_ROW, square, game_id), self._rows, self._source)[1:]
        for pair in pairwise(singles):
            yield self._layout(Shape.PAPER, pair)

    def _fours(self, parts: list[int]) -> Iterator[tuple[int, ...]]:
        thirds = [place for place in parts if len(found := set(self._cells[place][1:])) > 1 and found <= set("0123")]
        for four in combinations(thirds[:6], 4):
            for order in _ORDERS_OF_FOUR:
                a, b, c, d = (four[place] for place in order)
                yield (b, a, d, c) if self._is_across(a) else (a, b, c, d)

    def _is_across(self, place: int) -> bool:
        """Rows and columns exchanged are just as legal, so only a heading can tell them apart."""
        return re.search("col|x$|^x", folded_name(self._cells[place][0])) is not None


def _is_list(cell: str) -> bool:
    return holds_moves(cell) and not is_move_in_any_notation(cell) and len(cell) > len("5-5-5")
