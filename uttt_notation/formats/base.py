"""What a format is: how it is recognised, read and written, and what it can hold."""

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

RawGames = Iterator[RawGame | RawBatch]

# What a game can have beyond its moves, with the words for it in a note.
FEATURES = {
    "tags": "tags",
    "result": "the result of a game that stopped early",
    "rules": "the variant (read the output with --rules)",
    "first": "that O started (read the output with --first O)",
    "annotations": "comments, glyphs and variations",
    "position": "a start position",
    "recursive": "recursive games",
}
EVERYTHING = frozenset(FEATURES)


@dataclass(frozen=True)
class WriteTarget:
    """Where and how a format writes. `notation` is None unless the user chose one."""

    stream: IO[bytes]
    notation: str | None
    notes: Notes
    name: str = ""
    as_read: bool = False  # with no `notation`, UPGN spells each game as it was read

    def write(self, texts: StringColumn | str) -> None:
        self.stream.write(texts.encode() if isinstance(texts, str) else texts.pack()[0].data)


Write = Callable[[Iterable[Batch], WriteTarget], None]


@dataclass(frozen=True)
class Format:
    """One file format.

    `read` only finds things: it yields each game's tags and move text, alone or many at once, and puts a `fault`
    on a game that it cannot take apart. `write` is given valid games only, less those that `keeps` rules out.
    `boundary` gives a pattern whose matches end where a file can surely be cut between two games, if it can.
    """

    name: str
    summary: str
    example: str
    extensions: tuple[str, ...] = ()
    recognise: Callable[[Source], bool] = lambda source: False
    read: Callable[[Source], RawGames] | None = None
    write: Write | None = None
    keeps: frozenset[str] = frozenset()
    partly_kept: Mapping[str, str] = field(default_factory=dict)  # the words for what is lost, where some of it is kept
    essential: tuple[str, ...] = ("position", "recursive")  # a game is left out, rather than lose one of these
    one_game_per_file: bool = False
    notation: str | None = None  # the spelling that its name promises
    rules: Rules = STANDARD
    result_style: ResultStyle = ResultStyle.FIXED
    binary: bool = False
    has_fixed_notation: bool = False  # --to-notation has no meaning for it
    writes_positions: bool = False  # --to-notation names a position notation
    boundary: Callable[[Source], bytes | None] = lambda source: None
