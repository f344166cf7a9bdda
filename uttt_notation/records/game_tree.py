"""One game as a tree of moves, for whatever walks or changes its annotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..basics.errors import UtttError
from ..game.rules import STANDARD, Rules
from ..game.state import NO_RESULT, State
from ..notations.moves import Notation, notation_for_levels

PASS = -1
UNRESOLVED = -2
GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
ASSESSMENTS = {"=": 10, "+=": 14, "=+": 15, "±": 16, "∓": 17, "+-": 18, "-+": 19}


def glyph_text(number: int) -> str:
    return next((text for text, known in GLYPHS.items() if known == number), f"${number}")


def glyph_number(text: str) -> int:
    """Raises UtttError."""
    if re.fullmatch(r"\$?[0-9]{1,3}", text):
        return int(text.lstrip("$"))
    if text not in GLYPHS | ASSESSMENTS:
        raise UtttError(f"a glyph is one of {' '.join(GLYPHS | ASSESSMENTS)} or a number such as $14, not {text!r}")
    return (GLYPHS | ASSESSMENTS)[text]


@dataclass(slots=True)
class MoveNode:
    """One mark or lost turn. Parsing gives its `text`, and where in the move text that stands; a notation, `square`."""

    square: int = UNRESOLVED
    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    variations: list["Variation"] = field(default_factory=list)
    text: str = field(default="", compare=False)
    offset: int = field(default=0, compare=False)
    line: int = field(default=0, compare=False)

    @property
    def annotated(self) -> bool:
        return bool(self.comments or self.glyphs or self.variations)


@dataclass(slots=True)
class Variation:
    """The main line, or a variation that replaces the move it hangs on. `comments` come before the first move."""

    moves: list[MoveNode] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def squares(self) -> list[int]:
        return [move.square for move in self.moves if move.square != PASS]

    @property
    def annotated(self) -> bool:
        return bool(self.comments) or any(move.annotated for move in self.moves)

    def walk(self) -> Iterator["Variation"]:
        """This line and every variation below it."""
        waiting = [self]
        while waiting:
            line = waiting.pop()
            yield line
            waiting.extend(variation for move in reversed(line.moves) for variation in reversed(move.variations))

    def copy(self) -> "Variation":
        moves = [
            replace(move, comments=list(move.comments), variations=[line.copy() for line in move.variations])
            for move in self.moves
        ]
        return Variation(moves, list(self.comments))


@dataclass(slots=True)
class GameTree:
    """A valid game. `tags` lacks Result, Variant, First, FEN and Notation, which the other fields stand for."""

    main: Variation = field(default_factory=Variation)
    start: State = field(default_factory=lambda: State(STANDARD))
    has_position: bool = False  # `start` is not just the empty board
    result: int = NO_RESULT
    tags: dict[str, str] = field(default_factory=dict)
    file: str = ""
    number: int = 1
    notation: str = "grid"  # what it was read in, and is shown in

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def move_notation(self) -> Notation:
        return notation_for_levels(self.notation, self.rules.levels)

    def positions(self) -> list[State]:
        """The position at each ply of the main line, from 0."""
        states = [self.start]
        for square in self.main.squares:
            states.append(states[-1].play(square))
        return states
