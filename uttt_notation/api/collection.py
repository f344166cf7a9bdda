"""Games from anywhere, filtered, as a stream or as sums. The library and the command both work through this."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..bulk.part import Games, Part, Work, identity
from ..bulk.pipeline import read_files
from ..filters import EVERY_GAME, Filter
from ..options import Options
from ..record import Record

if TYPE_CHECKING:
    from ..batch import Batch
    from ..game.rules import Rules
    from ..stats.sums import Key, S

T = TypeVar("T")
Parts = Callable[["Work[Any] | None"], Iterator[Part[Any]]]


def parts_of_files(files: list[tuple[str, bool]], options: Options, scheduler: str | None = None) -> Parts:
    if scheduler:
        from ..bulk.cluster import read_on_cluster

        return partial(read_on_cluster, scheduler, files, options)
    return partial(read_files, files, options)


@dataclass
class Collection:
    """`listen` is shown every part, with its notes, problems and error, before its games are used."""

    parts: Parts
    listen: Callable[[Part[Any]], None]
    wanted: Filter = EVERY_GAME
    sources: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    lacks_annotations: bool = False  # it comes from a frame of games that had some
    left_out: Counter[int] = field(default_factory=Counter)  # by the bits of the rules
    cut_short: int = 0
    offenders: Counter[tuple[int, str]] = field(default_factory=Counter)

    def heard(self, work: "Work[T] | None") -> Iterator[Part[T]]:
        for part in self.parts(work):
            for problem in part.problems:
                self.cut_short += problem.kept
                self.left_out[problem.rules] += not problem.kept
                if problem.offender is not None:
                    self.offenders[problem.rules, problem.offender] += 1
            self.listen(part)
            yield part

    def _values(self, work: "Work[T]") -> Iterator[T]:
        return (part.value for part in self.heard(work) if part.value is not None)

    def games(self) -> Iterator[Games]:
        if self.wanted == EVERY_GAME:
            return self._values(identity)
        from ..stats import selection

        if self.wanted.unique:
            batches = selection.first_of_each(self._values(partial(_chosen, self.wanted, selection.with_keys)))
        else:
            batches = self._values(partial(_chosen, self.wanted, identity))
        return (
            batches if self.wanted.sample is None else selection.sampled(batches, self.wanted.sample, self.wanted.seed)
        )

    def batches(self) -> Iterator["Batch"]:
        from ..formats.batches import as_batch

        return map(as_batch, self.games())

    def records(self) -> Iterator[Record]:
        return (record for games in self.games() for record in as_records(games))

    def each(self, work: Callable[["Batch"], T]) -> Iterator[T]:
        """The work is done where the games are read, unless the filter must see them all in order."""
        if self.wanted.unique or self.wanted.sample is not None:
            return map(work, self.batches())
        return self._values(partial(_chosen, self.wanted, work))

    def sums(self, make: Callable[["Batch", "Rules"], "S"], by: str | None = None) -> dict["Key", "S"]:
        """A sum for each rule set and value of the tag `by`, most games first."""
        return self.several_sums((make, by))[0]

    def several_sums(self, *jobs: tuple[Callable[["Batch", "Rules"], Any], str | None]) -> list[dict["Key", Any]]:
        """Several such sums in one pass."""
        from ..stats.sums import Totals

        totals: list[Totals[Any]] = [Totals() for _ in jobs]
        for found in self.each(partial(_totals, jobs)):
            for total, more in zip(totals, found, strict=True):
                total.add(more)
        return [total.ordered() for total in totals]


def as_records(games: Games) -> Iterator[Record]:
    if isinstance(games, list):
        return iter(games)
    from ..formats.batches import records_of

    return records_of(games)


def _chosen(wanted: Filter, work: Callable[["Batch"], T], games: Games) -> T:
    from ..formats.batches import as_batch

    batch = as_batch(games)
    if replace(wanted, unique=False, sample=None, seed=0) != EVERY_GAME:
        from ..stats.selection import matching

        batch = matching(batch, wanted)
    return work(batch)


def _totals(jobs: tuple[tuple[Callable[["Batch", "Rules"], Any], str | None], ...], batch: "Batch") -> list[Any]:
    from ..stats.sums import Totals

    return [Totals.of(batch, make, by) for make, by in jobs]
