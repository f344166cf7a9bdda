"""A game as it was written: tags, a tree of moves with comments, and where each stood in its file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .game.rules import STANDARD, Rules
from .game.state import NO_RESULT, State

PASS = -1
UNREAD = -2


@dataclass(slots=True)
class Move:
    """One mark or lost turn. A format fills in `text`; `square` is set once the notation is known."""

    square: int = UNREAD
    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    variations: list["Line"] = field(default_factory=list)
    text: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)
    column: int | None = field(default=None, compare=False)

    @property
    def annotated(self) -> bool:
        return bool(self.comments or self.glyphs or self.variations)


@dataclass(slots=True)
class Line:
    """The main line, or a variation that replaces the move it hangs on. `comments` come before the first move."""

    moves: list[Move] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def squares(self) -> list[int]:
        return [move.square for move in self.moves if move.square != PASS]

    @property
    def annotated(self) -> bool:
        return bool(self.comments) or any(move.annotated for move in self.moves)

    def walk(self) -> Iterator["Line"]:
        """This line and every variation below it. A caller may replace a line's moves as it is yielded."""
        waiting = [self]
        while waiting:
            line = waiting.pop()
            yield line
            waiting.extend(variation for move in reversed(line.moves) for variation in reversed(move.variations))


class Tag(NamedTuple):
    """A tag as written."""

    name: str
    value: str
    line: int | None = None
    column: int | None = None


class Claim(NamedTuple):
    """A result that the record states, in a tag or after its moves."""

    result: int
    line: int | None = None
    column: int | None = None
    width: int = 1


@dataclass(slots=True)
class Fault:
    """Why a game is invalid. `move` and `side` are the move number and player, as on a score sheet."""

    code: str
    message: str
    line: int | None = None
    column: int | None = None
    width: int = 1
    ply: int | None = None
    move: int | None = None
    side: int | None = None
    in_variation: bool = False
    legal_under: tuple[str, ...] = ()
    fits_o_first: bool = False


@dataclass(slots=True)
class Record:
    """A game. Formats fill in the first group of fields; `replay` derives the second."""

    main: Line = field(default_factory=Line)
    written_tags: list[Tag] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    fault: Fault | None = None
    format: str = ""
    file: str = ""
    number: int = 1
    line: int | None = None
    sheet: str | None = None  # of a workbook
    text: str = ""  # the source from `line` on, where the format is made of lines
    indent: int = 0  # how much of `line` comes before `text`
    parsed: bool = True  # False if the grammar gave up part of the way
    numbered: bool = False  # it has move numbers
    closed: bool = False  # its end is marked, so it is whole even if the file is cut off after it
    notations: tuple[str, ...] = ()  # the only readings that the format's structure allows, if it restricts them

    tags: dict[str, str] = field(default_factory=dict)  # all but Result, Variant, First, FEN and Notation
    notation: str | None = None
    start: State = field(default_factory=lambda: State(STANDARD))
    has_position: bool = False  # `start` comes from a FEN tag
    names_first: bool = False  # the record or the caller says who started
    plies: int = 0  # legal marks of the main line
    finished: bool = False  # they end the game
    result: int = NO_RESULT

    @property
    def rules(self) -> Rules:
        return self.start.rules

    def excerpt(self, line: int | None, column: int | None) -> "Excerpt | None":
        """The text around a place in the file, if this record holds it."""
        if line is None or self.line is None or not self.text:
            return None
        offset = line - self.line
        lines = self.text.split("\n", offset + 1)
        if not 0 <= offset < len(lines):
            return None
        return excerpt(lines[offset], column and column - (0 if offset else self.indent))


class Excerpt(NamedTuple):
    """Part of a source line, and where in it the caret goes (from 0)."""

    text: str
    caret: int | None


def excerpt(line: str, column: int | None, width: int = 100) -> Excerpt:
    caret = column - 1 if column else 0
    start = 0 if caret < width - 12 else caret - width // 2
    text = line[start : start + width].rstrip() + ("..." if line[start + width : start + width + 80].strip() else "")
    return Excerpt("..." * bool(start) + text, caret - start + 3 * bool(start) if column else None)


def clean_text(text: str) -> str:
    """Text that every format can store: no NUL and no half of a surrogate pair."""
    return text if text.isprintable() else re.sub("[\\x00\ud800-\udfff]", "\ufffd", text)


def clean_comment(text: str) -> str:
    """A comment with each run of spaces and line ends as one space, so that wrapping it changes nothing."""
    return re.sub("[\t\r\n][ \t\r\n]*| [ \t\r\n]+", " ", clean_text(text)).strip(" ")
