"""Solves single positions, and ranks their legal moves, for `uttt solve` and `uttt evaluate`.

Several positions are worked on at once, one per core. Each gets a fresh engine, so that its answer does not depend on
the others.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from ..basics.errors import UtttError
from ..basics.threads import run_in_order
from ..game.state import State
from ..kernel.search import SearchResult
from ..records.eval_comments import RESULT_VALUES_FOR_X
from .engine import Engine, expected_proof_nodes, require_searchable, round_for_display, value_for_side

T = TypeVar("T")

DEFAULT_EVALUATIONS = 3_000_000
_MAX_LINE_PLIES = 10

# The solver first gives each move this many nodes, and then multiplies that by _NODE_GROWTH in each later pass.
_FIRST_PASS_NODES = 20_000
_NODE_GROWTH = 4
# With more playable squares than this, a proof that the first pass does not find would take minutes.
_MAX_PROVABLE_SQUARES = 54


class MoveRanking(NamedTuple):
    """The value of a position, and of each of its legal moves."""

    position: SearchResult
    moves: list[SearchResult]  # best first; each one's line starts with the move itself


def solve_positions(states: Iterable[State], seconds: float) -> Iterator[SearchResult]:
    """Solve each position within `seconds`, and yield the answers in order. One that is not solved has the result 0."""

    def solve(state: State, stop: bytearray) -> SearchResult:
        engine = Engine(evaluations=0, nodes=_table_size(state), stop=stop)
        return engine.prove(state, seconds=seconds)

    return _map_on_all_cores(solve, states, seconds)


def rank_moves(states: Iterable[State], seconds: float, evaluations: int) -> Iterator[MoveRanking]:
    """Rank the legal moves of each position, and yield the rankings in order.

    The solver has `seconds` per position. The moves that it does not prove are estimated, and share the `evaluations`.
    """

    def rank(state: State, stop: bytearray) -> MoveRanking:
        engine = Engine(evaluations, nodes=_table_size(state), stop=stop)
        return _rank_position(engine, state, seconds, evaluations)

    return _map_on_all_cores(rank, states, seconds)


def _map_on_all_cores(task: Callable[[State, bytearray], T], states: Iterable[State], seconds: float) -> Iterator[T]:
    """Call `task` with each position and a stop flag. Raises UtttError at once unless `seconds` is positive."""
    if not seconds > 0:
        raise UtttError("the time for a position must be more than 0 seconds")
    stop = bytearray(1)
    return run_in_order((partial(task, state, stop) for state in states), stop=stop)


def _table_size(state: State) -> int:
    """Return a size for the solver's table. A larger one would save few nodes, and lose more through cache misses."""
    return int(4 * expected_proof_nodes(state))


def _rank_position(engine: Engine, state: State, seconds: float, evaluations: int) -> MoveRanking:
    require_searchable(state.rules)
    if state.result:
        return MoveRanking(SearchResult(state.result, RESULT_VALUES_FOR_X[state.result]), [])

    states_by_move = {move: state.play(move) for move in state.legal_moves()}
    proofs = _prove_moves(engine, states_by_move, seconds)
    evaluations_per_move = evaluations // max(len(states_by_move) - len(proofs), 1)
    moves = []
    for move, next_state in states_by_move.items():
        outcome = proofs.get(move) or round_for_display(engine.estimate(next_state, evaluations_per_move))
        moves.append(outcome._replace(line=(move, *outcome.line)[:_MAX_LINE_PLIES]))
    moves.sort(key=partial(_sort_key, state.turn), reverse=True)

    best = moves[0]
    is_proved = all(move.result for move in moves) or value_for_side(state.turn, best.value) == 1
    return MoveRanking(best if is_proved else best._replace(result=0), moves)


def _sort_key(side: int, move: SearchResult) -> float:
    """Return a number that is higher for a better move. It prefers short proved wins, and long proved losses."""
    length_bonus = value_for_side(side, RESULT_VALUES_FOR_X[move.result]) / len(move.line)
    return value_for_side(side, move.value) + length_bonus


def _prove_moves(engine: Engine, states_by_move: dict[int, State], seconds: float) -> dict[int, SearchResult]:
    """Solve as many of the positions as `seconds` allows, and return their proofs by move.

    The moves take turns with growing budgets, so that one hard proof does not hold up the easy ones.
    """
    deadline = time.perf_counter() + seconds
    proofs: dict[int, SearchResult] = {}
    nodes = _FIRST_PASS_NODES
    unproved = states_by_move
    while unproved and not engine.stop[0]:
        for move, state in unproved.items():
            seconds_left = deadline - time.perf_counter()
            if seconds_left <= 0:
                return proofs
            proof = engine.prove(state, nodes, seconds_left)
            if proof.result:
                proofs[move] = proof._replace(line=engine.proved_line(state, _MAX_LINE_PLIES))
        nodes *= _NODE_GROWTH
        unproved = {
            move: state
            for move, state in unproved.items()
            if move not in proofs and state.playable_count() <= _MAX_PROVABLE_SQUARES
        }
    return proofs
