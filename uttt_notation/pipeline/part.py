"""The unit of work: a load that has been refereed, and what was made of its valid games."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from ..basics.errors import ReadError
from ..basics.notes import Note
from ..basics.threads import cores, in_order
from ..records.batch import Batch
from ..records.written import one_pile
from ..referee.judge import Census, Judged
from ..referee.options import Options
from ..referee.problems import Problem
from .listing import GameFile
from .loads import Load, combined, files_loads
from .strict import uncanonical

T = TypeVar("T")
Work = Callable[[Batch], T]

# Finding games takes one thread, which cannot keep more than this many busy.
MOST_REFEREES = 6


@dataclass
class Part(Generic[T]):
    """`value` is what the work made of the games that were kept. `errors` ended their files, after these games."""

    count: int = 0
    census: Census = field(default_factory=Census)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    errors: list[ReadError] = field(default_factory=list)
    formats: dict[str, str] = field(default_factory=dict)  # by file
    disk_size: int = 0
    value: T | None = None


def same_batch(batch: Batch) -> Batch:
    """The work of a caller who wants the games themselves. They no longer keep the file's text in memory."""
    return Batch(batch.table)


def part_of(load: Load, options: Options, work: "Work[T] | None") -> Part[T]:
    """With no work, the games are only judged and counted."""
    part: Part[T] = Part(notes=load.notes, errors=load.errors, disk_size=load.disk_size)
    if not load.games:
        return part
    judged = Judged(one_pile(load.pieces), load.origins, options)
    part.count, part.census, part.problems = judged.count, judged.census(), judged.problems
    part.notes = [*load.notes, *judged.notes]
    part.errors = [*judged.errors, *load.errors]
    part.formats = {origin.file: origin.format for origin in load.origins}
    if options.strict:
        problems, notes = uncanonical(judged, load.oddities)
        part.problems = sorted([*part.problems, *problems], key=lambda problem: (problem.row, problem.kept))
        part.notes += notes
    if work and len(judged.kept):
        part.value = work(judged.batch)
    return part


def parts_of(loads: Iterable[Load], options: Options, work: "Work[T] | None") -> Iterator[Part[T]]:
    """In order, refereed on other threads while this one reads on."""
    tasks = (partial(part_of, load, options, work) for load in combined(loads))
    return in_order(tasks, min(cores(), MOST_REFEREES))


def read_files(files: Sequence[GameFile], options: Options, work: "Work[T] | None") -> Iterator[Part[T]]:
    return parts_of(files_loads(files, options), options, work)
