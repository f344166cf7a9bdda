"""The statistics of a collection as pandas tables, as both the library and the command ask for them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..basics.errors import UtttError
from ..formats.fields import guard_formula
from ..game.rules import Rules
from ..game.state import NO_RESULT
from ..stats import advice, ratings, tables, tempo
from ..stats.compare import Match
from ..stats.summary import Summary
from ..stats.sums import Key
from ..stats.thrown_wins import ThrownWins
from .collection import Collection
from .summaries import summaries_of, tag_named

TABLE_NAMES = (*tables.TABLES, *tempo.TABLES, "advice", "thrown-wins")


def named_table(collection: Collection, name: str, by: str | None = None, depth: int = 1) -> pd.DataFrame:
    tag = tag_named(by)
    if name in tables.TABLES:
        return tables.stacked(summaries_of(collection, depth, by), tables.TABLES[name], by)
    if name in tempo.TABLES:
        return tables.stacked(collection.sums(tempo.Tempo.of, tag), tempo.TABLES[name], by)
    if name == "thrown-wins":
        return tables.stacked(collection.sums(ThrownWins.of, tag), ThrownWins.table, by)
    if name != "advice":
        raise UtttError(f"unknown table {name!r}; the tables are {', '.join(TABLE_NAMES)}")
    found = collection.sums(advice.Evidence.of, tag)
    peers: dict[str | None, dict[Rules, advice.Evidence]] = {}
    for (rules, value), evidence in found.items():
        peers.setdefault(value, {})[rules] = evidence
    return tables.stacked({key: key for key in found}, lambda key: advice.table(key[0], peers[key[1]]), by)


class Overview(NamedTuple):
    """The tables that `uttt stats` shows by default."""

    games: int
    undecided: int
    results: pd.DataFrame
    first_player: pd.DataFrame
    lengths: pd.DataFrame
    openings: pd.DataFrame
    boards: pd.DataFrame


def overview_of(summary: Summary) -> Overview:
    return Overview(
        summary.games,
        int(summary.results[NO_RESULT]),
        tables.results(summary),
        tables.first_player(summary),
        tables.lengths(summary),
        tables.openings(summary, 100_000).drop(columns=["share", "share_low", "share_high"]),
        tables.boards(summary).drop(columns=["games", "drawn_share", "drawn_low", "drawn_high"]),
    )


def csv_text(frame: pd.DataFrame) -> str:
    """With no cell that a spreadsheet would run."""
    texts = [column for column in frame if frame[column].dtype.kind not in "biuf"]
    guarded = {str(column): frame[column].map(lambda text: text and guard_formula(text)) for column in texts}
    return frame.assign(**guarded).rename(columns=guard_formula).to_csv(index=False, lineterminator="\n")


class Rated(NamedTuple):
    """A fit, the rows that it was made from, and how many games could not be used."""

    fit: ratings.Fit
    scored: pd.DataFrame
    unused: int


def rated(collection: Collection) -> Mapping[Key, Rated]:
    found = {}
    for key, pairings in collection.sums(ratings.Pairings.of).items():
        scored = pairings.scored()
        found[key] = Rated(ratings.fit(scored), scored, pairings.games - int(scored.n.sum()))
    return found


def matches(collection: Collection, players: tuple[str, str] | None, sprt: tuple[float, float]) -> list[dict[str, Any]]:
    if not -2000 <= sprt[0] < sprt[1] <= 2000:
        raise UtttError("the SPRT takes two Elo differences, the smaller first, such as 0 10")
    found = collection.sums(partial(Match.of, players=players))
    rows = [{"rules": str(key[0]), **row} for key, match in found.items() if (row := match.verdict(players, sprt))]
    if found and not rows and players:
        raise UtttError(f"{' and '.join(players)} never play each other here")
    if found and not rows:
        raise UtttError("no game here has two different players")
    return rows
