"""Decides whether a move is a right answer in a test position.

A move is right if it keeps the position's proved value. Where there is no proof, it is right if it gives away less than
an inaccuracy would. The budgets count positions and not seconds, so a verdict does not depend on the computer.
"""

from functools import cached_property

from ..coaching.move_values import good_moves, value_moves
from ..engine.engine import EVALUATIONS_PER_SIMULATION, Engine, expected_proof_nodes, value_for_side
from ..engine.game_values import ReviewBudget
from ..game.state import DRAW, State, win_for
from ..notations.moves import GRID

# This is well above a review's budget for a whole game, so that the errors which a review proves are proved here too.
DEFAULT_SOLVER_NODES = 10 * ReviewBudget.nodes
# If a typical proof would need more than the budget, the solver looks for a short one with this share of it.
_QUICK_PROOF_SHARE = 0.1
_EVALUATIONS_PER_MOVE = EVALUATIONS_PER_SIMULATION * ReviewBudget.simulations


class AnswerJudge:
    """Judges moves in one unfinished position. `solver_nodes` is the budget for the position, and for each move."""

    def __init__(self, state: State, solver_nodes: int, stop: bytearray) -> None:
        self._state = state
        self._solver_nodes = solver_nodes
        is_within_reach = expected_proof_nodes(state) <= solver_nodes
        nodes = solver_nodes if is_within_reach else int(_QUICK_PROOF_SHARE * solver_nodes)
        self._engine = Engine(_EVALUATIONS_PER_MOVE, nodes, stop=stop)
        self._proof = self._engine.prove(state, nodes)

    @property
    def is_lost(self) -> bool:
        return self._proof.result == win_for(1 - self._state.turn)

    def describe_error(self, square: int) -> str:
        """Return words for a wrong move, such as "e5, which loses; d6 wins". For a right one, return ""."""
        if self.is_lost or square == self._proof.best:
            return ""
        move = GRID.square_names[square]
        if self._proof.best is not None:
            result = self._engine.prove(self._state.play(square), self._solver_nodes).result
            if result == self._proof.result:
                return ""
            if result:
                best_move = GRID.square_names[self._proof.best]
                return f"{move}, which {self._verb(result)}; {best_move} {self._verb(self._proof.result)}"

        values = self._estimates
        if square in good_moves(values):
            return ""
        best = max(values, key=values.__getitem__)
        return f"{move}, estimated at {values[square]:+.2f}; {GRID.square_names[best]} is worth {values[best]:+.2f}"

    @cached_property
    def _estimates(self) -> dict[int, float]:
        """The value of each legal move for the mover. None is above the position's proved value."""
        values = value_moves(self._engine, self._state, _EVALUATIONS_PER_MOVE)
        if self._proof.best is None:
            return values
        proved_value = value_for_side(self._state.turn, self._proof.value)
        return {square: min(value, proved_value) for square, value in values.items()} | {self._proof.best: proved_value}

    def _verb(self, result: int) -> str:
        if result == DRAW:
            return "draws"
        return "wins" if result == win_for(self._state.turn) else "loses"
