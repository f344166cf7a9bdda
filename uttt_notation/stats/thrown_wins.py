"""Finds who threw away proved wins in analysed games, and at which ply each game was really decided.

A position's *proved value* is its result with perfect play, which `analyse` records in an [%eval] comment where it can
prove it. A move throws a win away if the value is a win for the mover before the move, and is not one after it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..game.rules import Rules
from ..game.state import NO_RESULT, RESULTS, SIDES
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records.arrow import from_strings, to_mask
from ..records.batch import BY_O, DRAWN, LOSS, OUTCOME, WIN, Batch
from ..records.eval_comments import PROVED
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, name_column
from .summary_tables import share_columns


@dataclass
class ThrownWins(FieldAccumulator):
    """Accumulates counts over the games that have at least one proved value."""

    players: RowCounts  # The sides of those games, by `player`, `had_win`, `thrown` and `lost_draws`
    decided: Array  # Games, by the last ply that changed the proved value
    decided_earlier: int  # Games whose value stays the same as far back as it is proved

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "ThrownWins":
        values, analysed_games = _read_proved_values(batch)
        # Find the moves that have a proved value both before and after them, as indexes into `batch.squares`.
        moves = np.flatnonzero(values != NO_RESULT)
        is_first_ply = batch.offsets[batch.offsets.searchsorted(moves)] == moves
        moves = moves[~is_first_ply & (values[moves - 1] != NO_RESULT)]
        games = np.searchsorted(batch.offsets, moves, side="right") - 1
        movers = batch.events[moves] & BY_O
        before = OUTCOME[movers, values[moves - 1]]
        after = OUTCOME[movers, values[moves]]

        def count_per_side(is_counted: Array) -> Array:
            """Count the chosen moves for X in each analysed game, and then for O in each."""
            cells = movers[is_counted].astype(int) * len(batch) + games[is_counted]
            counts = np.bincount(cells, minlength=2 * len(batch))
            return np.asarray(counts.reshape(2, -1)[:, analysed_games].ravel())

        name_tags = StringColumn.concatenate([batch.tag_values(side)[0][analysed_games] for side in SIDES])
        codes, names = name_tags.factorize()
        players = RowCounts(
            player=name_column([name or "?" for name in names], codes),
            had_win=count_per_side(before == WIN) > 0,
            thrown=count_per_side((before == WIN) & (after != WIN)),
            lost_draws=count_per_side((before == DRAWN) & (after == LOSS)),
        )

        # If a game's value changes several times, the last assignment is the one that remains. Ply 0 means no change.
        plies = moves + 1 - batch.offsets[games]
        changes_value = before != after
        last_change = np.zeros(len(batch), int)
        last_change[games[changes_value]] = plies[changes_value]
        decided = np.bincount(last_change[analysed_games], minlength=9**rules.levels + 1)
        decided_earlier = int(decided[0])
        decided[0] = 0
        return cls(players, decided, decided_earlier)

    @property
    def games(self) -> int:
        return int(self.decided.sum()) + self.decided_earlier

    def table(self) -> pd.DataFrame:
        """Return one row per player. `share` is the column `threw_a_win` divided by `had_a_win`."""
        rows = self.players.frame()
        per_game: dict[str, Any] = {
            "games": 1,
            "had_a_win": rows.had_win,
            "threw_a_win": rows.thrown > 0,
            "thrown_wins": rows.thrown,
            "lost_draws": rows.lost_draws,
        }
        frame = pd.DataFrame({name: rows.n * count for name, count in per_game.items()}).groupby(rows.player).sum()
        frame = frame.assign(**share_columns(frame.threw_a_win, frame.had_a_win))
        return frame.sort_values("games", ascending=False, kind="stable").reset_index()


def _read_proved_values(batch: Batch) -> tuple[Array, Array]:
    """Return the proved result after each ply of the batch (NO_RESULT if it has none), and the games that have any."""
    values = np.zeros(len(batch.squares), np.uint8)
    if not batch["comments"].any():
        return values, np.zeros(0, int)
    comments = batch.comments
    texts = from_strings(comments.texts)
    indexes = np.flatnonzero(to_mask(pc.match_substring(texts, "[%eval ")))
    matches = pc.extract_regex(texts.take(indexes), PROVED.pattern)
    plies = comments.plies[indexes]
    is_proved = to_mask(matches.is_valid()) & (plies > 0)
    games = np.searchsorted(comments.offsets, indexes[is_proved], side="right") - 1
    result_codes = pc.index_in(matches.field("result").filter(is_proved), pa.array(RESULTS)).to_numpy()
    values[batch.offsets[games] + plies[is_proved] - 1] = result_codes
    return values, np.unique(games)
