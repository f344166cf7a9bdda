"""Defines `Format`, which describes how one file format is recognised, read and written, and what it can store."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO

from ..basics.notes import Notes
from ..game.rules import STANDARD, Rules
from ..kernel.string_column import StringColumn
from ..records.batch import Batch
from ..records.raw_games import RawBatch, RawGame
from ..referee.origins import ResultStyle
from .source import Source

# What a reader yields: games that are not yet validated, either one at a time or many at once.
RawGames = Iterator[RawGame | RawBatch]

# The things that a game can have besides its moves. Each text completes the note "csv cannot store ...".
FEATURES = {
    "tags": "tags",
    "result": "the result of a game that stopped early",
    "rules": "the variant (read the output with --rules)",
    "first": "the fact that O started (read the output with --first O)",
    "annotations": "comments, glyphs and variations",
    "position": "a start position",
    "recursive": "recursive games",
}
ALL_FEATURES = frozenset(FEATURES)


@dataclass(frozen=True)
class WriteTarget:
    """The output of a format's writer, with the user's choices for it."""

    stream: IO[bytes]
    notation: str | None  # None unless the user chose one
    notes: Notes
    name: str = ""  # the name of the file, whose extension may select a dialect such as .tsv
    keep_notation: bool = False  # if `notation` is None, UPGN writes each game in the notation that it was read in

    def write(self, text: StringColumn | str) -> None:
        """Write one string, or all the strings of a column with nothing between them."""
        if isinstance(text, str):
            self.stream.write(text.encode())
        else:
            self.stream.write(text.pack()[0].data)


WriteFunction = Callable[[Iterable[Batch], WriteTarget], None]


@dataclass(frozen=True)
class Format:
    """One file format.

    `read` does not validate. It yields the tags and the move text of each game, and sets the `error` of a game that
    it cannot take apart. `write` is given valid games only, without those that lose `essential_features`.
    """

    name: str
    summary: str  # `uttt formats` prints this and the example
    example: str
    extensions: tuple[str, ...] = ()
    recognise: Callable[[Source], bool] = lambda source: False
    read: Callable[[Source], RawGames] | None = None
    write: WriteFunction | None = None
    # The FEATURES that the format can store.
    stored_features: frozenset[str] = frozenset()
    # For a feature that is only partly lost, the description that replaces the one in FEATURES.
    partial_losses: Mapping[str, str] = field(default_factory=dict)
    # A game that would lose one of these features is left out of the output.
    essential_features: tuple[str, ...] = ("position", "recursive")
    one_game_per_file: bool = False
    # The move notation that files of this format are expected to use.
    notation: str | None = None
    # The rules of games that do not state their own.
    rules: Rules = STANDARD
    result_style: ResultStyle = ResultStyle.FIXED
    is_binary: bool = False
    # Whether the writer ignores --to-notation.
    has_fixed_notation: bool = False
    # Whether --to-notation names a position notation instead of a move notation.
    writes_positions: bool = False
    # Returns a regular expression whose matches end between two games, so that a large file can be cut there and
    # read in parallel. Returns None if there is no safe place to cut this file.
    game_boundary: Callable[[Source], bytes | None] = lambda source: None


def unknown_version_message(version: str, known_version: int) -> str:
    """Return the error message for a file that a later release of this library wrote."""
    return (
        f"this file has format version {version}, but this release only reads version {known_version}. "
        "Please upgrade uttt-notation"
    )
