"""Writes the headlines at the top of the report. None of them claims more than its confidence interval supports.

Each `*_headline` function returns None if the games have nothing to say on its subject.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..basics.text import format_count, shorten_text
from ..records.batch import DRAWN, LOSS, WIN
from ..stats import intervals, summary_tables
from ..stats.adjusted_scores import UNNAMED_PLAYERS, significance_threshold
from ..stats.move_scores import MIN_GAMES_TO_SHOW, ScoreEstimates, is_mostly_unnamed
from ..stats.pairings import against_others
from ..stats.ratings import RatingFit
from ..stats.report_data import ReportData
from ..stats.summary import Summary
from .text_format import format_interval, format_percent, format_points

_MAX_NAMED_LEADERS = 3
# These two tips are about the advantage of starting, which has its own headline, and are not advice to follow.
_TIPS_ABOUT_STARTING = ["first", "start"]


class Headline(NamedTuple):
    """The report shows the claim in bold, and the evidence after it."""

    claim: str
    evidence: str = ""


class FocusPlayer(NamedTuple):
    """The player that --player chose: what to call them, and a function that says whether a name is theirs."""

    name: str
    matches: Callable[[str], bool]


def write_headlines(data: ReportData, tips: pd.DataFrame | None, focus: FocusPlayer | None) -> list[Headline]:
    """Return the headlines for one rule set. `tips` is the advice table, or None if the games are too few for one."""
    if focus:
        headlines = [focus_player_headline(data, focus)]
    elif data.supports_ratings:
        headlines = [strongest_player_headline(data.rating_fit)]
    else:
        headlines = [leader_headline(data.standings)]

    if tips is None:
        headlines.append(starter_results_headline(data.summary))
    else:
        headlines += [
            starter_advantage_headline(data.first_player),
            best_first_move_headline(data.first_moves),
            tips_headline(tips, is_rated=not is_mostly_unnamed(data.advice_evidence.pairings.rows)),
            length_headline(data.summary),
        ]
    headlines += [thrown_wins_headline(data), unfinished_games_headline(data.summary)]
    return [headline for headline in headlines if headline]


def focus_player_headline(data: ReportData, focus: FocusPlayer) -> Headline | None:
    pairings = against_others(data.advice_evidence.pairings.rows, focus.matches)
    wins, draws, losses = (int(pairings.n[pairings.outcome == outcome].sum()) for outcome in (WIN, DRAWN, LOSS))
    game_count = wins + draws + losses
    if not game_count:
        return None
    name = shorten_text(focus.name)
    results = f"{name} {_describe_results(wins, draws, losses)}"
    if game_count < MIN_GAMES_TO_SHOW:
        return Headline(f"{results}.")
    score, low, high = map(float, intervals.score(wins, draws, losses))
    return Headline(
        f"{name} scored {format_percent(score)} in {format_count(game_count, 'game')}.",
        f"{results}, as X and as O. The score's 95% interval is {format_interval(low, high)}.",
    )


def leader_headline(standings: pd.DataFrame) -> Headline | None:
    """Name the player or players with the most points. A single game has no leader."""
    # Each game counts once for each of its two players.
    is_single_game = standings.games.sum() <= 2
    if is_single_game or len(standings) < 2 or not standings.points.any():
        return None
    first = standings.iloc[0]
    leaders = standings[standings.points == first.points]
    names = [shorten_text(player) for player in leaders.player]
    points = f"{format_points(first.points)} {'points' if first.points > 1 else 'point'}"
    if len(names) == 1:
        return Headline(f"{names[0]} leads with {points} from {format_count(first.games, 'game')}.")
    if len(names) <= _MAX_NAMED_LEADERS:
        subject = f"{', '.join(names[:-1])} and {names[-1]}"
    else:
        subject = f"{len(names):,} players"
    has_tie_break_winner = leaders["rank"].iloc[1] > 1
    tie_break = f"{names[0]} is first on tie-break." if has_tie_break_winner else ""
    return Headline(f"{subject} share the lead with {points}.", tie_break)


def strongest_player_headline(fit: RatingFit) -> Headline | None:
    """Name the player with the highest rating, unless the players form groups that never met and cannot be compared."""
    if fit.group_count > 1:
        return None
    best, second = fit.players.iloc[0], fit.players.iloc[1]
    name = shorten_text(best.player)
    evidence = (
        f"{name} scored {format_points(best.points)} out of {best.games:,}, "
        f"and is rated {best.elo - second.elo:,.0f} Elo above {shorten_text(second.player)}."
    )
    if best.low > fit.players.high.iloc[1:].max():
        return Headline(f"{name} is the strongest of {len(fit.players):,} players.", evidence)
    return Headline(
        f"{name} leads the ratings, but not clearly.", f"{evidence} Another player's interval overlaps theirs."
    )


def starter_results_headline(summary: Summary) -> Headline | None:
    wins, draws, losses = summary.outcomes[WIN:].tolist()
    if wins + draws + losses <= 1:
        return None
    return Headline(f"The player who started {_describe_results(wins, draws, losses)}.")


def starter_advantage_headline(first_player: ScoreEstimates) -> Headline | None:
    """Say whether starting is an advantage, after allowing for the players' strength where that is possible."""
    row = first_player.table.iloc[0]
    game_count = int(row.wins + row.draws + row.losses)
    if game_count < MIN_GAMES_TO_SHOW:
        return None
    as_played = f"The player who started scored {format_percent(row.score)} in {format_count(game_count, 'game')}"
    interval = f"(95% interval {format_interval(row.best_low, row.best_high)})"
    if first_player.unadjusted_reason == UNNAMED_PLAYERS:
        evidence = f"{as_played} {interval}. {describe_missing_adjustment(first_player)}"
    elif first_player.unadjusted_reason:
        return Headline(
            "These games cannot show what starting is worth.",
            f"{as_played}, but that may only reflect how strong the players who started were.",
        )
    else:
        evidence = f"{as_played}. Between equal players, that would be {format_percent(row.best)} {interval}."

    if row.best_low > 0.5:
        return Headline("Starting is an advantage.", evidence)
    if row.best_high < 0.5:
        return Headline("Starting is a disadvantage in these games.", evidence)
    return Headline("These games show no clear advantage in starting.", evidence)


