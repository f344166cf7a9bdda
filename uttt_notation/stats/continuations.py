"""The moves played from one position."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import State
from ..kernel.library import Array
from ..notations.moves import default_square_names
from ..records.batch import BY_O, OUTCOME, Batch
from .accumulators import FieldAccumulator
from .adjusted_scores import NO_CHOICE
from .mirror_images import first_move_name, images
from .move_scores import ScoreTable
from .pairings import outcomes_by
from .row_counts import RowCounts, name_column
from .summary_tables import tallies
from .target_position import TargetPosition, find_target_plies


def merged_squares(state: State) -> Array:
    """For each square, the smallest one that the position's own symmetry makes equal to it."""
    own = [symmetry for symmetry, key in enumerate(state.image_keys()) if key == state.key()]
    return np.asarray(images(state.rules.levels)[own].min(axis=0))


@dataclass
class Continuations(FieldAccumulator):
    """Of the games `seen`, so many `games` reached the position. `moves` has all of them, as rows for `adjust`: in one
    that went on from there, the `choice` is the square, and the side that played it counts as the `starter`."""

    seen: int
    games: int
    moves: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, goal: TargetPosition, exact: bool) -> "Continuations":
        choices, movers, reached = np.full(len(batch), NO_CHOICE, np.int16), batch["first"].copy(), 0
        if state := goal.to_state(rules):
            plies, symmetries = find_target_plies(batch, state, exact)
            going_on = np.flatnonzero((plies >= 0) & (plies < batch.plies))
            at = batch.offsets[going_on] + plies[going_on]
            squares = batch.squares[at]
            if not exact:
                squares = merged_squares(state)[np.argsort(images(rules.levels), axis=1)[symmetries[going_on], squares]]
            choices[going_on], movers[going_on], reached = squares, batch.events[at] & BY_O, int((plies >= 0).sum())
        names, starters, seconds = batch.players
        moves = RowCounts(
            starter=name_column(names, np.where(movers == batch["first"], starters, seconds)),
            second=name_column(names, np.where(movers == batch["first"], seconds, starters)),
            outcome=OUTCOME[movers, batch["result"]],
            choice=choices,
        )
        return cls(len(batch), reached, moves)

    def move_scores(self, state: State) -> ScoreTable:
        """A row for each move that was played, most often first."""
        rows, levels = self.moves.frame(), state.rules.levels
        outcomes = outcomes_by(rows[rows.choice != NO_CHOICE], ["choice"])
        squares = outcomes.index.tolist()
        columns = {"move": [default_square_names(levels)[square] for square in squares]}
        if not state.decided and levels == 2:
            columns["name"] = [first_move_name(square) for square in squares]
        table = pd.DataFrame(columns | tallies(outcomes.to_numpy()), outcomes.index)
        return ScoreTable(table.sort_values("games", ascending=False, kind="stable"), rows)
