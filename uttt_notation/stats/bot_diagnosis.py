"""Gathers what the report says about why bots lose: how their games ended, their move times and their own scores."""

from dataclasses import dataclass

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
        with_comments = batch.take(batch["comments"] > 0)
        metrics = MoveMetrics(with_comments)
        return cls(
            Losses.from_batch(batch, rules),
            MoveTimes.from_batch(with_comments, rules, metrics),
            Claims.from_batch(with_comments, rules, metrics),
            Programs.from_batch(batch),
        )
