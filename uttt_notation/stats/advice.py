"""The rule books' advice, tested on the user's games. The effects are associations, not proof of cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..records.batch import Batch
from . import ratings
from .intervals import Z
from .occasions import CONTEST_PLY, KINDS, THREATS_PLY, Occasions, can_be_found
from .ratings import POINTS, Fit, Pairings
from .sums import FieldSum

# With fewer games than this on either side of a comparison, no effect is given.
FEWEST = 20
CAVEAT = "These are associations, adjusted for the players' ratings and the lead in boards. They do not prove cause."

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
    """A difference in score, from -1 to 1, with its standard error; NaN if it cannot be estimated."""

    games: int
    size: float = np.nan
    error: float = np.nan


@dataclass
class Evidence(FieldSum):
    pairings: Pairings
    occasions: Occasions

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Evidence":
        return cls(Pairings.of(batch, rules), Occasions.of(batch, rules))

    @cached_property
    def fit(self) -> Fit:
        """Unnamed players count as one player here, so that their games still show the advantage."""
        return ratings.fit(self.pairings.scored(named=False))

    def advantage(self) -> Effect:
        games = int(self.pairings.scored(named=False).n.sum())
        if games < FEWEST or self.fit.advantage is None:
            return Effect(games)
        score = float(ratings.expected_score(self.fit.advantage))
        return Effect(games, score - 0.5, score * (1 - score) * self.fit.advantage_error / ratings.ELO)


def table(rules: Rules, everything: Mapping[Rules, Evidence]) -> pd.DataFrame:
    """A row for each piece of advice that applies under these rules."""
    evidence = everything[rules]
    effects = {"first": evidence.advantage(), "start": _start_effect(rules, everything)}
    if can_be_found(rules):
        seen = evidence.occasions.frame()
        seen = seen.sort_values(list(seen.columns), ignore_index=True)
        for place, kind in enumerate(KINDS):
            if not rules.first_board or kind in ("contest", "threats", "squeeze"):
                effects[kind] = _effect(seen[seen.kind == place], evidence)
    rows = []
    for kind, (games, size, error) in effects.items():
        low, high = size - Z * error, size + Z * error
        verdict = "supported" if low > 0 else "contradicted" if high < 0 else "too few games"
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
            }
        )
    return pd.DataFrame(rows)


def _start_effect(rules: Rules, everything: Mapping[Rules, Evidence]) -> Effect:
    """Needs games under the same rules with and without a start rule. It is given with those that have one."""
    for other, evidence in everything.items():
        if rules in (other.with_one_more().get("centre-start"), other.with_one_more().get("corner-start")):
            free, bound = evidence.advantage(), everything[rules].advantage()
            return Effect(free.games + bound.games, free.size - bound.size, float(np.hypot(free.error, bound.error)))
    return Effect(0)


def _effect(seen: pd.DataFrame, evidence: Evidence) -> Effect:
    """Least squares of the score on having followed the advice, the expected score and the lead, with robust errors."""
    n, followed = seen.n.to_numpy(float), seen.followed.to_numpy(float)
    games = int(n.sum())
    if min(n @ followed, n @ (1 - followed)) < FEWEST:
        return Effect(games)
    starts = seen.starts.to_numpy(bool)
    score, expected = POINTS[seen.outcome.to_numpy(int)], evidence.fit.expected(seen.starter, seen.second)
    score, expected = np.where(starts, score, 1 - score), np.where(starts, expected, 1 - expected)
    others = np.column_stack([np.ones(len(n)), expected, seen.lead.to_numpy(float)])
    root = np.sqrt(n)[:, None]
    both = np.column_stack([followed, score])
    choice, outcome = (both - others @ np.linalg.lstsq(root * others, root * both, rcond=1e-9)[0]).T
    spread = n @ choice**2
    if spread < FEWEST / 4:  # who followed the advice is all but fixed by who was playing
        return Effect(games)
    size = float(n @ (choice * outcome) / spread)
    variance = n @ (choice * (outcome - size * choice)) ** 2 / spread**2 * games / (games - 4)
    return Effect(games, size, float(np.sqrt(variance)) + 1e-9)
