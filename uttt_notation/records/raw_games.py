"""Games as a format's reader finds them, before validation: tags and move text, and where in the file they were.

A reader yields a RawGame for one game, or a RawBatch for many that it could read as columns.
"""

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
from .move_list import ANNOTATION_PREFIX, CLOSE, OPEN, TERMINATOR


class Location(NamedTuple):
    """A place in a file, as far as it is known. Both numbers count from 1."""

    line: int | None = None
    column: int | None = None


class RawTag(NamedTuple):
    name: str
    value: str
    location: Location = Location()


@dataclass(slots=True)
class GameError:
    """Why a game is invalid, and where. This is data, and not an exception."""

    code: str  # one of those in docs/rules.md
    message: str
    line: int | None = None
    column: int | None = None
    width: int = 1  # how many characters to underline
    # Until its line is known, an error may point at an offset in the move text, or at a tag by name.
    offset: int | None = None
    tag: str | None = None
    # For an illegal move: its ply, its number on a score sheet, and the side that played it.
    ply: int | None = None
    move: int | None = None
    side: int | None = None
    in_variation: bool = False
    legal_under: tuple[str, ...] = ()  # each variant that would make the game valid if added to its rules
    fits_o_first: bool = False  # whether the game would be valid if O had started


def too_large_error() -> GameError:
    return GameError("too-large", f"the game is larger than {limits.GAME_BYTES // limits.MIB} MiB")


def too_many_error(what: str) -> GameError:
    return GameError("too-large", f"the game has more than {limits.GAME_TOKENS:,} {what}")


@dataclass(slots=True)
class RawGame:
    """One game as it was written."""

    tag_names: Sequence[str] = ()
    tag_values: Sequence[str] = ()
    moves: str = ""
    syntax: Syntax = Syntax.MOVE_LIST  # how `moves` is written
    line: int | None = None  # where the game starts in its file
    text: str = ""  # the file's text from there to the game's end, if the format is made of lines
    # Returns where the move text starts or, for a move list, where each move of the main line is. It is called only to
    # explain an error, so it may be slow.
    locations: Callable[[], Sequence[Location]] = tuple
    indent: int = 0  # how many characters come before `text` on its first line
    is_complete: bool = False  # whether its end is marked, so that it is whole even if the file is cut off after it
    notations: tuple[str, ...] = ()  # the only notations that the file's structure allows, or () for any
    error: GameError | None = None  # set if the reader could not find its moves
    tag_locations: Sequence[Location] = ()
    main_line: str = ""  # a second copy of the moves without annotations, if the file has one; it must agree
    sheet: str | None = None  # its sheet, in a workbook

    def add_tags(self, *tags: RawTag) -> "RawGame":
        """Add tags after the others, and return this game."""
        unknown_locations = [Location()] * (len(self.tag_names) - len(self.tag_locations))
        self.tag_locations = [*self.tag_locations, *unknown_locations, *(tag.location for tag in tags)]
        self.tag_names = [*self.tag_names, *(tag.name for tag in tags)]
        self.tag_values = [*self.tag_values, *(tag.value for tag in tags)]
        return self

    def mark_invalid(self, error: GameError) -> "RawGame":
        """Record that the game could not be read to its end, and return it. An earlier error takes priority."""
        self.error = self.error or error
        return self

    def locate_tag(self, index: int) -> Location:
        """Return where one of the tags is. If the reader did not record that, search the text for its name."""
        if index < len(self.tag_locations):
            return self.tag_locations[index]
        text_before, tag_start, _ = self.text.partition(f'[{self.tag_names[index]} "')
        if not tag_start or self.line is None:
            return Location()
        return _location_after(text_before, self.line)

    def locate(self, offset: int) -> Location:
        """Return where in the file the character at `offset` in the move text is."""
        text_before = self.moves[:offset]
        locations = self.locations()
        if self.syntax == Syntax.MOVE_LIST:
            *items_before, text_before = text_before.split(TERMINATOR)
            is_in_variation = items_before.count(OPEN) > items_before.count(CLOSE)
            locations = () if is_in_variation else locations[_count_main_line_moves(items_before) :]
        if not locations or locations[0].line is None:
            return Location(self.line)
        line, column = locations[0].line, locations[0].column
        if "\n" in text_before:
            return _location_after(text_before, line)
        return Location(line, column and column + len(text_before))


