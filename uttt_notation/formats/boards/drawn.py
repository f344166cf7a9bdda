"""A drawn grid is a record: of the whole game if its marks are numbered, and otherwise of a position."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from ...basics import limits
from ...game.state import SIDES
from ...notations.moves import GRID, NOTATIONS, normalise_move_text
from ...records.move_list import make_move_list
from ...records.raw_games import GameError, Location, RawGame, RawTag, known_locations
from ..source import Source
from .sequence import Board, games_of_boards
from .signs import BY_ROWS

_NUMBER = re.compile("[1-9][0-9]?")
_NUMBERED_MARK = re.compile("[XO][0-9]|[0-9][XO]")


@dataclass
class Drawn:
    """The cells of a grid by rows, with the line of each row, and the text that an error shows."""

    cells: list[str]
    lines: list[int]
    text: str = ""
    tags: list[RawTag] = field(default_factory=list)
    fault: str = ""

    @cached_property
    def numbers(self) -> list[tuple[int, int]]:
        """Each number in order, with its place among the cells. In a plain grid, 1 and 2 are only signs."""
        matches = map(_NUMBER.search, self.cells)
        found = sorted((int(match[0]), place) for place, match in enumerate(matches) if match)
        is_numbered = found[-1:] >= [(3, 0)] or any(map(_NUMBERED_MARK.search, self.cells))
        return found if is_numbered else []

    def moves(self) -> list[str]:
        return [GRID.square_names[BY_ROWS[place]] for _, place in self.numbers]


def labelled(parts: Iterable[Drawn | RawTag]) -> Iterator[Drawn]:
    """Labels are those of the grid below them, but for a result that comes straight after a grid without one."""
    above: Drawn | None = None
    tags: list[RawTag] = []
    for part in parts:
        if isinstance(part, Drawn):
            yield from [above] if above else []
            above, part.tags, tags = part, tags, []
        elif above and part.name == "Result" and not tags and all(tag.name != "Result" for tag in above.tags):
            above.tags.append(part)
        elif len(tags) < limits.GAME_TOKENS:
            tags.append(part)
    if above:
        above.tags += [tag for tag in tags if all(own.name != tag.name for own in above.tags)]
        yield above


def games_of_grids(grids: Iterable[Drawn], source: Source) -> Iterator[RawGame]:
    for is_whole, run in groupby(grids, lambda grid: bool(grid.fault or grid.numbers)):
        if is_whole:
            yield from (_game(grid, source) for grid in run)
        else:
            yield from games_of_boards((Board(grid.cells, grid.lines[0], grid.tags) for grid in run), source)


def _game(grid: Drawn, source: Source) -> RawGame:
    """Its moves are spelled in the notation that the sheet or the caller names."""
    game = RawGame(line=grid.lines[0], text=grid.text).add_tags(*grid.tags)
    if cause := grid.fault or _misnumbering(grid):
        return game.mark_invalid(GameError("syntax", cause))
    named = source.options.notation or next(
        (normalise_move_text(tag.value) for tag in grid.tags if tag.name == "Notation"), ""
    )
    notation, numbers = NOTATIONS.get(named, GRID), grid.numbers
    game.moves, game.notations = (
        make_move_list([notation.square_names[BY_ROWS[place]] for _, place in numbers]),
        (notation.name,),
    )
    game.locations = known_locations([Location(grid.lines[place // 9]) for _, place in numbers])
    if side := re.search("[XO]", grid.cells[numbers[0][1]]):
        game.add_tags(RawTag("First", side[0], Location(game.line)))
    return game


def _misnumbering(grid: Drawn) -> str:
    numbers = [number for number, _ in grid.numbers]
    causes = [f"{number} is there twice" for number in sorted(set(numbers)) if numbers.count(number) > 1]
    causes += [f"{number} is missing" for number in range(1, numbers[-1]) if number not in numbers]
    causes += ["a mark has no number"] * any(cell in SIDES for cell in grid.cells)
    return f"the marks must be numbered 1, 2, 3 and so on, but {' and '.join(causes[:3])}" if causes else ""
