"""Tests of the value network that is shipped with the kernel."""

import numpy as np
import pytest
from support import random_game

from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import NEVER_STOP
from uttt_notation.kernel.network import (
    FREE_CHOICE,
    RULE_SET_COUNT,
    SHIPPED_WEIGHTS_PATH,
    TARGET_COUNT,
    Weights,
    pattern_classes,
)
from uttt_notation.kernel.search import Searcher, SearchLimits
from uttt_notation.learning.quantisation import dequantise, quantise
from uttt_notation.learning.value_network import ValuePass
from uttt_notation.notations.positions import to_ufen


def value_in_floating_point(parameters, state):
    """Return the network's value for the side to move, computed by the training code and not by the kernel."""
    digits = {0: 0, state.turn + 1: 1, 2 - state.turn: 2}
    patterns = [sum(digits[state.owner(10 + 9 * board + cell)] * 3**cell for cell in range(9)) for board in range(9)]
    classes = np.broadcast_to(pattern_classes()[patterns], (RULE_SET_COUNT, TARGET_COUNT, 1, 9))
    target = state.target - 1 if state.target else FREE_CHOICE
    return ValuePass(parameters, classes).values[int(state.rules.most_boards), target, 0, 0]


@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_kernel_gives_the_values_of_the_trained_network(rules):
    parameters, differences = dequantise(Weights.load(SHIPPED_WEIGHTS_PATH)), []
    for seed in range(3):
        for state in game_to_tree(random_game(rules, seed)).positions()[:40]:
            answer = Searcher(1000).search(to_ufen(state), state.rules.bits, None, SearchLimits(1, 0, NEVER_STOP))
            if not answer.result:
                expected = value_in_floating_point(parameters, state.play(answer.best))
                differences.append(abs(answer.value - (expected if state.turn else -expected)))
    assert len(differences) > 100
    assert np.mean(differences) < 0.01
    assert max(differences) < 0.04


def test_the_weights_are_small_and_training_can_go_on_from_them():
    shipped = Weights.load(SHIPPED_WEIGHTS_PATH)
    assert SHIPPED_WEIGHTS_PATH.stat().st_size < 1_000_000
    assert np.array_equal(quantise(dequantise(shipped)).pack(), shipped.pack())
