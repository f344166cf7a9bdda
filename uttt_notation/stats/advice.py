"""Tests common strategy tips against a collection of games, for the table `advice`.

Seven tips say which move to choose. Each gets the two figures of advice_effects.py, and its verdict follows from the
engine's figure. The other two tips are about the advantage of starting. They are measured from the games' results,
with the model in adjusted_scores.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.opportunities import FIRST_CONTEST_PLY, LAST_CONTEST_PLY
from ..records.batch import NONE, Batch
from . import ratings
from .accumulators import FieldAccumulator
from .adjusted_scores import CONFOUNDED
from .advice_effects import (
    MIN_GAMES,
    NOT_TESTED,
    TOO_FEW_GAMES,
    Effect,
    MissingEffect,
    estimate_engine_effect,
    estimate_observed_effect,
)
from .advice_opportunities import TIP_IDS, value_opportunities
from .advice_sample import MAX_SAMPLE_GAMES, AdviceSample
from .move_scores import ScoreEstimates, ScoreTable, starting_as_choice
from .pairings import Pairings
from .summary_tables import tally_columns

SUPPORTED, CONTRADICTED, NO_CLEAR_EFFECT = "supported", "contradicted", "no clear effect"
# An interval that includes zero gets the verdict "no clear effect" only if it rules out any larger effect than this.
_MAX_UNCLEAR_EFFECT = 0.15
# An interval does not cover the engine's own errors. So the engine's effect must exceed this to support a verdict.
_MIN_ENGINE_EFFECT = 0.01
# The tips that still make sense under rules where the first board won decides the game.
_FIRST_BOARD_TIPS = ("contest", "threats", "squeeze")
ADVICE_METHOD = (
    "The effect of a tip about moves is the engine's: in positions that offered the choice, it compares the moves that "
    "follow the tip with those that do not. The observed figure compares what those players then scored, allowing for "
    "the value of the position and for their strength, and does not prove cause. "
    f"Both use at most {MAX_SAMPLE_GAMES:,} distinct games, chosen at random."
)

# For each id, the tip and a description of what is compared.
ADVICE = {
    "first": ("The first player has the advantage", "the starter's score between equal players, less 50%"),
    "start": ("A restricted start reduces that advantage", "the advantage without the start rule, less that with it"),
    "centre": ("The centre board is worth most", "winning the centre board, against winning another one"),
    "contest": (
        "Contest the centre board early",
        f"in moves {(FIRST_CONTEST_PLY + 1) // 2} to {LAST_CONTEST_PLY // 2}, "
        "keeping the opponent out of the centre board, against sending them there",
    ),
    "poisoned": (
        "Do not win a board if that lets the opponent win one at once",
        "a move that wins no board, against winning such a board",
    ),
    "send": (
        "Given a free choice, send the opponent where you are ahead",
        "sending to a board where you have more marks, against any other open board",
    ),
    "lines": (
        "A board off your winning lines is worth little",
        "winning a board on a line that you can still complete, against winning one on no such line",
    ),
    "threats": (
        "Keep threats on several boards at once",
        "with a threat in one board, making a threat in a second, against playing there without one",
    ),
    "squeeze": (
        "Leave only replies that send you where you can win a board",
        "a move that does so, against any other move",
    ),
}


@dataclass
class AdviceEvidence(FieldAccumulator):
    """Accumulates what `advice_table` needs. Read its properties only after all games have been added."""

    pairings: Pairings
    sample: AdviceSample

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "AdviceEvidence":
        return cls(Pairings.from_batch(batch, rules), AdviceSample(batch))

    @cached_property
    def starter_score(self) -> ScoreEstimates:
        """The starter's score, in a table of one row. The report's headline on starting comes from this too."""
        rows = self.pairings.rows
        outcomes = np.bincount(rows.outcome, rows.n * rows.has_starter, minlength=4).astype(np.int64)
        table = pd.DataFrame(tally_columns(outcomes[None]))
        return ScoreEstimates.from_table(ScoreTable(table, starting_as_choice(rows)))

    @property
    def advantage(self) -> Effect:
        """The starter's score minus 50%. It is adjusted for strength, unless most games have an unnamed player."""
        rows = self.pairings.rows
        games = int(rows.n[rows.outcome != NONE].sum())
        if games < MIN_GAMES:
            return Effect(games, missing=MissingEffect(TOO_FEW_GAMES, f"fewer than {MIN_GAMES} games have a result"))
        if caveat := self.pairings.imposed_openings_caveat:
            return Effect(games, missing=MissingEffect(NOT_TESTED, caveat))
        if self.starter_score.unadjusted_reason == CONFOUNDED:
            return Effect(games, missing=MissingEffect(NOT_TESTED, CONFOUNDED))
        row = self.starter_score.table.iloc[0]
        return Effect(games, row.best - 0.5, row.best_low - 0.5, row.best_high - 0.5)


