"""Whether one player is better than another: Elo difference, likelihood of superiority and an SPRT."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import NONE, Batch
from . import intervals
from .pairings import POINTS, REVERSED
from .player_names import name_key
from .ratings import ELO
from .repeated_games import game_keys
from .row_counts import name_column
from .sprt import Sprt, verdict
from .summary import tally

# Two games with the players exchanged are a pair if they share this many first plies; longer matches come first.
OPENING_PLIES = (12, 8, 6, 4, 3, 2)


@dataclass
class HeadToHead:
    """A row for each game, so it grows by about 100 bytes a game."""

    tables: list[Any]
    merges: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, players: tuple[str, str] | None) -> "HeadToHead":
        if players:
            names, starters, seconds = batch.players
            is_one = np.array([name_key(name) in map(name_key, players) for name in names], bool)
            batch = batch.take(is_one[starters] & is_one[seconds])
        names, starters, seconds = batch.players
        columns = {
            "starter": name_column(names, starters).cast(pa.string()),
            "second": name_column(names, seconds).cast(pa.string()),
            "outcome": batch.outcomes,
            "book": pc.coalesce(batch.tag("GamePair", None), batch.arrow("start"), batch.tag("Opening", None)),
            "key": game_keys(batch),
            "has_moves": batch.plies > 0,
        }
        keys = np.zeros(len(batch), np.uint64)
        for ply in range(1, max(OPENING_PLIES) + 1):
            long_enough = np.flatnonzero(batch.plies >= ply)
            keys[long_enough] = (
                keys[long_enough] * np.uint64(739) + batch.squares[batch.offsets[long_enough] + ply - 1] + 1
            )
            if ply in OPENING_PLIES:
                columns[f"first {ply}"] = keys * (batch.plies >= ply)
        return cls([pa.table(columns)])

    def add(self, other: "HeadToHead") -> None:
        self.tables += other.tables

    def rename(self, names: Mapping[str, str]) -> None:
        self.merges = names

    def verdict(self, players: tuple[str, str] | None, sprt: Sprt) -> dict[str, Any] | None:
        """None if the two never met. Raises UtttError if it is unclear who the two are."""
        games: pd.DataFrame = pa.concat_tables(self.tables).to_pandas()
        games[["starter", "second"]] = games[["starter", "second"]].replace(dict(self.merges))
        games = games[games.starter != games.second]
        if players:
            games = games[games.starter.isin(players) & games.second.isin(players)]
        if games.empty:
            return None
        names = players or tuple(
            dict.fromkeys([games.starter.iloc[0], *games.second.unique(), *games.starter.unique()])
        )
        if len(names) != 2:
            raise UtttError(
                f"these games have {len(names)} players ({', '.join(names[:6])}); choose two with --players A B"
            )
        starts = (games.starter == names[0]).to_numpy()
        outcomes = np.where(starts, games.outcome, REVERSED[games.outcome])
        row: dict[str, Any] = {
            "player": names[0],
            "opponent": names[1],
            **tally(np.bincount(outcomes, minlength=4).tolist()),
        }
        row["started"] = int(starts.sum())
        row["repeats"] = int(games[games.has_moves].duplicated(["starter", "key"]).sum())
        scored = outcomes != NONE
        units = _units(games[scored], starts[scored])
        sizes, points = np.bincount(units), np.bincount(units, POINTS[outcomes[scored]])
        row["pairs"] = int((sizes == 2).sum())
        return row | _tested(points[sizes > 0], sizes[sizes > 0], sprt) | {"sprt_model": sprt.model}


def _units(games: pd.DataFrame, starts: Array) -> Array:
    """A number for each game, shared by the two games of a pair."""
    units, free = np.arange(len(games)), np.ones(len(games), bool)
    book = pd.factorize(games.book)[0] + 1
    for keys in [book, *(games[f"first {plies}"].to_numpy() * (book == 0) for plies in OPENING_PLIES)]:
        places = np.flatnonzero(free & (keys > 0))
        waiting = pd.DataFrame({"key": keys[places], "starts": starts[places], "place": places})
        waiting["turn"] = waiting.groupby(["key", "starts"]).cumcount()
        pairs = waiting[waiting.starts].merge(waiting[~waiting.starts], on=["key", "turn"])
        units[pairs.place_y] = pairs.place_x
        free[pairs.place_x] = free[pairs.place_y] = False
    return units


def _tested(points: Array, sizes: Array, sprt: Sprt) -> dict[str, Any]:
    """Each unit, a pair or a single game, is taken as independent of the others."""
    n = int(sizes.sum())
    if not n:
        return dict.fromkeys(("score", "elo", "low", "high", "los", "llr"), math.nan) | {"verdict": "continue"}
    mean = float(points.sum() / n)
    # The imagined win and loss keep a short or one-sided match from seeming certain.
    variance = (float(((points - sizes * mean) ** 2).sum()) + mean**2 + (1 - mean) ** 2) / n**2
    worth = mean * (1 - mean) / variance if 0 < mean < 1 else len(sizes)
    _, low, high = intervals.rate(mean * worth, worth)
    half_points = np.rint(2 * points).astype(int)
    llr = sum(sprt.llr(np.bincount(half_points[sizes == size], minlength=2 * size + 1)) for size in (1, 2))
    return {
        "score": mean,
        "elo": _elo(mean if 0 < mean < 1 else (mean * n + 0.5) / (n + 1)),
        "low": _elo(float(low) if mean else 0),
        "high": _elo(float(high) if mean < 1 else 1),
        "los": 0.5 + 0.5 * math.erf((mean - 0.5) / math.sqrt(2 * variance)),
        "llr": llr,
        "verdict": verdict(llr),
    }


def _elo(score: float) -> float:
    return float(ELO * math.log(score / (1 - score))) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)
