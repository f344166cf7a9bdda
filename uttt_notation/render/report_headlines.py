"""Writes the headlines at the top of the report. None of them claims more than its confidence interval supports.

Each headline is made from the same rows as the table or chart that backs it, so the two cannot disagree. Each
`*_headline` function returns None if the games have nothing to say on its subject.
"""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from ..basics.text import format_count, shorten_text
from ..game.state import DRAW, NO_RESULT
from ..records.batch import DRAWN, LOSS, WIN
from ..stats import intervals, summary_tables
from ..stats.adjusted_scores import UNNAMED_PLAYERS
from ..stats.advice import CONTRADICTED, SUPPORTED
from ..stats.advice_effects import MIN_GAMES
from ..stats.mirror_images import first_move_name
from ..stats.move_scores import MIN_GAMES_TO_SHOW, ScoreEstimates
from ..stats.pairings import against_others
from ..stats.report_data import ReportData
from ..stats.summary import Summary
from ..theory.opening_theory import format_opening, load_theory
from ..theory.rule_sets import describe_known_results
from .move_names import moves_in_notation, table_in_notation
from .text_format import format_interval, format_percent, format_points, format_value

_MAX_NAMED_LEADERS = 3
_STARTING_IS_UNKNOWN = "These games cannot show what starting is worth."
# A bot that claimed a win in at least this share of its lost games is likely to have a fault.
_SUSPECT_CLAIM_SHARE = 0.15


class Headline(NamedTuple):
    """The report shows the claim in bold, and the evidence after it."""

    claim: str
    evidence: str = ""


class FocusPlayer(NamedTuple):
    """The player that --player chose: what to call them, and a function that says whether a name is theirs."""

    name: str
    matches: Callable[[str], bool]


def write_headlines(
    data: ReportData, tips: pd.DataFrame | None, focus: FocusPlayer | None, notation: str
) -> list[Headline]:
    """Return the headlines for one rule set. `tips` has the listed rows of advice, or is None for a hand-out."""
    if focus:
        headlines = [focus_player_headline(data, focus)]
    elif data.supports_ratings:
        headlines = [strongest_player_headline(data)]
    else:
        headlines = [leader_headline(data.standings)]
    headlines.append(lost_claims_headline(data.claims_table))

    if tips is None:
        headlines.append(starter_results_headline(data.summary))
    else:
        headlines += [
            starter_advantage_headline(data.first_player, data.advice_evidence.pairings.imposed_openings_caveat),
            best_opening_headline(data.openings, notation),
            theory_headline(data, notation),
            tips_headline(tips),
            length_headline(data.summary),
        ]
    headlines += [Headline("These rules are solved.", sentence) for sentence in describe_known_results(data.rules)]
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


def strongest_player_headline(data: ReportData) -> Headline | None:
    """Name the player with the highest rating, unless the players form groups that never met and cannot be compared."""
    fit = data.rating_fit
    if fit.group_count > 1:
        return None
    best, second = fit.players.iloc[0], fit.players.iloc[1]
    name = shorten_text(best.player)
    rival_row = int(data.leader_superiority.argmin())
    rival = shorten_text(fit.players.player[rival_row])
    superiority = data.leader_superiority[rival_row]
    evidence = (
        f"{name} scored {format_points(best.points)} out of {best.games:,}, "
        f"and is rated {best.elo - second.elo:,.0f} Elo above {shorten_text(second.player)}. "
        f"The likelihood of being stronger than {rival} is {format_percent(superiority)}."
    )
    if superiority >= intervals.CLEAR_SUPERIORITY:
        strongest = "stronger" if len(fit.players) == 2 else "strongest"
        return Headline(f"{name} is the {strongest} of {len(fit.players):,} players.", evidence)
    # The ratings use every game, so they may be less certain than the games between these two alone.
    comparison = data.compare_with_leader(rival_row)
    if comparison and comparison["los"] >= intervals.CLEAR_SUPERIORITY:
        evidence += f" From their {format_count(comparison['games'], 'game')} against each other alone"
        evidence += f", it is {format_percent(comparison['los'])}."
        return Headline(f"{name} leads the ratings, and clearly beat {rival}.", evidence)
    return Headline(f"{name} leads the ratings, but not clearly.", evidence)


def lost_claims_headline(claims: pd.DataFrame) -> Headline | None:
    """Name the bot that most often lost after claiming a win, if that was more than a rare accident."""
    suspects = claims[(claims.claimed_and_lost > 1) & (claims.claimed_and_lost >= _SUSPECT_CLAIM_SHARE * claims.losses)]
    if suspects.empty:
        return None
    bot = suspects.iloc[0]
    if bot.false_claims:
        evidence = f"Of its {bot.proved_claims:,} claims in proved positions, {bot.false_claims:,} were false. "
        evidence += "Look for a fault in how it scores the end of a game."
    elif bot.proved_claims:
        evidence = "No claim is proved to be false, so look at what it did after finding the win."
    else:
        evidence = "The command uttt analyse can show whether those claims were false, or the wins were thrown away."
    name = shorten_text(bot.player)
    return Headline(f"{name} claimed a win in {bot.claimed_and_lost:,} of its {bot.losses:,} losses.", evidence)


def starter_results_headline(summary: Summary) -> Headline | None:
    wins, draws, losses = summary.outcomes[WIN:].tolist()
    if wins + draws + losses <= 1:
        return None
    return Headline(f"The player who started {_describe_results(wins, draws, losses)}.")


