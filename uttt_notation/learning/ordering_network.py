"""Computes the solver's move-ordering network and its gradient in floating point, for training.

For each move, this network estimates the logarithm of a *rate*: the chance that the move succeeds, divided by the nodes
that it takes to find out. The solver tries the move with the highest rate first. kernel/src/move_ordering.h has the
same network in fixed point.

It reads the value network's embeddings but does not train them.
"""

from collections.abc import Mapping

import numpy as np

from ..game.rules import parse_rules
from ..kernel.library import Array
from ..kernel.network import (
    BOARD_COUNT,
    EMBEDDING_SIZE,
    MOVE_FEATURE_COUNT,
    ORDERING_ACCUMULATOR_SIZE,
    ORDERING_SLOTS,
    RULE_FEATURES,
    RULE_SET_COUNT,
)
from .parameters import Parameters, ParameterSpec, lookup_gradient

# The output has a row of weights for each rule set and mover. Each of those has a bias for each number of playable
# squares, from 0 to 81.
_MOVERS = 2
_OUTPUT_ROWS = RULE_SET_COUNT * _MOVERS
_BIASES_PER_OUTPUT = 82
_BIAS_ROWS = _OUTPUT_ROWS * _BIASES_PER_OUTPUT

PARAMETER_SPECS = {
    "ordering_matrices": ParameterSpec((ORDERING_SLOTS * EMBEDDING_SIZE, ORDERING_ACCUMULATOR_SIZE), deviation=0.02),
    "move_features": ParameterSpec((MOVE_FEATURE_COUNT, ORDERING_ACCUMULATOR_SIZE), mean=0.05),
    "ordering_output": ParameterSpec((_OUTPUT_ROWS, ORDERING_ACCUMULATOR_SIZE), deviation=0.05),
    "ordering_bias": ParameterSpec((_BIAS_ROWS, 1), mean=-3),
}

# The rules that count the boards won use the second set of output weights.
_BOARD_COUNTING_BITS = sum(parse_rules(name).bits for name in ("most-boards", "half-points", "first-board"))
# This caps the gradient of a move that took far more nodes than the network expected.
_MAX_EXPECTED_SUCCESSES = 20


class OrderingPass:
    """One forward pass over `examples`, which is an array of the kernel's ORDERING_EXAMPLE.

    `log_rates` has the network's output for each example. The activations are kept for `gradient`.
    """

    def __init__(self, parameters: Mapping[str, Array], embeddings: Array, examples: Array) -> None:
        self._examples = examples
        self._inputs = _fill_input_slots(embeddings, examples)
        rule_bit_numbers = np.arange(MOVE_FEATURE_COUNT - RULE_FEATURES)
        self._rule_bits = (examples["rules"][:, None] >> rule_bit_numbers & 1).astype(np.float32)
        rule_sets = (examples["rules"] & _BOARD_COUNTING_BITS) > 0
        self._output_rows = _MOVERS * rule_sets + examples["mover"]
        self._bias_rows = _BIASES_PER_OUTPUT * self._output_rows + examples["playable"]

        features = parameters["move_features"]
        accumulator = self._inputs @ parameters["ordering_matrices"]
        accumulator += features[examples["features"].T].sum(axis=0) + self._rule_bits @ features[RULE_FEATURES:]
        self._hidden = np.maximum(accumulator, 0)
        self._output_weights = parameters["ordering_output"][self._output_rows]
        biases = parameters["ordering_bias"][self._bias_rows, 0]
        self.log_rates: Array = np.vecdot(self._hidden, self._output_weights) + biases

    def gradient(self) -> Parameters:
        """Return the gradient of the Poisson loss `rate * nodes - succeeded * log(rate)`.

        That loss is least where the rate equals the successes per node. A name that starts with `d_` is the derivative
        of the loss with respect to that quantity.
        """
        examples = self._examples
        expected_successes = examples["nodes"].astype(np.float32) * np.exp(self.log_rates)
        expected_successes = np.minimum(expected_successes, _MAX_EXPECTED_SUCCESSES)
        d_output = (expected_successes - examples["succeeded"])[:, None] / len(examples)
        d_accumulator = d_output * self._output_weights * (self._hidden > 0)
        d_features = lookup_gradient(examples["features"], d_accumulator, MOVE_FEATURE_COUNT)
        d_features[RULE_FEATURES:] = self._rule_bits.T @ d_accumulator
        return {
            "ordering_matrices": self._inputs.T @ d_accumulator,
            "move_features": d_features,
            "ordering_output": lookup_gradient(self._output_rows, d_output * self._hidden, _OUTPUT_ROWS),
            "ordering_bias": lookup_gradient(self._bias_rows, d_output, _BIAS_ROWS),
        }


def _fill_input_slots(embeddings: Array, examples: Array) -> Array:
    """Return one row per example, with the embeddings of all the input slots side by side.

    The nine boards fill the first nine slots. The target board, if there is one, also fills its target slot. The other
    slots are zero.
    """
    slots = np.zeros((len(examples), ORDERING_SLOTS, EMBEDDING_SIZE), np.float32)
    slots[:, :BOARD_COUNT] = embeddings.take(examples["classes"], axis=0)
    rows_with_target = np.flatnonzero(examples["target_slot"])
    target_slots = examples["target_slot"][rows_with_target]
    slots[rows_with_target, target_slots] = slots[rows_with_target, target_slots % BOARD_COUNT]
    return slots.reshape(len(examples), -1)
