"""Tests common strategy tips against a collection of games, for the table `advice`.

A tip's *effect* is the score of the players who followed it, minus the score of those who could have and did not. Each
game gives at most one observation per tip (see advice_opportunities.py).

Strong players, and players who are already ahead, may follow a tip more often. So the effect is the coefficient of
"followed the tip" in a least-squares regression of the score, which also has these terms:

- One intercept per stratum. A stratum is the games with the same two players, the same side to act, and the same lead
  in boards. All strata that have few games are pooled into one.
- The score that the players' ratings predict, and the lead in boards. These matter only within the pooled stratum.

The standard errors are robust (sandwich) estimates. The effects are associations, and do not prove cause.

Two tips are about the advantage of starting. They are measured with the model in adjusted_scores.py instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from . import ratings
from .accumulators import FieldAccumulator
from .adjusted_scores import CONFOUNDED, adjust_scores
from .advice_opportunities import CONTEST_PLY, THREATS_PLY, TIP_IDS, Opportunities, supports_opportunities
from .intervals import Z
from .move_scores import is_mostly_unnamed
from .pairings import POINTS, Pairings
from .ratings import RatingFit

# No effect is estimated if either side of a comparison has fewer games than this. Smaller strata are pooled.
_MIN_GAMES = 20
# An interval that includes zero gets the verdict "no clear effect" only if it rules out any larger effect than this.
_MAX_UNCLEAR_EFFECT = 0.15
# The tips that still make sense under rules where the first board won decides the game.
_FIRST_BOARD_TIPS = ("contest", "threats", "squeeze")
ADVICE_CAVEAT = (
    "These are associations, allowing for the lead in boards and named players' ratings. They do not prove cause."
)

# For each id, the tip and a description of what is compared.
ADVICE = {
    "first": ("The first player has the advantage", "the starter's score between equal players, less 50%"),
    "start": ("A restricted start reduces that advantage", "the advantage without the start rule, less that with it"),
    "centre": ("The centre board is worth most", "winning the game's first board in the centre, against elsewhere"),
    "contest": (
        "Contest the centre board early",
        f"more marks there than the opponent after {CONTEST_PLY // 2} moves each, against fewer",
    ),
    "poisoned": (
        "Do not win a board if that lets the opponent win one at once",
        "declining the first such board, against taking it",
    ),
    "send": (
        "Given a free choice, send the opponent where you are ahead",
        "at the first free choice, sending to a board where you have more marks, against any other open board",
    ),
    "lines": (
        "A board off your winning lines is worth little",
        "once some boards lie on none of your lines, winning one on a line, against one off them",
    ),
    "threats": (
        "Keep threats on several boards at once",
        f"being one mark from two or more boards after move {THREATS_PLY // 2}, against fewer",
    ),
    "squeeze": (
        "Leave only replies that send you where you can win a board",
        "at the first chance to do so, taking it, against any other move",
    ),
}


class Effect(NamedTuple):
    """A difference in score, from -1 to 1, and its standard error. Both are NaN if there is a `failure_reason`."""

    games: int
    size: float = np.nan
    error: float = np.nan
    failure_reason: str = ""


@dataclass
class AdviceEvidence(FieldAccumulator):
    """Accumulates what `advice_table` needs. Read its properties only after all games have been added."""

    pairings: Pairings
    opportunities: Opportunities

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "AdviceEvidence":
        return cls(Pairings.from_batch(batch, rules), Opportunities.from_batch(batch, rules))

    @cached_property
    def rating_fit(self) -> RatingFit:
        """The players' ratings. Unnamed players are rated too, so that their games also have an expected score."""
        return ratings.fit_ratings(self._rows_with_result)

    @cached_property
    def _rows_with_result(self) -> pd.DataFrame:
        rows = self.pairings.rows
        return rows[rows.outcome != NONE]

    @cached_property
    def advantage(self) -> Effect:
        """The starter's score minus 50%. It is adjusted for strength, unless most games have an unnamed player."""
        rows = self._rows_with_result.assign(choice=0)
        games = int(rows.n.sum())
        if games < _MIN_GAMES:
            return Effect(games, failure_reason=f"fewer than {_MIN_GAMES} games have a result")
        if is_mostly_unnamed(rows):
            rows = rows.assign(starter="anyone", second="anyone")
        adjusted = adjust_scores(rows)
        if adjusted.failure_reason:
            return Effect(games, failure_reason=CONFOUNDED)
        row = adjusted.table.iloc[0]
        return Effect(games, row.adjusted - 0.5, (row.adjusted_high - row.adjusted_low) / (2 * Z))


def advice_table(rules: Rules, evidence_by_rules: Mapping[Rules, AdviceEvidence]) -> pd.DataFrame:
    """Return one row per tip that applies under these rules. One tip also needs the games of the other rule sets."""
    evidence = evidence_by_rules[rules]
    effects = {"first": evidence.advantage, "start": _start_rule_effect(rules, evidence_by_rules)}
    if supports_opportunities(rules):
        opportunities = evidence.opportunities.frame()
        # Sorting makes the rounding of the sums independent of how the games were batched.
        opportunities = opportunities.sort_values(list(opportunities.columns), ignore_index=True)
        for index, tip_id in enumerate(TIP_IDS):
            if not rules.first_board or tip_id in _FIRST_BOARD_TIPS:
                effects[tip_id] = _estimate_effect(opportunities[opportunities.tip == index], evidence)
    return pd.DataFrame([_table_row(tip_id, effect) for tip_id, effect in effects.items()])


