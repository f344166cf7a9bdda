"""Counts the moves that were played from one position, for the opening explorer."""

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
from .mirror_images import first_move_name, square_images
from .move_scores import ScoreTable
from .pairings import outcomes_by
from .row_counts import RowCounts, name_column
from .summary_tables import tally_columns
from .target_position import TargetPosition, find_target_plies


def equivalent_squares(state: State) -> Array:
    """Return, for each square, the smallest square that is an equivalent move because the position is symmetric."""
    symmetries = [symmetry for symmetry, key in enumerate(state.image_keys()) if key == state.key()]
    return np.asarray(square_images(state.rules.levels)[symmetries].min(axis=0))


@dataclass
class Continuations(FieldAccumulator):
    """Accumulates the move that each game played from a target position.

    `moves` counts every game in the form that `adjust_scores` needs. If a game continued from the position, `choice` is
    the square played, and the player of that move is listed as the `starter`. The other games have NO_CHOICE, and serve
    only to show the players' strength.
    """

    searched_count: int  # The number of games that were searched.
    reached_count: int  # The number of games that reached the position.
    moves: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, target: TargetPosition, exact: bool) -> "Continuations":
        """Search the batch for the position. Unless `exact` is set, mirror images of it count too."""
        choices = np.full(len(batch), NO_CHOICE, np.int16)
        movers = batch["first"].copy()
        reached_count = 0
        if state := target.to_state(rules):
            plies, symmetries = find_target_plies(batch, state, exact)
            reached_count = int((plies >= 0).sum())
            continued = np.flatnonzero((plies >= 0) & (plies < batch.plies))
            move_indexes = batch.offsets[continued] + plies[continued]
            squares = batch.squares[move_indexes]
            if not exact:
                # Map each move from the game's mirror image back to the position that the user gave.
                inverse_images = np.argsort(square_images(rules.levels), axis=1)
                squares = equivalent_squares(state)[inverse_images[symmetries[continued], squares]]
            choices[continued] = squares
            movers[continued] = batch.events[move_indexes] & BY_O
        names, starters, seconds = batch.players
        mover_started = movers == batch["first"]
        moves = RowCounts(
            starter=name_column(names, np.where(mover_started, starters, seconds)),
            second=name_column(names, np.where(mover_started, seconds, starters)),
            outcome=OUTCOME[movers, batch["result"]],
            choice=choices,
        )
        return cls(len(batch), reached_count, moves)

    def move_scores(self, state: State) -> ScoreTable:
        """Return one row per move that was played from this position, starting with the commonest."""
        rows = self.moves.frame()
        levels = state.rules.levels
        outcomes = outcomes_by(rows[rows.choice != NO_CHOICE], ["choice"])
        squares = outcomes.index.tolist()
        columns = {"move": [default_square_names(levels)[square] for square in squares]}
        if not state.decided and levels == 2:  # The grid is empty, so these are first moves, which have names.
            columns["name"] = [first_move_name(square) for square in squares]
        table = pd.DataFrame(columns | tally_columns(outcomes.to_numpy()), outcomes.index)
        return ScoreTable(table.sort_values("games", ascending=False, kind="stable"), rows)
