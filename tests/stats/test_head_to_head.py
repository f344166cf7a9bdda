"""Tests of `compare`, which compares two players, and of its sequential probability ratio test (SPRT)."""

import numpy as np
import pytest
from scipy.optimize import minimize
from support import random_moves, random_outcomes, results_frame

import uttt_notation as uttt
from uttt_notation.stats import head_to_head, ratings
from uttt_notation.stats.pairings import POINTS
from uttt_notation.stats.sprt import MODELS, Sprt


def best_likelihood(counts, elo, model):
    """Return the highest log-likelihood of the counts among distributions with this Elo, found by SciPy."""
    scores = np.linspace(0, 1, len(counts))

    def excess(probabilities):
        mean = probabilities @ scores
        if model == "logistic":
            return mean - 1 / (1 + 10 ** (-elo / 400))
        deviation_of_a_game = np.sqrt(len(counts) // 2 * probabilities @ (scores - mean) ** 2)
        return mean - 0.5 - deviation_of_a_game * elo * np.log(10) / 800

    observed = counts / counts.sum()
    constraints = [{"type": "eq", "fun": excess}, {"type": "eq", "fun": lambda probabilities: probabilities.sum() - 1}]
    options = {"bounds": [(1e-9, 1)] * len(observed), "constraints": constraints, "tol": 1e-13}
    return -minimize(lambda probabilities: -observed @ np.log(probabilities), observed, **options).fun * counts.sum()


def one_sided_match(pairs):
    """Return a match in which the player "a" wins both games of each opening."""
    return results_frame(
        ["a", "b"] * pairs, ["b", "a"] * pairs, ["1-0", "0-1"] * pairs, Opening=np.arange(2 * pairs) // 2
    )


@pytest.mark.release
def test_comparison_intervals_cover_the_truth_with_lopsided_openings():
    rng, covered, widths = np.random.default_rng(2), [], []
    bias = np.linspace(-500, 500, 201)
    mean = np.mean([ratings.expected_score(30 + bias), ratings.expected_score(30 - bias)])
    for _ in range(400):
        opening = rng.choice(bias, 150)
        both = [POINTS[random_outcomes(rng, ratings.expected_score(30 + sign * opening))] for sign in (1, -1)]
        paired, single = (
            head_to_head._compute_statistics(sum(both), np.full(150, 2), Sprt(0, 10, "logistic")),
            head_to_head._compute_statistics(np.concatenate(both), np.ones(300), Sprt(0, 10, "logistic")),
        )
        covered.append(paired["low"] < head_to_head._score_to_elo(mean) < paired["high"])
        widths.append((paired["high"] - paired["low"]) / (single["high"] - single["low"]))
    print(f"comparisons cover {np.mean(covered):.1%}")
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
    assert np.mean(widths) < 0.85


def test_compare_pairs_openings_and_warns_of_repeats(cli, tmp_path):
    games = [
        (x, o, "1-0" if x == "new" or seed % 2 else "0-1", " ".join(random_moves(seed=seed % 190, plies=4)))
        for seed in range(200)
        for x, o in (("new", "old"), ("old", "new"))
    ]
    uttt.write(results_frame(*zip(*games, strict=True)), "match.upgn")
    result = cli("compare", "match.upgn", "--sprt", 0, 20, "--json")
    assert {"wins": 300, "losses": 100, "pairs": 200, "verdict": "H1"}.items() <= result.rows[0].items()
    assert result.rows[0]["elo"] == pytest.approx(190.8, abs=0.1)
    assert "repeat" in result.stderr
    assert cli("compare", "match.upgn", "--players", "old", "new", "--json").rows[0]["verdict"] == "H0"


@pytest.mark.parametrize(
    ("opponent", "message"),
    [("Cy", "Ada and Cy never play each other"), ("cy", "never play each other"), ("Cyy", "is called 'Cyy'")],
)
def test_compare_tells_a_mistyped_name_from_players_who_never_met(cli, opponent, message):
    games = '[X "Ada"] [O "Ben"] 1. e5 1-0\n\n[X "Ben"] [O "Cy"] 1. e5 1-0\n'
    assert message in cli("compare", "-", "--players", "Ada", opponent, input=games, code=2).stderr


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("counts", [[40, 100, 65], [9, 60, 170, 85, 12], [30, 8, 5, 2, 1]])
@pytest.mark.parametrize("bounds", [(0, 5), (-20, 60)])
def test_the_likelihood_ratio_matches_a_general_optimiser(counts, bounds, model):
    counts = np.array(counts)
    lower, upper = (best_likelihood(counts, elo, model) for elo in bounds)
    assert Sprt(*bounds, model).llr(counts) == pytest.approx(upper - lower, abs=0.002)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("counts", [[0, 0, 0, 0, 500], [0, 0, 7, 0, 0], [1, 0, 0], [0, 10**6, 0]])
def test_one_sided_results_and_wide_bounds_give_a_number(counts, model):
    assert np.isfinite(Sprt(-2000, 2000, model).llr(np.array(counts)))


def test_winning_all_of_a_short_match_decides_nothing(cli):
    uttt.write(one_sided_match(30), "match.upgn")
    [row] = cli("compare", "match.upgn", "--json").rows
    assert (row["pairs"], row["verdict"]) == (30, "continue")
    assert row["llr"] == pytest.approx(30 * np.log(2 / (1 + 10 ** (-10 / 400))), abs=0.001)
    assert uttt.compare(one_sided_match(110)).verdict[0] == "H1"
    assert "normalised Elo" in cli("compare", "match.upgn", "--sprt-model", "normalized").stdout
    assert "logistic or normalised" in cli("compare", "match.upgn", "--sprt-model", "bayes", code=2).stderr


def test_a_one_sided_match_is_called_clear_even_if_the_test_has_no_verdict(cli):
    uttt.write(one_sided_match(10), "match.upgn")
    for players, side in ((["b", "a"], "below"), (["a", "b"], "above")):
        text = " ".join(cli("compare", "match.upgn", "--players", *players).stdout.split())
        assert "a is clearly stronger" in text
        assert f"already lies {side} both" in text
        assert "continue" not in text
    uttt.write(results_frame(["a", "b"] * 5, ["b", "a"] * 5, "1-0"), "even.upgn")
    text = cli("compare", "even.upgn").stdout
    assert ("Neither player is clearly stronger" in text, "continue" in text) == (True, True)


def test_unpaired_games_add_their_own_evidence():
    games = one_sided_match(30)
    games.loc[40:, "Opening"] = range(100, 120)
    row = uttt.compare(games).iloc[0]
    assert (row.pairs, row.llr) == (20, pytest.approx((20 + 20) * np.log(2 / (1 + 10 ** (-10 / 400))), abs=0.001))


def test_a_match_of_repeated_games_gives_no_real_verdict(cli):
    pair = [
        uttt.Game("e5 d6", result="1-0", tags={"X": "a", "O": "b"}),
        uttt.Game("e5 e6", result="0-1", tags={"X": "b", "O": "a"}),
    ]
    uttt.write(pair * 100, "repeats.upgn")
    output = cli("compare", "repeats.upgn").stdout
    assert ("only 2 of the games differ" in output, "no real verdict" in output, "clearly" in output) == (
        True,
        True,
        False,
    )
