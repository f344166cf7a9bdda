"""Everything that the report shows about one rule set, as one sum."""

from dataclasses import dataclass

import numpy as np

from ..game.rules import Rules
from ..game.state import DRAW
from ..kernel.library import Array
from ..records.batch import Batch
from . import tree
from .advice import Evidence
from .summary import Openings, Summary
from .sums import FieldSum
from .tempo import Tempo
from .thrown_wins import ThrownWins


class Showcase:
    """A few games worth looking at. For each title the game with the highest rank is kept, the earlier on a tie."""

    def __init__(self, batch: Batch) -> None:
        finished = batch.finished & batch.from_empty
        notes = batch.annotation_counts
        ranks: dict[str, tuple[Array, Array]] = {
            "Most annotated": (notes > 0, notes),
            "Quickest win": (finished & (batch["result"] != DRAW), -batch.plies),
            "Longest game": (batch.plies > 0, batch.plies),
            "Quickest draw": (finished & (batch["result"] == DRAW), -batch.plies),
        }
        best = {title: np.flatnonzero(fits)[rank[fits].argmax()] for title, (fits, rank) in ranks.items() if fits.any()}
        rows = np.array(sorted(set(best.values())), np.intp)
        chosen = batch.take(rows).table
        self.games = {
            title: (int(ranks[title][1][row]), Batch(chosen.slice(rows.searchsorted(row), 1)))
            for title, row in best.items()
        }

    def add(self, other: "Showcase") -> None:
        for title, found in other.games.items():
            if title not in self.games or found[0] > self.games[title][0]:
                self.games[title] = found


@dataclass
class Study(FieldSum):
    summary: Summary
    tempo: Tempo
    evidence: Evidence
    review: ThrownWins
    openings: Openings
    showcase: Showcase

    @classmethod
    def of(cls, batch: Batch, rules: Rules, depth: int = 1) -> "Study":
        sums = Tempo.of(batch, rules), Evidence.of(batch, rules), ThrownWins.of(batch, rules)
        return cls(Summary.of(batch, rules, depth), *sums, tree.openings_of(batch, rules), Showcase(batch))
