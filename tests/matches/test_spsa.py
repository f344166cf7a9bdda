"""Tests of SPSA on simulated results. benchmarks/tuning.py measures it with real games."""

import random

import pytest

from uttt_notation import UtttError
from uttt_notation.matches.spsa import Parameter, Spsa

PARAMETERS = [Parameter.from_text(text) for text in ("a=0.2:0..1", "b=800:-1000..1000", "c=1:1..5")]
OPTIMUM = {"a": 0.9, "b": -300, "c": 4}


def errors(values):
    return [abs(values[parameter.name] - OPTIMUM[parameter.name]) / parameter.width for parameter in PARAMETERS]


def elo(values):
    return -400 * sum(error**2 for error in errors(values))


@pytest.mark.parametrize("seed", range(4))
def test_a_planted_optimum_is_found(seed):
    rng = random.Random(seed)
    spsa = Spsa(PARAMETERS, 1600, seed)
    for step in range(1, 1601):
        plus, minus = spsa.perturbed_values(step)
        chance = 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400))
        spsa.add_result(step, sum(rng.choices((1, -1), (chance, 1 - chance), k=2)))
    assert max(errors(spsa.best_values())) <= 0.15


def test_tried_values_are_in_range_and_whole_where_asked():
    spsa = Spsa([*PARAMETERS, Parameter.from_text("d=1:0..2")], 50, seed=0)
    for step in range(1, 51):
        plus, minus = spsa.perturbed_values(step)
        assert plus["d"] != minus["d"]
        for values in plus, minus:
            assert [type(value) for value in values.values()] == [float, int, int, int]
            assert all(low <= values[name] <= high for name, _, low, high in PARAMETERS)


def test_the_order_in_which_results_arrive_does_not_matter():
    results = list(enumerate(random.Random(0).choices((-2, 0, 2), k=30), 1))
    in_order, reverse = Spsa(PARAMETERS, 30, seed=0), Spsa(PARAMETERS, 30, seed=0)
    for spsa, arrivals in (in_order, results), (reverse, results[::-1]):
        for step, result in arrivals:
            spsa.add_result(step, result)
    assert in_order.best_values() == reverse.best_values() != {"a": 0.2, "b": 800, "c": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a=1", "NAME=START:LOW..HIGH"),
        ("a=1:0...5", "outside"),
        ("a=1:2..0", "lower number"),
        ("a=nan:0..1", "such as"),
    ],
)
def test_a_wrong_parameter_is_refused(text, cause):
    with pytest.raises(UtttError, match=cause):
        Parameter.from_text(text)
