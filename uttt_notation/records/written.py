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
from ..kernel.texts import Texts
from ..notations.lexicon import NOTATION_NUMBERS
from .listed import CLOSE, END, MARK, OPEN


class Place(NamedTuple):
    line: int | None = None
    column: int | None = None


class Tag(NamedTuple):
    name: str
    value: str
    place: Place = Place()


@dataclass(slots=True)
class Fault:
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


def too_large() -> Fault:
    return Fault("too-large", f"the game is larger than {limits.GAME_BYTES // limits.MIB} MiB")


def too_many(what: str) -> Fault:
    return Fault("too-large", f"the game has more than {limits.GAME_TOKENS:,} {what}")


@dataclass(slots=True)
class Written:
    """One game. `places` is asked only to explain an error: where the move text starts, or each listed move stands."""

    names: Sequence[str] = ()
    values: Sequence[str] = ()
    moves: str = ""
    syntax: Syntax = Syntax.LISTED
    line: int | None = None
    text: str = ""  # the source from `line` on, where the format is made of lines
    places: Callable[[], Sequence[Place]] = tuple
    indent: int = 0  # how much of `line` comes before `text`
    closed: bool = False  # its end is marked, so it is whole even if the file is cut off after it
    notations: tuple[str, ...] = ()  # the only readings that the format's structure allows, if it restricts them
    fault: Fault | None = None  # the reader could not find its moves
    tag_places: Sequence[Place] = ()
    main_line: str = ""  # bare moves that `moves` must agree with, where a file has both
    sheet: str | None = None  # of a workbook

    def add_tags(self, *tags: Tag) -> "Written":
        unplaced = [Place()] * (len(self.names) - len(self.tag_places))
        self.tag_places = [*self.tag_places, *unplaced, *(tag.place for tag in tags)]
        self.names = [*self.names, *(tag.name for tag in tags)]
        self.values = [*self.values, *(tag.value for tag in tags)]
        return self

    def refuse(self, fault: Fault) -> "Written":
        """Mark a game whose text could not be read to its end. The first fault stands."""
        self.fault = self.fault or fault
        return self

    def place_of_tag(self, number: int) -> Place:
        """Where the reader saw it or, if that was not noted, where the source has its name."""
        if number < len(self.tag_places):
            return self.tag_places[number]
        before, found, _ = self.text.partition(f'[{self.names[number]} "')
        if not found or self.line is None:
            return Place()
        return Place(self.line + before.count("\n"), len(before) - before.rfind("\n"))

    def place_of(self, offset: int) -> Place:
        """Where a character of the move text stands in the file."""
        before, places = self.moves[:offset], self.places()
        if self.syntax == Syntax.LISTED:
            *items, before = before.split(END)
            places = () if items.count(OPEN) > items.count(CLOSE) else places[_main_moves(items) :]
        if not places or places[0].line is None:
            return Place(self.line)
        line, column = places[0].line, places[0].column
        if "\n" in before:
            return Place(line + before.count("\n"), len(before) - before.rfind("\n"))
        return Place(line, column and column + len(before))


def _main_moves(items: list[str]) -> int:
    moves = depth = 0
    for item in items:
        depth += (item == OPEN) - (item == CLOSE)
        moves += not depth and not item.startswith(MARK)
    return moves


def at_places(places: Sequence[Place]) -> Callable[[], Sequence[Place]]:
    """For `Written.places`, where they are already known."""
    return partial(tuple, places)


@cache
def notation_mask(names: tuple[str, ...]) -> int:
    """A bit for each of these notations, by its number."""
    return sum(1 << NOTATION_NUMBERS[name] for name in names)


@dataclass
class Pile:
    """Many games as columns. `names` and `values` have a row a tag, and the rest a row a game. Values are trimmed."""

    moves: Texts
    syntaxes: Array
    tag_counts: Array
    names: Texts
    values: Texts
    written: Callable[[int], Written]  # one game again, to explain an error
    size: int = 0  # of its text, where the number of games does not bound that
    notations: Array | int = 0  # as `notation_mask` gives them
    main_lines: Texts | None = None
    faults: dict[int, Fault] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.moves)

    @classmethod
    def of(cls, games: Sequence[Written]) -> "Pile":
        values = Texts.of(list(chain.from_iterable([game.values for game in games])))
        main_lines = [game.main_line for game in games]
        return cls(
            Texts.of([game.moves for game in games]),
            np.array(bytearray([game.syntax for game in games])),
            np.array([len(game.names) for game in games], np.int32),
            Texts.of(list(chain.from_iterable([game.names for game in games]))),
            values.cleaned().trimmed(),
            games.__getitem__,
            notations=np.array([notation_mask(game.notations) for game in games], np.uint32),
            main_lines=Texts.of(main_lines) if any(main_lines) else None,
            faults={number: game.fault for number, game in enumerate(games) if game.fault},
        )


def one_pile(pieces: Sequence[Written | Pile]) -> Pile:
    """Single games and piles, in their order."""
    piles: list[Pile] = []
    for kind, group in groupby(pieces, type):
        run: list[Any] = list(group)
        piles += run if kind is Pile else [Pile.of(run)]
    if len(piles) < 2:
        return piles[0] if piles else Pile.of([])
    starts = list(accumulate(map(len, piles), initial=0))

    def written(game: int) -> Written:
        place = bisect_right(starts, game) - 1
        return piles[place].written(game - starts[place])

    notations = np.zeros(starts[-1], np.uint32)
    for start, pile in zip(starts, piles, strict=False):
        notations[start : start + len(pile)] = pile.notations
    has_main_lines = any(pile.main_lines for pile in piles)
    return Pile(
        Texts.chained([pile.moves for pile in piles]),
        np.concatenate([pile.syntaxes for pile in piles]),
        np.concatenate([pile.tag_counts for pile in piles]),
        Texts.chained([pile.names for pile in piles]),
        Texts.chained([pile.values for pile in piles]),
        written,
        sum(pile.size for pile in piles),
        notations,
        Texts.chained([pile.main_lines or Texts.empty(len(pile)) for pile in piles]) if has_main_lines else None,
        {
            start + game: fault
            for start, pile in zip(starts, piles, strict=False)
            for game, fault in pile.faults.items()
        },
    )
