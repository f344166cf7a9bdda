"""Builds the table `accuracy`, which sums up the reviews of each player's games.

It reads the [%accuracy] and [%error] comments that `analyse` writes. The table says how accurately each player plays,
which kind of error they make most often, and in which phases they made the errors that turned a game.
"""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..game.rules import Rules
from ..game.state import SIDES
from ..kernel.library import Array
from ..records.arrow import from_strings, to_mask
from ..records.batch import BY_O, LOSS, OUTCOME, Batch
from ..records.review_comments import ACCURACY_COMMAND, ERROR_COMMAND, ERROR_GLYPHS, ERROR_KINDS
from .accumulators import FieldAccumulator
from .game_flow import PHASES, phase_index
from .row_counts import RowCounts, player_column

# The columns that count each grade of error, in the order of ERROR_GLYPHS.
_ERROR_COLUMNS = ("inaccuracies", "mistakes", "blunders")
# This stands for a side with no accuracy, and for an error of no known kind.
_MISSING = -1


class _CommentMatches(NamedTuple):
    """The comments that match a pattern: the game and ply of each, and an Arrow struct array of the named groups."""

    games: Array
    plies: Array
    groups: Any


@dataclass
class PlayerAccuracy(FieldAccumulator):
    """Accumulates the counts behind the table."""

    # The sides of reviewed games, by `player`, `accuracy`, and whether they `lost`.
    sides: RowCounts
    # Errors, by `player`, `judgement` (an index into ERROR_GLYPHS) and `kind` (an index into ERROR_KINDS).
    errors: RowCounts
    # Turning points, by the `player` who erred and the `phase` (an index into PHASES).
    turning_points: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "PlayerAccuracy":
        matches = _match_comments(batch, "[%error ", ERROR_COMMAND)
        follows_move = matches.plies > 0
        games = matches.games[follows_move]
        plies = matches.plies[follows_move]
        groups = matches.groups.filter(follows_move)
        movers = batch.events[batch.offsets[games] + plies - 1] & BY_O
        players = player_column(batch, games, movers)
        errors = RowCounts(
            player=players,
            judgement=_key_indexes(groups.field("judgement"), ERROR_GLYPHS),
            kind=_key_indexes(groups.field("kind"), ERROR_KINDS),
        )
        is_turning = to_mask(pc.not_equal(groups.field("turning"), ""))
        turning_points = RowCounts(
            player=players.filter(is_turning), phase=phase_index(plies[is_turning], rules.levels)
        )
        return cls(_count_sides(batch), errors, turning_points)

    def table(self) -> pd.DataFrame:
        """Return one row per player. `commonest` is their most frequent kind of error, and `times` is its count."""
        sides = self.sides.frame()
        errors = self.errors.frame()
        turning_points = self.turning_points.frame()
        table = pd.DataFrame({"games": _sum_by_player(sides)})

        def add_count_column(name: str, rows: pd.DataFrame) -> None:
            table[name] = _sum_by_player(rows).reindex(table.index, fill_value=0)

        measured = sides[sides.accuracy != _MISSING]
        accuracy_sums = _sum_by_player(measured.assign(n=measured.n * measured.accuracy))
        table["accuracy"] = accuracy_sums / _sum_by_player(measured)
        for judgement, name in enumerate(_ERROR_COLUMNS):
            add_count_column(name, errors[errors.judgement == judgement])

        by_kind = errors[errors.kind != _MISSING].groupby(["player", "kind"], as_index=False)[["n"]].sum()
        commonest = by_kind.sort_values("n", ascending=False, kind="stable").drop_duplicates("player")
        kind_names = commonest.set_index("player").kind.map(dict(enumerate(ERROR_KINDS)))
        table["commonest"] = kind_names.reindex(table.index).fillna("")
        add_count_column("times", commonest)

        add_count_column("lost", sides[sides.lost == 1])
        for index, phase in enumerate(PHASES):
            add_count_column(f"turned_in_{phase}", turning_points[turning_points.phase == index])
        return table.sort_values(["games", "accuracy"], ascending=False, kind="stable").reset_index()


def _count_sides(batch: Batch) -> RowCounts:
    """Count both sides of each game that has an [%accuracy] comment."""
    matches = _match_comments(batch, "[%accuracy ", ACCURACY_COMMAND)
    games = np.tile(matches.games, 2)
    sides = np.repeat([0, 1], len(matches.games))
    accuracy_texts = pa.concat_arrays([matches.groups.field(side) for side in SIDES])
    accuracy = pc.replace_substring(accuracy_texts, "-", str(_MISSING)).cast(pa.int32())
    lost = OUTCOME[sides, batch["result"][games]] == LOSS
    return RowCounts(player=player_column(batch, games, sides), accuracy=accuracy, lost=lost.astype(np.int8))


def _sum_by_player(rows: pd.DataFrame) -> "pd.Series[int]":
    return rows.n.groupby(rows.player).sum()


def _match_comments(batch: Batch, prefix: str, pattern: re.Pattern[str]) -> _CommentMatches:
    """Find the comments that match the pattern. For speed, only those that start with `prefix` are tried."""
    if not batch["comments"].any():
        no_groups = pc.extract_regex(pa.array([], pa.string()), pattern.pattern)
        return _CommentMatches(np.zeros(0, int), np.zeros(0, int), no_groups)
    comments = batch.comments
    texts = from_strings(comments.texts)
    indexes = np.flatnonzero(to_mask(pc.starts_with(texts, prefix)))
    groups = pc.extract_regex(texts.take(indexes), pattern.pattern)
    indexes = indexes[to_mask(groups.is_valid())]
    games = np.searchsorted(comments.offsets, indexes, side="right") - 1
    return _CommentMatches(games, comments.plies[indexes], groups.drop_null())


def _key_indexes(texts: Any, dictionary: dict[str, Any]) -> Any:
    """Return the index of each text among the dictionary's keys, or _MISSING."""
    return pc.index_in(texts.cast(pa.string()), pa.array(dictionary)).fill_null(_MISSING)
