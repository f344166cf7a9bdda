"""Finds in each game the first occasion to follow a piece of advice, and whether the player did.

One occasion a game keeps the observations independent, and keeps a game's length from counting for anything.
"""

import math

import numpy as np
import pandas as pd
import pyarrow as pa

from ..game.rules import Rules
from ..kernel import engine as kernel
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from .ratings import in_playing_order
from .sums import Counts

# As in the kernel's occasions.c, which finds them.
KINDS = ("centre", "contest", "poisoned", "send", "lines", "threats", "squeeze")
CONTEST_PLY, THREATS_PLY = 16, 30
# An occasion is one number, since those add up many times faster than rows with names do.
_FIELDS = {"starter": 1 << 26, "second": 1 << 26, "kind": 8, "starts": 2, "followed": 2, "lead": 8, "outcome": 4}
_SHAPE = tuple(_FIELDS.values())
_SORTED_AT_ONCE = 2_000_000


class Occasions:
    """Counts by players, kind, whose occasion it was, whether it was followed, the lead in boards, and outcome."""

    def __init__(self, players: list[str], pairings: Array, details: Array) -> None:
        """`pairings` has two places in `players` a game, and `details` the other fields by kind and game, or -1."""
        self._first_batch = players, pairings, details
        self._numbers: dict[str, int] = {}
        self._waiting: list[Array] = []
        self._counts = Counts(key=np.zeros(0, np.int64))

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Occasions":
        side, followed, lead = np.ascontiguousarray(first_occasions(batch, rules).transpose(2, 1, 0))
        usable = (side >= 0) & batch.from_empty & (batch.outcomes != NONE)
        names = pa.concat_arrays(in_playing_order(batch)).dictionary_encode()
        details = np.arange(len(KINDS), dtype=np.int16)[:, None]
        for values, size in zip((side == batch["first"], followed, lead + 2, batch.outcomes), _SHAPE[3:], strict=True):
            details = details * size + values
        return cls(names.dictionary.to_pylist(), names.indices.to_numpy().reshape(2, -1), np.where(usable, details, -1))

    def _keys(self, players: list[str], pairings: Array, details: Array) -> Array:
        numbers = np.array([self._numbers.setdefault(name, len(self._numbers)) for name in players], np.int64)
        starter, second = numbers[pairings]
        return np.asarray(((starter * _SHAPE[1] + second) * math.prod(_SHAPE[2:]) + details)[details >= 0])

    def _counted(self, waiting: list[Array]) -> Counts:
        keys, n = np.unique(np.concatenate(waiting), return_counts=True)
        return Counts(n, key=keys)

    def add(self, other: "Occasions") -> None:
        """`other` must be that of one batch."""
        assert not other._numbers
        self._waiting.append(self._keys(*other._first_batch))
        if sum(map(len, self._waiting)) > _SORTED_AT_ONCE:
            self._counts.add(self._counted(self._waiting))
            self._waiting = []

    def frame(self) -> pd.DataFrame:
        """A row for each distinct occasion, with its count `n`."""
        counts = self._counted([self._keys(*self._first_batch), *self._waiting])
        counts.add(self._counts)
        table = counts.table()
        fields = dict(zip(_FIELDS, np.unravel_index(table["key"].to_numpy(), _SHAPE), strict=True))
        names = np.array(list(self._numbers), object)
        fields |= {"starter": names[fields["starter"]], "second": names[fields["second"]], "lead": fields["lead"] - 2}
        return pd.DataFrame({**fields, "n": table["n"].to_numpy()})


def first_occasions(batch: Batch, rules: Rules) -> Array:
    """By game and kind: whose occasion it was (-1 if there was none), whether it was followed, and the lead."""
    if not can_be_found(rules):
        return np.full((len(batch), len(KINDS), 3), -1, np.int8)
    return kernel.first_occasions(batch.ends, batch.squares, batch["first"], rules.bits)


def can_be_found(rules: Rules) -> bool:
    return not rules.recursive
