"""What a format is: how it is recognised, read and written, and what it can hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from ..game.rules import STANDARD, Rules
from ..notations.moves import Notation, reading
from ..options import Notes
from ..record import Record
from .source import Source

if TYPE_CHECKING:
    from ..batch import Batch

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
class Target:
    """Where and how a format writes. `notation` is None unless the user chose one."""

    stream: IO[bytes]
    notation: str | None
    notes: Notes
    name: str = ""

    def spelling(self, record: Record, own: str = "grid") -> Notation:
        return reading(self.notation or own, record.rules.levels)

    def write(self, text: str) -> None:
        self.stream.write(text.encode())


@dataclass(frozen=True)
class Format:
    """One file format.

    `read` yields records with their tags and moves as written, and puts a `fault` on one that it cannot parse.
    `write`, or for a format of columns `write_batches`, is given valid games only, less those that `keeps` rules out.
    """

    name: str
    summary: str
    example: str
    extensions: tuple[str, ...] = ()
    recognise: Callable[[Source], bool] = lambda source: False
    read: Callable[[Source], Iterator[Record]] | None = None
    write: Callable[[Iterable[Record], Target], None] | None = None
    write_batches: "Callable[[Iterable[Batch], Target], None] | None" = None
    keeps: frozenset[str] = frozenset()
    partly: Mapping[str, str] = field(default_factory=dict)  # the words for what is lost, where some of it is kept
    notation: str | None = None  # the spelling that its name promises
    rules: Rules = STANDARD
    binary: bool = False
    fixed_spelling: bool = False  # --to-notation has no meaning for it
