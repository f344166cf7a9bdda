"""What the proved values in analysed games say: who threw wins away, and when games were really decided."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..game.rules import Rules
from ..game.state import RESULTS, SIDES
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records.arrow import from_strings, to_mask
from ..records.batch import BY_O, LOSS, OUTCOME, WIN, Batch
from ..records.eval_comments import PROVED
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, name_column
from .summary_tables import rates


@dataclass
class ThrownWins(FieldAccumulator):
    players: RowCounts  # a row for each side of each analysed game
    decided: Array  # games by the last ply that changed the proved value
    decided_earlier: int  # games whose value never changes as far back as the proof goes

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "ThrownWins":
        after, analysed = _proved_values(batch)
        at = np.flatnonzero(after > 0)
        at = at[(batch.offsets[batch.offsets.searchsorted(at)] != at) & (after[at - 1] > 0)]
        games, side = np.searchsorted(batch.offsets, at, side="right") - 1, batch.events[at] & BY_O
        was, now = OUTCOME[side, after[at - 1]], OUTCOME[side, after[at]]

        def by_side(happened: Array) -> Array:
            counts = np.bincount(side[happened].astype(int) * len(batch) + games[happened], minlength=2 * len(batch))
            return np.asarray(counts.reshape(2, -1)[:, analysed].ravel())

        last_change = np.zeros(len(batch), int)
        last_change[games[was != now]] = (at + 1 - batch.offsets[games])[was != now]
        codes, names = StringColumn.concatenate([batch.tag_values(name)[0][analysed] for name in SIDES]).factorize()
        players = RowCounts(
            player=name_column([name or "?" for name in names], codes),
            had_win=by_side(was == WIN) > 0,
            thrown=by_side((was == WIN) & (now != WIN)),
            lost_draws=by_side((was != WIN) & (was != LOSS) & (now == LOSS)),
        )
        decided = np.bincount(last_change[analysed], minlength=9**rules.levels + 1)
        earlier, decided[0] = int(decided[0]), 0
        return cls(players, decided, earlier)

    @property
    def games(self) -> int:
        return int(self.decided.sum()) + self.decided_earlier

    def table(self) -> pd.DataFrame:
        """A row a player. The share is of the games with a proved win in which one was thrown away."""
        rows = self.players.frame()
        counts: dict[str, Any] = {
            "games": 1,
            "had_a_win": rows.had_win,
            "threw_a_win": rows.thrown > 0,
            "thrown_wins": rows.thrown,
            "lost_draws": rows.lost_draws,
        }
        frame = pd.DataFrame({name: rows.n * count for name, count in counts.items()}).groupby(rows.player).sum()
        frame = frame.assign(**rates(frame.threw_a_win, frame.had_a_win))
        return frame.sort_values("games", ascending=False, kind="stable").reset_index()


def _proved_values(batch: Batch) -> tuple[Array, Array]:
    """The proved result after each ply (0 where there is none), and the games that have any."""
    values = np.zeros(len(batch.squares), np.uint8)
    if not batch["comments"].any():
        return values, np.zeros(0, int)
    comments = batch.comments
    texts = from_strings(comments.texts)
    places = np.flatnonzero(to_mask(pc.match_substring(texts, "[%eval ")))
    found = pc.extract_regex(texts.take(places), PROVED.pattern)
    plies = comments.plies[places]
    proved = to_mask(found.is_valid()) & (plies > 0)
    games = np.searchsorted(comments.offsets, places[proved], side="right") - 1
    codes = pc.index_in(found.field("result").filter(proved), pa.array(RESULTS)).to_numpy()
    values[batch.offsets[games] + plies[proved] - 1] = codes
    return values, np.unique(games)
