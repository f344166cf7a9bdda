"""The network in the kernel against the same in floating point, and its training."""

import subprocess
import sys

import numpy as np
import pytest
from support import random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import NEVER, Engine
from uttt_notation.kernel.network import (
    FREE_CHOICE,
    KINDS,
    RULE_SETS,
    SHIPPED,
    TARGETS,
    TRAITS,
    Weights,
    kinds_of_patterns,
)
from uttt_notation.kernel.search import Searcher, SearchLimits
from uttt_notation.learning import guide
from uttt_notation.learning.examples import batches
from uttt_notation.learning.network import STARTS, Pass, error_and_gradient
from uttt_notation.learning.rounds import Plan, Training
from uttt_notation.learning.tables import untrained
from uttt_notation.learning.weights import quantised, restored
from uttt_notation.notations.positions import to_ufen

SMALL = Plan(lessons=8000, evaluations=30, reuse=8, window=10, rate=0.01)


def value_in_floating_point(parameters, state):
    """For the side to move."""
    digits = {0: 0, state.turn + 1: 1, 2 - state.turn: 2}
    patterns = [sum(digits[state.owner(10 + 9 * board + cell)] * 3**cell for cell in range(9)) for board in range(9)]
    kinds = np.broadcast_to(kinds_of_patterns()[patterns], (RULE_SETS, TARGETS, 1, 9))
    target = state.target - 1 if state.target else FREE_CHOICE
    return Pass(parameters, kinds).values[int(state.rules.most_boards), target, 0, 0]


@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_kernel_gives_the_values_of_the_trained_network(rules):
    parameters, differences = restored(Weights.load(SHIPPED)), []
    for seed in range(3):
        for state in game_to_tree(random_game(rules, seed)).positions()[:40]:
            found = Searcher(1000).search(to_ufen(state), state.rules.bits, None, SearchLimits(1, 0, NEVER))
            if not found.result:
                expected = value_in_floating_point(parameters, state.play(found.best))
                differences.append(abs(found.value - (expected if state.turn else -expected)))
    assert len(differences) > 100
    assert np.mean(differences) < 0.01
    assert max(differences) < 0.04


def test_the_weights_are_small_and_training_can_go_on_from_them():
    shipped = Weights.load(SHIPPED)
    assert SHIPPED.stat().st_size < 1_000_000
    assert np.array_equal(quantised(restored(shipped)).packed(), shipped.packed())


@pytest.mark.parametrize("name", STARTS)
def test_the_gradient_is_the_slope_of_the_output(name):
    chance = np.random.default_rng(1)
    parameters = {key: array + chance.normal(0, 0.01, array.shape) for key, array in untrained(STARTS, chance).items()}
    kinds = chance.integers(KINDS, size=(RULE_SETS, TARGETS, 3, 9))
    forward, direction = Pass(parameters, kinds), chance.normal(0, 1e-8, parameters[name].shape)
    moved = Pass(parameters | {name: parameters[name] + direction}, kinds)
    sinh = forward.values / np.sqrt(1 - forward.values**2)
    output = np.cbrt(3 * sinh + np.sqrt(9 * sinh**2 + 8)) + np.cbrt(3 * sinh - np.sqrt(9 * sinh**2 + 8))
    slope_of_squashing = (1 + output**2 / 2) * (1 - forward.values**2) ** 1.5
    expected = (forward.gradient(slope_of_squashing)[name] * direction).sum()
    assert (moved.values - forward.values).sum() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", guide.STARTS)
def test_the_guides_gradient_is_the_slope_of_its_loss(name):
    chance, steps = np.random.default_rng(1), Searcher(100_000).proof_steps(300, seed=1)
    steps["nodes"] = steps["nodes"].clip(max=20)
    parameters = {key: array.astype(float) for key, array in untrained(guide.STARTS, chance).items()}
    traits, direction = chance.normal(size=(KINDS, TRAITS)), chance.normal(0, 1e-8, parameters[name].shape)

    def loss(parameters):
        log_rates = guide.Pass(parameters, traits, steps).log_rates
        return np.mean(steps["nodes"] * np.exp(log_rates) - steps["answered"] * log_rates)

    expected = (guide.Pass(parameters, traits, steps).gradient()[name] * direction).sum()
    assert loss(parameters | {name: parameters[name] + direction}) - loss(parameters) == pytest.approx(
        expected, rel=1e-3
    )


def test_the_guide_saves_nodes_and_changes_no_result():
    shipped = Weights.load(SHIPPED)
    unguided = shipped._replace(guide_last=0 * shipped.guide_last, guide_bias=0 * shipped.guide_bias)
    games = uttt.generate(20, players=["engine-100"])
    states = [next(state for state in game_to_tree(game).positions() if state.playable_count() <= 30) for game in games]
    ours, plain = (
        [Engine(0, 1 << 16, weights=each.packed()).prove(state) for state in states] for each in (shipped, unguided)
    )
    assert [found.result for found in ours] == [found.result for found in plain]
    assert 2 * sum(found.work for found in ours) < sum(found.work for found in plain)


def test_training_learns_and_goes_on_where_it_stopped(tmp_path):
    def error_now():
        return error_and_gradient(restored(Weights.load(tmp_path / "network.npz")), examples)[0]

    assert [number for number, _ in Training(tmp_path, SMALL, None).rounds(1)] == [1]
    [examples] = batches(np.load(tmp_path / "lessons-000001.npy"), 1, np.random.default_rng(0))
    at_first = error_now()
    assert [number for number, _ in Training(tmp_path, SMALL, None).rounds(4)] == [2, 3, 4]
    assert error_now() < 0.8 * at_first
    assert not list(Training(tmp_path, SMALL, None).rounds(4))


def test_the_command_trains_a_network_that_plays_in_a_match(tmp_path, cli):
    words = "-m uttt_notation.learning trained --rounds 2 --lessons 5000 --evaluations 20 --reuse 1"
    subprocess.run([sys.executable, *words.split()], check=True, capture_output=True)
    cli("match", "new=engine-200:trained/network.npz", "random", "--games", 6, "-o", "match.upgn")
    assert uttt.standings("match.upgn").set_index("player").points["new"] == 6
    (tmp_path / "other.npz").write_text("no network")
    assert "not a network" in cli("match", "new=engine:other.npz", "random", code=2).stderr
