"""Questions about single positions: their exact values, and the value of each of their moves."""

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
_LINE_PLIES = 10
_FIRST_NODES = 20_000
# With more playable squares, a proof that the first few nodes do not find would take minutes.
_MOST_PROVABLE = 54


class MoveRanking(NamedTuple):
    """`moves` has what follows each legal move, best first. A move's line starts with itself."""

    position: SearchResult
    moves: list[SearchResult]


def solve_positions(states: Iterable[State], seconds: float) -> Iterator[SearchResult]:
    """On all cores, in order, each within `seconds` and with a fresh table."""

    def solve(state: State, stop: bytearray) -> SearchResult:
        return Engine(0, _table_size(state), stop=stop).prove(state, seconds=seconds)

    return _on_all_cores(solve, states, seconds)


def rank_moves(states: Iterable[State], seconds: float, evaluations: int) -> Iterator[MoveRanking]:
    """The same for every move of each position. What is not proved within `seconds` shares the `evaluations`."""

    def rank(state: State, stop: bytearray) -> MoveRanking:
        return _ranking(Engine(evaluations, _table_size(state), stop=stop), state, seconds, evaluations)

    return _on_all_cores(rank, states, seconds)


def _on_all_cores(task: Callable[[State, bytearray], T], states: Iterable[State], seconds: float) -> Iterator[T]:
    if not seconds > 0:
        raise UtttError("the time for a position must be more than 0 seconds")
    stop = bytearray(1)
    return run_in_order((partial(task, state, stop) for state in states), stop=stop)


def _table_size(state: State) -> int:
    """A larger table saves few nodes, and loses more in the processor's caches."""
    return int(4 * expected_proof_nodes(state))


def _ranking(engine: Engine, state: State, seconds: float, evaluations: int) -> MoveRanking:
    require_searchable(state.rules)
    if state.result:
        return MoveRanking(SearchResult(state.result, RESULT_VALUES_FOR_X[state.result]), [])
    after = {move: state.play(move) for move in state.legal_moves()}
    proved = _proofs(engine, after, seconds)
    share = evaluations // max(len(after) - len(proved), 1)
    moves = []
    for move, position in after.items():
        found = proved[move] if move in proved else round_for_display(engine.estimate(position, share))
        moves.append(found._replace(line=(move, *found.line)[:_LINE_PLIES]))
    moves.sort(key=lambda found: value_for_side(state.turn, found.value) + _haste(state.turn, found), reverse=True)
    is_proved = all(found.result for found in moves) or value_for_side(state.turn, moves[0].value) == 1
    return MoveRanking(moves[0] if is_proved else moves[0]._replace(result=0), moves)


def _haste(side: int, found: SearchResult) -> float:
    """Among proved wins the short lines come first, and among proved losses the long ones."""
    return value_for_side(side, RESULT_VALUES_FOR_X[found.result]) / len(found.line)


def _proofs(engine: Engine, after: dict[int, State], seconds: float) -> dict[int, SearchResult]:
    """The moves take turns with growing budgets, so that one hard proof does not hold up the easy ones."""
    deadline = time.perf_counter() + seconds
    proved: dict[int, SearchResult] = {}
    nodes, waiting = _FIRST_NODES, list(after)
    while waiting and not engine.stop[0]:
        for move in waiting:
            if (left := deadline - time.perf_counter()) <= 0:
                return proved
            if (found := engine.prove(after[move], nodes, left)).result:
                proved[move] = found._replace(line=engine.proved_line(after[move], _LINE_PLIES))
        nodes *= 4
        waiting = [move for move in waiting if move not in proved and after[move].playable_count() <= _MOST_PROVABLE]
    return proved
