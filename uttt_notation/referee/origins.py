"""Which file each game of a pile came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ..basics.notes import Note
from ..kernel.library import Array

# Past this many files, a remark is made only once anyway.
_FILES_TO_A_NOTE = 11


class ResultStyle(Enum):
    """How a file format states the result of a game, which decides how far the referee may trust that text."""

    # The format fixes how a result is written, or has none.
    FIXED = auto()
    # Each game ends with a token such as 1-0, so a last game without one suggests that the file was cut off.
    TOKEN = auto()
    # A person typed the result beside the moves, perhaps as a code such as 1 or 2.
    TYPED = auto()
    # The result is in a column or key that somebody else named. It may be a code, and text that is not understood
    # may be the winner's name.
    FIELD = auto()

    @property
    def may_be_a_code(self) -> bool:
        return self in (ResultStyle.TYPED, ResultStyle.FIELD)


@dataclass
class ResultCodes:
    """What a file's own values of the tags Result and First stand for."""

    results: dict[str, str] = field(default_factory=dict)
    starters: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Origin:
    """Some consecutive games of one file, and what holds for those that do not say otherwise."""

    file: str
    game_numbers: Sequence[int] = range(1, 2)
    format: str = ""
    rules: int = 0
    tags: Mapping[str, str] = field(default_factory=dict)
    expected_notation: str | None = None  # the notation that the file's name or format stands for
    detected_notation: str | None = None  # the one that its first games have shown
    codes: ResultCodes | None = None  # what they have shown of its codes
    is_last: bool = False  # no game of the file follows these
    result_style: ResultStyle = ResultStyle.FIXED

    def for_games(self, game_numbers: Sequence[int], is_last: bool) -> "Origin":
        """Return a copy for other games of the same file. `dataclasses.replace` is too slow for many small files."""
        return Origin(
            self.file,
            game_numbers,
            self.format,
            self.rules,
            self.tags,
            self.expected_notation,
            self.detected_notation,
            self.codes,
            is_last,
            self.result_style,
        )


class Origins:
    """The origins of a pile, in order, and the remarks that are made about them."""

    def __init__(self, origins: Sequence[Origin]) -> None:
        self.items = origins
        self.counts = np.array([len(origin.game_numbers) for origin in origins], np.intp)
        self.of_game = np.repeat(np.arange(len(origins), dtype=np.int32), self.counts)
        self.notes: list[Note] = []

    def per_game(self, values: Sequence[int], kind: type) -> Array:
        """A value for each game, from one for each origin."""
        return np.repeat(np.array(values, kind), self.counts)

    def game_numbers(self) -> Array:
        if all(isinstance(origin.game_numbers, range) for origin in self.items):
            firsts = np.array([origin.game_numbers[0] if origin.game_numbers else 0 for origin in self.items], np.int64)
            offsets = np.repeat(firsts - self.counts.cumsum() + self.counts, self.counts)
            return np.asarray(offsets + np.arange(len(self.of_game)))
        return np.concatenate([origin.game_numbers for origin in self.items]).astype(np.int64)

    def note_on_games(self, games: Array, key: str, message: str) -> None:
        """Remark on the files of these games, given by a mask or by their places."""
        for origin in np.unique(self.of_game[games])[:_FILES_TO_A_NOTE].tolist():
            self.note_on_file(origin, key, message)

    def note_on_file(self, origin: int, key: str, message: str) -> None:
        self.notes.append(Note(self.items[origin].file, key, message))
