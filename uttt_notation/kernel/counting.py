"""The counts that go over every ply."""

from typing import NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function
from .writing import PlyColumns

_count = bind_function("count_values", POINTER, SIZE, POINTER)
_count_plies = bind_function("count_plies", SIZE, POINTER, POINTER, POINTER, INT, INT, POINTER, POINTER, POINTER)


def count_values(numbers: Array, size: int) -> Array:
    """How often each number below `size` occurs in an array of uint16. np.bincount would first widen them."""
    numbers, counts = np.ascontiguousarray(numbers, np.uint16), np.zeros(1 << 16, np.int64)
    _count(address_of(numbers), len(numbers), address_of(counts))
    return counts[:size].copy()


class PlyCounts(NamedTuple):
    marks: Array  # by: a free choice given, being the last, the next mark winning a board, the mover, phase, square
    falls: Array  # boards won, by board and ply
    gifts: Array  # for each game, the free choices that X gave less those that O gave


def count_plies(plies: PlyColumns, squares: int, phase_plies: int) -> PlyCounts:
    """For games on a board of so many `squares`. There are three phases, the first two of `phase_plies` each."""
    games = len(plies.offsets) - 1
    marks, falls = np.zeros((2, 2, 2, 2, 3, squares), np.int64), np.zeros((9, squares + 1), np.int64)
    found = PlyCounts(marks, falls, np.empty(games, np.int32))
    _count_plies(games, *map(address_of, plies), squares, phase_plies, *map(address_of, found))
    return found


ADVICE_KINDS = 7

_opportunities = bind_function("find_opportunities", SIZE, POINTER, POINTER, POINTER, INT, POINTER)


def find_first_opportunities(ends: Array, squares: Array, first: Array, rules: int) -> Array:
    """By game and kind of advice: whose occasion it was (-1 for none), whether it was followed, and the lead."""
    seen = np.empty((len(first), ADVICE_KINDS, 3), np.int8)
    _opportunities(len(first), address_of(ends), address_of(squares), address_of(first), rules, address_of(seen))
    return seen