def _location_after(text: str, first_line: int) -> Location:
    """Return the location just after a text that starts on `first_line`."""
    return Location(first_line + text.count("\n"), len(text) - text.rfind("\n"))


def _count_main_line_moves(items: list[str]) -> int:
    count = depth = 0
    for item in items:
        if item == OPEN:
            depth += 1
        elif item == CLOSE:
            depth -= 1
        elif not depth and not item.startswith(ANNOTATION_PREFIX):
            count += 1
    return count


def known_locations(locations: Sequence[Location]) -> Callable[[], Sequence[Location]]:
    """Return a function for `RawGame.locations` that gives these. Unlike a lambda, it can be pickled."""
    return partial(tuple, locations)


@cache
def notation_mask(names: tuple[str, ...]) -> int:
    """Return a set of notations as an integer, with one bit for each notation's number."""
    return sum(1 << NOTATION_NUMBERS[name] for name in names)


@dataclass
class RawBatch:
    """Many games as they were written, in columns."""

    # These three have one item per game.
    moves: StringColumn
    syntaxes: Array
    tag_counts: Array
    # These two have the tags of all games end to end. The values have no white space at their ends.
    tag_names: StringColumn
    tag_values: StringColumn
    # Returns one game as a RawGame, which says where it is in its file. It is called only to explain an error.
    raw_game: Callable[[int], RawGame]
    # The size of its text in bytes, which limits how much is read at once. It may be left 0 if all games are short.
    size: int = 0
    notations: Array | int = 0  # the `notation_mask` of those that each game may be in, or 0 for any
    main_lines: StringColumn | None = None  # see `RawGame.main_line`
    errors: dict[int, GameError] = field(default_factory=dict)  # by the index of the game

    def __len__(self) -> int:
        return len(self.moves)

    @classmethod
    def from_games(cls, games: Sequence[RawGame]) -> "RawBatch":
        tag_names = StringColumn.from_strings(list(chain.from_iterable([game.tag_names for game in games])))
        tag_values = StringColumn.from_strings(list(chain.from_iterable([game.tag_values for game in games])))
        main_lines = [game.main_line for game in games]
        return cls(
            moves=StringColumn.from_strings([game.moves for game in games]),
            syntaxes=np.array(bytearray([game.syntax for game in games])),
            tag_counts=np.array([len(game.tag_names) for game in games], np.int32),
            tag_names=tag_names,
            tag_values=tag_values.clean().strip(),
            raw_game=games.__getitem__,
            notations=np.array([notation_mask(game.notations) for game in games], np.uint32),
            main_lines=StringColumn.from_strings(main_lines) if any(main_lines) else None,
            errors={index: game.error for index, game in enumerate(games) if game.error},
        )


def combine_raw_games(pieces: Sequence[RawGame | RawBatch]) -> RawBatch:
    """Return one batch with all the games of a mix of single games and batches, in the same order."""
    batches: list[RawBatch] = []
    for piece_type, group in groupby(pieces, type):
        run: list[Any] = list(group)
        batches += run if piece_type is RawBatch else [RawBatch.from_games(run)]
    if not batches:
        return RawBatch.from_games([])
    return batches[0] if len(batches) == 1 else _concatenate(batches)


def _concatenate(batches: list[RawBatch]) -> RawBatch:
    *starts, game_count = accumulate(map(len, batches), initial=0)

    def raw_game(index: int) -> RawGame:
        batch_index = bisect_right(starts, index) - 1
        return batches[batch_index].raw_game(index - starts[batch_index])

    notations = np.zeros(game_count, np.uint32)
    errors = {}
    for start, batch in zip(starts, batches, strict=True):
        notations[start : start + len(batch)] = batch.notations
        for index, error in batch.errors.items():
            errors[start + index] = error
    main_lines = None
    if any(batch.main_lines for batch in batches):
        main_lines = StringColumn.concatenate([batch.main_lines or StringColumn.empty(len(batch)) for batch in batches])
    return RawBatch(
        moves=StringColumn.concatenate([batch.moves for batch in batches]),
        syntaxes=np.concatenate([batch.syntaxes for batch in batches]),
        tag_counts=np.concatenate([batch.tag_counts for batch in batches]),
        tag_names=StringColumn.concatenate([batch.tag_names for batch in batches]),
        tag_values=StringColumn.concatenate([batch.tag_values for batch in batches]),
        raw_game=raw_game,
        size=sum(batch.size for batch in batches),
        notations=notations,
        main_lines=main_lines,
        errors=errors,
    )
