"""The report's headline sentences. Each claims no more than its interval supports."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..basics.text import format_count, shorten_text
from ..records.batch import DRAWN, LOSS, WIN
from ..stats import intervals, summary_tables
from ..stats.adjusted_scores import UNNAMED, significance_threshold
from ..stats.move_scores import FEWEST_GAMES, ScoreEstimates, is_mostly_unnamed
from ..stats.pairings import against_others
from ..stats.ratings import RatingFit
from ..stats.report_data import ReportData
from ..stats.summary import Summary
from .text_format import format_interval, format_percent, format_points

_MOST_LEADERS = 3


class Headline(NamedTuple):
    """The claim is shown in bold, and the evidence after it."""

    claim: str
    evidence: str = ""


class FocusPlayer(NamedTuple):
    """The player whose games were chosen: what to call them, and a test of names."""

    name: str
    is_meant: Callable[[str], bool]


def headlines(study: ReportData, advice: pd.DataFrame | None, focus: FocusPlayer | None) -> list[Headline]:
    """With no `advice`, the games are too few for more than counting."""
    if focus:
        found = [own_score(study, focus)]
    else:
        found = [strongest(study.rating_fit) if study.supports_ratings else leader(study.standings)]
    if advice is None:
        found.append(starters_tally(study.summary))
    else:
        is_rated = not is_mostly_unnamed(study.evidence.pairings.rows)
        found += [starting(study.first_player), best_first_move(study.first_moves), tips(advice, is_rated)]
        found.append(length(study.summary))
    return [finding for finding in (*found, thrown_wins(study), undecided(study.summary)) if finding]


def _tally(wins: int, draws: int, losses: int) -> str:
    return f"won {wins:,}, drew {draws:,} and lost {losses:,}"


def own_score(study: ReportData, focus: FocusPlayer) -> Headline | None:
    games = against_others(study.evidence.pairings.rows, focus.is_meant)
    wins, draws, losses = (int(games.n[games.outcome == outcome].sum()) for outcome in (WIN, DRAWN, LOSS))
    total, name = wins + draws + losses, shorten_text(focus.name)
    if total < FEWEST_GAMES:
        return Headline(f"{name} {_tally(wins, draws, losses)}.") if total else None
    score, low, high = map(float, intervals.score(wins, draws, losses))
    evidence = f"{name} {_tally(wins, draws, losses)}, on either side (95% interval {format_interval(low, high)})."
    return Headline(f"{name} scored {format_percent(score)} in {format_count(total, 'game')}.", evidence)


def leader(standings: pd.DataFrame) -> Headline | None:
    if standings.games.sum() <= 2 or len(standings) < 2 or not standings.points.any():
        return None
    top = standings[standings.points == standings.points.iloc[0]]
    first, amount = top.iloc[0], f"{format_points(top.points.iloc[0])} point{'s' * bool(top.points.iloc[0] > 1)}"
    if len(top) == 1:
        return Headline(f"{shorten_text(first.player)} leads with {amount} from {format_count(first.games, 'game')}.")
    *others, last = map(shorten_text, top.player)
    names = f"{', '.join(others)} and {last}" if len(top) <= _MOST_LEADERS else f"{len(top):,} players"
    tie_break = f"{shorten_text(first.player)} is first on tie-break." if top["rank"].iloc[1] > 1 else ""
    return Headline(f"{names} share the lead with {amount}.", tie_break)


def strongest(rated: RatingFit) -> Headline | None:
    if rated.groups > 1:
        return None
    best, second = rated.players.iloc[0], rated.players.iloc[1]
    name, other = shorten_text(best.player), shorten_text(second.player)
    evidence = f"{name} scored {format_points(best.points)} out of {best.games:,}, "
    evidence += f"and rates {best.elo - second.elo:,.0f} Elo above {other}"
    if best.low > rated.players.high.iloc[1:].max():
        return Headline(f"{name} is the strongest of {len(rated.players):,} players.", f"{evidence}.")
    return Headline(f"{name} leads the ratings, but not clearly.", f"{evidence}; another player's interval overlaps.")


def starters_tally(summary: Summary) -> Headline | None:
    wins, draws, losses = summary.outcomes[WIN:].tolist()
    return Headline(f"The player who started {_tally(wins, draws, losses)}.") if wins + draws + losses > 1 else None


def starting(first_player: ScoreEstimates) -> Headline | None:
    row = first_player.table.iloc[0]
    games = int(row.wins + row.draws + row.losses)
    if games < FEWEST_GAMES:
        return None
    raw = f"The starter scored {format_percent(row.score)} in {format_count(games, 'game')}"
    interval = f"(95% interval {format_interval(row.best_low, row.best_high)})"
    if first_player.why_raw == UNNAMED:
        evidence = f"{raw} {interval}. {_no_adjustment(first_player)}"
    elif first_player.why_raw:
        return Headline("These games cannot show what starting is worth.", f"{raw}, but that may be who started.")
    else:
        evidence = f"{raw}; between equal players that is {format_percent(row.best)} {interval}."
    if row.best_low > 0.5:
        return Headline("Starting is an advantage.", evidence)
    if row.best_high < 0.5:
        return Headline("Starting is a disadvantage in these games.", evidence)
    return Headline("These games show no clear advantage in starting.", evidence)


def _no_adjustment(appraisal: ScoreEstimates) -> str:
    return f"No adjustment for strength was possible: {appraisal.why_raw}."


def best_first_move(first_moves: ScoreEstimates) -> Headline | None:
    table, judged = first_moves.table, first_moves.judged
    if len(judged) < 2:
        return None
    best = judged.iloc[int(judged.lead.to_numpy().argmax())]
    name = f"{best.opening} ({best.first_move})" if best.first_move else best.opening
    rest = intervals.score(*(table[column].sum() - best[column] for column in ("wins", "draws", "losses")))[0]
    games = format_count(best.wins + best.draws + best.losses, "game")
    raw = f"scored {format_percent(best.score)} in {games}, against {format_percent(float(rest))} for all the others"
    if best.is_clear and first_moves.why_raw:
        return Headline(f"{name} most clearly scored well as a first move.", f"It {raw}. {_no_adjustment(first_moves)}")
    if best.is_clear:
        evidence = f"Between equal players it scores {format_percent(best.best)} ({format_interval(best.best_low, best.best_high)}), "
        evidence += f"and the others {format_percent(best.others)}. As played, it {raw}."
        return Headline(f"{name} is the clearest good first move.", evidence)
    claim = "No first move is clearly better than the rest." if judged.is_clear.any() else "No first move stands out."
    chance = f"among {len(judged)} moves that could be chance"
    if first_moves.why_raw:
        return Headline(claim, f"{name} {raw}, but {chance}. {_no_adjustment(first_moves)}")
    scores = f"{format_percent(best.best)} against {format_percent(best.others)} for the others"
    return Headline(claim, f"Between equal players the likeliest is {name}, with {scores}, but {chance}.")


def tips(advice: pd.DataFrame, is_rated: bool) -> Headline | None:
    """Only a verdict that allows for the number of tips makes a headline."""
    tested = advice[~advice.id.isin(["first", "start"]) & advice.effect.notna()]
    leads = (tested.effect / (tested.high - tested.effect) * intervals.Z).to_numpy()
    bar = significance_threshold(len(tested))
    held, failed = int((leads > bar).sum()), int((leads < -bar).sum())
    if not held + failed:
        return None
    claim = (
        f"Of {format_count(len(tested), 'rule-book tip')} tested, {held or 'none'} clearly hold{'s' * (held < 2)} here"
    )
    claim += f" and {failed} clearly {'fails' if failed == 1 else 'fail'}." if failed else "."
    row = tested.iloc[int(np.abs(leads).argmax())]
    change = f"{abs(100 * row.effect):.1f} percentage points {'more' if row.effect > 0 else 'less'}"
    allowing = "allowing for their ratings" if is_rated else "not allowing for who they were"
    return Headline(claim, f"The clearest: players who followed “{row.advice}” scored {change}, {allowing}.")


def length(summary: Summary) -> Headline | None:
    row = summary_tables.lengths(summary).iloc[0]
    if round(row.mean_plies) < 2:  # little but results was recorded
        return None
    evidence = f"The shortest took {row.shortest:.0f} and the longest {row.longest:.0f} plies."
    if (scored := int(summary.outcomes[WIN:].sum())) >= FEWEST_GAMES:
        evidence += f" {format_percent(summary.outcomes[DRAWN] / scored)} of the results are draws."
    return Headline(f"A game lasts {row.mean_plies:.0f} plies on average.", evidence)


def thrown_wins(study: ReportData) -> Headline | None:
    if not study.review.games:
        return None
    thrown = int(study.review.table().thrown_wins.sum())
    evidence = f"That is in {format_count(study.review.games, 'analysed game')}, as far back as the solver reached."
    return Headline(f"A proved win was thrown away {format_count(thrown, 'time')}.", evidence)


def undecided(summary: Summary) -> Headline | None:
    games = int(summary.results[0])
    return (
        Headline(f"{format_count(games, 'game')} had no result.", "Such games give no points or scores.")
        if games
        else None
    )
