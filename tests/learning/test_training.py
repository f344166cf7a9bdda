"""Tests of training the networks: the gradients, resuming a run, and the training command."""

import subprocess
import sys

import numpy as np
import pytest

import uttt_notation as uttt
from uttt_notation.kernel.network import (
    KINDS,
    RULE_SETS,
    TARGETS,
    TRAITS,
    Weights,
)
from uttt_notation.kernel.search import Searcher
from uttt_notation.learning import guide
from uttt_notation.learning.examples import batches
from uttt_notation.learning.network import STARTS, Pass, error_and_gradient
from uttt_notation.learning.rounds import Plan, Training
from uttt_notation.learning.tables import untrained
from uttt_notation.learning.weights import restored

SMALL_PLAN = Plan(lessons=8000, evaluations=30, reuse=8, window=10, rate=0.01)


@pytest.mark.parametrize("name", STARTS)
def test_the_gradient_is_the_slope_of_the_output(name):
    rng = np.random.default_rng(1)
    parameters = {key: array + rng.normal(0, 0.01, array.shape) for key, array in untrained(STARTS, rng).items()}
    kinds = rng.integers(KINDS, size=(RULE_SETS, TARGETS, 3, 9))
    forward, direction = Pass(parameters, kinds), rng.normal(0, 1e-8, parameters[name].shape)
    moved = Pass(parameters | {name: parameters[name] + direction}, kinds)
    sinh = forward.values / np.sqrt(1 - forward.values**2)
    output = np.cbrt(3 * sinh + np.sqrt(9 * sinh**2 + 8)) + np.cbrt(3 * sinh - np.sqrt(9 * sinh**2 + 8))
    slope_of_squashing = (1 + output**2 / 2) * (1 - forward.values**2) ** 1.5
    expected = (forward.gradient(slope_of_squashing)[name] * direction).sum()
    assert (moved.values - forward.values).sum() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", guide.STARTS)
def test_the_move_ordering_gradient_is_the_slope_of_its_loss(name):
    rng, steps = np.random.default_rng(1), Searcher(100_000).proof_steps(300, seed=1)
    steps["nodes"] = steps["nodes"].clip(max=20)
    parameters = {key: array.astype(float) for key, array in untrained(guide.STARTS, rng).items()}
    traits, direction = rng.normal(size=(KINDS, TRAITS)), rng.normal(0, 1e-8, parameters[name].shape)

    def loss(parameters):
        log_rates = guide.Pass(parameters, traits, steps).log_rates
        return np.mean(steps["nodes"] * np.exp(log_rates) - steps["answered"] * log_rates)

    expected = (guide.Pass(parameters, traits, steps).gradient()[name] * direction).sum()
    assert loss(parameters | {name: parameters[name] + direction}) - loss(parameters) == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.slow
def test_training_reduces_the_error_and_can_be_resumed(tmp_path):
    def error_now():
        return error_and_gradient(restored(Weights.load(tmp_path / "network.npz")), examples)[0]

    assert [number for number, _ in Training(tmp_path, SMALL_PLAN, None).rounds(1)] == [1]
    [examples] = batches(np.load(tmp_path / "lessons-000001.npy"), 1, np.random.default_rng(0))
    at_first = error_now()
    assert [number for number, _ in Training(tmp_path, SMALL_PLAN, None).rounds(4)] == [2, 3, 4]
    assert error_now() < 0.8 * at_first
    assert not list(Training(tmp_path, SMALL_PLAN, None).rounds(4))


@pytest.mark.slow
def test_the_command_trains_a_network_that_plays_in_a_match(tmp_path, cli):
    words = "-m uttt_notation.learning trained --rounds 2 --lessons 5000 --evaluations 20 --reuse 1"
    subprocess.run([sys.executable, *words.split()], check=True, capture_output=True)
    cli("match", "new=engine-200:trained/network.npz", "random", "--games", 6, "-o", "match.upgn")
    assert uttt.standings("match.upgn").set_index("player").points["new"] == 6
    (tmp_path / "other.npz").write_text("no network")
    assert "not a network" in cli("match", "new=engine:other.npz", "random", code=2).stderr
