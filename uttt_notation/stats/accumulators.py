"""Statistics are sums: each batch gives a small one, and they add up in any grouping."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from ..game.rules import Rules
from ..game.state import SIDES
from ..kernel.counting import count_values
from ..kernel.library import Array
from ..records.batch import Batch


class Accumulator(Protocol):
    def add(self, other: Self) -> None: ...


AccumulatorT = TypeVar("AccumulatorT", bound=Accumulator)
# A rule set, and a value for each tag that the games are split by.
GroupKey = tuple[Rules, tuple[str, ...]]


class FieldAccumulator:
    """A dataclass whose fields are numbers, arrays or other sums."""

    def add(self, other: Self) -> None:
        for field in fields(self):  # type: ignore[arg-type]
            mine, theirs = getattr(self, field.name), getattr(other, field.name)
            if hasattr(mine, "add"):
                mine.add(theirs)
            else:
                setattr(self, field.name, mine + theirs)

    def rename(self, names: Mapping[str, str]) -> None:
        for field in fields(self):  # type: ignore[arg-type]
            rename_players(getattr(self, field.name), names)


def rename_players(value: Any, names: Mapping[str, str]) -> None:
    """A sum that holds players' names has a method `rename`. Which are one player's is known only at the end."""
    if hasattr(value, "rename"):
        value.rename(names)


class GroupedAccumulators(Generic[AccumulatorT]):
    """A sum for each rule set and each combination of the values of the tags `by`. Rule sets are never pooled."""

    def __init__(self) -> None:
        self.groups: dict[GroupKey, AccumulatorT] = {}
        self.games: Counter[GroupKey] = Counter()

    @classmethod
    def from_batch(
        cls, batch: Batch, make: Callable[[Batch, Rules], AccumulatorT], by: Sequence[str] = ()
    ) -> "GroupedAccumulators[AccumulatorT]":
        totals = cls()
        for rules, value, group in batch.group_by(by):
            totals.groups[rules, value], totals.games[rules, value] = make(group, rules), len(group)
        return totals

    def add(self, other: "GroupedAccumulators[AccumulatorT]") -> None:
        for key, value in other.groups.items():
            self._add_one(key, value, other.games[key])

    def _add_one(self, key: GroupKey, value: AccumulatorT, games: int) -> None:
        self.games[key] += games
        if key in self.groups:
            self.groups[key].add(value)
        else:
            self.groups[key] = value

    def with_players_renamed(self, names: Mapping[str, str], by: Sequence[str]) -> "GroupedAccumulators[AccumulatorT]":
        """With these players renamed, in the sums and among the values of `by`."""
        totals: GroupedAccumulators[AccumulatorT] = GroupedAccumulators()
        for (rules, values), value in self.groups.items():
            rename_players(value, names)
            merged = (names.get(text, text) if tag in SIDES else text for tag, text in zip(by, values, strict=True))
            totals._add_one((rules, tuple(merged)), value, self.games[rules, values])
        return totals

    def sorted_by_size(self) -> dict[GroupKey, AccumulatorT]:
        """Most games first."""
        return {
            key: self.groups[key]
            for key in sorted(self.groups, key=lambda key: (-self.games[key], str(key[0]), key[1]))
        }


def count_combinations(shape: tuple[int, ...], *places: Array) -> Array:
    """How often each combination of these indexes occurs."""
    cells = math.prod(shape)
    flat: Array = places[0].astype(np.uint16 if cells < 1 << 16 else np.intp)
    for size, place in zip(shape[1:], places[1:], strict=True):
        flat *= size
        flat += place.astype(flat.dtype, copy=False)
    is_many_small = cells < 1 << 16 < len(flat)
    return (count_values(flat, cells) if is_many_small else np.bincount(flat, minlength=cells)).reshape(shape)
