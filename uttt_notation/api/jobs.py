"""The statistics of a collection, as both the library and the command ask for them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from ..errors import UtttError
from ..game.rules import Rules
from ..game.state import State
from ..stats import advice, ratings, tables, tempo
from ..stats.compare import Match
from ..stats.explore import Continuations
from ..stats.reach import Goal
from ..stats.review import Review
from ..stats.summary import Summary
from ..stats.sums import Key
from ..tags import loose_name
from .collection import Collection

TABLE_NAMES = (*tables.TABLES, *tempo.TABLES, "advice", "thrown-wins")


def tag_named(by: str | None) -> str | None:
    return by and loose_name(by)


def checked_depth(depth: int) -> int:
    if not 1 <= depth <= 729:
        raise UtttError(f"the depth of openings is from 1 to 729 plies, not {depth}")
    return depth


def named_table(collection: Collection, name: str, by: str | None = None, depth: int = 1) -> pd.DataFrame:
    tag = tag_named(by)
    if name in tables.TABLES:
        return tables.stacked(
            collection.sums(partial(Summary.of, depth=checked_depth(depth)), tag), tables.TABLES[name], by
        )
    if name in tempo.TABLES:
        return tables.stacked(collection.sums(tempo.Tempo.of, tag), tempo.TABLES[name], by)
    if name == "thrown-wins":
        return tables.stacked(collection.sums(Review.of, tag), Review.table, by)
    if name != "advice":
        raise UtttError(f"unknown table {name!r}; the tables are {', '.join(TABLE_NAMES)}")
    found = collection.sums(advice.Evidence.of, tag)
    peers: dict[str | None, dict[Rules, advice.Evidence]] = {}
    for (rules, value), evidence in found.items():
        peers.setdefault(value, {})[rules] = evidence
    return tables.stacked({key: key for key in found}, lambda key: advice.table(key[0], peers[key[1]]), by)


def continuations(collection: Collection, goal: Goal, exact: bool) -> dict[Key, tuple[State, Continuations]]:
    """For each rule set that allows the position. Raises UtttError if there are games, and none does."""
    found = collection.sums(partial(Continuations.of, goal=goal, exact=exact))
    possible = {key: (state, value) for key, value in found.items() if (state := goal.under(key[0]))}
    if found and not possible:
        raise UtttError(goal.why_not(next(iter(found))[0]))
    return possible


def fits(collection: Collection) -> Mapping[Key, tuple[ratings.Fit, pd.DataFrame, int]]:
    """For each rule set: the fit, the rows it was made from, and how many games could not be used."""
    found = {}
    for key, pairings in collection.sums(ratings.Pairings.of).items():
        scored = pairings.scored()
        found[key] = ratings.fit(scored), scored, pairings.games - int(scored.n.sum())
    return found


def matches(collection: Collection, players: tuple[str, str] | None, sprt: tuple[float, float]) -> list[dict[str, Any]]:
    if not -2000 <= sprt[0] < sprt[1] <= 2000:
        raise UtttError("the SPRT takes two Elo differences, the smaller first, such as 0 10")
    found = collection.sums(partial(Match.of, players=players))
    rows = [{"rules": str(key[0]), **row} for key, match in found.items() if (row := match.verdict(players, sprt))]
    if found and not rows:
        raise UtttError(
            f"{' and '.join(players)} never play each other here"
            if players
            else "no game here has two different players"
        )
    return rows