def best_first_move_headline(first_moves: ScoreEstimates) -> Headline | None:
    """Name the first move with the strongest evidence of being better than the rest, and say if that is significant."""
    compared = first_moves.rows_with_enough_games
    if len(compared) < 2:
        return None
    move = compared.iloc[int(compared.lead.to_numpy().argmax())]
    name = f"{move.opening} ({move.first_move})" if move.first_move else move.opening

    # The other moves include those with too few games to be compared on their own.
    other_results = [first_moves.table[column].sum() - move[column] for column in ("wins", "draws", "losses")]
    others_score = float(intervals.score(*other_results)[0])
    as_played = (
        f"scored {format_percent(move.score)} in {format_count(move.wins + move.draws + move.losses, 'game')}, "
        f"against {format_percent(others_score)} for all the others"
    )

    if move.is_clear and first_moves.unadjusted_reason:
        return Headline(
            f"{name} is the first move that most clearly scored well.",
            f"It {as_played}. {describe_missing_adjustment(first_moves)}",
        )
    if move.is_clear:
        return Headline(
            f"{name} is the first move that is most clearly good.",
            f"Between equal players it scores {format_percent(move.best)} "
            f"({format_interval(move.best_low, move.best_high)}), and the others {format_percent(move.others)}. "
            f"In these games it {as_played}.",
        )

    # If another move is significant, it is significantly worse than the rest.
    claim = "No first move is clearly better than the rest." if compared.is_clear.any() else "No first move stands out."
    caveat = f"With {len(compared)} moves to compare, that could be chance."
    if first_moves.unadjusted_reason:
        return Headline(claim, f"{name} {as_played}. {caveat} {describe_missing_adjustment(first_moves)}")
    scores = f"{format_percent(move.best)} between equal players, against {format_percent(move.others)} for the others"
    return Headline(claim, f"The best candidate is {name}, which scores {scores}. {caveat}")


def tips_headline(tips: pd.DataFrame, is_rated: bool) -> Headline | None:
    """Count the tips that clearly hold or fail, after correcting for how many were tested, and quote the clearest.

    `is_rated` says whether the effects allow for the players' ratings.
    """
    tested = tips[~tips.id.isin(_TIPS_ABOUT_STARTING) & tips.effect.notna()]
    z_scores = (tested.effect / (tested.high - tested.effect) * intervals.Z).to_numpy()
    threshold = significance_threshold(len(tested))
    held_count = int((z_scores > threshold).sum())
    failed_count = int((z_scores < -threshold).sum())
    if not held_count + failed_count:
        return None

    verdicts = f"{held_count or 'none'} clearly {'hold' if held_count > 1 else 'holds'} here"
    if failed_count:
        verdicts += f" and {failed_count} clearly {'fail' if failed_count > 1 else 'fails'}"
    clearest = tested.iloc[int(np.abs(z_scores).argmax())]
    change = f"{abs(100 * clearest.effect):.1f} percentage points {'more' if clearest.effect > 0 else 'less'}"
    adjustment = "allowing for their ratings" if is_rated else "not allowing for their strength"
    return Headline(
        f"Of {format_count(len(tested), 'rule-book tip')} tested, {verdicts}.",
        f"The clearest result is that players who acted on the tip “{clearest.advice}” scored {change}, {adjustment}.",
    )


def length_headline(summary: Summary) -> Headline | None:
    lengths = summary_tables.lengths(summary).iloc[0]
    has_mostly_bare_results = round(lengths.mean_plies) < 2
    if has_mostly_bare_results:
        return None
    evidence = f"The shortest had {lengths.shortest:.0f} and the longest {lengths.longest:.0f}."
    finished_count = int(summary.outcomes[WIN:].sum())
    if finished_count >= MIN_GAMES_TO_SHOW:
        evidence += f" Draws make up {format_percent(summary.outcomes[DRAWN] / finished_count)} of the results."
    return Headline(f"A game lasts {lengths.mean_plies:.0f} marks on average, counting both players.", evidence)


def thrown_wins_headline(data: ReportData) -> Headline | None:
    if not data.thrown_wins.games:
        return None
    thrown_count = int(data.thrown_wins.table().thrown_wins.sum())
    analysed_games = format_count(data.thrown_wins.games, "analysed game")
    evidence = f"This covers {analysed_games}, and only positions near the end, where the engine is certain."
    if not thrown_count:
        return Headline("No proved win was thrown away.", evidence)
    return Headline(f"A proved win was thrown away {format_count(thrown_count, 'time')}.", evidence)


def unfinished_games_headline(summary: Summary) -> Headline | None:
    unfinished_count = int(summary.results[0])
    if not unfinished_count:
        return None
    return Headline(
        f"{format_count(unfinished_count, 'game')} had no result.", "Such games do not count towards points or scores."
    )


def describe_missing_adjustment(estimates: ScoreEstimates) -> str:
    """Return a sentence that says why the scores are not adjusted for the players' strength, or "" if they are."""
    return (
        f"No adjustment for strength was possible: {estimates.unadjusted_reason}."
        if estimates.unadjusted_reason
        else ""
    )


def _describe_results(wins: int, draws: int, losses: int) -> str:
    return f"won {wins:,}, drew {draws:,} and lost {losses:,}"
