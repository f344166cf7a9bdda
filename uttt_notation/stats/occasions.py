"""Finds in each game the first occasion to follow a piece of advice, and whether the player did.

One occasion a game keeps the observations independent, and keeps a game's length from counting for anything.
"""

import math
from dataclasses import dataclass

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
_BY_PLAYERS = (*_SHAPE[:2], math.prod(_SHAPE[2:]))


@dataclass
class Occasions:
    """Counts by players, kind, whose occasion it was, whether it was followed, the lead in boards, and outcome."""

    players: dict[str, int]  # their numbers
    counts: Counts

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Occasions":
        side, followed, lead = np.ascontiguousarray(first_occasions(batch, rules).transpose(2, 1, 0))
        usable = (side >= 0) & batch.from_empty & (batch.outcomes != NONE)
        names = pa.concat_arrays(in_playing_order(batch)).dictionary_encode()
        starter, second = names.indices.to_numpy().reshape(2, -1)
        of_game = np.ravel_multi_index((starter, second, 0, 0, 0, 0, batch.outcomes), _SHAPE)
        kinds = np.arange(len(KINDS), dtype=np.int16)[:, None]
        of_kind = (((2 * kinds + (side == batch["first"])) * 2 + followed) * 8 + lead + 2) * 4
        keys, n = np.unique((of_game + of_kind)[usable], return_counts=True)
        return cls({name: number for number, name in enumerate(names.dictionary.to_pylist())}, Counts(n, key=keys))

    def add(self, other: "Occasions") -> None:
        numbers = np.array([self.players.setdefault(name, len(self.players)) for name in other.players])
        table = other.counts.table()
        starter, second, rest = np.unravel_index(table["key"].to_numpy(), _BY_PLAYERS)
        keys = np.ravel_multi_index((numbers[starter], numbers[second], rest), _BY_PLAYERS)
        self.counts.add(Counts(table["n"].to_numpy(), key=keys))

    def frame(self) -> pd.DataFrame:
        """A row for each distinct occasion, with its count `n`."""
        table = self.counts.table()
        fields = dict(zip(_FIELDS, np.unravel_index(table["key"].to_numpy(), _SHAPE), strict=True))
        names = np.array(list(self.players), object)
        fields |= {"starter": names[fields["starter"]], "second": names[fields["second"]], "lead": fields["lead"] - 2}
        return pd.DataFrame({**fields, "n": table["n"].to_numpy()})


def first_occasions(batch: Batch, rules: Rules) -> Array:
    """By game and kind: whose occasion it was (-1 if there was none), whether it was followed, and the lead."""
    if not can_be_found(rules):
        return np.full((len(batch), len(KINDS), 3), -1, np.int8)
    return kernel.first_occasions(batch.ends, batch.squares, batch["first"], rules.bits)


def can_be_found(rules: Rules) -> bool:
    return not rules.recursive
