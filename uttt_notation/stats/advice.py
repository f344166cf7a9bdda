"""The rule books' advice, tested on the user's games. The effects are associations, not proof of cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from . import ratings
from .accumulators import FieldAccumulator
from .adjusted_scores import INSEPARABLE, adjust_scores
from .advice_opportunities import CONTEST_PLY, KINDS, THREATS_PLY, Opportunities, can_be_found
from .intervals import Z
from .move_scores import is_mostly_unnamed
from .pairings import POINTS, Pairings
from .ratings import RatingFit

# With fewer games than this on either side of a comparison, no effect is given.
FEWEST = 20
# An interval that includes zero says "no clear effect" unless it leaves room for one larger than this.
LARGEST_UNCLEAR = 0.15
CAVEAT = "These are associations, allowing for the lead in boards and named players' ratings. They do not prove cause."

ADVICE = {
    "first": ("The first player has the advantage", "the starter's score between equal players, less 50%"),
    "start": ("A restricted start reduces that advantage", "the advantage without the start rule, less that with it"),
    "centre": ("The centre board is worth most", "winning the game's first board in the centre, against elsewhere"),
    "contest": (
        "Contest the centre board early",
        f"more marks there than the opponent after {CONTEST_PLY} plies, against fewer",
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
        f"being one mark from two or more boards after ply {THREATS_PLY}, against fewer",
    ),
    "squeeze": (
        "Leave only replies that send you where you can win a board",
        "at the first chance to do so, taking it, against any other move",
    ),
}


class Effect(NamedTuple):
    """A difference in score, from -1 to 1, with its standard error; NaN if there is a reason `why_not`."""

    games: int
    size: float = np.nan
    error: float = np.nan
    why_not: str = ""


@dataclass
class AdviceEvidence(FieldAccumulator):
    pairings: Pairings
    opportunities: Opportunities

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "AdviceEvidence":
        return cls(Pairings.from_batch(batch, rules), Opportunities.from_batch(batch, rules))

    @cached_property
    def fit(self) -> RatingFit:
        """Unnamed players count as one player here, so that their games still have an expected score."""
        return ratings.fit_ratings(self._decided)

    @cached_property
    def _decided(self) -> pd.DataFrame:
        rows = self.pairings.rows
        return rows[rows.outcome != NONE]

    @cached_property
    def advantage(self) -> Effect:
        """Between equal players or, if most are not named, between whoever played."""
        rows = self._decided.assign(choice=0)
        games = int(rows.n.sum())
        if games < FEWEST:
            return Effect(games, why_not=f"fewer than {FEWEST} games have a result")
        adjusted = adjust_scores(rows.assign(starter="anyone", second="anyone") if is_mostly_unnamed(rows) else rows)
        if adjusted.failure_reason:
            return Effect(games, why_not=INSEPARABLE)
        row = adjusted.table.iloc[0]
        return Effect(games, row.adjusted - 0.5, (row.adjusted_high - row.adjusted_low) / (2 * Z))


def advice_table(rules: Rules, everything: Mapping[Rules, AdviceEvidence]) -> pd.DataFrame:
    """A row for each piece of advice that applies under these rules."""
    evidence = everything[rules]
    effects = {"first": evidence.advantage, "start": _start_effect(rules, everything)}
    if can_be_found(rules):
        seen = evidence.opportunities.frame()
        seen = seen.sort_values(list(seen.columns), ignore_index=True)
        for place, kind in enumerate(KINDS):
            if not rules.first_board or kind in ("contest", "threats", "squeeze"):
                effects[kind] = _effect(seen[seen.kind == place], evidence)
    rows = []
    for kind, (games, size, error, why_not) in effects.items():
        low, high = size - Z * error, size + Z * error
        verdict, remark = ("too few games", why_not) if why_not else _verdict(low, high)
        advice, measure = ADVICE[kind]
        rows.append(
            {
                "id": kind,
                "advice": advice,
                "games": games,
                "effect": size,
                "low": low,
                "high": high,
                "verdict": verdict,
                "measure": measure,
                "remark": remark,
            }
        )
    return pd.DataFrame(rows)


def _verdict(low: float, high: float) -> tuple[str, str]:
    """And, if the interval includes zero, how large an effect could be."""
    if low > 0 or high < 0:
        return "supported" if low > 0 else "contradicted", ""
    remark = f"it could be worth up to {100 * high:.1f} points, or cost up to {100 * abs(low):.1f}"
    return "no clear effect" if max(high, -low) <= LARGEST_UNCLEAR else "too few games", remark


def _start_effect(rules: Rules, everything: Mapping[Rules, AdviceEvidence]) -> Effect:
    """Needs games under the same rules with and without a start rule. It is given with those that have one."""
    for other, evidence in everything.items():
        if rules in (
            other.with_each_added_variant().get("centre-start"),
            other.with_each_added_variant().get("corner-start"),
        ):
            free, bound = evidence.advantage, everything[rules].advantage
            error = float(np.hypot(free.error, bound.error))
            return Effect(free.games + bound.games, free.size - bound.size, error, free.why_not or bound.why_not)
    return Effect(0, why_not="it needs games with a start rule, and games without")


def _effect(seen: pd.DataFrame, evidence: AdviceEvidence) -> Effect:
    """Least squares of the score on having followed the advice, within each kind of game, with robust errors."""
    n, followed = seen.n.to_numpy(float), seen.followed.to_numpy(float)
    games = int(n.sum())
    if min(n @ followed, n @ (1 - followed)) < FEWEST:
        return Effect(games, why_not=f"it was followed in {n @ followed:,.0f}, and each choice needs {FEWEST} games")
    starts = seen.starts.to_numpy(bool)
    score, expected = POINTS[seen.outcome.to_numpy(int)], evidence.fit.expected(seen.starter, seen.second)
    score, expected = np.where(starts, score, 1 - score), np.where(starts, expected, 1 - expected)
    kinds = _kinds_of_game(seen)
    columns = _less_means(np.column_stack([followed, score, expected, seen.lead.to_numpy(float)]), kinds, n)
    both, others, root = columns[:, :2], columns[:, 2:], np.sqrt(n)[:, None]
    slopes = np.linalg.lstsq(root * others.round(9), root * both, rcond=1e-9)[0]
    choice, outcome = (both - others @ slopes).T
    spread = n @ choice**2
    if spread < FEWEST / 4:
        return Effect(games, why_not="whether it was followed is all but fixed by who was playing")
    size = float(n @ (choice * outcome) / spread)
    variance = n @ (choice * (outcome - size * choice)) ** 2 / spread**2 * games / (games - kinds.max() - 4)
    return Effect(games, size, float(np.sqrt(variance)) + 1e-9)


def _kinds_of_game(seen: pd.DataFrame) -> Array:
    """A number for each two players, side and lead that have enough games to be compared only with each other.

    The rest share the number 0, and there the expected score and the lead must allow for the difference.
    """
    kinds = seen.groupby(["starter", "second", "starts", "lead"]).ngroup().to_numpy()
    is_common = np.bincount(kinds, seen.n.to_numpy(float)) >= FEWEST
    return np.asarray((is_common.cumsum() * is_common)[kinds])


def _less_means(columns: Array, kinds: Array, n: Array) -> Array:
    games = np.maximum(np.bincount(kinds, n), 1)
    return np.column_stack([column - (np.bincount(kinds, n * column) / games)[kinds] for column in columns.T])