def starter_advantage_headline(first_player: ScoreEstimates, imposed_caveat: str | None = None) -> Headline | None:
    """Say whether starting is an advantage, after allowing for the players' strength where that is possible."""
    row = first_player.table.iloc[0]
    game_count = int(row.wins + row.draws + row.losses)
    if game_count < MIN_GAMES:
        return None
    as_played = f"The player who started scored {format_percent(row.score)} in {format_count(game_count, 'game')}"
    interval = f"(95% interval {format_interval(row.best_low, row.best_high)})"
    if imposed_caveat:
        return Headline(_STARTING_IS_UNKNOWN, f"{as_played}, but {imposed_caveat}.")
    if first_player.unadjusted_reason == UNNAMED_PLAYERS:
        evidence = f"{as_played} {interval}. {describe_missing_adjustment(first_player)}"
    elif first_player.unadjusted_reason:
        return Headline(
            _STARTING_IS_UNKNOWN,
            f"{as_played}, but that may only reflect how strong the players who started were.",
        )
    else:
        evidence = f"{as_played}. Between equal players, that would be {format_percent(row.best)} {interval}."

    if row.best_low > 0.5:
        return Headline("Starting is an advantage.", evidence)
    if row.best_high < 0.5:
        return Headline("Starting is a disadvantage in these games.", evidence)
    return Headline("These games show no clear advantage in starting.", evidence)


def best_opening_headline(openings: ScoreEstimates, notation: str = "grid") -> Headline | None:
    """Name the opening that the chart of openings puts first, and say whether it is clearly better than the rest."""
    ranking = table_in_notation(openings.ranking, notation)
    if len(ranking) < 2:
        return None
    top = ranking.iloc[0]
    is_one_move = " " not in top.opening
    noun = "first move" if is_one_move else "opening"
    name = f"{top.opening} ({top.first_move})" if is_one_move and top.first_move else top.opening

    # The other openings include those with too few games to be compared on their own.
    other_results = [openings.table[column].sum() - top[column] for column in ("wins", "draws", "losses")]
    others_score = float(intervals.score(*other_results)[0])
    as_played = (
        f"scored {format_percent(top.score)} in {format_count(top.wins + top.draws + top.losses, 'game')}, "
        f"against {format_percent(others_score)} for all the others"
    )
    if openings.unadjusted_reason:
        evidence = f"It {as_played}. {describe_missing_adjustment(openings)}"
    else:
        evidence = (
            f"Between equal players it scores {format_percent(top.best)} "
            f"({format_interval(top.best_low, top.best_high)}), and the others {format_percent(top.others)}. "
            f"In these games it {as_played}."
        )

    clearly_good = ranking[ranking.is_clear & (ranking.lead > 0)].opening.tolist()
    if top.opening in clearly_good:
        return Headline(f"{name} tops the chart of {noun}s, and is clearly above the mean.", evidence)
    if clearly_good:
        evidence += f" The best one that is clearly above the mean is {clearly_good[0]}."
    return Headline(f"{name} tops the chart of {noun}s, but that could be chance.", evidence)


def theory_headline(data: ReportData, notation: str) -> Headline | None:
    """Name the best first move in theory, and say how these games used it."""
    theory = load_theory(data.rules)
    first_moves = data.first_moves.table
    if theory is None or first_moves.empty:
        return None
    best_line = theory.lines[()]
    square = best_line.moves[0]
    if best_line.value == 1:
        evidence = "It is a proved win."
    else:
        evidence = f"The engine gives the starter {format_value(best_line.value)} of the points after it."
    if square not in first_moves.index:
        evidence += " None of these games opens with it."
    else:
        [row] = first_moves.loc[[square]].to_dict("records")
        evidence += f" It opens {format_percent(row['share'])} of these games"
        scoring = "as played" if data.first_moves.unadjusted_reason else "between equal players"
        evidence += f", where it scores {format_percent(row['best'])} {scoring}." if row["has_enough_games"] else "."
    name = f"{moves_in_notation(format_opening([square]), notation)} ({first_move_name(square)})"
    return Headline(f"In theory the best first move is {name}.", evidence)


def tips_headline(tips: pd.DataFrame) -> Headline | None:
    """Count the verdicts of the tips that the report lists, and quote the one with the largest clear effect."""
    clear_tips = tips[tips.verdict.isin([SUPPORTED, CONTRADICTED])]
    # If only the advantage of starting was tested, its own headline has said it all.
    if clear_tips.empty or len(tips) < 2:
        return None
    supported_count = int((tips.verdict == SUPPORTED).sum())
    verdicts = f"{supported_count or 'none'} {'are' if supported_count > 1 else 'is'} {SUPPORTED}"
    if contradicted_count := len(clear_tips) - supported_count:
        verdicts += f" and {contradicted_count} {'are' if contradicted_count > 1 else 'is'} {CONTRADICTED}"
    largest = clear_tips.iloc[int(clear_tips.effect.abs().argmax())]
    change = f"{'gains' if largest.effect > 0 else 'costs'} {abs(100 * largest.effect):.1f} percentage points of score"
    return Headline(
        f"Of {len(tips)} rule-book tips tested, {verdicts}.",
        f"The largest clear effect is that of “{largest.advice}”. Following it {change}.",
    )


def length_headline(summary: Summary) -> Headline | None:
    lengths = summary_tables.lengths(summary).iloc[0]
    has_mostly_bare_results = round(lengths.mean_plies) < 2
    if has_mostly_bare_results:
        return None
    evidence = f"The shortest had {lengths.shortest:.0f} and the longest {lengths.longest:.0f}."
    finished_count = summary.games - int(summary.results[NO_RESULT])
    if finished_count >= MIN_GAMES_TO_SHOW:
        evidence += f" Draws make up {format_percent(summary.results[DRAW] / finished_count)} of the results."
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
