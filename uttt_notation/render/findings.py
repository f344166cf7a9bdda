"""The report's headline sentences. Each claims no more than its interval supports."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from ..basics.text import counted
from ..records.batch import DRAWN, LOSS, WIN
from ..stats import intervals, tables
from ..stats.ratings import Fit
from ..stats.study import Study
from ..stats.summary import Summary
from .heatmaps import FEWEST_GAMES
from .words import between, label, percent

# The claim is shown in bold, and the evidence after it.
Finding = tuple[str, str]


def findings(study: Study, rated: Fit, advice: pd.DataFrame) -> list[Finding]:
    found = [
        _players(rated),
        _first_player(study.summary, advice),
        _first_moves(study.summary),
        _advice(advice),
        _length(study.summary),
        _thrown_wins(study),
    ]
    return [finding for finding in found if finding]


def _players(rated: Fit) -> Finding | None:
    if len(rated.players) < 2 or rated.groups > 1:
        return None
    best, second = rated.players.iloc[0], rated.players.iloc[1]
    name, other = label(best.player), label(second.player)
    evidence = f"{best.points:,.10g} out of {best.games:,}, "
    evidence += f"and rates {best.elo - second.elo:.0f} Elo above {other}"
    if best.low > second.high:
        return f"{name} is the strongest of {len(rated.players):,} players.", f"It scored {evidence}."
    return f"{name} leads the ratings, but not clearly.", f"It scored {evidence}; their intervals overlap."


def _first_player(summary: Summary, advice: pd.DataFrame) -> Finding:
    wins, draws, losses = (int(summary.outcomes[outcome]) for outcome in (WIN, DRAWN, LOSS))
    if not wins + draws + losses:
        return "No game has a result.", "So there are no scores or ratings, only lengths and heatmaps."
    score, low, high = map(float, intervals.score(wins, draws, losses))
    evidence = f"The starter scored {percent(score)} in {counted(wins + draws + losses, 'game')} "
    evidence += f"(95% interval {between(low, high)})"
    row = advice.iloc[0]
    if pd.notna(row.effect) and abs(row.effect + 0.5 - score) > 0.002:
        evidence += f"; between equal players that would be {percent(row.effect + 0.5)} "
        evidence += f"({between(row.low + 0.5, row.high + 0.5)})"
    claims = {"supported": "Starting is an advantage.", "contradicted": "Starting is a disadvantage in these games."}
    return claims.get(row.verdict, "These games show no clear advantage in starting."), evidence + "."


def _first_moves(summary: Summary) -> Finding | None:
    table = tables.openings(Summary(**{**vars(summary), "deeper": 0}))
    table = table[table.wins + table.draws + table.losses >= FEWEST_GAMES]
    if len(table) < 2:
        return None
    rest, low, high = intervals.score(*(table[column].sum() - table[column] for column in ("wins", "draws", "losses")))
    errors = np.hypot(table.high - table.low, high - low) / (2 * intervals.Z)
    leads = ((table.score - rest) / errors).to_numpy()
    place = int(leads.argmax())
    best = table.iloc[place]
    name = f"{best.opening} ({best.first_move})" if best.first_move else best.opening
    evidence = f"{percent(best.score)} in {counted(best.games, 'game')}, against {percent(rest[place])} for the others"
    # The best of many is expected to look good, so it must clear a bar that allows for their number.
    if leads[place] > NormalDist().inv_cdf(1 - 0.025 / len(table)):
        return f"{name} is the clearest good first move.", f"It scored {evidence}, not allowing for who played it."
    return "No first move stands out.", f"{name} scored {evidence}, but among {len(table)} moves that could be chance."


def _advice(advice: pd.DataFrame) -> Finding | None:
    tested = advice[~advice.id.isin(["first", "start"])]
    held, failed = (tested[tested.verdict == verdict] for verdict in ("supported", "contradicted"))
    if held.empty and failed.empty:
        return None
    claim = f"Of {len(tested)} rule-book tips on how to play, "
    claim += f"{len(held)} {'holds' if len(held) == 1 else 'hold'} here"
    claim += f" and {len(failed)} {'fails' if len(failed) == 1 else 'fail'}." if len(failed) else "."
    row = tested.iloc[int(np.nanargmax(np.maximum(tested.low, -tested.high)))]
    change = f"{abs(100 * row.effect):.1f} percentage points {'more' if row.effect > 0 else 'less'}"
    return claim, f"The clearest: players who followed “{row.advice}” scored {change}, allowing for their ratings."


def _length(summary: Summary) -> Finding:
    row = tables.lengths(summary).iloc[0]
    evidence = f"The shortest took {row.shortest:.0f} and the longest {row.longest:.0f} plies."
    if scored := int(summary.outcomes[WIN:].sum()):
        evidence += f" {percent(summary.outcomes[DRAWN] / scored)} of the results are draws."
    return f"A game lasts {row.mean_plies:.0f} plies on average.", evidence


def _thrown_wins(study: Study) -> Finding | None:
    if not study.review.games:
        return None
    thrown = int(study.review.table().thrown_wins.sum())
    evidence = f"That is in {counted(study.review.games, 'analysed game')}, as far back as the solver reached."
    return f"A proved win was thrown away {counted(thrown, 'time')}.", evidence
