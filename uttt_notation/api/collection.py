"""Games from anywhere, filtered, as a stream or as sums. The library and the command both work through this."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from ..basics.notes import Notes
from ..game.rules import Rules
from ..pipeline.cluster import read_on_cluster
from ..pipeline.listing import game_files
from ..pipeline.part import Part, Work, read_files, same_batch
from ..records.batch import Batch
from ..referee.options import Options
from ..stats import selection
from ..stats.filters import EVERY_GAME, Filter
from ..stats.sums import Key, S, Totals

T = TypeVar("T")
Parts = Callable[["Work[Any] | None"], Iterator[Part[Any]]]
Listener = Callable[[Part[Any]], None]
_Summing = tuple[Callable[[Batch, Rules], Any], str | None]


@dataclass
class Collection:
    """`listener` is shown every part, with its notes, problems and errors, before its games are used."""

    unheard_parts: Parts
    listener: Listener
    wanted: Filter = EVERY_GAME
    sources: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    lacks_annotations: bool = False  # it comes from a frame of games that had some
    left_out: Counter[int] = field(default_factory=Counter)  # by the bits of the rules
    cut_short: int = 0
    offenders: Counter[tuple[int, str]] = field(default_factory=Counter)

    @classmethod
    def of_files(
        cls,
        names: list[str],
        options: Options,
        listener: Listener,
        notes: Notes,
        wanted: Filter = EVERY_GAME,
        scheduler: str | None = None,
    ) -> "Collection":
        """Raises ReadError if a name does not exist."""
        files = game_files(names, notes)
        parts = partial(read_on_cluster, scheduler) if scheduler else read_files
        return cls(partial(parts, files, options), listener, wanted, names, [file.path for file in files])

    def size_on_disk(self) -> int | None:
        return None if "-" in self.files else sum(map(os.path.getsize, self.files)) or None

    def parts(self, work: "Work[T] | None") -> Iterator[Part[T]]:
        """All games, whatever the filter. With no work, they are only judged and counted."""
        for part in self.unheard_parts(work):
            for problem in part.problems:
                if problem.kept:
                    self.cut_short += 1
                else:
                    self.left_out[problem.rules.bits] += 1
                if problem.offender is not None:
                    self.offenders[problem.rules.bits, problem.offender] += 1
            self.listener(part)
            yield part

    def _values(self, work: "Work[T]") -> Iterator[T]:
        """What the work makes of the games that pass the filter's tests of single games."""
        if replace(self.wanted, unique=False, sample=None, seed=0) != EVERY_GAME:
            work = partial(_on_matching, self.wanted, work)
        return (part.value for part in self.parts(work) if part.value is not None)

    def batches(self) -> Iterator[Batch]:
        wanted = self.wanted
        if wanted.unique:
            batches = selection.first_of_each(self._values(selection.with_keys))
        else:
            batches = self._values(same_batch)
        return batches if wanted.sample is None else selection.sampled(batches, wanted.sample, wanted.seed)

    def each(self, work: "Work[T]") -> Iterator[T]:
        """The work is done where the games are read, unless the filter must see them all in order."""
        if self.wanted.unique or self.wanted.sample is not None:
            return map(work, self.batches())
        return self._values(work)

    def sums(self, make: Callable[[Batch, Rules], S], by: str | None = None) -> dict[Key, S]:
        """A sum for each rule set and value of the tag `by`, most games first."""
        return self.several_sums((make, by))[0]

    def several_sums(self, *jobs: _Summing) -> list[dict[Key, Any]]:
        """Several such sums in one pass."""
        totals: list[Totals[Any]] = [Totals() for _ in jobs]
        for found in self.each(partial(_totals, jobs)):
            for total, more in zip(totals, found, strict=True):
                total.add(more)
        return [total.ordered() for total in totals]

    def offenders_under(self, rules: Rules) -> dict[str, int]:
        """Illegal games by the player who made the move, most first."""
        return {player: count for (bits, player), count in self.offenders.most_common() if bits == rules.bits}


def _on_matching(wanted: Filter, work: "Work[T]", batch: Batch) -> T:
    return work(selection.matching(batch, wanted))


def _totals(jobs: tuple[_Summing, ...], batch: Batch) -> list[Totals[Any]]:
    return [Totals.of(batch, make, by) for make, by in jobs]
