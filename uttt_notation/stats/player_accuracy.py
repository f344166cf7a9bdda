"""What reviews say of each player: how accurately they play, what they get wrong most, and where their games turn."""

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
from ..kernel.string_column import StringColumn
from ..records.arrow import from_strings, to_mask
from ..records.batch import BY_O, LOSS, OUTCOME, Batch
from ..records.review_comments import ACCURACY_COMMAND, ERROR_COMMAND, ERROR_GLYPHS, ERROR_KINDS
from .accumulators import FieldAccumulator
from .game_flow import PHASES, phase_of
from .row_counts import RowCounts, name_column

_PLURALS = ("inaccuracies", "mistakes", "blunders")
_NONE = -1


class _Found(NamedTuple):
    """Comments that match a pattern: the game and ply of each, and the pattern's groups."""

    games: Array
    plies: Array
    groups: Any


@dataclass
class PlayerAccuracy(FieldAccumulator):
    sides: RowCounts  # a row for each side of each reviewed game
    errors: RowCounts  # a row for each error, by its places in ERRORS and KINDS
    turned: RowCounts  # a row for each turning point, by its place in PHASES

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "PlayerAccuracy":
        summaries, errors = (
            _matching(batch, "[%accuracy ", ACCURACY_COMMAND),
            _matching(batch, "[%error ", ERROR_COMMAND),
        )
        games, sides = np.tile(summaries.games, 2), np.repeat([0, 1], len(summaries.games))
        written = pa.concat_arrays([summaries.groups.field(side) for side in SIDES])
        accuracy = pc.replace_substring(written, "-", str(_NONE)).cast(pa.int32())
        lost = OUTCOME[sides, batch["result"][games]] == LOSS

        on_moves = errors.plies > 0
        in_games, plies, groups = errors.games[on_moves], errors.plies[on_moves], errors.groups.filter(on_moves)
        culprits = _players(batch, in_games, batch.events[batch.offsets[in_games] + plies - 1] & BY_O)
        turning = to_mask(pc.not_equal(groups.field("turning"), ""))
        return cls(
            RowCounts(player=_players(batch, games, sides), accuracy=accuracy, lost=lost.astype(np.int8)),
            RowCounts(
                player=culprits,
                judgement=_places(groups, "judgement", ERROR_GLYPHS),
                kind=_places(groups, "kind", ERROR_KINDS),
            ),
            RowCounts(player=culprits.filter(turning), phase=phase_of(plies[turning], rules.levels)),
        )

    def table(self) -> pd.DataFrame:
        """A row a player. `commonest` is the kind of error made most often, which was so many `times`."""
        sides, errors, turned = self.sides.frame(), self.errors.frame(), self.turned.frame()
        scored = sides[sides.accuracy != _NONE]
        table = pd.DataFrame({"games": _totals(sides)})
        table["accuracy"] = _totals(scored.assign(n=scored.n * scored.accuracy)) / _totals(scored)

        def add_counts(name: str, rows: pd.DataFrame) -> None:
            table[name] = _totals(rows).reindex(table.index, fill_value=0)

        for place, name in enumerate(_PLURALS):
            add_counts(name, errors[errors.judgement == place])
        by_kind = errors[errors.kind != _NONE].groupby(["player", "kind"], as_index=False)[["n"]].sum()
        commonest = by_kind.sort_values("n", ascending=False, kind="stable").drop_duplicates("player")
        table["commonest"] = (
            commonest.set_index("player").kind.map(dict(enumerate(ERROR_KINDS))).reindex(table.index).fillna("")
        )
        add_counts("times", commonest)
        add_counts("lost", sides[sides.lost == 1])
        for place, phase in enumerate(PHASES):
            add_counts(f"turned_in_{phase}", turned[turned.phase == place])
        return table.sort_values(["games", "accuracy"], ascending=False, kind="stable").reset_index()


def _totals(rows: pd.DataFrame) -> "pd.Series[int]":
    return rows.n.groupby(rows.player).sum()


def _matching(batch: Batch, start: str, pattern: re.Pattern[str]) -> _Found:
    if not batch["comments"].any():
        return _Found(np.zeros(0, int), np.zeros(0, int), pc.extract_regex(pa.array([], pa.string()), pattern.pattern))
    comments = batch.comments
    texts = from_strings(comments.texts)
    places = np.flatnonzero(to_mask(pc.starts_with(texts, start)))
    found = pc.extract_regex(texts.take(places), pattern.pattern)
    places = places[to_mask(found.is_valid())]
    return _Found(
        np.searchsorted(comments.offsets, places, side="right") - 1, comments.plies[places], found.drop_null()
    )


def _players(batch: Batch, games: Array, sides: Array) -> Any:
    codes, names = StringColumn.concatenate([batch.tag_values(name)[0][games] for name in SIDES]).factorize()
    return name_column([name or "?" for name in names], codes.reshape(2, -1)[sides, np.arange(len(games))])


def _places(groups: Any, name: str, known: dict[str, Any]) -> Any:
    return pc.index_in(groups.field(name).cast(pa.string()), pa.array(known)).fill_null(_NONE)
