"""Finds in each game the first occasion to follow a piece of advice, and whether the player did.

One occasion a game keeps the observations independent, and keeps a game's length from counting for anything.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..game.rules import Rules
from ..kernel import engine as kernel
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from .ratings import in_playing_order
from .sums import Counts, FieldSum, tabulated

# As in the kernel's occasions.c, which finds them.
KINDS = ("centre", "contest", "poisoned", "send", "lines", "threats", "squeeze")
CONTEST_PLY, THREATS_PLY = 16, 30


@dataclass
class Occasions(FieldSum):
    """Counts by kind, players, whose occasion it was, whether it was followed, the lead in boards, and outcome."""

    counts: Counts

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Occasions":
        seen = first_occasions(batch, rules)
        side, followed, lead = np.ascontiguousarray(seen.transpose(2, 1, 0))
        usable = (side >= 0) & batch.from_empty & (batch.outcomes != NONE)
        names = pa.concat_arrays(in_playing_order(batch)).dictionary_encode()
        starter, second = names.indices.to_numpy().astype(np.int64).reshape(2, -1)
        pairings, pairing = np.unique(starter * len(names.dictionary) + second, return_inverse=True)

        kinds = np.arange(len(KINDS), dtype=np.int8)[:, None]
        fields = np.broadcast_arrays(
            usable, kinds, pairing, side == batch["first"], followed > 0, lead + 2, batch.outcomes
        )
        _, counts = tabulated((2, len(KINDS), len(pairings), 2, 2, 5, 4), *(field.ravel() for field in fields))
        kind, pairing, starts, did, boards, outcome = found = np.nonzero(counts)
        n, (one, other) = counts[found], divmod(pairings[pairing], len(names.dictionary))
        small = {"kind": kind, "starts": starts, "followed": did, "lead": boards - 2, "outcome": outcome}
        players = {"starter": names.dictionary.take(one), "second": names.dictionary.take(other)}
        return cls(Counts(n, **players, **{name: values.astype(np.int8) for name, values in small.items()}))


def first_occasions(batch: Batch, rules: Rules) -> Array:
    """By game and kind: whose occasion it was (-1 if there was none), whether it was followed, and the lead."""
    if not can_be_found(rules):
        return np.full((len(batch), len(KINDS), 3), -1, np.int8)
    return kernel.first_occasions(batch.ends, batch.squares, batch["first"], rules.bits)


def can_be_found(rules: Rules) -> bool:
    return not rules.recursive
