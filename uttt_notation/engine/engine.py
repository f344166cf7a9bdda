"""The kernel's solver and searches, for positions of the referee."""

import math
import time

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..game.rules import Rules
from ..game.squares import symmetries
from ..game.state import State, win_for
from ..kernel import search as kernel
from ..kernel.library import Array
from ..kernel.search import UNLIMITED, Searcher, SearchLimits, SearchResult
from ..notations.positions import to_ufen

NEVER = bytes(1)
# What takes about as long as one simulation by playouts. A node of the solver takes as long as one evaluation.
EVALUATIONS_A_SIMULATION = 8
# For each thread, at most 64 MiB of table and twice 160 MiB of tree.
_LARGEST_TABLE_BITS, _MOST_BRANCHES = 23, 1 << 23
_SOLVERS_BRANCHES = 20_000
_NODES_ALONG_A_LINE = 50_000
# In play the solver gets this share of the budget, if a typical proof would fit. See `usual_nodes`.
_SOLVERS_SHARE = 0.3
_LEAST_SHARE = 0.05  # of the time, for the search after a solver that ran late
_EVALUATIONS_A_SECOND = 4_000_000
# The network learnt from games with slips in them, so strong players make more of a lead than it expects.
SHARPENING = 0.8


def require_searchable(rules: Rules) -> None:
    if rules.recursive:
        raise UtttError("recursive games are not searched: the solver and the search play on two levels only")


def has_network(rules: Rules) -> bool:
    return bool(kernel.has_network(rules.bits))


def value_for_side(side: int, value: float) -> float:
    """From a value for X, or back."""
    return -value if side else value


def search_with_playouts(
    state: State, simulations: int, seed: int, seconds: float = 0, stop: bytes | bytearray = NEVER
) -> SearchResult:
    """Monte Carlo tree search from an unfinished position: what the numbered players use under any rules."""
    return kernel.search_by_playouts(
        to_ufen(state), state.rules.bits, None, seed, SearchLimits(simulations, seconds, stop)
    )


class Engine:
    """For one thread. It keeps what it finds, which helps most along one game.

    `evaluations` and `nodes` only size its memory. Under rules with a network, `seed` picks the mirror image that it
    searches; under others it seeds the playouts.
    """

    def __init__(
        self,
        evaluations: int = UNLIMITED,
        nodes: int = UNLIMITED,
        seed: int = 0,
        stop: bytes | bytearray = NEVER,
        weights: Array | None = None,
    ) -> None:
        self._searcher = Searcher(min(4 * evaluations + _SOLVERS_BRANCHES, _MOST_BRANCHES), weights)
        self._table = np.zeros(1 << max(12, min(nodes.bit_length() - 1, _LARGEST_TABLE_BITS)), np.uint64)
        self._seed, self.stop = seed, stop

    def preallocate_memory(self) -> None:
        """Before play by the clock. The system hands over a table at its first use, which can outlast a whole move."""
        self._table.fill(0)

    def prove(self, state: State, nodes: int = UNLIMITED, seconds: float = 0) -> SearchResult:
        """Its line is just the best move. If the budget runs out, its result is 0 and it has no line."""
        require_searchable(state.rules)
        return self._searcher.solve(
            to_ufen(state), state.rules.bits, self._table, SearchLimits(nodes, seconds, self.stop)
        )

    def proved_line(self, state: State, plies: int) -> tuple[int, ...]:
        """Best play from a position that `prove` has solved."""
        line: list[int] = []
        while len(line) < plies and (best := self.prove(state, _NODES_ALONG_A_LINE).best) is not None:
            line.append(best)
            state = state.play(best)
        return tuple(line)

    def estimate(self, state: State, evaluations: int, seconds: float = 0, barred: int | None = None) -> SearchResult:
        """The search alone, which may happen on a proof. The position must have a legal move other than `barred`."""
        if not has_network(state.rules):
            simulations = SearchLimits(evaluations // EVALUATIONS_A_SIMULATION, seconds, self.stop)
            seed = 100 * self._seed + state.playable_count()
            found = kernel.search_by_playouts(to_ufen(state), state.rules.bits, barred, seed, simulations)
            return found._replace(work=found.work * EVALUATIONS_A_SIMULATION)
        mirror = self._seed % len(symmetries())
        image, limits = symmetries()[mirror], SearchLimits(evaluations, seconds, self.stop)
        barred = None if barred is None else image[barred]
        found = self._searcher.search(to_ufen(state.mirror_image(mirror)), state.rules.bits, barred, limits)
        return found._replace(value=_calibrated(found.value), line=tuple(map(image.index, found.line)))

    def choose(self, state: State, evaluations: int = UNLIMITED, seconds: float = 0) -> SearchResult:
        """A move to play: the solver's if it finds a win, and else the search's, unless that would spoil a draw."""
        affordable = min(evaluations, seconds * _EVALUATIONS_A_SECOND or UNLIMITED)
        nodes = int(_SOLVERS_SHARE * affordable)
        if nodes < expected_proof_nodes(state):
            return self.estimate(state, evaluations, seconds)
        started = time.perf_counter()
        proof = self.prove(state, nodes, _SOLVERS_SHARE * seconds)
        if proof.result == win_for(state.turn):
            return proof
        kept_back = bool(proof.result) * _SOLVERS_SHARE
        seconds_left = max((1 - kept_back) * seconds - (time.perf_counter() - started), _LEAST_SHARE * seconds)
        found = self.estimate(state, int((1 - (_SOLVERS_SHARE + kept_back)) * evaluations), seconds_left)
        if not proof.result:
            return found
        # The search knows better than the solver which move is hardest to answer.
        after = self.prove(state.play(found.line[0]), nodes, _SOLVERS_SHARE * seconds)
        is_as_good = after.result == proof.result or proof.result == win_for(1 - state.turn)
        return proof._replace(line=found.line if is_as_good else proof.line, work=proof.work + found.work)


def expected_proof_nodes(state: State) -> float:
    """About the median for positions from strong games: a proof doubles with every two playable squares."""
    return math.ldexp(1, state.playable_count() // 2 - 3)


def _calibrated(value: float) -> float:
    return value * (1 + SHARPENING) / (1 + SHARPENING * value * value)


def round_for_display(found: SearchResult) -> SearchResult:
    """As it is shown: an estimate has two decimals, and never looks like a proof of a win."""
    hundredths = math.floor(100 * found.value + 0.5)
    return found if found.result else found._replace(value=max(-99, min(99, hundredths)) / 100)


def note_if_no_network(rules: Rules, notes: Notes) -> None:
    """Warn the user that estimates are rougher under rules that the network was not trained for."""
    if not has_network(rules):
        message = "the engine's network was not trained for these rules, so its estimates come from random playouts"
        notes.add(f"network {rules}", f"{rules} rules: {message} and are rougher")
