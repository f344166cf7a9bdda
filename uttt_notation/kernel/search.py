"""The calls of the solver and the two searches. The types are those of src/engine.h."""

import ctypes
from typing import NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function, call_with_buffers
from .network import BOARDS, CUES_A_MOVE, packed_shipped_weights

UNLIMITED = 1 << 62
LESSON = np.dtype([("patterns", np.uint16, BOARDS), ("target", np.uint8), ("rules", np.uint8), ("value", np.float32)])
PROOF_STEP = np.dtype(
    [
        ("kinds", np.uint16, BOARDS),
        ("cues", np.uint16, CUES_A_MOVE),
        ("sent", np.uint8),
        ("playable", np.uint8),
        ("rules", np.uint16),
        ("mover", np.uint8),
        ("answered", np.bool),
        ("nodes", np.uint32),
    ]
)
_NO_MOVE = -1
_UINT64, _DOUBLE, _TEXT = ctypes.c_uint64, ctypes.c_double, ctypes.c_char_p


class _SearchLimits(ctypes.Structure):
    _fields_ = (("work", _UINT64), ("seconds", _DOUBLE), ("stop", POINTER))


class _SearchResult(ctypes.Structure):
    _fields_ = (("value", _DOUBLE), ("work", _UINT64), ("result", INT), ("plies", INT), ("line", ctypes.c_uint8 * 81))


class SearchLimits(NamedTuple):
    """A search ends after so much `work`, after `seconds` (0 for no limit), or once `stop[0]` is set."""

    work: int
    seconds: float
    stop: bytes | bytearray


class SearchResult(NamedTuple):
    """The result if it is proved and else 0, the value for X from -1 to 1, the best line, and the work that it took."""

    result: int
    value: float
    line: tuple[int, ...] = ()
    work: int = 0

    @property
    def best(self) -> int | None:
        return self.line[0] if self.line else None


_POSITION = _TEXT, SIZE, INT
_size = bind_function("searcher_size", SIZE, returns=SIZE)
_make = bind_function("make_searcher", POINTER, SIZE, POINTER, SIZE, returns=POINTER)
_solve = bind_function("solve", *_POSITION, POINTER, POINTER, SIZE, POINTER, POINTER, returns=INT)
_search = bind_function("search", *_POSITION, POINTER, INT, _UINT64, POINTER, POINTER, returns=INT)
_wins_within = bind_function("wins_within", *_POSITION, INT, INT, ctypes.c_int64, returns=INT)
_lessons = bind_function("selfplay_examples", POINTER, _UINT64, _UINT64, POINTER, SIZE, returns=SIZE)
_proof_steps = bind_function("solver_examples", POINTER, POINTER, SIZE, _UINT64, POINTER, SIZE)
has_network = bind_function("has_network", INT, returns=ctypes.c_bool)


def _finding(
    call: "ctypes._NamedFuncPointer", ufen: str, rules: int, limits: SearchLimits, *arguments: object
) -> SearchResult:
    found, flag = _SearchResult(), np.frombuffer(limits.stop, np.uint8)
    bounds = _SearchLimits(min(max(limits.work, 1), UNLIMITED), limits.seconds, address_of(flag))
    if not call(ufen.encode(), len(ufen), rules, *arguments, ctypes.byref(bounds), ctypes.byref(found)):
        raise ValueError(f"there is nothing to search in {ufen}")
    return SearchResult(found.result, found.value, tuple(found.line[: found.plies]), found.work)


class Searcher:
    """One thread's network and tree. Its memory is taken from the system only as it comes to be used."""

    def __init__(self, branches: int, packed_weights: Array | None = None) -> None:
        self._weights = packed_shipped_weights() if packed_weights is None else packed_weights
        self._memory = np.zeros(_size(branches), np.uint8)
        self._address = _make(address_of(self._memory), branches, address_of(self._weights), self._weights.nbytes)
        if not self._address:
            raise ValueError("the weights are those of another network")

    def solve(self, ufen: str, rules: int, table: Array, limits: SearchLimits) -> SearchResult:
        """`table` is uint64, and its size a power of two."""
        return _finding(_solve, ufen, rules, limits, self._address, address_of(table), len(table))

    def search(self, ufen: str, rules: int, barred: int | None, limits: SearchLimits) -> SearchResult:
        return _finding(_search, ufen, rules, limits, self._address, _NO_MOVE if barred is None else barred, 0)

    def lessons(self, count: int, evaluations: int, seed: int) -> Array:
        """Nearly `count` positions of self-play, as LESSON."""
        lessons = np.empty(count, LESSON)
        return lessons[: _lessons(self._address, evaluations, seed, address_of(lessons), count)]

    def proof_steps(self, count: int, seed: int) -> Array:
        """Moves that the solver tried in endings of self-play, as PROOF_STEP."""
        steps, table = np.empty(count, PROOF_STEP), np.zeros(1 << 18, np.uint64)
        _proof_steps(self._address, address_of(table), len(table), seed, address_of(steps), count)
        return steps


def search_by_playouts(ufen: str, rules: int, barred: int | None, seed: int, limits: SearchLimits) -> SearchResult:
    found = _finding(_search, ufen, rules, limits, None, _NO_MOVE if barred is None else barred, seed % (1 << 64))
    if not found.line:
        raise MemoryError
    return found


def wins_within(ufen: str, rules: int, side: int, marks: int, nodes: int) -> bool | None:
    """Whether a side can force a win with so many marks of its own. None if the nodes run out."""
    answer = _wins_within(ufen.encode(), len(ufen), rules, side, marks, nodes)
    return None if answer < 0 else bool(answer)


_self_play = bind_function("generate_games", INT, _UINT64, _UINT64, SIZE, POINTER, POINTER)


def self_play(rules: int, seed: int, games: range, pairings: Array) -> tuple[Array, Array]:
    """The squares of these games, and how many each has. `pairings` has the simulations of each game's two players."""
    simulations = np.ascontiguousarray(pairings, np.intc)
    arguments = rules, seed % (1 << 64), games.start, len(games), address_of(simulations)
    _, (squares, plies) = call_with_buffers(_self_play, *arguments, buffers=2)
    return np.frombuffer(squares, np.uint16), np.frombuffer(plies, np.int32)
