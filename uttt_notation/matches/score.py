"""Keeps the running score of a match, and tells when its SPRT is decided.

An SPRT (sequential probability ratio test) stops a match of two players as soon as the games show which of two claims
about their strength holds. stats/sprt.py has its mathematics.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from ..game.state import SIDES, O, X
from ..records.batch import DRAWN, LOSS, OUTCOME, WIN
from ..stats.sprt import LLR_BOUND, Sprt
from .player_adapters import FORFEIT_KINDS

_HALF_POINTS = {WIN: 2, DRAWN: 1, LOSS: 0}


class MatchScore:
    """The results so far of the players with these `names`.

    `games` counts the games. `llr` is the SPRT's log-likelihood ratio for the first player, and it counts only complete
    pairs of games.
    """

    def __init__(self, names: list[str], sprt: Sprt | None) -> None:
        self.names = names
        self.games = 0
        self.llr = 0.0
        self._sprt = sprt
        self._outcomes: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)  # by name, then (side, outcome)
        self._forfeits: dict[str, Counter[str]] = defaultdict(Counter)  # by name, then kind
        # For each pair of which only one game has ended, the first player's half points in that game.
        self._incomplete_pairs: dict[str, int] = {}
        # How many complete pairs gave the first player 0, 1, 2, 3 and 4 half points.
        self._pair_counts = np.zeros(5, int)

    def add(self, tags: Mapping[str, str], result: int) -> None:
        """Count one game."""
        self.games += 1
        for side in (X, O):
            name = tags[SIDES[side]]
            outcome = int(OUTCOME[side, result])
            self._outcomes[name][side, outcome] += 1
            if outcome == LOSS and "Termination" in tags:
                self._forfeits[name][tags["Termination"]] += 1
            if self._sprt and name == self.names[0]:
                self._add_to_pair(self._sprt, tags["GamePair"], _HALF_POINTS[outcome])

    def _add_to_pair(self, sprt: Sprt, pair: str, half_points: int) -> None:
        if pair in self._incomplete_pairs:
            pair_half_points = self._incomplete_pairs.pop(pair) + half_points
            self._pair_counts[pair_half_points] += 1
            self.llr = sprt.llr(self._pair_counts)
        else:
            self._incomplete_pairs[pair] = half_points

    @property
    def is_decided(self) -> bool:
        """Whether the SPRT has reached a verdict. Without an SPRT this is always false."""
        return abs(self.llr) >= LLR_BOUND

    def tally(self, name: str, sides: tuple[int, ...] = (X, O)) -> list[int]:
        """Return a player's wins, draws and losses, in the games in which it had one of these sides."""
        return [sum(self._outcomes[name][side, outcome] for side in sides) for outcome in (WIN, DRAWN, LOSS)]

    def losses(self, name: str) -> dict[str, int]:
        """Return how many games a player lost on the board, and how many by each kind of forfeit."""
        _, _, all_losses = self.tally(name)
        forfeits = {kind: self._forfeits[name][kind] for kind in FORFEIT_KINDS}
        return {"on the board": all_losses - sum(forfeits.values()), **forfeits}

    def as_json(self, name: str) -> dict[str, object]:
        """Return a player's results as X and as O, and how it lost."""
        results: dict[str, object] = {}
        for side in (X, O):
            wins, draws, losses = self.tally(name, (side,))
            results[SIDES[side]] = {"wins": wins, "draws": draws, "losses": losses}
        results["losses"] = self.losses(name)
        return results

    def __str__(self) -> str:
        """Return the first player's score for the progress bar, such as "mine +12 =3 -5"."""
        wins, draws, losses = self.tally(self.names[0])
        llr = f", LLR {self.llr:+.2f} of ±{LLR_BOUND:.2f}" if self._sprt else ""
        return f"{self.names[0]} +{wins} ={draws} -{losses}{llr}"
