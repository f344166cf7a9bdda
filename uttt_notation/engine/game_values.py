"""The value of every position of a game, and of the best move that was not played there.

A position is worth the better of two things: the position after the move played, which is already known since the game
is gone through backwards, and the best other move. So a search only ever asks about the other moves, and a move can
lose value only against one that was found to be better.
"""

from dataclasses import dataclass

from ..basics.errors import check_count
from ..game.state import State, win_for
from ..kernel.search import SearchResult
from .engine import EVALUATIONS_A_SIMULATION, Engine, expected_proof_nodes, round_for_display, value_for_side

# The first pass gets this share of the evaluations. Each later search of a ply has GROWTH times the last one's.
FIRST_SHARE, GROWTH = 0.3, 3
# A longer search starts with an attempt at a proof, if a usual one would take up to so many times its budget.
HOPE = 4
# How much a ply deserves a longer search, by how far the other move is ahead of the one played.
INTEREST = ((0.1, 12), (-0.1, 2), (-0.4, 1), (-3, 0.3))


@dataclass(frozen=True)
class ReviewBudget:
    """`nodes` are for the solver and `evaluations` for the search, in a whole game.

    Without `evaluations`, the search has the worth of so many `simulations` for each ply.
    """

    nodes: int = 1_000_000
    simulations: int = 5_000
    seed: int = 0
    evaluations: int | None = None

    def __post_init__(self) -> None:
        check_count("nodes", self.nodes)
        check_count("simulations", self.simulations)
        check_count("evaluations", self.evaluations or 0)

    def for_the_search(self, plies: int) -> int:
        if self.evaluations is None:
            return EVALUATIONS_A_SIMULATION * self.simulations * (plies + 1)
        return self.evaluations


def proofs_from_the_end(engine: Engine, states: list[State], nodes: int) -> dict[int, SearchResult]:
    """By ply, as far back as the nodes go."""
    proofs: dict[int, SearchResult] = {}
    for ply, state in reversed(list(enumerate(states))):
        after = proofs.get(ply + 1)
        if after and after.result == win_for(state.turn):
            found = after._replace(work=0)
        elif nodes > 0 or state.result:
            found = engine.prove(state, nodes)
        else:
            break
        if not found.result:
            break
        nodes -= found.work
        proofs[ply] = found
    return proofs


def game_values(engine: Engine, states: list[State], squares: list[int], budget: ReviewBudget) -> list[SearchResult]:
    """For each position, from the start. Where the move played keeps the value, it is the best move."""
    proofs = proofs_from_the_end(engine, states, budget.nodes)
    return _Estimates(engine, states, squares, proofs).within(budget.for_the_search(len(squares)))


class _Estimates:
    def __init__(
        self, engine: Engine, states: list[State], squares: list[int], proofs: dict[int, SearchResult]
    ) -> None:
        self._engine, self._states, self._proofs = engine, states, proofs
        self._played: list[int | None] = [*squares, None]
        self._others: dict[int, SearchResult] = {}

    def within(self, evaluations: int) -> list[SearchResult]:
        plies = [ply for ply in range(len(self._states)) if ply not in self._proofs and self._has_other_moves(ply)]
        effort = dict.fromkeys(plies, int(FIRST_SHARE * evaluations / max(len(plies), 1)) + 1)
        for ply in plies:
            evaluations -= self._search(ply, effort[ply])
        while not self._engine.stop[0]:
            values = self._values()
            open_plies = [ply for ply in plies if GROWTH * effort[ply] <= evaluations and self._is_open(ply, values)]
            if not open_plies:
                break
            ply = max(open_plies, key=lambda ply: self._interest(ply, values) / effort[ply])
            effort[ply] *= GROWTH
            evaluations -= self._prove_from(ply, effort[ply])
            if ply not in self._proofs:
                evaluations -= self._search(ply, effort[ply])
        return self._values()

    def _prove_from(self, ply: int, nodes: int) -> int:
        """Until a proof fails or joins the known ones. Returns the nodes used."""
        used = 0
        while (
            ply < len(self._states)
            and ply not in self._proofs
            and HOPE * nodes >= expected_proof_nodes(self._states[ply])
        ):
            found = self._engine.prove(self._states[ply], nodes)
            used += found.work
            if not found.result:
                break
            self._proofs[ply] = found
            ply += 1
        return used

    def _has_other_moves(self, ply: int) -> bool:
        return self._played[ply] is None or self._states[ply].legal_mask().bit_count() > 1

    def _search(self, ply: int, evaluations: int) -> int:
        self._others[ply] = round_for_display(
            self._engine.estimate(self._states[ply], evaluations, barred=self._played[ply])
        )
        return self._others[ply].work

    def _is_open(self, ply: int, values: list[SearchResult]) -> bool:
        return not (self._others[ply].result or values[ply].result)

    def _interest(self, ply: int, values: list[SearchResult]) -> float:
        if self._played[ply] is None:
            return INTEREST[0][1]
        other, played = self._others[ply].value, values[ply + 1].value
        lead = value_for_side(self._states[ply].turn, other - played)
        # Once a game is as good as over, either move will do.
        in_doubt = 1.1 - (other + played) * (other + played) / 4
        return in_doubt * next(interest for least, interest in INTEREST if lead >= least)

    def _values(self) -> list[SearchResult]:
        values: list[SearchResult] = []
        for ply in reversed(range(len(self._states))):
            played = self._played[ply]
            proof = self._proofs.get(ply)
            if played is None:
                values.append(proof or self._others[ply])
            elif proof:
                values.append(proof._replace(line=(played,)) if values[-1].result == proof.result else proof)
            else:
                as_played = values[-1]._replace(line=(played,))
                values.append(_better(self._states[ply].turn, as_played, self._others.get(ply)))
        return values[::-1]


def _better(side: int, played: SearchResult, other: SearchResult | None) -> SearchResult:
    if other is None:
        return played
    best = other if value_for_side(side, other.value - played.value) > 0 else played
    is_proved = best.result == win_for(side) or (played.result and other.result)
    return best if is_proved else best._replace(result=0)
