"""Runs the searches that give a review the value of every position of a game.

The kernel decides how the budget is spent, and kernel/src/game_values.h explains the method.
"""

from dataclasses import dataclass
from itertools import takewhile

from ..basics.errors import check_count
from ..game.state import NO_RESULT, State
from ..kernel.review import KernelReview, SearchRequest, Task
from ..kernel.search import SearchResult
from ..notations.positions import to_ufen
from ..records.game_tree import GameTree
from ..records.imposed_openings import OPENING_TAG
from .engine import EVALUATIONS_PER_SIMULATION, Engine, require_searchable


@dataclass(frozen=True)
class ReviewBudget:
    """How much work the review of one game may take. Raises UtttError for a negative number.

    A *node* is a position that the solver visits, and an *evaluation* is one that the search gives to the network. The
    two cost about the same. A *simulation* is one random playout, and costs as much as EVALUATIONS_PER_SIMULATION
    evaluations.
    """

    nodes: int = 1_000_000  # for the solver, in the whole game
    simulations: int = 5_000  # for the search, per position; used only if `evaluations` is None
    seed: int = 0
    evaluations: int | None = None  # for the search, in the whole game

    def __post_init__(self) -> None:
        check_count("nodes", self.nodes)
        check_count("simulations", self.simulations)
        check_count("evaluations", self.evaluations or 0)

    def total_evaluations(self, plies: int) -> int:
        """Return the search's budget for a game of this length."""
        if self.evaluations is None:
            return EVALUATIONS_PER_SIMULATION * self.simulations * (plies + 1)
        return self.evaluations


def search_game(game: GameTree, budget: ReviewBudget, stop: bytes | bytearray) -> KernelReview:
    """Run all the searches that the review of a game needs, and return the finished review."""
    states = game.positions()
    evaluations = budget.total_evaluations(len(game.main.squares))
    engine = Engine(evaluations, budget.nodes, budget.seed, stop)
    review = _start_review(game, states[0], budget.nodes, evaluations)
    for request in review.requests():
        review.record(_run_search(engine, states[request.ply], request))
    return review


def prove_backwards(engine: Engine, game: GameTree, nodes: int) -> dict[int, SearchResult]:
    """Solve a game's positions from the last one backwards, until `nodes` are spent. A review starts in the same way.

    Returns the proofs by ply, where ply 0 is the start position. Raises UtttError for a recursive game.
    """
    states = game.positions()
    review = _start_review(game, states[0], nodes, evaluations=0)
    for request in takewhile(lambda request: request.task is Task.PROVE, review.requests()):
        review.record(_run_search(engine, states[request.ply], request))
    proofs = {ply: review.proof(ply) for ply in reversed(range(len(states)))}
    return {ply: proof for ply, proof in proofs.items() if proof.result}


def _start_review(game: GameTree, start: State, nodes: int, evaluations: int) -> KernelReview:
    require_searchable(game.rules)
    opening = game.tags.get(OPENING_TAG, "")
    return KernelReview(to_ufen(start), game.rules.bits, game.main.squares, opening, game.result, nodes, evaluations)


def _run_search(engine: Engine, state: State, request: SearchRequest) -> SearchResult:
    if request.task is Task.PROVE:
        return engine.prove(state, request.budget)
    if request.task is Task.ESTIMATE:
        return engine.estimate(state, request.budget, excluded_move=request.move)
    assert request.move is not None
    return SearchResult(NO_RESULT, 0, engine.proved_line(state.play(request.move), request.budget))
