"""Tests of Elo ratings, mostly on simulated results whose true values are known."""

import numpy as np
import pandas as pd
import pytest
from helpers.example_games import game_between
from support import LEAGUE, random_outcomes, results_frame, slow_except

import uttt_notation as uttt
from uttt_notation.stats import logistic_regression, ratings


@pytest.mark.release
def test_rating_intervals_cover_the_truth():
    rng, truth, covered = np.random.default_rng(1), np.array([-250, -60, 0, 110, 200]), []
    for _ in range(300):
        starters, seconds = rng.integers(0, 5, (2, 400))
        results = random_outcomes(rng, ratings.expected_score(truth[starters] - truth[seconds] + 40))
        rows = pd.DataFrame({"starter": starters, "second": seconds, "outcome": results, "has_starter": 1, "n": 1})
        fit = ratings.fit_ratings(rows)
        players = fit.players.sort_values("player")
        covered.append(
            [*((players.low < truth) & (truth < players.high)), abs(fit.advantage - 40) < 1.96 * fit.advantage_error]
        )
    print(
        f"ratings cover {np.mean(np.array(covered)[:, :5]):.1%}, the advantage {np.mean(np.array(covered)[:, 5]):.1%}"
    )
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 6, abs=0.035)


def test_perfect_scores_get_one_sided_intervals_and_unconnected_players_get_groups():
    pairs = [
        ("top", "a", "1-0"),
        ("b", "top", "0-1"),
        ("a", "b", "1/2-1/2"),
        ("a", "low", "1-0"),
        ("c", "d", "1/2-1/2"),
        ("?", "a", "1-0"),
    ]
    frame = uttt.ratings([game_between(*pair) for pair in pairs * 3]).set_index("player")
    assert (frame.high["top"], frame.low["low"]) == (np.inf, -np.inf)
    assert np.isfinite([frame.low["top"], frame.high["low"], frame.low["a"], frame.high["a"], *frame.elo]).all()
    assert frame.groupby("group").elo.mean().tolist() == pytest.approx([0, 0], abs=1e-6)


def test_the_fit_for_many_players_agrees_with_the_exact_one(monkeypatch):
    rng = np.random.default_rng(3)
    starters, seconds = rng.integers(0, 60, (2, 3000))
    results = pd.DataFrame(
        {
            "starter": starters,
            "second": seconds,
            "outcome": random_outcomes(rng, ratings.expected_score(5.0 * (starters - seconds))),
            "has_starter": 1,
            "n": 1,
        }
    )
    exact = ratings.fit_ratings(results).players
    monkeypatch.setattr(logistic_regression, "MAX_EXACT_PLAYERS", 10)
    pd.testing.assert_frame_equal(ratings.fit_ratings(results).players, exact, atol=3)


def ladder(versions):
    """Return games in which each version wins three of four against the one before, from either side."""
    games = [
        (f"v{new}", f"v{new - 1}", result) if starts else (f"v{new - 1}", f"v{new}", result[::-1])
        for new in range(1, versions)
        for starts in (True, False)
        for result in ("1-0", "1-0", "1-0", "0-1")
    ]
    return results_frame(*zip(*games, strict=True))


@pytest.mark.parametrize("versions", slow_except([400, 2000], [400]))
def test_a_long_ladder_is_fitted_to_its_ends(versions):
    frame = uttt.ratings(ladder(versions))
    assert list(frame.elo) == pytest.approx(
        400 * np.log10(3) * (np.arange(versions)[::-1] - (versions - 1) / 2), abs=0.5
    )


def test_a_fit_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(logistic_regression, "MAX_NEWTON_STEPS", 1)
    with pytest.warns(uttt.ReadWarning, match="did not converge"):
        uttt.ratings(ladder(5))


def test_illegal_games_are_counted_against_the_offender(cli):
    text = '[X "a"] [O "b"] 1. e5 a1 *\n[X "b"] [O "a"] 1. e5 1/2-1/2'
    rows = cli("ratings", "-", "--on-illegal", "forfeit", "--json", input=text, code=1).rows
    assert [(row["player"], row["points"], row["illegal"]) for row in rows] == [("a", 1.5, 0), ("b", 0.5, 1)]


def test_an_anchor_shifts_every_rating_alike():
    plain, anchored = uttt.ratings(LEAGUE), uttt.ratings(LEAGUE, anchor=("Random", 1000))
    shifts = (anchored[["elo", "low", "high"]] - plain[["elo", "low", "high"]]).to_numpy().ravel()
    assert anchored.set_index("player").elo["random"] == 1000
    assert shifts == pytest.approx(np.full(15, shifts[0]))


def test_an_anchor_leaves_players_who_never_met_it_alone():
    games = results_frame(["a", "b", "c", "d"], ["b", "a", "d", "c"], ["1/2-1/2"] * 4)
    with pytest.warns(uttt.ReadWarning) as notes:
        ratings = uttt.ratings(games, anchor=("a", 1500)).set_index("player").elo
    assert ratings.round().to_dict() == {"a": 1500, "b": 1500, "c": 0, "d": 0}
    assert any("not anchored" in str(note.message) for note in notes)


@pytest.mark.parametrize(("anchor", "message"), [("nobody=1", "has no rated game"), ("random", "such as v1=1500")])
def test_a_wrong_anchor_is_refused(cli, anchor, message):
    assert message in cli("ratings", LEAGUE, "--anchor", anchor, code=2).stderr
