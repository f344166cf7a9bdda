"""Statistics as DataFrames. Each has a `rules` column, since rule sets are never pooled."""

from typing import Unpack

import pandas as pd

from ..stats import ratings as elo
from ..stats.tables import stacked
from .game import Game
from .inputs import Data, ReadOptions, collect
from .position import Position
from .summaries import Explored, explored, goal_of
from .tables import matches, named_table, rated


def table(
    source: Data, name: str, *, by: str | None = None, depth: int = 1, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Any table of `uttt stats --table` by name. Raises UtttError for an unknown one, and lists them.

    >>> uttt.table("sample_games/league.upgn", "first-player", by="X")[["X", "games"]].head(2)
                X  games
    0      random    120
    1  search-100    120
    """
    frame = named_table(collect(source, options), name, by, depth)
    # With no games there are still the columns.
    return frame if len(frame.columns) > 1 else named_table(collect(Game(), {}), name, by, depth).iloc[:0]


def openings(source: Data, depth: int = 1, *, by: str | None = None, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The first `depth` plies with mirror images folded, most played first. Scores are for the side that started.

    >>> games = [uttt.Game("a1", result="1-0"), uttt.Game("i9", result="0-1")]
    >>> uttt.openings(games)[["opening", "games", "score"]]
      opening  games  score
    0      a9      2    0.5
    """
    return table(source, "openings", by=by, depth=depth, **options)


def advice(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The rule books' advice, each with its effect on the score, a 95% interval and a verdict.

    >>> uttt.advice("sample_games/league.upgn").advice[0]
    'The first player has the advantage'
    """
    return table(source, "advice", **options)


def explore(
    source: Data, position: str | Position = "", *, exact: bool = False, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """The moves played from a position, given as moves such as "e5 d6", as text or as a Position.

    Raises UtttError if the games' rules do not allow the position.

    >>> games = [uttt.Game("e5 d6", result="0-1"), uttt.Game("e5 f4", result="0-1")]
    >>> uttt.explore(games, "e5")[["move", "games", "wins"]]
      move  games  wins
    0   d6      2     2
    """
    goal = goal_of(position.text() if isinstance(position, Position) else position)
    return stacked(explored(collect(source, options), goal, exact), Explored.table)


def ratings(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Elo ratings, best first. `high` is infinite for a player who only won, and `low` for one who only lost.

    >>> list(uttt.ratings("sample_games/league.upgn").player)
    ['search-1000', 'search-300', 'search-100', 'search-30', 'random']
    """
    found = rated(collect(source, options))
    return stacked(found, lambda each: each.fit.players.assign(first_move_advantage=each.fit.advantage))


def cross_table(source: Data, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """A row for each player and opponent.

    >>> game = uttt.Game("e5", result="1-0", tags={"X": "Ada", "O": "Ben"})
    >>> uttt.cross_table(game)[["player", "opponent", "wins", "losses"]]
      player opponent  wins  losses
    0    Ada      Ben     1       0
    1    Ben      Ada     0       1
    """
    return stacked(collect(source, options).sums(elo.Pairings.of), lambda pairings: elo.cross_table(pairings.scored()))


def compare(
    source: Data,
    players: tuple[str, str] | None = None,
    *,
    sprt: tuple[float, float] = (0, 10),
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Whether the first player is better than the second: the keys of `compare --json`, a row a rule set.

    Raises UtttError if the two never met, or if there are more than two and none are named.

    >>> uttt.compare("sample_games/league.upgn", ("search-1000", "random"), sprt=(0, 100)).verdict[0]
    'H1'
    """
    return pd.DataFrame(matches(collect(source, options), players, sprt))
