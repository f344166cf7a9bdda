"""Ratings, comparisons and advice, on simulated results whose truth is known."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import outcomes, random_game, results_frame

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree, games_to_batch
from uttt_notation.game.rules import STANDARD, parse_rules
from uttt_notation.records.batch import Batch
from uttt_notation.referee.trees_to_batch import trees_to_batch
from uttt_notation.stats import advice, advice_opportunities, head_to_head, logistic_regression, ratings, repeated_games
from uttt_notation.stats.pairings import POINTS
from uttt_notation.stats.sprt import Sprt


@pytest.mark.release
def test_rating_intervals_cover_the_truth():
    chance, truth, covered = np.random.default_rng(1), np.array([-250, -60, 0, 110, 200]), []
    for _ in range(300):
        one, other = chance.integers(0, 5, (2, 400))
        results = outcomes(chance, ratings.expected_score(truth[one] - truth[other] + 40))
        fit = ratings.fit_ratings(pd.DataFrame({"starter": one, "second": other, "outcome": results, "n": 1}))
        players = fit.players.sort_values("player")
        covered.append(
            [*((players.low < truth) & (truth < players.high)), abs(fit.advantage - 40) < 1.96 * fit.advantage_error]
        )
    print(
        f"ratings cover {np.mean(np.array(covered)[:, :5]):.1%}, the advantage {np.mean(np.array(covered)[:, 5]):.1%}"
    )
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 6, abs=0.035)


@pytest.mark.release
def test_comparison_intervals_cover_the_truth_with_lopsided_openings():
    chance, covered, widths = np.random.default_rng(2), [], []
    bias = np.linspace(-500, 500, 201)
    mean = np.mean([ratings.expected_score(30 + bias), ratings.expected_score(30 - bias)])
    for _ in range(400):
        opening = chance.choice(bias, 150)
        both = [POINTS[outcomes(chance, ratings.expected_score(30 + sign * opening))] for sign in (1, -1)]
        paired, single = (
            head_to_head._tested(sum(both), np.full(150, 2), Sprt(0, 10, "logistic")),
            head_to_head._tested(np.concatenate(both), np.ones(300), Sprt(0, 10, "logistic")),
        )
        covered.append(paired["low"] < head_to_head._elo(mean) < paired["high"])
        widths.append((paired["high"] - paired["low"]) / (single["high"] - single["low"]))
    print(f"comparisons cover {np.mean(covered):.1%}")
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
    assert np.mean(widths) < 0.85


def meeting(x, o, result, moves=()):
    return uttt.Game(moves, result=result, tags={"X": x, "O": o})


def test_perfect_players_get_bounds_and_strangers_get_groups():
    pairs = [
        ("top", "a", "1-0"),
        ("b", "top", "0-1"),
        ("a", "b", "1/2-1/2"),
        ("a", "low", "1-0"),
        ("c", "d", "1/2-1/2"),
        ("?", "a", "1-0"),
    ]
    frame = uttt.ratings([meeting(*pair) for pair in pairs * 3]).set_index("player")
    assert (frame.high["top"], frame.low["low"]) == (np.inf, -np.inf)
    assert np.isfinite([frame.low["top"], frame.high["low"], frame.low["a"], frame.high["a"], *frame.elo]).all()
    assert frame.groupby("group").elo.mean().tolist() == pytest.approx([0, 0], abs=1e-6)


def test_the_fit_for_many_players_agrees_with_the_exact_one(monkeypatch):
    chance = np.random.default_rng(3)
    one, other = chance.integers(0, 60, (2, 3000))
    scored = pd.DataFrame(
        {
            "starter": one,
            "second": other,
            "outcome": outcomes(chance, ratings.expected_score(5.0 * (one - other))),
            "n": 1,
        }
    )
    exact = ratings.fit_ratings(scored).players
    monkeypatch.setattr(logistic_regression, "EXACT_PLAYERS", 10)
    pd.testing.assert_frame_equal(ratings.fit_ratings(scored).players, exact, atol=3)


def ladder(versions):
    """Each version wins three games of four against the one before, from either side."""
    games = [
        (f"v{new}", f"v{new - 1}", result) if starts else (f"v{new - 1}", f"v{new}", result[::-1])
        for new in range(1, versions)
        for starts in (True, False)
        for result in ("1-0", "1-0", "1-0", "0-1")
    ]
    return results_frame(*zip(*games, strict=True))


@pytest.mark.parametrize("versions", [400, 2000])
def test_a_long_ladder_is_fitted_to_its_ends(versions):
    frame = uttt.ratings(ladder(versions))
    assert list(frame.elo) == pytest.approx(
        400 * np.log10(3) * (np.arange(versions)[::-1] - (versions - 1) / 2), abs=0.5
    )


def test_a_fit_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(logistic_regression, "MOST_STEPS", 1)
    with pytest.warns(uttt.ReadWarning, match="stopped before it had settled"):
        uttt.ratings(ladder(5))


def test_ratings_and_the_report_warn_of_repeats(cli):
    games = [meeting("a", "b", None, random_game(seed=seed % 7).moves) for seed in range(12)]
    games += [meeting("b", "a", None, games[0].moves), meeting("a", "b", "1-0"), meeting("a", "b", "1-0")]
    uttt.write(games, "games.upgn")
    for words in (["ratings"], ["report"], ["compare"]):
        assert "5 of 15 games repeat" in cli(*words, "games.upgn").stderr
    assert "5 of 15 games repeat" in Path("report.html").read_text("utf-8")
    assert "repeat" not in cli("ratings", "games.upgn", "--unique").stderr


@pytest.mark.parametrize("copies", [0, 2])
def test_repeats_among_very_many_games_are_estimated_in_bounded_memory(random_batch, monkeypatch, copies):
    monkeypatch.setattr(repeated_games, "MOST_KEYS", 2000)
    total, *others = (
        repeated_games.RepeatedGames(random_batch.take(rows)) for rows in np.split(np.arange(4000), 20) * (1 + copies)
    )
    for other in others:
        total.add(other)
    assert total.count() == pytest.approx(4000 * copies, rel=0.1)
    assert total._size <= 2000


def test_compare_pairs_openings_and_warns_of_repeats(cli, tmp_path):
    games = [
        meeting(*names, "1-0" if names[0] == "new" or seed % 2 else "0-1", random_game(seed=seed % 190, plies=4).moves)
        for seed in range(200)
        for names in (("new", "old"), ("old", "new"))
    ]
    uttt.write(games, "match.upgn")
    result = cli("compare", "match.upgn", "--sprt", 0, 20, "--json")
    assert {"wins": 300, "losses": 100, "pairs": 200, "verdict": "H1"}.items() <= result.rows[0].items()
    assert result.rows[0]["elo"] == pytest.approx(190.8, abs=0.1)
    assert "repeat" in result.stderr
    assert cli("compare", "match.upgn", "--players", "old", "new", "--json").rows[0]["verdict"] == "H0"
    assert "never play" in cli("compare", "match.upgn", "--players", "old", "nobody", code=2).stderr


def test_illegal_games_are_laid_at_the_offender(cli):
    text = '[X "a"] [O "b"] 1. e5 a1 *\n[X "b"] [O "a"] 1. e5 1/2-1/2'
    rows = cli("ratings", "-", "--on-illegal", "forfeit", "--json", input=text, code=1).rows
    assert [(row["player"], row["points"], row["illegal"]) for row in rows] == [("a", 1.5, 0), ("b", 0.5, 1)]


def wins_a_board(state, square):
    return state.play(square).owner(1 + square // 9) == state.turn + 1 != state.owner(1 + square // 9)


def threats(state, side):
    free = state._replace(turn=side, target=0)
    return {square // 9 for square in free.legal_moves() if wins_a_board(free, square)}


def squeezes(state, square):
    after = state.play(square)
    replies = (after.play(reply) for reply in after.legal_moves())
    return bool(after.target and not after.result) and all(
        reply.turn == state.turn and any(wins_a_board(reply, move) for move in reply.legal_moves()) for reply in replies
    )


@pytest.mark.parametrize("rules", ["standard", "open-boards", "lose-turn", "free-anywhere"])
def test_occasions_against_the_referee(rules):
    games = [game_to_tree(random_game(rules, seed)) for seed in range(40)]
    for record, seen in zip(
        games, advice_opportunities.first_opportunities(trees_to_batch(games), parse_rules(rules)), strict=True
    ):
        states, squares, expected = record.positions(), record.main.squares, {}
        for ply, (state, square) in enumerate(zip(states, squares, strict=False)):
            winning = [move for move in state.legal_moves() if wins_a_board(state, move)]
            after = [state.play(move)._replace(result=0) for move in winning]
            if square in winning:
                expected.setdefault("centre", (state.turn, square // 9 == 4))
            costly = all(
                next_.turn != state.turn and any(wins_a_board(next_, reply) for reply in next_.legal_moves())
                for next_ in after
            )
            if state.target and winning and costly and len(winning) < len(state.legal_moves()):
                expected.setdefault("poisoned", (state.turn, square not in winning))
            if ply and not state.target and states[ply + 1].target and not states[ply + 1].result:
                marks = Counter(state.owner(10 + 9 * (square % 9) + cell) for cell in range(9))
                expected.setdefault("send", (state.turn, marks[1 + state.turn] > marks[2 - state.turn]))
            if "squeeze" not in expected and not any(after.result for after in map(state.play, state.legal_moves())):
                choices = {move: squeezes(state, move) for move in state.legal_moves()}
                expected |= {"squeeze": (state.turn, choices[square])} if len(set(choices.values())) == 2 else {}
        expected.setdefault("squeeze", (-1, 0))
        expected["threats"] = states[29].turn, len(threats(states[30], states[29].turn)) >= 2
        assert {kind: tuple(seen[advice_opportunities.KINDS.index(kind)][:2]) for kind in expected} == expected


@pytest.fixture(scope="module")
def random_batch():
    return games_to_batch(list(uttt.generate(4000, seed=1)))


def simulated(batch, seed, kind, effect):
    """Strong players win more and also follow the advice more, which must not pass for its effect."""
    chance = np.random.default_rng(seed)
    side, followed, _ = advice_opportunities.first_opportunities(batch, STANDARD)[
        :, advice_opportunities.KINDS.index(kind)
    ].T
    strong = np.stack(
        [chance.random(len(batch)) < np.where(side == each, 0.25 + 0.5 * followed, 0.5) for each in (0, 1)]
    )
    expected = ratings.expected_score(150.0 * (strong[0].astype(int) - strong[1])) + effect * followed * np.where(
        side, -1, 1
    )
    tags = pa.array([[("X", str(x)), ("O", str(o))] for x, o in strong.T], batch.table["tags"].type)
    table = batch.table
    for name, values in (
        ("result", pa.array(np.array([0, 1, 3, 2], np.uint8)[outcomes(chance, expected, 0.3)])),
        ("tags", tags),
    ):
        table = table.set_column(table.schema.get_field_index(name), name, values)
    return (
        advice.advice_table(STANDARD, {STANDARD: advice.AdviceEvidence.from_batch(Batch(table), STANDARD)})
        .set_index("id")
        .loc[kind]
    )


@pytest.mark.parametrize("kind", advice_opportunities.KINDS)
def test_a_planted_effect_is_found(random_batch, kind):
    for effect, verdict in ((0.15, "supported"), (-0.15, "contradicted")):
        row = simulated(random_batch, 1, kind, effect)
        assert row.verdict == verdict
        assert row.effect == pytest.approx(effect, abs=row.high - row.low)


@pytest.mark.release
def test_no_effect_is_found_where_there_is_none(random_batch):
    verdicts = Counter(
        simulated(random_batch, seed, advice_opportunities.KINDS[seed % 7], 0).verdict for seed in range(350)
    )
    print(verdicts)
    assert verdicts["too few games"] + verdicts["no clear effect"] >= 0.92 * 350


def test_advice_says_how_large_an_unclear_effect_could_be_and_why_there_is_none(random_batch):
    row = simulated(random_batch, 3, "contest", 0)
    assert row.verdict == "no clear effect"
    assert row.remark == f"it could be worth up to {100 * row.high:.1f} points, or cost up to {-100 * row.low:.1f}"
    few = uttt.advice(uttt.generate(25)).set_index("id").loc["centre"]
    assert (few.verdict, few.remark[:18]) == ("too few games", "it was followed in")


def test_a_restricted_start_is_compared_with_a_free_one():
    games = [
        uttt.Game(result="1-0" if n % 10 < share else "0-1", rules=rules)
        for rules, share in (("standard", 8), ("corner-start", 5))
        for n in range(100)
    ]
    frame = uttt.advice(games).set_index(["rules", "id"])
    assert frame.verdict["standard", "first"] == frame.verdict["corner-start", "start"] == "supported"
    assert frame.effect["corner-start", "start"] == pytest.approx(0.3, abs=0.01)
