"""Tests of the report's headlines, against the same numbers computed independently."""

import re

import numpy as np
import pandas as pd
import pytest
from support import results_frame, simulated_league

import uttt_notation as uttt
from uttt_notation.api.inputs import open_collection
from uttt_notation.render import report_headlines
from uttt_notation.stats.report_data import ReportData

POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


def make_report_data(games):
    """Return the accumulated statistics from which a report on these games is written."""
    [data] = open_collection(games, {}).accumulate_with_players(ReportData.from_batch).values()
    return data


def points_by_player(games):
    """Return the points of every game, grouped by player."""
    points = games.result.map(POINTS)
    return pd.concat([points.set_axis(games.X), (1 - points).set_axis(games.O)]).dropna().groupby(level=0)


def parse_number(text):
    """Parse a number as the report prints it, such as "1,204½"."""
    return float(text.replace(",", "").replace("½", ".5"))


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_the_best_first_move_is_compared_with_all_others_including_rare_ones(seed, is_named):
    common = simulated_league(seed, 500, planted=350, moves=3)
    rare = results_frame("p1", "p2", "0-1", np.repeat(["a9", "b9", "c9", "c8", "b8", "e9"], 9))
    games = pd.concat([common, rare, results_frame(["p1"] * 7, "p2", "*", "d6")], ignore_index=True)
    claim, evidence = report_headlines.best_first_move_headline(
        make_report_data(games if is_named else games.drop(columns=["X", "O"])).first_moves
    )
    points, is_best = games.result.map(POINTS), games.moves == "d6"
    assert claim.startswith("d6 (centre board, corner)")
    assert f"{points[is_best].mean():.1%} in {points[is_best].count()} games" in evidence
    assert f"against {points[~is_best].mean():.1%} for all the others" in evidence
    assert ("No adjustment" in evidence) != is_named
    if is_named:
        table = uttt.openings(games).set_index("opening")
        others = table.drop("d6")
        log_odds = np.average(np.log(others.adjusted / (1 - others.adjusted)), weights=others.games)
        assert f"scores {table.adjusted['d6']:.1%}" in evidence
        assert f"the others {1 / (1 + np.exp(-log_odds)):.1%}" in evidence


def test_a_move_that_strong_players_merely_prefer_makes_no_headline():
    games = simulated_league(2, 8000)
    assert (
        report_headlines.best_first_move_headline(make_report_data(games).first_moves).claim
        == "No first move stands out."
    )


@pytest.mark.parametrize("seed", range(3))
def test_headlines_on_the_strongest_player_and_a_chosen_player(seed):
    games = simulated_league(seed, 1500, players=4)
    data, points = make_report_data(games), points_by_player(games)
    claim, evidence = report_headlines.strongest_player_headline(data.rating_fit)
    scored, played, lead = map(parse_number, re.findall(r" ([\d,½]+)", evidence))
    assert (claim, scored, played) == ("p3 is the strongest of 4 players.", points.sum()["p3"], points.count()["p3"])
    assert lead == pytest.approx(120 * 3.4 / 3, abs=50)
    assert (
        "not clearly"
        in report_headlines.strongest_player_headline(
            make_report_data(simulated_league(seed, 200, spread=0)).rating_fit
        ).claim
    )

    claim, evidence = report_headlines.focus_player_headline(
        data, report_headlines.FocusPlayer("p3", lambda name: name == "p3")
    )
    counts = points.get_group("p3").value_counts()
    assert claim == f"p3 scored {points.mean()['p3']:.1%} in {points.count()['p3']} games."
    assert f"won {counts[1]}, drew {counts[0.5]} and lost {counts[0]}" in evidence


