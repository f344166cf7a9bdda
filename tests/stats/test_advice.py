"""Tests of `advice`, which measures whether following a strategy tip wins more games."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from support import random_game, random_outcomes, slow_except

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.rules import STANDARD, parse_rules
from uttt_notation.records.batch import Batch
from uttt_notation.referee.trees_to_batch import trees_to_batch
from uttt_notation.stats import advice, advice_opportunities, ratings


def wins_a_board(state, square):
    """Return whether the side to move wins a small board by playing this square."""
    return state.play(square).owner(1 + square // 9) == state.turn + 1 != state.owner(1 + square // 9)


def threatened_boards(state, side):
    """Return the boards that this side could win in one move if it could play anywhere."""
    free = state._replace(turn=side, target=0)
    return {square // 9 for square in free.legal_moves() if wins_a_board(free, square)}


def is_squeeze(state, square):
    """Return whether every reply to this move lets the mover win a board."""
    after = state.play(square)
    replies = (after.play(reply) for reply in after.legal_moves())
    return bool(after.target and not after.result) and all(
        reply.turn == state.turn and any(wins_a_board(reply, move) for move in reply.legal_moves()) for reply in replies
    )


@pytest.mark.parametrize("rules", slow_except(["standard", "open-boards", "lose-turn", "free-anywhere"], ["standard"]))
def test_opportunities_to_follow_a_tip_match_the_python_rules(rules):
    games = [game_to_tree(random_game(rules, seed)) for seed in range(40)]
    for tree, opportunities in zip(
        games, advice_opportunities.first_opportunities(trees_to_batch(games), parse_rules(rules)), strict=True
    ):
        states, squares, expected = tree.positions(), tree.main.squares, {}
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
                choices = {move: is_squeeze(state, move) for move in state.legal_moves()}
                expected |= {"squeeze": (state.turn, choices[square])} if len(set(choices.values())) == 2 else {}
        expected.setdefault("squeeze", (-1, 0))
        expected["threats"] = states[29].turn, len(threatened_boards(states[30], states[29].turn)) >= 2
        assert {
            tip_id: tuple(opportunities[advice_opportunities.TIP_IDS.index(tip_id)][:2]) for tip_id in expected
        } == expected


def simulated_advice(batch, seed, tip_id, effect):
    """Give the games results in which following the tip is worth `effect`, and return the tip's row of advice.

    Strong players win more and also follow the tip more. That must not be mistaken for the tip's effect.
    """
    rng = np.random.default_rng(seed)
    side, followed, _ = advice_opportunities.first_opportunities(batch, STANDARD)[
        :, advice_opportunities.TIP_IDS.index(tip_id)
    ].T
    strong = np.stack(
        [rng.random(len(batch)) < np.where(side == player, 0.25 + 0.5 * followed, 0.5) for player in (0, 1)]
    )
    expected = ratings.expected_score(150.0 * (strong[0].astype(int) - strong[1])) + effect * followed * np.where(
        side, -1, 1
    )
    tags = pa.array([[("X", str(x)), ("O", str(o))] for x, o in strong.T], batch.table["tags"].type)
    table = batch.table
    for name, values in (
        ("result", pa.array(np.array([0, 1, 3, 2], np.uint8)[random_outcomes(rng, expected, 0.3)])),
        ("tags", tags),
    ):
        table = table.set_column(table.schema.get_field_index(name), name, values)
    return (
        advice.advice_table(STANDARD, {STANDARD: advice.AdviceEvidence.from_batch(Batch(table), STANDARD)})
        .set_index("id")
        .loc[tip_id]
    )


@pytest.mark.parametrize("tip_id", advice_opportunities.TIP_IDS)
def test_a_planted_effect_is_found(random_batch, tip_id):
    for effect, verdict in ((0.15, "supported"), (-0.15, "contradicted")):
        row = simulated_advice(random_batch, 1, tip_id, effect)
        assert row.verdict == verdict
        assert row.effect == pytest.approx(effect, abs=row.high - row.low)


@pytest.mark.release
def test_no_effect_is_found_where_there_is_none(random_batch):
    verdict_counts = Counter(
        simulated_advice(random_batch, seed, advice_opportunities.TIP_IDS[seed % 7], 0).verdict for seed in range(350)
    )
    print(verdict_counts)
    assert verdict_counts["too few games"] + verdict_counts["no clear effect"] >= 0.92 * 350


def test_advice_says_how_large_an_unclear_effect_could_be_and_why_there_is_none(random_batch):
    row = simulated_advice(random_batch, 3, "contest", 0)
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
