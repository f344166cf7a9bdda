"""Implements SPSA (simultaneous perturbation stochastic approximation), which tunes numbers by playing games.

Each step plays a pair of games. One player has every number moved a little up or down at random, and the other has the
opposite moves. The numbers then take a small step towards the winner's. Both the perturbation and the step shrink as
the run goes on, by the schedules that fishtest and OpenBench use.

Those two expect the user to choose the sizes, for runs of 100,000 games. Here the sizes follow from each number's range
and the length of the run. They are larger, to suit a few thousand games, and the answer is an average over the later
steps, which removes most of the noise that large steps leave.
"""

import math
import random
import re
from collections.abc import Sequence
from numbers import Integral, Real
from typing import NamedTuple

from ..basics.errors import UtttError

# At step k, the perturbation is proportional to k ** -GAMMA, and the learning rate to (A + k) ** -ALPHA.
_GAMMA = 0.101
_ALPHA = 0.602
_A_SHARE = 0.1  # A is this share of the steps
# The last perturbation, as a share of the range. A smaller one misses a shallow optimum, and a larger one misplaces an
# optimum that is steeper on one side.
_LAST_PERTURBATION = 0.2
# A whole number is perturbed by at least this much, so that the two players get different values.
_MIN_WHOLE_PERTURBATION = 0.5
# At the end of a run of N steps, a win moves a number by this share of its range, divided by the square root of N.
_LAST_STEP = 0.35
_AVERAGED_SHARE = 0.8  # of the steps
# A fraction is rounded to a power of ten that is at most this share of its range.
_RESOLUTION = 0.001

_NUMBER = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
_PARAMETER = re.compile(rf"(?P<name>[^=]+)=(?P<start>{_NUMBER}):(?P<low>{_NUMBER})\.\.(?P<high>{_NUMBER})")

Values = dict[str, float]  # by the parameter's name; a whole number is an int


class Parameter(NamedTuple):
    """A number to tune."""

    name: str
    start: float
    low: float
    high: float

    @classmethod
    def from_text(cls, text: str) -> "Parameter":
        """Read NAME=START:LOW..HIGH. Raises UtttError if the text or its numbers are wrong."""
        match = _PARAMETER.fullmatch(text)
        if not match:
            raise UtttError(f"a parameter is NAME=START:LOW..HIGH, such as depth=3:1..6 or c=1.4:0..3, not {text!r}")
        words = match.group("start", "low", "high")
        numbers = [int(word) if word.lstrip("+-").isdecimal() else float(word) for word in words]
        return cls.from_numbers(match["name"], numbers)

    @classmethod
    def from_numbers(cls, name: str, numbers: Sequence[float]) -> "Parameter":
        """Make a parameter from its start, low and high. It is whole if all three are integers. Raises UtttError."""
        if not (isinstance(name, str) and name.isprintable() and name.strip()):
            raise UtttError(f"{name!r} cannot be the name of a parameter")
        has_three = isinstance(numbers, Sequence) and len(numbers) == 3
        if not has_three or not all(isinstance(number, Real) and math.isfinite(number) for number in numbers):
            raise UtttError(f"{name} needs three numbers, which are its start, its lowest and its highest value")
        is_whole = all(isinstance(number, Integral) for number in numbers)
        start, low, high = map(int if is_whole else float, numbers)
        if low >= high:
            raise UtttError(f"the range of {name} must go from a lower number to a higher one, not {low}..{high}")
        if not low <= start <= high:
            raise UtttError(f"{name} starts at {start}, which is outside its range of {low}..{high}")
        return cls(name, start, low, high)

    @property
    def is_whole(self) -> bool:
        return isinstance(self.start, int)

    @property
    def width(self) -> float:
        return self.high - self.low

    def clip(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def round(self, value: float, offset: float = 0.5) -> float:
        """Return a value in the range, as the bot is given it. A whole number is `value + offset` rounded down."""
        if self.is_whole:
            return self.clip(math.floor(value + offset))
        digits = math.ceil(-math.log10(_RESOLUTION * self.width))
        return self.clip(round(value, digits) + 0.0)  # adding 0.0 turns -0.0 into 0.0

    def __str__(self) -> str:
        return f"{self.name}={self.start}:{self.low}..{self.high}"


class Spsa:
    """One run of `steps` steps, which count from 1. Its course depends only on the seed and the results."""

    def __init__(self, parameters: Sequence[Parameter], steps: int, seed: int) -> None:
        self.parameters = parameters
        self.steps = steps
        self.steps_done = 0
        self._seed = seed
        self._values: list[float] = [parameter.start for parameter in parameters]
        self._waiting_results: dict[int, int] = {}  # by step
        self._sums = [0.0] * len(parameters)
        self._summed_steps = 0

    def perturbed_values(self, step: int) -> tuple[Values, Values]:
        """Return the values of the two players of a step, *plus* and *minus*."""
        # Whole numbers are rounded up or down at random, so that on average they keep their fractions.
        rng = random.Random(f"{self._seed} {step} rounding")
        plus, minus = {}, {}
        for parameter, value, sign in zip(self.parameters, self._values, self._signs(step), strict=True):
            perturbation = _LAST_PERTURBATION * parameter.width * self._perturbation_factor(step)
            if parameter.is_whole:
                perturbation = max(perturbation, _MIN_WHOLE_PERTURBATION)
            offset = rng.random()
            plus[parameter.name] = parameter.round(value + sign * perturbation, offset)
            minus[parameter.name] = parameter.round(value - sign * perturbation, offset)
        return plus, minus

    def add_result(self, step: int, wins_less_losses: int) -> None:
        """Learn how *plus* did in a step. Results may come in any order, and are applied in the order of the steps."""
        self._waiting_results[step] = wins_less_losses
        while self.steps_done + 1 in self._waiting_results:
            self.steps_done += 1
            self._take_step(self.steps_done, self._waiting_results.pop(self.steps_done))

    def best_values(self) -> Values:
        """Return the answer so far: the average over the later steps, or the current values before those."""
        values = [total / self._summed_steps for total in self._sums] if self._summed_steps else self._values
        return {each.name: each.round(value) for each, value in zip(self.parameters, values, strict=True)}

    def _take_step(self, step: int, wins_less_losses: int) -> None:
        stability = _A_SHARE * self.steps
        rate_factor = ((stability + self.steps) / (stability + step)) ** _ALPHA
        share = _LAST_STEP / math.sqrt(self.steps) * rate_factor / self._perturbation_factor(step)
        self._values = [
            parameter.clip(value + share * parameter.width * wins_less_losses * sign)
            for parameter, value, sign in zip(self.parameters, self._values, self._signs(step), strict=True)
        ]
        if step > (1 - _AVERAGED_SHARE) * self.steps:
            self._sums = [total + value for total, value in zip(self._sums, self._values, strict=True)]
            self._summed_steps += 1

    def _signs(self, step: int) -> list[int]:
        """Return, for each parameter, whether *plus* has it raised (1) or lowered (-1)."""
        return random.Random(f"{self._seed} {step}").choices((-1, 1), k=len(self.parameters))

    def _perturbation_factor(self, step: int) -> float:
        """Return how many times as large as the last perturbation this step's is."""
        return math.pow(self.steps / step, _GAMMA)
