"""Finds the value of every position of a game, which a review needs in order to judge the moves.

1. The solver proves positions from the end of the game backwards, until its budget runs out.
2. Each earlier position gets a short search.
3. The rest of the budget goes on longer searches, first of all where the move played may have been an error.

A position is worth the better of two things: the position after the move played, and the best *alternative* to that
move. The first is known, because the values are filled in backwards. So a search looks only at the alternatives, and a
move can lose value only against one that was really found to be better.

The board page's script follows the same method with the same constants, and a test checks that the two agree.
"""

from dataclasses import dataclass

from ..basics.errors import check_count
from ..game.state import State, win_for
from ..kernel.search import SearchResult
from .engine import EVALUATIONS_PER_SIMULATION, Engine, expected_proof_nodes, round_for_display, value_for_side

# The short searches of step 2 together get this share of the evaluations.
FIRST_PASS_SHARE = 0.3
# Each further search of a position gets this many times the evaluations of its previous search.
BUDGET_GROWTH = 3
# The solver is tried before a longer search, if a typical proof would take at most this many times that budget.
PROOF_BUDGET_FACTOR = 4
# Each pair is (minimum lead, priority for a longer search). A position's *lead* is the value of its best alternative
# minus the value of the move played. The first pair whose minimum is met applies, and the last one always is.
PRIORITY_BY_LEAD = ((0.1, 12), (-0.1, 2), (-0.4, 1), (-3, 0.3))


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


def prove_backwards(engine: Engine, states: list[State], nodes: int) -> dict[int, SearchResult]:
    """Solve a game's positions from the last one backwards, until `nodes` are spent.

    Returns the proofs by ply, where ply 0 is the start position.
    """
    proofs: dict[int, SearchResult] = {}
    for ply in reversed(range(len(states))):
        state = states[ply]
        next_proof = proofs.get(ply + 1)
        if next_proof and next_proof.result == win_for(state.turn):
            proof = next_proof._replace(nodes=0)  # the move played wins, so there is nothing to search for
        elif nodes > 0 or state.result:
            proof = engine.prove(state, nodes)
        else:
            break
        if not proof.result:
            break
        nodes -= proof.nodes
        proofs[ply] = proof
    return proofs


def game_values(engine: Engine, states: list[State], squares: list[int], budget: ReviewBudget) -> list[SearchResult]:
    """Return the value and the best move of each of a game's positions, from the start position on.

    `squares` are the moves between the `states`. If the move played is as good as any other, it counts as the best.
    """
    proofs = prove_backwards(engine, states, budget.nodes)
    estimator = _ValueEstimator(engine, states, squares, proofs)
    return estimator.estimate(budget.total_evaluations(len(squares)))


class _ValueEstimator:
    """Shares a budget among the positions of one game that are not proved. A position is known by its ply, from 0."""

    def __init__(
        self, engine: Engine, states: list[State], squares: list[int], proofs: dict[int, SearchResult]
    ) -> None:
        self._engine = engine
        self._states = states
        self._proofs = proofs
        self._played_moves: list[int | None] = [*squares, None]  # no move was played in the last position
        self._alternatives: dict[int, SearchResult] = {}

    def estimate(self, evaluations: int) -> list[SearchResult]:
        """Spend up to about `evaluations` on searches, and return the values of all the positions."""
        plies = [ply for ply in range(len(self._states)) if ply not in self._proofs and self._has_alternative(ply)]
        first_budget = int(FIRST_PASS_SHARE * evaluations / max(len(plies), 1)) + 1
        budgets = dict.fromkeys(plies, first_budget)  # that of each position's latest search
        for ply in plies:
            evaluations -= self._search_alternatives(ply, first_budget)

        # Another thread sets the `stop` flag to cancel the review.
        while not self._engine.stop[0]:
            values = self._current_values()
            affordable_plies = [ply for ply in plies if BUDGET_GROWTH * budgets[ply] <= evaluations]
            candidates = [ply for ply in affordable_plies if self._is_unproved(ply, values)]
            if not candidates:
                break
            ply = max(candidates, key=lambda ply: self._priority(ply, values) / budgets[ply])
            budgets[ply] *= BUDGET_GROWTH
            evaluations -= self._prove_forwards(ply, budgets[ply])
            if ply not in self._proofs:
                evaluations -= self._search_alternatives(ply, budgets[ply])
        return self._current_values()

    def _prove_forwards(self, first_ply: int, nodes_per_position: int) -> int:
        """Solve positions from `first_ply` on, until one is too hard or is already proved. Returns the nodes used."""
        nodes_used = 0
        for ply in range(first_ply, len(self._states)):
            state = self._states[ply]
            if ply in self._proofs or PROOF_BUDGET_FACTOR * nodes_per_position < expected_proof_nodes(state):
                break
            proof = self._engine.prove(state, nodes_per_position)
            nodes_used += proof.nodes
            if not proof.result:
                break
            self._proofs[ply] = proof
        return nodes_used

    def _has_alternative(self, ply: int) -> bool:
        return self._played_moves[ply] is None or self._states[ply].legal_mask().bit_count() > 1

    def _search_alternatives(self, ply: int, evaluations: int) -> int:
        """Find the best move other than the one played. Returns the evaluations used."""
        search = self._engine.estimate(self._states[ply], evaluations, excluded_move=self._played_moves[ply])
        self._alternatives[ply] = round_for_display(search)
        return search.nodes

    def _is_unproved(self, ply: int, values: list[SearchResult]) -> bool:
        return not (self._alternatives[ply].result or values[ply].result)

    def _priority(self, ply: int, values: list[SearchResult]) -> float:
        """Return how much a position deserves a longer search."""
        if self._played_moves[ply] is None:
            _, highest_priority = PRIORITY_BY_LEAD[0]
            return highest_priority
        alternative_value = self._alternatives[ply].value
        played_value = values[ply + 1].value
        lead = value_for_side(self._states[ply].turn, alternative_value - played_value)
        priority = next(priority for min_lead, priority in PRIORITY_BY_LEAD if lead >= min_lead)
        # Once a game is as good as over, it hardly matters which move is better. This factor falls from 1.1 in an even
        # position to 0.1 in a decided one.
        value_sum = alternative_value + played_value
        uncertainty = 1.1 - value_sum * value_sum / 4
        return uncertainty * priority

    def _current_values(self) -> list[SearchResult]:
        """Combine the proofs and searches so far into a value for each position, working back from the last."""
        values: list[SearchResult] = []
        for ply in reversed(range(len(self._states))):
            played_move = self._played_moves[ply]
            proof = self._proofs.get(ply)
            if played_move is None:
                value = proof or self._alternatives[ply]
            elif proof:
                played_move_keeps_result = values[-1].result == proof.result
                value = proof._replace(line=(played_move,)) if played_move_keeps_result else proof
            else:
                as_played = values[-1]._replace(line=(played_move,))
                value = _choose_better(self._states[ply].turn, as_played, self._alternatives.get(ply))
            values.append(value)
        return values[::-1]


def _choose_better(side: int, played: SearchResult, alternative: SearchResult | None) -> SearchResult:
    """Return whichever is better for `side`. Its result counts as proved only if it wins, or if both are proved."""
    if alternative is None:
        return played
    best = alternative if value_for_side(side, alternative.value - played.value) > 0 else played
    is_proved = best.result == win_for(side) or (played.result and alternative.result)
    return best if is_proved else best._replace(result=0)
