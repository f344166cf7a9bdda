"""The GameTree: one game as Python objects, with its comments, glyphs and variations.

A *glyph* is an annotation symbol such as "!" or "?!". As in PGN, each has a number, and "$14" writes one by number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..basics.errors import UtttError
from ..game.rules import STANDARD, Rules
from ..game.state import NO_RESULT, State
from ..notations.moves import Notation, notation_for_levels

# Two values that a MoveNode has in place of a square: for a lost turn, and for a word that has not been resolved.
PASS = -1
UNRESOLVED = -2
# The glyphs that judge a move, which are written as symbols.
GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
# The glyphs that judge a position. These symbols are read, but they are written by number.
ASSESSMENTS = {"=": 10, "+=": 14, "=+": 15, "±": 16, "∓": 17, "+-": 18, "-+": 19}


def glyph_text(number: int) -> str:
    """Return how a glyph is written, such as "?" for 2 or "$14" for 14."""
    return next((text for text, known in GLYPHS.items() if known == number), f"${number}")


def glyph_number(text: str) -> int:
    """Return the number of a glyph that is given as a symbol or a number. Raises UtttError if it is neither."""
    if re.fullmatch(r"\$?[0-9]{1,3}", text):
        return int(text.lstrip("$"))
    symbols = GLYPHS | ASSESSMENTS
    if text not in symbols:
        raise UtttError(f"a glyph is one of {' '.join(symbols)} or a number such as $14, not {text!r}")
    return symbols[text]


@dataclass(slots=True)
class MoveNode:
    """One mark or lost turn, with the annotations that follow it. Each variation is an alternative to this move."""

    square: int = UNRESOLVED
    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    variations: list["Variation"] = field(default_factory=list)
    # If the move was parsed: the word that was written, and where in the move text that is.
    text: str = field(default="", compare=False)
    offset: int = field(default=0, compare=False)
    line: int = field(default=0, compare=False)

    @property
    def annotated(self) -> bool:
        return bool(self.comments or self.glyphs or self.variations)


@dataclass(slots=True)
class Variation:
    """A sequence of moves: the main line, or an alternative to one move. Its `comments` come before its first move."""

    moves: list[MoveNode] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def squares(self) -> list[int]:
        """The squares of its moves, without lost turns."""
        return [move.square for move in self.moves if move.square != PASS]

    @property
    def annotated(self) -> bool:
        return bool(self.comments) or any(move.annotated for move in self.moves)

    def walk(self) -> Iterator["Variation"]:
        """Yield this line and every variation inside it, depth first."""
        stack = [self]
        while stack:
            line = stack.pop()
            yield line
            stack.extend(variation for move in reversed(line.moves) for variation in reversed(move.variations))

    def copy(self) -> "Variation":
        """Return a copy whose moves, comments and variations can be changed without affecting this one."""
        moves = [
            replace(move, comments=list(move.comments), variations=[line.copy() for line in move.variations])
            for move in self.moves
        ]
        return Variation(moves, list(self.comments))


@dataclass(slots=True)
class GameTree:
    """One valid game. `tags` has none of the structural tags, because the other fields stand for those."""

    main: Variation = field(default_factory=Variation)
    start: State = field(default_factory=lambda: State(STANDARD))
    has_position: bool = False  # whether `start` is something other than the empty board
    result: int = NO_RESULT
    tags: dict[str, str] = field(default_factory=dict)
    file: str = ""
    number: int = 1  # in that file
    notation: str = "grid"  # the name of the notation that it was read in, and is shown in

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def move_notation(self) -> Notation:
        return notation_for_levels(self.notation, self.rules.levels)

    def positions(self) -> list[State]:
        """Return the start position, followed by the position after each ply of the main line."""
        states = [self.start]
        for square in self.main.squares:
            states.append(states[-1].play(square))
        return states