def advice_table(rules: Rules, evidence_by_rules: Mapping[Rules, AdviceEvidence]) -> pd.DataFrame:
    """Return one row per tip that applies under these rules. One tip also needs the games of the other rule sets."""
    evidence = evidence_by_rules[rules]
    effects_of_starting = {"first": evidence.advantage, "start": _start_rule_effect(rules, evidence_by_rules)}
    rows = [_table_row(tip_id, effect, effect, min_effect=0) for tip_id, effect in effects_of_starting.items()]
    if not rules.recursive:
        rows += _move_tip_rows(rules, evidence)
    return pd.DataFrame(rows)


def _move_tip_rows(rules: Rules, evidence: AdviceEvidence) -> list[dict[str, Any]]:
    tip_ids = _FIRST_BOARD_TIPS if rules.first_board else TIP_IDS
    games = evidence.sample.games()
    if len(games.squares) < MIN_GAMES:
        if len(games.squares):
            missing = MissingEffect(TOO_FEW_GAMES, f"fewer than {MIN_GAMES} distinct games have moves")
        else:
            missing = MissingEffect(NOT_TESTED, "no game starts from the empty board and has moves")
        no_effect = Effect(0, missing=missing)
        return [_table_row(tip_id, no_effect, no_effect, _MIN_ENGINE_EFFECT) for tip_id in tip_ids]

    opportunities = value_opportunities(games.squares, rules).join(games.results, on="game")
    # Unnamed players are rated too, so that their games also have an expected score.
    pairings = evidence.pairings.rows
    rating_fit = ratings.fit_ratings(pairings[pairings.outcome != NONE])
    rows = []
    for tip_id in tip_ids:
        tip_opportunities = opportunities[opportunities.tip == TIP_IDS.index(tip_id)]
        effect = estimate_engine_effect(tip_opportunities)
        observed = estimate_observed_effect(tip_opportunities, rating_fit)
        rows.append(_table_row(tip_id, effect, observed, _MIN_ENGINE_EFFECT))
    return rows


def _table_row(tip_id: str, effect: Effect, observed: Effect, min_effect: float) -> dict[str, Any]:
    verdict, remark = effect.missing or _verdict_and_remark(effect, min_effect)
    if observed.missing and not effect.missing:
        remark = "; ".join(filter(None, [remark, f"no observed figure: {observed.missing.reason}"]))
    advice, measure = ADVICE[tip_id]
    return {
        "id": tip_id,
        "advice": advice,
        "games": effect.games,
        "effect": effect.size,
        "low": effect.low,
        "high": effect.high,
        "verdict": verdict,
        "measure": measure,
        "remark": remark,
        "observed": observed.size,
        "observed_low": observed.low,
        "observed_high": observed.high,
        "observed_games": observed.games,
    }


def _verdict_and_remark(effect: Effect, min_effect: float) -> tuple[str, str]:
    """Judge an effect by its interval. If that is not clear of zero, the remark says how large the effect could be."""
    if effect.low > min_effect:
        return SUPPORTED, ""
    if effect.high < -min_effect:
        return CONTRADICTED, ""
    verdict = NO_CLEAR_EFFECT if max(effect.high, -effect.low) <= _MAX_UNCLEAR_EFFECT else TOO_FEW_GAMES
    if effect.low > 0 or effect.high < 0:
        return verdict, f"it may be under {100 * min_effect:.0f} point, which is within the engine's error"
    return verdict, f"it could be worth up to {100 * effect.high:.1f} points, or cost up to {100 * abs(effect.low):.1f}"


def _start_rule_effect(rules: Rules, evidence_by_rules: Mapping[Rules, AdviceEvidence]) -> Effect:
    """Return how far the start rule in `rules` reduces the starter's advantage, against the same rules without it."""
    for base_rules, base_evidence in evidence_by_rules.items():
        variants = base_rules.with_each_added_variant()
        if rules in (variants.get("centre-start"), variants.get("corner-start")):
            free = base_evidence.advantage
            restricted = evidence_by_rules[rules].advantage
            games = free.games + restricted.games
            if missing := free.missing or restricted.missing:
                return Effect(games, missing=missing)
            error = float(np.hypot(free.standard_error, restricted.standard_error))
            return Effect.from_standard_error(games, free.size - restricted.size, error)
    if rules.centre_start or rules.corner_start:
        return Effect(0, missing=MissingEffect(NOT_TESTED, "it also needs games without the start rule"))
    return Effect(0, missing=MissingEffect(NOT_TESTED, "these games have no start rule"))
