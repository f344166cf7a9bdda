"""A tournament's table: points, tie-breaks, and the points of each round."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.string_column import StringColumn
from ..records import arrow
from ..records.batch import DRAWN, LOSS, NONE, WIN, Batch
from .accumulators import FieldAccumulator
from .pairings import POINTS, Pairings, are_named, by_players, from_both_sides, outcomes_by
from .row_counts import RowCounts

# With more values than this, the Round tag only numbers the games.
MOST_ROUNDS = 40
_MOST_BOARDS = 100
_ORDER = ["points", "sonneborn_berger", "buchholz", "wins"]
ROUND_COLUMN_PREFIX = "round "
TIE_BREAKS_NOTE = (
    "A win is 1 point and a draw half. Ties are broken by SB (Sonneborn-Berger: the points of the players you beat, "
    "and half those of the players you drew with), then Buchholz (all your opponents' points), then wins."
)


def round_of(tag: str) -> str:
    """The round "3" from "3", "Round 03", or PGN's "3.1" for its first board; "" if there is none."""
    tag = unicodedata.normalize("NFKC", tag)
    if number := re.fullmatch(r"(?i)(?:r|rd|round)?[ .]*0*([0-9]{1,9})(?:\.[0-9]*)*", tag):
        return number[1]
    return "" if tag.lower() in ("?", "-", "nan", "n/a") else tag


def round_order(name: str) -> tuple[bool, int]:
    """Numbers first, and other names as they came."""
    return (False, int(name)) if name.isascii() and name.isdigit() and len(name) < 10 else (True, not name)


class Rounds:
    """Games by their players and round, for as long as the rounds are few."""

    def __init__(self, batch: Batch) -> None:
        tags = batch.tag_values("Round")[0]
        codes, firsts = tags.factorize_rows()
        self._names: dict[str, None] = {}
        self._counts: RowCounts | None = None
        if len(firsts) <= MOST_ROUNDS * _MOST_BOARDS:
            names = list(map(round_of, tags[firsts].tolist()))
            self._names = dict.fromkeys(names)
            self._counts = by_players(batch, round=arrow.from_strings(StringColumn.from_strings(names)[codes]))

    def add(self, other: "Rounds") -> None:
        if self._counts and other._counts and len(self._names) <= MOST_ROUNDS:
            self._names |= other._names
            self._counts.add(other._counts)
        else:
            self._counts = None

    def rename(self, names: Mapping[str, str]) -> None:
        if self._counts:
            self._counts.rename(names)

    def names(self) -> list[str]:
        """In order. There are none if each game has a number of its own, unless the players are too few for more."""
        if not self._counts or len(self._names) > MOST_ROUNDS:
            return []
        rows = self._counts.frame()
        rows = rows[rows["round"] != ""]
        if rows.n.sum() == rows["round"].nunique() and len({*rows.starter, *rows.second}) > 3:
            return []
        return sorted(filter(None, self._names), key=round_order)

    def points(self) -> pd.DataFrame:
        """A row a player, and a column a round."""
        names = self.names()
        if not (names and self._counts):
            return pd.DataFrame()
        sides = _with_points(from_both_sides(self._counts.frame()))
        points = sides.pivot_table("points", "player", "round", "sum")
        return points.reindex(columns=names).add_prefix(ROUND_COLUMN_PREFIX).rename_axis(columns=None)


def _with_points(sides: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a result."""
    sides = sides[sides.outcome != NONE]
    return sides.assign(points=sides.n * POINTS[sides.outcome.to_numpy(int)])


@dataclass
class Tournament(FieldAccumulator):
    pairings: Pairings
    rounds: Rounds

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Tournament":
        return cls(Pairings.from_batch(batch, rules), Rounds(batch))

    def standings(self) -> pd.DataFrame:
        """A row a player, best first. A game against nobody, such as a bye, gives its points and no tie-break."""
        sides = from_both_sides(self.pairings.rows)
        sides = sides[are_named(sides.player)]
        outcomes = outcomes_by(sides, ["player"])
        table = pd.DataFrame({"points": outcomes[WIN] + outcomes[DRAWN] / 2, "games": outcomes.sum(axis=1)})
        table = table.assign(wins=outcomes[WIN], draws=outcomes[DRAWN], losses=outcomes[LOSS])

        decided = _with_points(sides)
        opponents_points = table.points.reindex(decided.opponent, fill_value=0).to_numpy()
        for name, weights in (("sonneborn_berger", decided.points), ("buchholz", decided.n)):
            table[name] = (weights * opponents_points).groupby(decided.player).sum().reindex(table.index, fill_value=0)

        table = table.join(self.rounds.points()).sort_values(_ORDER, ascending=False, kind="stable")
        table = table.rename_axis("player").reset_index()
        places = np.arange(1, len(table) + 1)
        table.insert(0, "rank", np.maximum.accumulate(places * ~table.duplicated(_ORDER).to_numpy(bool)))
        return table


def reorder_for_display(standings: pd.DataFrame) -> pd.DataFrame:
    """With the rounds straight after the points that they add up to."""
    rounds = [name for name in standings.columns if name.startswith(ROUND_COLUMN_PREFIX)]
    first = ["rank", "player", "points", *rounds]
    return standings[[*first, *standings.columns.drop(first)]]
