"""What is known about games without keeping them: a count of the valid ones, and a problem for each other."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from .errors import InvalidGame
from .game.state import SIDES, parts
from .record import Excerpt, Fault, Record
from .replay.judge import positions

# How a valid game ends. The kernel's columns.h has the same.
FINISHED, STOPPED, STOPPED_AT_FIRST_BOARD, UNDECIDED = range(4)


def ending(record: Record) -> int:
    if record.finished or not record.result:
        return FINISHED if record.finished else UNDECIDED
    won = [parts(state.x | state.o, 0).bit_count() for state in positions(record)[-2:]]
    return STOPPED_AT_FIRST_BOARD if won == [0, 1] else STOPPED


@dataclass
class Census:
    """Valid games, counted by the bits of their rule set, by notation and by ending."""

    rules: Counter[int] = field(default_factory=Counter)
    notations: Counter[str] = field(default_factory=Counter)
    endings: Counter[int] = field(default_factory=Counter)

    def count(self, record: Record) -> None:
        self.rules[record.rules.bits] += 1
        self.notations[record.notation or "grid"] += 1
        self.endings[ending(record)] += 1

    def add(self, other: "Census") -> None:
        self.rules += other.rules
        self.notations += other.notations
        self.endings += other.endings


@dataclass(slots=True)
class Problem:
    """An invalid game. `kept` says that --on-illegal let its legal part through."""

    file: str
    game: int
    fault: Fault
    rules: int
    notation: str
    plies: int
    result: int
    finished: bool
    excerpt: Excerpt | None = None
    sheet: str | None = None
    offender: str | None = None
    kept: bool = False
    record: Callable[[], Record] | None = None  # only for the first few, since it holds the game's text

    @classmethod
    def of(cls, record: Record, fault: Fault) -> "Problem":
        blamed = fault.side is not None and not fault.in_variation and fault.code != "game-over"
        return cls(
            record.file,
            record.number,
            fault,
            record.rules.bits,
            record.notation or "grid",
            record.plies,
            record.result,
            record.finished,
            record.excerpt(fault.line, fault.column),
            record.sheet,
            record.tags.get(SIDES[fault.side or 0], "?") if blamed else None,
        )

    def headline(self) -> str:
        """The first line of a compiler-style error."""
        fault = self.fault
        place = "".join(f":{part}" for part in (fault.line, fault.line and fault.column) if part)
        move = "" if fault.side is None else f", move {fault.move} ({SIDES[fault.side]})"
        move += ", in a variation" * fault.in_variation
        sheet = f"[{self.sheet}]" if self.sheet else ""
        return f"{self.file}{sheet}{place}: game {self.game}{move}: {fault.message}"

    def error(self) -> InvalidGame:
        fault = self.fault
        hint = f" (valid under {' or '.join(fault.legal_under)})" if fault.legal_under else ""
        return InvalidGame(
            self.headline() + hint,
            fault.code,
            self.file,
            self.game,
            fault.ply,
            fault.line,
            fault.column,
            fault.legal_under,
        )
