"""Grids that are drawn in the cells of a sheet, where nothing shows an empty square."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

from ...notations.drawn_rows import EMPTY, parse_drawn_cell
from ...records.raw_games import RawTag
from ..boards.drawn import Drawn, labelled
from ..roles import is_counting
from ..source import Source
from ..trial import fits_of
from .rows import Row, labels_in

_FEWEST_MARKS = 6
_STEPS = (tuple(range(9)), (0, 1, 2, 4, 5, 6, 8, 9, 10))  # as they are, or with a gap between boards
_AXES = ("abcdefghi", "123456789", "012345678")
_NO_GRID = "these marks do not make a grid of nine by nine"
_UNPLACED = (
    "it is not clear where this grid's edges are; put a . in the empty squares of its first and last row and column"
)


def grid_at(rows: Sequence[Row], lines: Sequence[int], places: Sequence[int]) -> Drawn:
    by_line = {row.line: row for row in rows}
    texts = [by_line[line].cell(place) if line in by_line else "" for line in lines for place in places]
    cells = [(parse_drawn_cell(text) or text).upper() for text in texts]
    shown = "\n".join(by_line[line].text if line in by_line else "" for line in range(lines[0], lines[-1] + 1))
    strange = next((text for text in texts if parse_drawn_cell(text) is None), "")
    return Drawn(cells, list(lines), shown, fault=strange and f"{strange[:40]!r} is neither a mark nor its number")


def grids_of(rows: Sequence[Row], source: Source) -> list[Drawn]:
    """With their labels. Marks that make no grid are a fault below a grid; above any, they show that there are none."""
    parts: list[Drawn | RawTag] = []
    top = 1
    for has_marks, group in groupby(rows, is_drawn):
        run = list(group)
        if not has_marks:
            parts += [tag for row in run for tag in labels_in(row) if tag.value]
            top = run[-1].line + 1
            continue
        for block in _blocks(run):
            grid = _grid(block, top, source)
            if grid is None and not any(isinstance(part, Drawn) for part in parts):
                return []
            grid = grid or Drawn([], [row.line for row in block], fault=_NO_GRID)
            parts.append(grid)
            top = grid.lines[-1] + 1
    return list(labelled(parts))


def is_drawn(row: Row) -> bool:
    return "".join(row.cells).lower() not in _AXES and all(parse_drawn_cell(cell) for cell in row.cells)


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows of one grid at a time."""
    while rows:
        offsets = [row.line - rows[0].line for row in rows[:11]]
        has_gaps = 3 not in offsets and 7 not in offsets and 10 in offsets
        count = sum(offset <= _STEPS[has_gaps][-1] for offset in offsets)
        yield rows[:count]
        rows = rows[count:]


def _grid(rows: list[Row], top: int, source: Source) -> Drawn | None:
    """Of the ways to lay a grid over these marks, the send rule chooses for a numbered one."""
    columns = {place: [row.cell(place) for row in rows] for place in range(max(len(row.cells) for row in rows))}
    axes = [place for place, cells in columns.items() if _numbers_rows(cells)]
    filled = [place for place, cells in columns.items() if any(cells) and place not in axes]
    if not filled:
        return None
    left = axes[0] + 1 if axes and axes[0] < filled[0] else 0
    frames = product(_spans([row.line for row in rows], top), _spans(filled, left))
    grids = [grid_at(rows, lines, places) for lines, places in frames]
    if not grids or sum(cell != EMPTY for cell in grids[0].cells) < _FEWEST_MARKS:
        return None
    if not grids[0].numbers:
        grids[0].fault = _UNPLACED if len(grids) > 1 else ""
        return grids[0] if len({*grids[0].cells}) <= 4 else None
    fits = fits_of([[grid.moves()] for grid in grids], source.options.rules)
    best = max(range(len(grids)), key=lambda place: fits[place].weight)
    numbers = [number for number, _ in grids[best].numbers]
    return grids[best] if fits[best].weight > 0 and numbers[-1] <= len(numbers) + 3 else None


def _numbers_rows(column: list[str]) -> bool:
    return len(column) == 9 and (is_counting(column) or is_counting(column[::-1]))


def _spans(filled: list[int], lowest: int) -> list[list[int]]:
    """Each nine rows or columns that take in these. Gaps between boards are assumed only where they must be."""
    for steps in _STEPS:
        starts = range(max(filled[-1] - steps[-1], lowest), filled[0] + 1)
        spans = [[start + step for step in steps] for start in starts]
        if fitting := [span for span in spans if set(filled) <= set(span)]:
            return fitting
    return []
