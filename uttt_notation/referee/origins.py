"""Records which file each game of a raw batch came from, and what applies to all the games of that file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ..basics.notes import MAX_FILES_WITH_OWN_NOTES, Note
from ..kernel.library import Array

# The command would never show a note on a further file, so none is made.
_MAX_FILES_PER_NOTE = MAX_FILES_WITH_OWN_NOTES + 1


class ResultStyle(Enum):
    """How a file format states the result of a game, which decides how far the referee may trust that text."""

    # The format fixes how a result is written, or has none.
    FIXED = auto()
    # Each game ends with a token such as 1-0, so a last game without one suggests that the file was cut off.
    TOKEN = auto()
    # A person typed the result beside the moves, perhaps as a code such as 1 or 2.
    TYPED = auto()
    # The result is in a column or key of another program's file. It may be a code, and text that is not
    # understood may be the winner's name.
    FIELD = auto()

    @property
    def may_be_a_code(self) -> bool:
        return self in (ResultStyle.TYPED, ResultStyle.FIELD)


@dataclass
class ResultCodes:
    """What a file's own codes stand for, such as {"1": "1-0", "2": "0-1"} for results and {"1": "X"} for starters."""

    results: dict[str, str] = field(default_factory=dict)
    starters: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Origin:
    """Some consecutive games of one file, and the defaults that apply to them."""

    file: str
    game_numbers: Sequence[int] = range(1, 2)
    format: str = ""  # its name, for summaries
    rules: int = 0  # as `Rules.bits`, for games that state none
    tags: Mapping[str, str] = field(default_factory=dict)  # for games that do not have them
    expected_notation: str | None = None  # the one that the file's name or format suggests
    # These two are set once they have been detected from the file's first games.
    detected_notation: str | None = None
    codes: ResultCodes | None = None
    is_last: bool = False  # whether these are the file's last games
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
    """The origins of all the games in one raw batch, in order, and the notes that are made about their files."""

    def __init__(self, origins: Sequence[Origin]) -> None:
        self.items = origins
        # The number of games of each origin, and the index of each game's origin.
        self.counts = np.array([len(origin.game_numbers) for origin in origins], np.intp)
        self.of_game = np.repeat(np.arange(len(origins), dtype=np.int32), self.counts)
        self.notes: list[Note] = []

    def per_game(self, values: Sequence[int], dtype: type) -> Array:
        """Return an array with one value for each game, given one for each origin."""
        return np.repeat(np.array(values, dtype), self.counts)

    def has_result_in_a_field(self) -> Array:
        """Return a mask of the games whose format has ResultStyle.FIELD."""
        return self.per_game([origin.result_style is ResultStyle.FIELD for origin in self.items], bool)

    def game_numbers(self) -> Array:
        """Return each game's number in its file."""
        if not all(isinstance(origin.game_numbers, range) for origin in self.items):
            return np.concatenate([origin.game_numbers for origin in self.items]).astype(np.int64)
        # This gives the same for ranges, and is much faster than converting each to an array.
        first_numbers = [origin.game_numbers[0] if origin.game_numbers else 0 for origin in self.items]
        first_indexes = self.counts.cumsum() - self.counts
        differences = np.array(first_numbers, np.int64) - first_indexes
        return np.asarray(np.repeat(differences, self.counts) + np.arange(len(self.of_game)))

    def note_on_games(self, games: Array, key: str, message: str) -> None:
        """Add a note about each file that has one of these games, which are given by a mask or by their indexes."""
        for index in np.unique(self.of_game[games])[:_MAX_FILES_PER_NOTE].tolist():
            self.note_on_file(index, key, message)

    def note_on_file(self, origin_index: int, key: str, message: str) -> None:
        self.notes.append(Note(self.items[origin_index].file, key, message))
