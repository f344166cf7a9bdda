"""Updates the networks' parameters by gradient descent, with the SOAP method (Vyas and others, 2024).

SOAP is Adam, run along the principal axes of each matrix's gradients. On these networks it reaches a given error in
under half the steps of plain Adam, and each step takes a third longer. Biases, output weights and lookup tables use
plain Adam.
"""

import numpy as np

from ..kernel.library import Array
from .parameters import Parameters

# Adam's decay rates for the running means of the gradient and of its square.
_BETA_1, _BETA_2 = 0.9, 0.99
_WARM_UP_STEPS = 100
_WEIGHT_DECAY = 0.01

# Adam adds an epsilon to its divisor. Most rows of these two tables are rarely used, and a large epsilon keeps a single
# example from moving such a row far.
_EPSILONS = {"embeddings": 1e-6, "move_features": 1e-5}
_DEFAULT_EPSILON = 1e-9

_SOAP_PARAMETERS = (
    "feature_embeddings",
    "board_matrices",
    "target_matrices",
    "second",
    "common_second",
    "third",
    "common_third",
    "ordering_matrices",
)
# SOAP's own upkeep is costly, so it is done only once in this many steps.
_STEPS_PER_COVARIANCE_UPDATE = 4
_STEPS_PER_AXES_UPDATE = 48
# The share of a running covariance that comes from the newest gradient.
_COVARIANCE_UPDATE_SHARE = 0.05


class _Adam:
    """Adam's state for one array of parameters."""

    def __init__(self, parameter: Array, epsilon: float) -> None:
        self._mean = np.zeros_like(parameter)
        self._mean_square = np.zeros_like(parameter)
        self._epsilon = epsilon

    def direction(self, gradient: Array, step: int) -> Array:
        """Take in one step's gradient, and return what to subtract from the parameters at a learning rate of 1."""
        self._mean += (1 - _BETA_1) * (gradient - self._mean)
        return self._normalise(self._mean, gradient)

    def _normalise(self, mean: Array, gradient: Array) -> Array:
        """Update the mean square with `gradient`, and divide `mean` by its root."""
        self._mean_square += (1 - _BETA_2) * (gradient * gradient - self._mean_square)
        normalised: Array = mean / (np.sqrt(self._mean_square) + self._epsilon)
        return normalised


class _Soap(_Adam):
    """SOAP's state for one matrix, or for a stack of matrices."""

    def direction(self, gradient: Array, step: int) -> Array:
        if step % _STEPS_PER_COVARIANCE_UPDATE == 0:
            self._update_axes(gradient, step)
        left, right = self._axes
        self._mean += (1 - _BETA_1) * (gradient - self._mean)
        rotated = self._normalise(left.mT @ self._mean @ right, left.mT @ gradient @ right)
        rotated_back: Array = left @ rotated @ right.mT
        return rotated_back

    def _update_axes(self, gradient: Array, step: int) -> None:
        """Track the covariances of the gradient's rows and of its columns, and the eigenvectors of both."""
        newest = [gradient @ gradient.mT, gradient.mT @ gradient]
        if step == 0:
            self._covariances = newest
            # The eigenvectors are reversed to put the one with the largest eigenvalue first.
            self._axes = [np.linalg.eigh(covariance).eigenvectors[..., ::-1].copy() for covariance in newest]
        self._covariances = [
            (1 - _COVARIANCE_UPDATE_SHARE) * old + _COVARIANCE_UPDATE_SHARE * new
            for old, new in zip(self._covariances, newest, strict=True)
        ]
        if step % _STEPS_PER_AXES_UPDATE == 0:
            # One round of power iteration is enough to follow eigenvectors that change slowly.
            self._axes = [
                np.linalg.qr(covariance @ axes).Q
                for covariance, axes in zip(self._covariances, self._axes, strict=True)
            ]


class Optimiser:
    """Changes the arrays of `parameters` in place. It warms up within seconds, so its own state is never saved."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._steps_taken = 0
        self._methods: dict[str, _Adam] = {}
        for name, array in parameters.items():
            method = _Soap if name in _SOAP_PARAMETERS else _Adam
            self._methods[name] = method(array, _EPSILONS.get(name, _DEFAULT_EPSILON))

    def step(self, gradient: Parameters, learning_rate: float) -> None:
        """Take one step down the gradient."""
        steps = self._steps_taken + 1
        warm_up = min(1, steps / _WARM_UP_STEPS)
        # The last two factors are Adam's bias correction, which is needed because its running means start at zero.
        learning_rate *= warm_up * (1 - _BETA_2**steps) ** 0.5 / (1 - _BETA_1**steps)
        for name, array in self._parameters.items():
            array *= 1 - learning_rate * _WEIGHT_DECAY
            array -= learning_rate * self._methods[name].direction(gradient[name], self._steps_taken)
        self._steps_taken = steps
