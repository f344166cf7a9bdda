"""Tests of `advice`, which measures what following a strategy tip is worth."""

import random
from collections import Counter
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from support import random_game, random_outcomes, results_frame, slow_except

import uttt_notation as uttt
from uttt_notation.api.game import games_to_batch
from uttt_notation.game.rules import STANDARD, parse_rules
from uttt_notation.game.squares import LINES
from uttt_notation.game.state import State, win_for
from uttt_notation.kernel.opportunities import (
    BREAKS_TIP,
    END_OF_GAME,
    FOLLOWS_TIP,
    MoveEvaluator,
    find_first_opportunities,
)
from uttt_notation.notations.moves import GRID
from uttt_notation.stats import advice, advice_sample, ratings
from uttt_notation.stats.advice_effects import estimate_observed_effect
from uttt_notation.stats.advice_opportunities import TIP_IDS, value_opportunities
from uttt_notation.stats.advice_sample import AdviceSample
from uttt_notation.stats.pairings import POINTS


def wins_a_board(state, square):
    """Return whether the side to move wins a small board by playing this square."""
    return state.play(square).owner(1 + square // 9) == state.turn + 1 != state.owner(1 + square // 9)


def can_win_a_board(state):
    return any(wins_a_board(state, square) for square in state.legal_moves())


def threatened_boards(state, side):
    """Return the boards that this side could win in one move if it could play anywhere."""
    free = state._replace(turn=side, target=0)
    return {square // 9 for square in free.legal_moves() if wins_a_board(free, square)}


def follows_tip(tip_id, state, ply, square):
    """Return True if the move follows the tip, False if it goes against it, and None if it does neither."""
    side, after = state.turn, state.play(square)
    board, cell = divmod(square, 9)
    wins = wins_a_board(state, square)
    if tip_id == "centre":
        return board == 4 if wins else None
    if tip_id == "contest":
        return cell != 4 if 9 <= ply <= 16 and after.target and not after.owner(5) else None
    if tip_id == "poisoned":
        return (False if after.turn != side and can_win_a_board(after) else None) if wins else True
    if tip_id == "send":
        marks = Counter(state.owner(10 + 9 * cell + index) for index in range(9))
        return marks[1 + side] > marks[2 - side] if ply > 1 and not state.target and after.target else None
    if tip_id == "lines":
        open_lines = [line for line in LINES if all(state.owner(1 + n) in (0, win_for(side)) for n in line)]
        return any(board in line for line in open_lines) if wins else None
    if tip_id == "threats":
        threats = threatened_boards(state, side)
        return board in threatened_boards(after, side) if len(threats) == 1 and board not in threats else None
    replies = map(after.play, after.legal_moves())
    return bool(after.target) and all(reply.turn == side and can_win_a_board(reply) for reply in replies)


def first_choice(tip_id, rules, squares):
    """Return the plies before a game's first real choice about a tip, its side, and the kind of each square there."""
    state = State(rules)
    for plies, played in enumerate(squares):
        if not any(state.play(square).result for square in state.legal_moves()):
            kinds = [0] * 81
            for square in state.legal_moves():
                kinds[square] = {True: FOLLOWS_TIP, False: BREAKS_TIP, None: 0}[
                    follows_tip(tip_id, state, plies + 1, square)
                ]
            if {FOLLOWS_TIP, BREAKS_TIP} <= set(kinds):
                return plies, state.turn, kinds
        state = state.play(played)
    return -1, 0, [0] * 81


@pytest.mark.parametrize("rules", slow_except(["standard", "open-boards", "lose-turn", "free-anywhere"], ["standard"]))
def test_opportunities_to_follow_a_tip_match_the_python_rules(rules):
    games = AdviceSample(games_to_batch([random_game(rules, seed) for seed in range(15)])).games().squares
    opportunities = find_first_opportunities(games, parse_rules(rules).bits)
    assert (opportunities["plies"] >= 0).any(axis=0).sum() >= len(TIP_IDS) - 2  # Some rules seldom give a free choice.
    for squares, row in zip(games, opportunities, strict=True):
        for tip_id, (plies, side, kinds) in zip(TIP_IDS, row, strict=True):
            expected = first_choice(tip_id, parse_rules(rules), squares[squares != END_OF_GAME].tolist())
            assert (plies, side, kinds.tolist()) == expected, tip_id


@pytest.mark.parametrize("rules", ["standard", "lose-turn"])
def test_each_legal_move_is_valued_for_the_side_that_plays_it(rules):
    batch = games_to_batch([random_game(rules, seed) for seed in range(30)])
    games = AdviceSample(batch).games().squares
    plies = (games != END_OF_GAME).sum(axis=1) - 1
    all_values = MoveEvaluator().value_legal_moves(games, plies, parse_rules(rules).bits)
    for squares, last_ply, values in zip(games, plies, all_values, strict=True):
        state = reduce(State.play, squares[:last_ply].tolist(), State(parse_rules(rules)))
        assert np.flatnonzero(~np.isnan(values)).tolist() == state.legal_moves()
        assert (values[squares[last_ply]] == 1) == (state.play(int(squares[last_ply])).result == win_for(state.turn))


@pytest.fixture(scope="module")
def sample(random_batch):
    return AdviceSample(random_batch).games()


@pytest.fixture(scope="module")
def opportunities(sample):
    return value_opportunities(sample.squares, STANDARD)


def simulate_results(opportunities, seed, tip_id, effect):
    """Return one tip's real opportunities, with new choices and results in which following it is worth `effect`.

    Players who are ahead, and strong players, follow the tip more often and win more often.
    """
    rng = np.random.default_rng(seed)
    rows = opportunities[opportunities.tip == TIP_IDS.index(tip_id)]
    is_strong, opponent_is_strong = rng.random((2, len(rows))) < 0.5
    lead = rows.best.to_numpy() - 0.5
    followed = rng.random(len(rows)) < 0.3 + 0.2 * np.sign(lead - np.median(lead)) + 0.4 * is_strong
    expected = 0.5 + 0.6 * lead + 0.1 * (is_strong.astype(int) - opponent_is_strong) + effect * (followed - 0.5)
    names = np.array(["weak", "strong"])
    return rows.assign(
        played=np.where(followed, FOLLOWS_TIP, BREAKS_TIP),
        starter=names[np.where(rows.is_starter, is_strong, opponent_is_strong).astype(int)],
        second=names[np.where(rows.is_starter, opponent_is_strong, is_strong).astype(int)],
        outcome=random_outcomes(rng, np.where(rows.is_starter, expected, 1 - expected), 0.3),
    )


def observed_effect(rows):
    return estimate_observed_effect(rows, ratings.fit_ratings(rows.assign(has_starter=1, n=1)))


@pytest.mark.parametrize("tip_id", TIP_IDS)
def test_a_planted_effect_is_observed(opportunities, tip_id):
    for effect in (0.15, -0.15):
        observed = observed_effect(simulate_results(opportunities, 1, tip_id, effect))
        assert observed.low * observed.high > 0
        assert observed.size == pytest.approx(effect, abs=observed.high - observed.low)


@pytest.mark.release
def test_no_effect_is_observed_where_there_is_none(opportunities):
    effects = [observed_effect(simulate_results(opportunities, seed, TIP_IDS[seed % 7], 0)) for seed in range(350)]
    false_alarms = np.mean([effect.low > 0 or effect.high < 0 for effect in effects])
    print(f"{false_alarms:.1%} of the intervals for a useless tip exclude zero")
    assert false_alarms <= 0.08


def games_with_choices(sample, tip_id, seed, follow_chance):
    """Return games that stop just after their opportunity to follow a tip, which makes no difference to their results.

    A player follows the tip with the chance `follow_chance(value before the move)`, and then scores that value on
    average. The second thing returned is the mean score of those who followed it, minus that of the others.
    """
    rng = random.Random(seed)
    valued = value_opportunities(sample.squares, STANDARD).query(f"tip == {TIP_IDS.index(tip_id)}")
    choices = find_first_opportunities(sample.squares, 0)[valued.game, TIP_IDS.index(tip_id)]
    followed = np.array([rng.random() < follow_chance(value) for value in valued.best])
    outcomes = random_outcomes(np.random.default_rng(seed), valued.best.to_numpy(), 0.3)
    moves = []
    for game, choice, follows in zip(valued.game, choices, followed, strict=True):
        square = rng.choice(np.flatnonzero(choice["move_kinds"] == (FOLLOWS_TIP if follows else BREAKS_TIP)))
        moves.append(" ".join(GRID.square_names[n] for n in [*sample.squares[game, : choice["plies"]], square]))
    results = np.array(["", "1-0", "1/2-1/2", "0-1"])[np.where(valued.is_starter, outcomes, 4 - outcomes)]
    scores = POINTS[outcomes]
    return results_frame("a", "b", results, moves), scores[followed].mean() - scores[~followed].mean()


def test_a_useless_tip_that_leaders_follow_more_often_gets_no_credit(sample):
    biased_games, raw_difference = games_with_choices(sample, "send", 1, lambda value: 0.85 if value > 0.6 else 0.15)
    fair_games, _ = games_with_choices(sample, "send", 1, lambda _: 0.5)
    biased, fair = (uttt.advice(games).set_index("id").loc["send"] for games in (biased_games, fair_games))
    assert raw_difference > 0.2
    assert -0.07 < biased.observed_low < 0 < biased.observed_high < 0.07
    assert (biased.effect, biased.games) == (pytest.approx(fair.effect), fair.games)
    assert (biased.verdict, abs(biased.effect) < 0.02) == ("no clear effect", True)


def test_the_engine_finds_what_a_randomised_trial_does(random_batch):
    """benchmarks/advice_trial.py measures these three tips without the network."""
    table = advice.advice_table(STANDARD, {STANDARD: advice.AdviceEvidence.from_batch(random_batch, STANDARD)})
    verdicts = table.set_index("id").verdict
    assert verdicts[["centre", "lines", "poisoned"]].tolist() == ["supported", "supported", "contradicted"]


def test_the_sample_is_bounded_and_does_not_depend_on_batches_order_or_repeats(random_batch, monkeypatch):
    monkeypatch.setattr(advice_sample, "MAX_SAMPLE_GAMES", 300)
    whole = AdviceSample(random_batch).games()
    rows = np.random.default_rng(1).permutation(np.tile(np.arange(len(random_batch)), 2))
    total, *others = (AdviceSample(random_batch.take(part)) for part in np.array_split(rows, 40))
    for other in others:
        total.add(other)
        assert sum(map(len, total._tables)) <= 600
    assert len(whole.squares) == 300
    assert (total.games().squares == whole.squares).all()
    pd.testing.assert_frame_equal(total.games().results, whole.results)


def test_a_tip_with_no_figure_says_why():
    def verdict_and_remark(games, tip_id):
        return tuple(uttt.advice(games).set_index("id").loc[tip_id, ["verdict", "remark"]])

    few = list(uttt.generate(5))
    assert verdict_and_remark(few, "first") == ("too few games", "fewer than 20 games have a result")
    assert verdict_and_remark(few, "contest")[0] == "too few games"
    assert verdict_and_remark(few, "start") == ("not tested", "these games have no start rule")
    short = [random_game(seed=seed, plies=4) for seed in range(30)]
    assert verdict_and_remark(short, "lines")[0] == "too few choices"
    one_starter = results_frame("a", "b", ["1-0", "0-1"] * 50)
    assert verdict_and_remark(one_starter, "first")[0] == "not tested"
    assert verdict_and_remark(one_starter, "lines") == (
        "not tested",
        "no game starts from the empty board and has moves",
    )
    assert "no observed figure: followed" in verdict_and_remark(list(uttt.generate(25)), "poisoned")[1]


def test_a_restricted_start_is_compared_with_a_free_one():
    games = [
        uttt.Game(result="1-0" if n % 10 < share else "0-1", rules=rules)
        for rules, share in (("standard", 8), ("corner-start", 5))
        for n in range(100)
    ]
    frame = uttt.advice(games).set_index(["rules", "id"])
    assert frame.verdict["standard", "first"] == frame.verdict["corner-start", "start"] == "supported"
    assert frame.effect["corner-start", "start"] == pytest.approx(0.3, abs=0.01)
    unclear = frame.loc["corner-start", "first"]
    assert (
        unclear.remark
        == f"it could be worth up to {100 * unclear.high:.1f} points, or cost up to {-100 * unclear.low:.1f}"
    )
