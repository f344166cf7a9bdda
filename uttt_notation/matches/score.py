"""How a match stands."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from ..game.state import SIDES, O, X
from ..records.batch import DRAWN, LOSS, OUTCOME, WIN
from ..stats.sprt import LLR_BOUND, Sprt
from .player_adapters import FORFEITS

_HALF_POINTS = {WIN: 2, DRAWN: 1, LOSS: 0}


class MatchScore:
    """The SPRT is for the first of two players, on the pairs of games that are complete."""

    def __init__(self, names: list[str], sprt: Sprt | None) -> None:
        self.names, self.games, self.llr = names, 0, 0.0
        self._sprt = sprt
        self._outcomes: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)  # by side and outcome
        self._forfeits: dict[str, Counter[str]] = defaultdict(Counter)
        self._half_pairs: dict[str, int] = {}
        self._pairs = np.zeros(5, int)

    def add(self, tags: Mapping[str, str], result: int) -> None:
        self.games += 1
        for side, name in enumerate(tags[side] for side in SIDES):
            outcome = int(OUTCOME[side, result])
            self._outcomes[name][side, outcome] += 1
            if outcome == LOSS and "Termination" in tags:
                self._forfeits[name][tags["Termination"]] += 1
            if self._sprt and name == self.names[0]:
                self._add_to_pair(self._sprt, tags["GamePair"], _HALF_POINTS[outcome])

    def _add_to_pair(self, sprt: Sprt, pair: str, half_points: int) -> None:
        if pair in self._half_pairs:
            self._pairs[self._half_pairs.pop(pair) + half_points] += 1
            self.llr = sprt.llr(self._pairs)
        else:
            self._half_pairs[pair] = half_points

    @property
    def is_decided(self) -> bool:
        return abs(self.llr) >= LLR_BOUND

    def tally(self, name: str, sides: tuple[int, ...] = (X, O)) -> list[int]:
        """Wins, draws and losses."""
        return [sum(self._outcomes[name][side, outcome] for side in sides) for outcome in (WIN, DRAWN, LOSS)]

    def losses(self, name: str) -> dict[str, int]:
        forfeits = {kind: self._forfeits[name][kind] for kind in FORFEITS}
        return {"on the board": self.tally(name)[2] - sum(forfeits.values()), **forfeits}

    def as_json(self, name: str) -> dict[str, object]:
        by_side = (dict(zip(("wins", "draws", "losses"), self.tally(name, (side,)), strict=True)) for side in (X, O))
        return {**dict(zip(SIDES, by_side, strict=True)), "losses": self.losses(name)}

    def __str__(self) -> str:
        llr = f", LLR {self.llr:+.2f} of ±{LLR_BOUND:.2f}" if self._sprt else ""
        return f"{self.names[0]} " + "+{} ={} -{}".format(*self.tally(self.names[0])) + llr
