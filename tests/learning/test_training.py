"""Tests of training the networks: the gradients, resuming a run, and the training command."""

import subprocess
import sys

import numpy as np
import pytest

import uttt_notation as uttt
from uttt_notation.kernel.network import (
    CLASS_COUNT,
    EMBEDDING_SIZE,
    RULE_SET_COUNT,
    SHIPPED_WEIGHTS_PATH,
    TARGET_COUNT,
    Weights,
    with_file_keys,
)
from uttt_notation.kernel.search import Searcher
from uttt_notation.learning import ordering_network, value_network
from uttt_notation.learning.ordering_network import OrderingPass
from uttt_notation.learning.parameters import random_parameters
from uttt_notation.learning.quantisation import ALL_PARAMETER_SPECS, dequantise
from uttt_notation.learning.sampling import draw_batches
from uttt_notation.learning.training import Trainer, TrainingSettings
from uttt_notation.learning.value_network import ValuePass, error_and_gradient

SMALL_SETTINGS = TrainingSettings(positions=8000, evaluations=30, reuse=8, window=10, learning_rate=0.01)


@pytest.mark.parametrize("name", value_network.PARAMETER_SPECS)
def test_the_value_networks_gradient_is_the_slope_of_its_values(name):
    rng = np.random.default_rng(1)
    untrained = random_parameters(value_network.PARAMETER_SPECS, rng)
    parameters = {key: array + rng.normal(0, 0.01, array.shape) for key, array in untrained.items()}
    classes = rng.integers(CLASS_COUNT, size=(RULE_SET_COUNT, TARGET_COUNT, 3, 9))
    nudge = rng.normal(0, 1e-8, parameters[name].shape)
    forward = ValuePass(parameters, classes)
    nudged = ValuePass(parameters | {name: parameters[name] + nudge}, classes)

    # Undo the squashing of the output (by Cardano's formula for the cubic), to find the slope of that squashing.
    sinh = forward.values / np.sqrt(1 - forward.values**2)
    output = np.cbrt(3 * sinh + np.sqrt(9 * sinh**2 + 8)) + np.cbrt(3 * sinh - np.sqrt(9 * sinh**2 + 8))
    slope_of_squashing = (1 + output**2 / 2) * (1 - forward.values**2) ** 1.5

    expected_change = (forward.gradient(slope_of_squashing)[name] * nudge).sum()
    assert (nudged.values - forward.values).sum() == pytest.approx(expected_change, rel=1e-3)


@pytest.mark.parametrize("name", ordering_network.PARAMETER_SPECS)
def test_the_move_ordering_gradient_is_the_slope_of_its_loss(name):
    rng = np.random.default_rng(1)
    examples = Searcher(100_000).ordering_examples(300, seed=1)
    examples["nodes"] = examples["nodes"].clip(max=20)  # so that the cap on the gradient does not apply
    untrained = random_parameters(ordering_network.PARAMETER_SPECS, rng)
    parameters = {key: array.astype(float) for key, array in untrained.items()}
    embeddings = rng.normal(size=(CLASS_COUNT, EMBEDDING_SIZE))
    nudge = rng.normal(0, 1e-8, parameters[name].shape)

    def loss(parameters):
        log_rates = OrderingPass(parameters, embeddings, examples).log_rates
        return np.mean(examples["nodes"] * np.exp(log_rates) - examples["succeeded"] * log_rates)

    expected_change = (OrderingPass(parameters, embeddings, examples).gradient()[name] * nudge).sum()
    change = loss(parameters | {name: parameters[name] + nudge}) - loss(parameters)
    assert change == pytest.approx(expected_change, rel=1e-3)


def test_networks_and_training_folders_keep_the_keys_that_users_files_have(tmp_path):
    with (tmp_path / "network.npz").open("wb") as file:
        Weights.load(SHIPPED_WEIGHTS_PATH).save(file)
    with np.load(tmp_path / "network.npz") as saved, np.load(SHIPPED_WEIGHTS_PATH) as shipped:
        assert set(saved) == set(shipped)
        training_keys = {*shipped, "traits_from_facts", "common_second", "common_third", "common_last"}
    assert set(with_file_keys(ALL_PARAMETER_SPECS)) == training_keys


@pytest.mark.slow
def test_training_reduces_the_error_and_can_be_resumed(tmp_path):
    def train_until(last_round):
        return [result.number for result in Trainer(tmp_path, SMALL_SETTINGS, None).train_until(last_round)]

    def saved_networks_error(batch):
        error, _ = error_and_gradient(dequantise(Weights.load(tmp_path / "network.npz")), batch)
        return error

    assert train_until(1) == [1]
    [batch] = draw_batches(np.load(tmp_path / "lessons-000001.npy"), 1, np.random.default_rng(0))
    first_error = saved_networks_error(batch)
    assert train_until(4) == [2, 3, 4]
    assert saved_networks_error(batch) < 0.8 * first_error
    assert train_until(4) == []


@pytest.mark.slow
def test_the_command_trains_a_network_that_plays_in_a_match(tmp_path, cli):
    words = "-m uttt_notation.learning trained --rounds 2 --lessons 5000 --evaluations 20 --reuse 1"
    subprocess.run([sys.executable, *words.split()], check=True, capture_output=True)
    cli("match", "new=engine-200:trained/network.npz", "random", "--games", 6, "-o", "match.upgn")
    assert uttt.standings("match.upgn").set_index("player").points["new"] == 6
    (tmp_path / "other.npz").write_text("no network")
    assert "not a network" in cli("match", "new=engine:other.npz", "random", code=2).stderr
