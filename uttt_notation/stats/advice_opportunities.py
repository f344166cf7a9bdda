"""Finds each game's first opportunity to follow each strategy tip, and records whether the player followed it.

Only the first opportunity counts. That keeps the observations independent, and gives a long game no more weight than a
short one.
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

# The C kernel finds the opportunities. The order of the tips and these two plies must agree with it.
TIP_IDS = ("centre", "contest", "poisoned", "send", "lines", "threats", "squeeze")
CONTEST_PLY = 16
THREATS_PLY = 30
# The kernel limits the lead in boards to the range from -2 to 2.
_MAX_LEAD = 2
# These fields are packed into one integer, which is faster to count. Each is listed with its number of values.
_FIELD_SIZES = {"tip": len(TIP_IDS), "is_starter": 2, "followed": 2, "board_lead": 2 * _MAX_LEAD + 1, "outcome": 4}


@dataclass
class Opportunities(FieldAccumulator):
    """Counts the opportunities in games that start from the empty board and have a result."""

    counts: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Opportunities":
        # Each of these arrays has one row per tip and one column per game.
        side, followed, board_lead = np.ascontiguousarray(first_opportunities(batch, rules).transpose(2, 1, 0))
        is_usable = (side >= 0) & batch.starts_empty & (batch.outcomes != NONE)

        packed = np.arange(len(TIP_IDS), dtype=np.int16)[:, None]
        fields = {
            "is_starter": side == batch["first"],
            "followed": followed,
            "board_lead": board_lead + _MAX_LEAD,
            "outcome": batch.outcomes,
        }
        for name, values in fields.items():
            packed = packed * _FIELD_SIZES[name] + values
        packed = packed[is_usable]

        names, starters, seconds = batch.players
        starter = name_column(names, np.broadcast_to(starters, side.shape)[is_usable])
        second = name_column(names, np.broadcast_to(seconds, side.shape)[is_usable])
        return cls(RowCounts(np.ones(len(packed), np.int64), starter=starter, second=second, packed=packed))

    def frame(self) -> pd.DataFrame:
        """Return the counted rows. Besides `starter`, `second`, the starter's `outcome` and `n`, they have:

        - `tip`: an index into TIP_IDS.
        - `is_starter`: whether the starter had the opportunity.
        - `followed`: whether the player who had it followed the tip.
        - `board_lead`: how many boards that player was ahead.
        """
        frame = self.counts.frame()
        fields = np.unravel_index(frame.pop("packed").to_numpy(), tuple(_FIELD_SIZES.values()))
        frame = frame.assign(**dict(zip(_FIELD_SIZES, fields, strict=True)))
        return frame.assign(board_lead=frame.board_lead - _MAX_LEAD)


def first_opportunities(batch: Batch, rules: Rules) -> Array:
    """Return three numbers for each game and tip.

    They are the side that had the opportunity (-1 if nobody did), whether it followed the tip, and its lead in boards.
    """
    if not supports_opportunities(rules):
        return np.full((len(batch), len(TIP_IDS), 3), -1, np.int8)
    return find_first_opportunities(batch.offsets, batch.squares, batch["first"], rules.bits)


def supports_opportunities(rules: Rules) -> bool:
    """Return whether the kernel can find opportunities under these rules."""
    return not rules.recursive
