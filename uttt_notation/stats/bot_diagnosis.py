"""Gathers what the report says about why bots lose: how their games ended, their move times and their own scores."""

from dataclasses import dataclass

import numpy as np

from ..game.rules import Rules
from ..records.batch import Batch
from ..records.move_metrics import MoveMetrics
from .accumulators import FieldAccumulator
from .claims import Claims
from .losses import Losses
from .move_times import MoveTimes
from .versions import Programs


@dataclass
class BotDiagnosis(FieldAccumulator):
    losses: Losses
    move_times: MoveTimes
    claims: Claims
    programs: Programs

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "BotDiagnosis":
        losses = Losses.from_batch(batch, rules)
        # Metrics are stored in comments. Searching for them is slow, so a batch without comments is skipped.
        games = batch if batch["comments"].any() else batch.take(np.zeros(len(batch), bool))
        metrics = MoveMetrics(games)
        move_times = MoveTimes.from_batch(games, rules, metrics)
        return cls(losses, move_times, Claims.from_batch(games, rules, metrics), Programs.from_batch(batch))