def _table_row(tip_id: str, effect: Effect) -> dict[str, Any]:
    low = effect.size - Z * effect.error
    high = effect.size + Z * effect.error
    if effect.failure_reason:
        verdict, remark = "too few games", effect.failure_reason
    else:
        verdict, remark = _verdict_and_remark(low, high)
    advice, measure = ADVICE[tip_id]
    return {
        "id": tip_id,
        "advice": advice,
        "games": effect.games,
        "effect": effect.size,
        "low": low,
        "high": high,
        "verdict": verdict,
        "measure": measure,
        "remark": remark,
    }


def _verdict_and_remark(low: float, high: float) -> tuple[str, str]:
    """Judge an effect by its interval. If that includes zero, the remark says how large the effect could still be."""
    if low > 0:
        return "supported", ""
    if high < 0:
        return "contradicted", ""
    verdict = "no clear effect" if max(high, -low) <= _MAX_UNCLEAR_EFFECT else "too few games"
    return verdict, f"it could be worth up to {100 * high:.1f} points, or cost up to {100 * abs(low):.1f}"


def _start_rule_effect(rules: Rules, evidence_by_rules: Mapping[Rules, AdviceEvidence]) -> Effect:
    """Return how far the start rule in `rules` reduces the starter's advantage, against the same rules without it."""
    for base_rules, base_evidence in evidence_by_rules.items():
        variants = base_rules.with_each_added_variant()
        if rules in (variants.get("centre-start"), variants.get("corner-start")):
            free = base_evidence.advantage
            restricted = evidence_by_rules[rules].advantage
            return Effect(
                games=free.games + restricted.games,
                size=free.size - restricted.size,
                error=float(np.hypot(free.error, restricted.error)),
                failure_reason=free.failure_reason or restricted.failure_reason,
            )
    return Effect(0, failure_reason="it needs games with a start rule, and games without")


def _estimate_effect(opportunities: pd.DataFrame, evidence: AdviceEvidence) -> Effect:
    """Fit the regression in this module's docstring to the opportunities of one tip."""
    counts = opportunities.n.to_numpy(float)
    followed = opportunities.followed.to_numpy(float)
    games = int(counts.sum())
    followed_count = counts @ followed
    if min(followed_count, counts @ (1 - followed)) < _MIN_GAMES:
        needed = f"the test needs {_MIN_GAMES} games with it and {_MIN_GAMES} without"
        reason = f"it was followed in {followed_count:,.0f}; {needed}"
        return Effect(games, failure_reason=reason)

    # Take the scores from the side of the player who had the opportunity.
    is_starter = opportunities.is_starter.to_numpy(bool)
    starter_score = POINTS[opportunities.outcome.to_numpy(int)]
    starter_expected = evidence.rating_fit.expected_scores(opportunities.starter, opportunities.second)
    score = np.where(is_starter, starter_score, 1 - starter_score)
    expected = np.where(is_starter, starter_expected, 1 - starter_expected)

    # Remove all the other terms from both `followed` and `score`. The slope between the two residuals is then the
    # coefficient that the full regression would give (the Frisch-Waugh-Lovell theorem).
    strata = _assign_strata(opportunities)
    columns = np.column_stack([followed, score, expected, opportunities.board_lead.to_numpy(float)])
    columns = _subtract_stratum_means(columns, strata, counts)
    targets, covariates = columns[:, :2], columns[:, 2:]
    weights = np.sqrt(counts)[:, None]
    # A covariate that is constant within every stratum is left as rounding noise, which must not be fitted.
    slopes = np.linalg.lstsq(weights * covariates.round(9), weights * targets, rcond=1e-9)[0]
    followed_residual, score_residual = (targets - covariates @ slopes).T

    sum_of_squares = counts @ followed_residual**2
    if sum_of_squares < _MIN_GAMES / 4:  # That is what _MIN_GAMES games give if half of them follow the tip.
        return Effect(games, failure_reason="whether it was followed depends almost entirely on who was playing")
    size = float(counts @ (followed_residual * score_residual) / sum_of_squares)
    errors = score_residual - size * followed_residual
    degrees_of_freedom = games - strata.max() - 4  # There are max + 1 intercepts and three slopes.
    variance = counts @ (followed_residual * errors) ** 2 / sum_of_squares**2 * games / degrees_of_freedom
    # The small addition keeps rounding noise from looking significant when the fit is perfect.
    return Effect(games, size, float(np.sqrt(variance)) + 1e-9)


def _assign_strata(opportunities: pd.DataFrame) -> Array:
    """Return each row's stratum. Those with enough games are numbered from 1, and the rest are pooled as 0."""
    groups = opportunities.groupby(["starter", "second", "is_starter", "board_lead"]).ngroup().to_numpy()
    is_large = np.bincount(groups, opportunities.n.to_numpy(float)) >= _MIN_GAMES
    stratum_numbers = np.where(is_large, is_large.cumsum(), 0)
    return np.asarray(stratum_numbers[groups])


def _subtract_stratum_means(columns: Array, strata: Array, counts: Array) -> Array:
    games = np.maximum(np.bincount(strata, counts), 1)
    return np.column_stack([column - (np.bincount(strata, counts * column) / games)[strata] for column in columns.T])
