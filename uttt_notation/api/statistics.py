"""Statistics as DataFrames. Each has a `rules` column, since rule sets are never pooled."""

from typing import Unpack

import pandas as pd

from ..filters import typed_goal
from ..stats import ratings as elo
from ..stats import tables
from ..stats.reach import Goal
from . import jobs
from .game import Game, Position
from .inputs import Data, ReadOptions, collect


def table(
    source: Data, name: str, *, by: str | None = None, depth: int = 1, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Any table of `uttt stats --table` by name, such as results, first-player, boards or free-choices."""
    frame = jobs.named_table(collect(source, options), name, by, depth)
    # With no games there are still the columns.
    return frame if len(frame.columns) > 1 else jobs.named_table(collect(Game(), {}), name, by, depth).iloc[:0]


def openings(source: Data, depth: int = 1, *, by: str | None = None, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The first `depth` plies with mirror images folded, most played first. Scores are for the side that started."""
    return table(source, "openings", by=by, depth=depth, **options)


def advice(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The rule books' advice, each with its effect on the score, a 95% interval and a verdict."""
    return table(source, "advice", **options)


def explore(
    source: Data, position: str | Position = "", *, exact: bool = False, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """The moves played from a position, given as moves such as "e5 d6", as text or as a Position."""
    goal = Goal(*typed_goal(position.text() if isinstance(position, Position) else position))
    found = jobs.continuations(collect(source, options), goal, exact)
    return tables.stacked(found, lambda item: item[1].table(named=not item[0].decided and not item[0].rules.recursive))


def ratings(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Elo ratings, best first. `high` is infinite for a player who only won, and `low` for one who only lost."""
    found = jobs.fits(collect(source, options))
    return tables.stacked(found, lambda item: item[0].players.assign(first_move_advantage=item[0].advantage))


def cross_table(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """A row for each player and opponent."""
    return tables.stacked(
        collect(source, options).sums(elo.Pairings.of), lambda pairings: elo.cross_table(pairings.scored())
    )


def compare(
    source: Data,
    players: tuple[str, str] | None = None,
    *,
    sprt: tuple[float, float] = (0, 10),
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Whether the first player is better than the second: the keys of `compare --json`, a row a rule set."""
    return pd.DataFrame(jobs.matches(collect(source, options), players, sprt))
