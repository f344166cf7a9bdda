"""The unit of work: some consecutive games of one file, and what was made of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from ..errors import ReadError
from ..record import Record
from ..replay.judge import salvage
from ..verdicts import Census, Problem

if TYPE_CHECKING:
    from ..batch import Batch

T = TypeVar("T")
Games: TypeAlias = "Batch | list[Record]"
Work: TypeAlias = Callable[[Games], T]

# How many problems of a part can give their game again, for a suggested repair.
REPAIRABLE = 20


@dataclass
class Part(Generic[T]):
    """`value` is what the work made of the valid games. `error` ends its file, after these games.

    A part made without knowing what came before it has `lines` set, and counts its games and lines from its own
    start until `placed` is called.
    """

    file: str
    format: str = ""
    count: int = 0
    census: Census = field(default_factory=Census)
    problems: list[Problem] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    value: T | None = None
    error: ReadError | None = None
    lines: int | None = None
    size: int = 0  # bytes of the file on disk, for the progress bar

    def admit(self, records: Iterable[Record], on_illegal: str) -> Iterable[Record]:
        """Count judged records, and pass on the valid ones and whatever `on_illegal` keeps of the others."""
        for record in records:
            self.count += 1
            if record.fault is None:
                self.census.count(record)
                yield record
                continue
            problem = Problem.of(record, record.fault)
            if len(self.problems) < REPAIRABLE:
                problem.record = partial(identity, record)
            self.problems.append(problem)
            if on_illegal != "skip" and (kept := salvage(record, on_illegal == "forfeit")):
                problem.kept = True
                yield kept

    def placed(self, games: int, lines: int) -> None:
        """Count from the start of the file, given what came before."""
        for problem in self.problems:
            problem.game += games
            if problem.fault.line:
                problem.fault.line += lines
        if games and (renumbered := getattr(self.value, "renumbered", None)):
            self.value = renumbered(self.value["game"] + games)  # type: ignore[index]


def identity(value: T) -> T:
    return value
