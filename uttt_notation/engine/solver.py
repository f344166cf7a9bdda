"""The kernel's solver and search, for positions of the referee."""

import mmap
import struct
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from .. import compiled
from ..errors import UtttError
from ..game.state import State, parts
from ..threads import in_order

# 64 MiB for each thread.
LARGEST_TABLE_BITS = 23
NEVER = bytes(1)


class Solved(NamedTuple):
    """`result` is 0 if the budget ran out, and `best` is None then and when the game is over."""

    result: int
    best: int | None
    nodes: int


def require_searchable(state: State) -> None:
    if state.rules.recursive:
        raise UtttError("recursive games are not searched: the solver and the search play on two levels only")
    compiled.require("searching")


def _packed(state: State) -> tuple[bytes, int, int, int]:
    marks = [parts(side, board) for side in (state.x, state.o) for board in range(1, 10)]
    boards = [parts(nodes, 0) for nodes in (state.x, state.o, state.decided, state.closed)]
    return struct.pack("22H", *marks, *boards), state.rules.bits, state.turn, state.target


class Solver:
    """Keeps its table from one position to the next, which helps most along one game."""

    def __init__(self, table_bits: int, stop: bytes | bytearray = NEVER) -> None:
        self.table = mmap.mmap(-1, 8 << table_bits)
        self.stop = stop

    def solve(self, state: State, nodes: int = 0, seconds: float = 0) -> Solved:
        """A limit of 0 is none."""
        require_searchable(state)
        from .. import _kernel

        result, best, used = _kernel.solve(_packed(state), self.table, nodes, seconds, self.stop)
        return Solved(result, best if best >= 0 else None, used)


def solve_all(states: Iterable[State], seconds: float, threads: int | None = None) -> Iterator[Solved]:
    """Solve positions on all cores, in order, each within `seconds` and with a fresh table."""
    if not seconds > 0:
        raise UtttError("the time for a position must be more than 0 seconds")
    stop = bytearray(1)

    def solve(state: State) -> Solved:
        return Solver(max(12, min(state.playable() // 2 + 3, LARGEST_TABLE_BITS)), stop).solve(state, seconds=seconds)

    return in_order((partial(solve, state) for state in states), threads, stop)


class Estimated(NamedTuple):
    best: int
    value: float  # for X, from -1 to 1
    simulations: int


def estimate(state: State, simulations: int, seed: int, seconds: float = 0) -> Estimated:
    """Monte Carlo tree search from an unfinished position."""
    require_searchable(state)
    from .. import _kernel

    return Estimated(*_kernel.estimate(_packed(state), simulations, seconds, seed % (1 << 64)))