@pytest.mark.parametrize("seed", range(12))
def test_headlines_on_the_leader_and_the_starters_results_in_a_few_games(seed):
    games = simulated_league(seed, 12, spread=30)
    data, points = make_report_data(games), points_by_player(games).sum()
    claim, _ = report_headlines.leader_headline(data.standings)
    leaders = set(points.index[points == points.max()])
    assert set(re.findall(r"p\d", claim)) == leaders or claim.startswith(f"{len(leaders)} players")
    assert parse_number(re.search(r"with (\S+) point", claim)[1]) == points.max()
    wins, draws, losses = ((games.result == result).sum() for result in POINTS)
    assert report_headlines.starter_results_headline(data.summary).claim.endswith(
        f"won {wins}, drew {draws} and lost {losses}."
    )


def test_starting_is_credited_only_with_what_the_players_do_not_explain():
    games = simulated_league(2, 6000, players=2, spread=60)
    strong_start = games[(games.X == "p1") | (games.index % 8 == 0)]
    claim, evidence = report_headlines.starter_advantage_headline(make_report_data(strong_start).first_player)
    raw, adjusted = map(float, re.findall(r"([\d.]+)%", evidence)[:2])
    assert raw == pytest.approx(100 * strong_start.result.map(POINTS).mean(), abs=0.05)
    assert (claim, raw > 70, adjusted) == ("Starting is an advantage.", True, pytest.approx(54.3, abs=2.5))
    assert (
        "cannot show"
        in report_headlines.starter_advantage_headline(make_report_data(games[games.X == "p1"]).first_player).claim
    )
    assert (
        "No adjustment"
        in report_headlines.starter_advantage_headline(
            make_report_data(games.drop(columns=["X", "O"])).first_player
        ).evidence
    )
    reversed_games = games.assign(result=games.result.replace({"1-0": "0-1", "0-1": "1-0"}))
    assert (
        "disadvantage"
        in report_headlines.starter_advantage_headline(make_report_data(reversed_games).first_player).claim
    )


def test_headlines_on_lengths_missing_results_and_thrown_wins():
    played = list(uttt.generate(40, seed=3))
    analysed = [uttt.analyse(game, nodes=20_000, simulations=1) for game in played[:5]]
    games = [*analysed, *played[5:], uttt.Game("e5 d6")]
    data, lengths = make_report_data(games), [len(game.moves) for game in games]
    draws = sum(game.result == "1/2-1/2" for game in games) / 40
    assert report_headlines.length_headline(data.summary) == (
        f"A game lasts {np.mean(lengths):.0f} marks on average, counting both players.",
        f"The shortest had 2 and the longest {max(lengths)}. Draws make up {draws:.1%} of the results.",
    )
    assert report_headlines.unfinished_games_headline(data.summary).claim == "1 game had no result."
    thrown = 0
    for game in analysed:
        values = {ply: re.search(r"eval (\S+)\]", texts[0])[1] for ply, texts in game.comments.items() if ply}
        thrown += sum(values.get(ply - 1) == ("0-1", "1-0")[ply % 2] != values[ply] for ply in values if ply > 1)
    assert report_headlines.thrown_wins_headline(data).claim == f"A proved win was thrown away {thrown} times."


def test_tips_count_only_if_significant_after_correcting_for_multiple_tests():
    rows = [
        ("first", "go first", 0.5, 0.4, 0.6),
        ("a", "take the centre", 0.2, 0.1, 0.3),
        ("b", "give no free choice", -0.1, -0.12, -0.08),
        ("c", "barely clear alone", 0.2, 0.01, 0.39),
        ("d", "keep threats", np.nan, np.nan, np.nan),
    ]
    frame = pd.DataFrame(rows, columns=["id", "advice", "effect", "low", "high"])
    claim, evidence = report_headlines.tips_headline(frame, is_rated=True)
    assert claim == "Of 3 rule-book tips tested, 1 clearly holds here and 1 clearly fails."
    assert "“give no free choice” scored 10.0 percentage points less, allowing for their ratings" in evidence
    assert "not allowing" in report_headlines.tips_headline(frame, is_rated=False).evidence
    assert report_headlines.tips_headline(frame.iloc[[0, 3, 3, 4]], is_rated=True) is None
