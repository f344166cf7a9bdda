"""Finds in each game the first occasion to follow a piece of advice, and whether the player did.

One occasion a game keeps the observations independent, and keeps a game's length from counting for anything.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.counting import find_first_opportunities
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, name_column

# As in the kernel's occasions.c, which finds them.
KINDS = ("centre", "contest", "poisoned", "send", "lines", "threats", "squeeze")
CONTEST_PLY, THREATS_PLY = 16, 30
# These are counted as one number, which is faster, and each has so many values.
_DETAILS = {"kind": len(KINDS), "starts": 2, "followed": 2, "lead": 5, "outcome": 4}
_LEVEL = 2  # the lead in boards is from -2 to 2


@dataclass
class Opportunities(FieldAccumulator):
    """Counts by players, kind, whose occasion it was, whether it was followed, the lead in boards, and outcome."""

    counts: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Opportunities":
        side, followed, lead = np.ascontiguousarray(first_opportunities(batch, rules).transpose(2, 1, 0))
        is_usable = (side >= 0) & batch.starts_empty & (batch.outcomes != NONE)
        details = np.arange(len(KINDS), dtype=np.int16)[:, None]
        fields = side == batch["first"], followed, lead + _LEVEL, batch.outcomes
        for values, size in zip(fields, list(_DETAILS.values())[1:], strict=True):
            details = details * size + values
        names, *codes = batch.players
        starter, second = (name_column(names, np.broadcast_to(each, side.shape)[is_usable]) for each in codes)
        details = details[is_usable]
        return cls(RowCounts(np.ones(len(details), np.int64), starter=starter, second=second, details=details))

    def frame(self) -> pd.DataFrame:
        """A row for each distinct occasion, with its count `n`."""
        frame = self.counts.frame()
        details = np.unravel_index(frame.pop("details").to_numpy(), tuple(_DETAILS.values()))
        frame = frame.assign(**dict(zip(_DETAILS, details, strict=True)))
        return frame.assign(lead=frame.lead - _LEVEL)


def first_opportunities(batch: Batch, rules: Rules) -> Array:
    """By game and kind: whose occasion it was (-1 if there was none), whether it was followed, and the lead."""
    if not can_be_found(rules):
        return np.full((len(batch), len(KINDS), 3), -1, np.int8)
    return find_first_opportunities(batch.offsets, batch.squares, batch["first"], rules.bits)


def can_be_found(rules: Rules) -> bool:
    return not rules.recursive
