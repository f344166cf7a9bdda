"""Games as a reader finds them: tags and move text that mean nothing yet, and where they stood."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate, chain, groupby
from typing import Any, NamedTuple

import numpy as np

from ..basics import limits
from ..kernel.library import Array
from ..kernel.reading import Syntax
from ..kernel.string_column import StringColumn
from ..notations.numbering import NOTATION_NUMBERS
from .move_list import CLOSE, MARK, OPEN, TERMINATOR


class Location(NamedTuple):
    line: int | None = None
    column: int | None = None


class RawTag(NamedTuple):
    name: str
    value: str
    location: Location = Location()


@dataclass(slots=True)
class GameError:
    """Why a game is invalid. `move` and `side` are the move number and player, as on a score sheet.

    Until its `line` is known, a fault may point at an `offset` in the move text or at a `tag`.
    """

    code: str
    message: str
    line: int | None = None
    column: int | None = None
    width: int = 1
    offset: int | None = None
    tag: str | None = None
    ply: int | None = None
    move: int | None = None
    side: int | None = None
    in_variation: bool = False
    legal_under: tuple[str, ...] = ()
    fits_o_first: bool = False


def too_large_error() -> GameError:
    return GameError("too-large", f"the game is larger than {limits.GAME_BYTES // limits.MIB} MiB")


def too_many_error(what: str) -> GameError:
    return GameError("too-large", f"the game has more than {limits.GAME_TOKENS:,} {what}")


@dataclass(slots=True)
class RawGame:
    """One game. `places` is asked only to explain an error: where the move text starts, or each listed move stands."""

    tag_names: Sequence[str] = ()
    tag_values: Sequence[str] = ()
    moves: str = ""
    syntax: Syntax = Syntax.MOVE_LIST
    line: int | None = None
    text: str = ""  # the source from `line` on, where the format is made of lines
    locations: Callable[[], Sequence[Location]] = tuple
    indent: int = 0  # how much of `line` comes before `text`
    is_complete: bool = False  # its end is marked, so it is whole even if the file is cut off after it
    notations: tuple[str, ...] = ()  # the only readings that the format's structure allows, if it restricts them
    error: GameError | None = None  # the reader could not find its moves
    tag_locations: Sequence[Location] = ()
    main_line: str = ""  # bare moves that `moves` must agree with, where a file has both
    sheet: str | None = None  # of a workbook

    def add_tags(self, *tags: RawTag) -> "RawGame":
        unplaced = [Location()] * (len(self.tag_names) - len(self.tag_locations))
        self.tag_locations = [*self.tag_locations, *unplaced, *(tag.location for tag in tags)]
        self.tag_names = [*self.tag_names, *(tag.name for tag in tags)]
        self.tag_values = [*self.tag_values, *(tag.value for tag in tags)]
        return self

    def mark_invalid(self, fault: GameError) -> "RawGame":
        """Mark a game whose text could not be read to its end. The first fault stands."""
        self.error = self.error or fault
        return self

    def locate_tag(self, number: int) -> Location:
        """Where the reader saw it or, if that was not noted, where the source has its name."""
        if number < len(self.tag_locations):
            return self.tag_locations[number]
        before, found, _ = self.text.partition(f'[{self.tag_names[number]} "')
        if not found or self.line is None:
            return Location()
        return Location(self.line + before.count("\n"), len(before) - before.rfind("\n"))

    def locate(self, offset: int) -> Location:
        """Where a character of the move text stands in the file."""
        before, places = self.moves[:offset], self.locations()
        if self.syntax == Syntax.MOVE_LIST:
            *items, before = before.split(TERMINATOR)
            places = () if items.count(OPEN) > items.count(CLOSE) else places[_main_moves(items) :]
        if not places or places[0].line is None:
            return Location(self.line)
        line, column = places[0].line, places[0].column
        if "\n" in before:
            return Location(line + before.count("\n"), len(before) - before.rfind("\n"))
        return Location(line, column and column + len(before))


def _main_moves(items: list[str]) -> int:
    moves = depth = 0
    for item in items:
        depth += (item == OPEN) - (item == CLOSE)
        moves += not depth and not item.startswith(MARK)
    return moves


def known_locations(places: Sequence[Location]) -> Callable[[], Sequence[Location]]:
    """For `Written.places`, where they are already known."""
    return partial(tuple, places)


@cache
def notation_mask(names: tuple[str, ...]) -> int:
    """A bit for each of these notations, by its number."""
    return sum(1 << NOTATION_NUMBERS[name] for name in names)


@dataclass
class RawBatch:
    """Many games as columns. `names` and `values` have a row a tag, and the rest a row a game. Values are trimmed."""

    moves: StringColumn
    syntaxes: Array
    tag_counts: Array
    tag_names: StringColumn
    tag_values: StringColumn
    raw_game: Callable[[int], RawGame]  # one game again, to explain an error
    size: int = 0  # of its text, where the number of games does not bound that
    notations: Array | int = 0  # as `notation_mask` gives them
    main_lines: StringColumn | None = None
    errors: dict[int, GameError] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.moves)

    @classmethod
    def from_games(cls, games: Sequence[RawGame]) -> "RawBatch":
        values = StringColumn.from_strings(list(chain.from_iterable([game.tag_values for game in games])))
        main_lines = [game.main_line for game in games]
        return cls(
            StringColumn.from_strings([game.moves for game in games]),
            np.array(bytearray([game.syntax for game in games])),
            np.array([len(game.tag_names) for game in games], np.int32),
            StringColumn.from_strings(list(chain.from_iterable([game.tag_names for game in games]))),
            values.clean().strip(),
            games.__getitem__,
            notations=np.array([notation_mask(game.notations) for game in games], np.uint32),
            main_lines=StringColumn.from_strings(main_lines) if any(main_lines) else None,
            errors={number: game.error for number, game in enumerate(games) if game.error},
        )


def combine_raw_games(pieces: Sequence[RawGame | RawBatch]) -> RawBatch:
    """Single games and piles, in their order."""
    piles: list[RawBatch] = []
    for kind, group in groupby(pieces, type):
        run: list[Any] = list(group)
        piles += run if kind is RawBatch else [RawBatch.from_games(run)]
    if len(piles) < 2:
        return piles[0] if piles else RawBatch.from_games([])
    starts = list(accumulate(map(len, piles), initial=0))

    def written(game: int) -> RawGame:
        place = bisect_right(starts, game) - 1
        return piles[place].raw_game(game - starts[place])

    notations = np.zeros(starts[-1], np.uint32)
    for start, pile in zip(starts, piles, strict=False):
        notations[start : start + len(pile)] = pile.notations
    has_main_lines = any(pile.main_lines for pile in piles)
    return RawBatch(
        StringColumn.concatenate([pile.moves for pile in piles]),
        np.concatenate([pile.syntaxes for pile in piles]),
        np.concatenate([pile.tag_counts for pile in piles]),
        StringColumn.concatenate([pile.tag_names for pile in piles]),
        StringColumn.concatenate([pile.tag_values for pile in piles]),
        written,
        sum(pile.size for pile in piles),
        notations,
        StringColumn.concatenate([pile.main_lines or StringColumn.empty(len(pile)) for pile in piles])
        if has_main_lines
        else None,
        {
            start + game: fault
            for start, pile in zip(starts, piles, strict=False)
            for game, fault in pile.errors.items()
        },
    )
