"""The moves played from one position."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..game.rules import Rules
from ..game.state import State
from ..kernel.library import Array
from ..notations.moves import default_spellings
from ..records.batch import BY_O, OUTCOME, Batch
from .mirrors import first_move_name, images
from .reach import Goal, reaching
from .sums import FieldSum, tabulated

if TYPE_CHECKING:
    import pandas as pd


def merged_squares(state: State) -> Array:
    """For each square, the smallest one that the position's own symmetry makes equal to it."""
    own = [symmetry for symmetry, key in enumerate(state.image_keys()) if key == state.key()]
    return np.asarray(images(state.rules.levels)[own].min(axis=0))


@dataclass
class Continuations(FieldSum):
    """`moves` has the outcomes by square, for the side that plays it. `seen` counts all games looked at."""

    seen: int
    games: int
    moves: Array

    @classmethod
    def of(cls, batch: Batch, rules: Rules, goal: Goal, exact: bool) -> "Continuations":
        size, state = 9**rules.levels, goal.under(rules)
        if state is None:
            return cls(len(batch), 0, np.zeros((size, 4), np.int64))
        plies, symmetries = reaching(batch, state, exact)
        going_on = np.flatnonzero((plies >= 0) & (plies < batch.plies))
        at = batch.ends[going_on] + plies[going_on]
        squares = batch.squares[at]
        if not exact:
            squares = merged_squares(state)[np.argsort(images(rules.levels), axis=1)[symmetries[going_on], squares]]
        outcomes = OUTCOME[batch.events[at] & BY_O, batch["result"][going_on]]
        return cls(len(batch), int((plies >= 0).sum()), tabulated((size, 4), squares, outcomes))

    def played(self) -> list[int]:
        """The squares that were played, most often first."""
        counts = self.moves.sum(axis=1)
        return [square for square in np.argsort(-counts, kind="stable").tolist() if counts[square]]

    def table(self, named: bool) -> "pd.DataFrame":
        import pandas as pd

        from .tables import tallies

        levels, played = 2 if len(self.moves) == 81 else 3, self.played()
        columns = {"move": [default_spellings(levels)[square] for square in played]}
        if named:
            columns["name"] = [first_move_name(square, levels) for square in played]
        return pd.DataFrame(columns | tallies(self.moves[played]))
