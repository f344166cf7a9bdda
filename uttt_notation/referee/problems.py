"""An invalid game: what is wrong with it, where, and all that a repair needs to know."""

from dataclasses import dataclass
from typing import NamedTuple

from ..basics.errors import InvalidGame
from ..game.rules import Rules
from ..game.state import SIDES
from ..records.raw_games import GameError, RawGame

_EXCERPT_WIDTH = 100


class Excerpt(NamedTuple):
    """Part of a source line, and where in it the caret goes (from 0)."""

    text: str
    caret: int | None


@dataclass(slots=True)
class Problem:
    """`plies`, `result` and `finished` describe the game as far as it is legal."""

    file: str
    game: int
    format: str
    error: GameError
    raw_game: RawGame
    tags: dict[str, str]
    rules: Rules
    notation: str
    first: int | None  # None if nothing says who started
    start: str  # the start position as the record gives it, or ""
    stated_results: list[int]  # the results that it states, in order
    plies: int = 0
    finished: bool = False
    is_kept: bool = False  # --on-illegal let its legal part through
    row: int = 0  # how many games of its batch come before it

    @property
    def result(self) -> int:
        return self.stated_results[0] if self.stated_results else 0

    @property
    def offender(self) -> str | None:
        """The player who made the illegal move, if one did."""
        fault = self.error
        if fault.side is None or fault.in_variation or fault.code == "game-over":
            return None
        return self.tags.get(SIDES[fault.side], "?")

    def headline(self) -> str:
        """The first line of a compiler-style error."""
        fault = self.error
        place = f"{self.file}[{self.raw_game.sheet}]" if self.raw_game.sheet else self.file
        if fault.line:
            place += f":{fault.line}:{fault.column}" if fault.column else f":{fault.line}"
        where = f"game {self.game}"
        if fault.side is not None:
            where += f", move {fault.move} ({SIDES[fault.side]})"
        if fault.in_variation:
            where += ", in a variation"
        return f"{place}: {where}: {fault.message}"

    def to_exception(self) -> InvalidGame:
        fault = self.error
        hint = f" (valid under {' or '.join(fault.legal_under)})" if fault.legal_under else ""
        place = self.file, self.game, fault.ply, fault.line, fault.column
        return InvalidGame(self.headline() + hint, fault.code, *place, fault.legal_under)

    def excerpt(self) -> Excerpt | None:
        """The source around the fault, if the format is made of lines."""
        written, fault = self.raw_game, self.error
        if fault.line is None or written.line is None or not written.text:
            return None
        offset = fault.line - written.line
        lines = written.text.split("\n", offset + 1)
        if not 0 <= offset < len(lines):
            return None
        indent = 0 if offset else written.indent
        return _around(lines[offset], fault.column - 1 - indent if fault.column else None)


def _around(line: str, caret: int | None) -> Excerpt:
    start = caret - _EXCERPT_WIDTH // 2 if caret and caret >= _EXCERPT_WIDTH - 12 else 0
    end = start + _EXCERPT_WIDTH
    before = "..." if start else ""
    after = "..." if line[end : end + 80].strip() else ""
    return Excerpt(before + line[start:end].rstrip() + after, None if caret is None else caret - start + len(before))
