"""Statistics are sums: each batch gives a small one, and they add up in any grouping."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

import numpy as np
import pyarrow as pa

from ..game.rules import Rules
from ..kernel.counting import counts_of
from ..kernel.library import Array
from ..records.batch import Batch

if TYPE_CHECKING:
    import pandas as pd


class Sum(Protocol):
    def add(self, other: Self) -> None: ...


S = TypeVar("S", bound=Sum)
Key = tuple[Rules, str | None]


class FieldSum:
    """A dataclass whose fields are numbers, arrays or other sums."""

    def add(self, other: Self) -> None:
        for field in fields(self):  # type: ignore[arg-type]
            mine, theirs = getattr(self, field.name), getattr(other, field.name)
            if hasattr(mine, "add"):
                mine.add(theirs)
            else:
                setattr(self, field.name, mine + theirs)


class Totals(Generic[S]):
    """A sum for each rule set and, with `by`, each value of that tag. Rule sets are never pooled."""

    def __init__(self) -> None:
        self.sums: dict[Key, S] = {}
        self.games: Counter[Key] = Counter()

    @classmethod
    def of(cls, batch: Batch, make: Callable[[Batch, Rules], S], by: str | None = None) -> "Totals[S]":
        totals = cls()
        for rules, value, group in batch.groups(by):
            totals.sums[rules, value], totals.games[rules, value] = make(group, rules), len(group)
        return totals

    def add(self, other: "Totals[S]") -> None:
        self.games.update(other.games)
        for key, value in other.sums.items():
            if key in self.sums:
                self.sums[key].add(value)
            else:
                self.sums[key] = value

    def ordered(self) -> dict[Key, S]:
        """Most games first."""
        return {
            key: self.sums[key] for key in sorted(self.sums, key=lambda key: (-self.games[key], str(key[0]), key[1]))
        }


def tabulated(shape: tuple[int, ...], *places: Array) -> Array:
    """How often each combination of these indexes occurs."""
    cells = math.prod(shape)
    flat: Array = places[0].astype(np.uint16 if cells < 1 << 16 else np.intp)
    for size, place in zip(shape[1:], places[1:], strict=True):
        flat *= size
        flat += place.astype(flat.dtype, copy=False)
    is_many_small = cells < 1 << 16 < len(flat)
    return (counts_of(flat, cells) if is_many_small else np.bincount(flat, minlength=cells)).reshape(shape)


class Counts:
    """How often each distinct row occurs, for tables too sparse for an array. It grows with the distinct rows.

    Rows that come with their counts `n` are taken to be mostly distinct already.
    """

    def __init__(self, n: Array | None = None, **columns: Any) -> None:
        size = len(next(iter(columns.values())))
        self._tables = [pa.table({**columns, "n": np.ones(size, np.int64) if n is None else n})]
        self._waiting = 0
        if n is None and size > 500:
            self._compact()

    def add(self, other: "Counts") -> None:
        self._tables += other._tables
        self._waiting += sum(map(len, other._tables)) + 100
        if self._waiting > max(len(self._tables[0]), 500_000):
            self._compact()

    def _compact(self) -> None:
        table = pa.concat_tables(self._tables)
        keys = table.column_names[:-1]
        summed = table.group_by(keys, use_threads=False).aggregate([("n", "sum")])
        self._tables, self._waiting = [summed.select([*keys, "n_sum"]).rename_columns(table.column_names)], 0

    def table(self) -> Any:
        self._compact()
        return self._tables[0].combine_chunks()

    def frame(self) -> "pd.DataFrame":
        frame: pd.DataFrame = self.table().to_pandas()
        return frame
