"""The public functions that return statistics as DataFrames.

Games under different rule sets are never pooled, so every table has a column `rules`.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Unpack

import pandas as pd

from ..basics.errors import UtttError
from ..collection.bot_book import with_mirror_images
from ..collection.club import load_club
from ..collection.collection import Collection
from ..collection.openings import compute_book, explore_position
from ..collection.players import compare_players, compute_ratings, compute_standings
from ..collection.summaries import SplitBy, parse_split_tags
from ..collection.tables import compute_table
from ..stats.game_filter import parse_target_position
from ..stats.numeric_tags import NumericTags, convert_numeric_tags
from ..stats.pairings import Pairings
from ..stats.ratings import cross_table as make_cross_table
from ..stats.summary_tables import stack_groups
from .game import Game
from .inputs import GameSource, ReadOptions, open_collection
from .position import Position

_NO_RATED_GAMES = "no game has a result and two different named players"


def _compute_frame(
    source: GameSource,
    options: ReadOptions,
    compute: Callable[[Collection], pd.DataFrame],
    reason_if_empty: str | None = None,
) -> pd.DataFrame:
    """Return `compute`'s table for some games. An empty table keeps its columns, and a warning explains it."""
    collection = open_collection(source, options)
    frame = compute(collection)
    if len(frame.columns) <= 1:
        reason_if_empty = "there are no games"
        # The table of one empty game shows which columns there should be.
        with warnings.catch_warnings(action="ignore"), suppress(UtttError):
            frame = compute(open_collection(Game(), {})).iloc[:0]
    if frame.empty and reason_if_empty:
        collection.notes.add("empty", f"the table is empty: {reason_if_empty}")
    return frame


def table(
    source: GameSource,
    name: str,
    *,
    by: SplitBy = None,
    depth: int = 1,
    numbers: NumericTags = False,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Return any table of `uttt stats --table`, by its name.

    `by` is a tag, or a list of tags, to split the games by. `numbers` converts those tags to numbers, as in `games()`.
    `depth` is the length of an opening in plies. Raises UtttError, which lists the tables, for an unknown name.

    >>> uttt.table("sample_games/league.upgn", "first-player", by="X")[["X", "games"]].head(2)
                X  games
    0      random    120
    1  search-100    120
    """
    frame = _compute_frame(source, options, lambda collection: compute_table(collection, name, by, depth))
    tag_columns = frame.columns[1 : 1 + len(parse_split_tags(by))]
    return convert_numeric_tags(frame, tag_columns, numbers)


def openings(source: GameSource, depth: int = 1, *, by: SplitBy = None, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return one row for each opening of `depth` plies, most played first. Mirror images count as one opening.

    Scores are for the side that started. `adjusted` is the score that the opening would get between equal players. It
    is NaN, with a warning, if the players are not named. `eval` is the opening's value in theory, from -1 to 1.

    >>> games = [uttt.Game("a1", result="1-0"), uttt.Game("i9", result="0-1")]
    >>> uttt.openings(games)[["opening", "games", "score"]]
      opening  games  score
    0      a9      2    0.5
    """
    return table(source, "openings", by=by, depth=depth, **options)


def advice(source: GameSource, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Test the tips that rule books give against these games. Returns each tip's effect, 95% interval and verdict.

    For a tip about moves, `effect` is what the engine makes of the positions that offered the choice, and `observed`
    is what happened in the games.

    >>> uttt.advice("sample_games/league.upgn").advice[0]
    'The first player has the advantage'
    """
    return table(source, "advice", **options)


def explore(
    source: GameSource, position: str | Position = "", *, exact: bool = False, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Return one row for each move that was played from a position, with its results for the side that played it.

    `position` is a Position, its text, or the moves that lead to it, such as "e5 d6". Games count however they reached
    it, and in any mirror image unless `exact` is set. Raises UtttError if the games' rules do not allow the position.

    `eval` is a move's value in theory, from -1 to 1, and `line` is the best play that starts with it. Both are missing
    where the opening theory does not reach.

    >>> games = [uttt.Game("e5 d6", result="0-1"), uttt.Game("e5 f4", result="0-1")]
    >>> uttt.explore(games, "e5")[["move", "games", "wins"]]
      move  games  wins
    0   d6      2     2
    """
    target = parse_target_position(position.text() if isinstance(position, Position) else position)

    def compute(collection: Collection) -> pd.DataFrame:
        groups = explore_position(collection, target, exact)
        return stack_groups({key: explored.moves for key, explored in groups.items()})

    return _compute_frame(source, options, compute, "no game went on from this position")


def book(
    source: GameSource, depth: int = 6, *, min_games: int = 10, symmetries: bool = False, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Return an opening book: one row for each move of the first `depth` plies that was played in `min_games` games.

    Positions that are reached by different move orders, or are mirror images, count as one. They share a `key`, which
    is the same as in `plies()`. Scores are for the side that plays the move. With `symmetries`, each mirror image has
    a row of its own.

    >>> book = uttt.book("sample_games/league.upgn", depth=2)
    >>> book[book.ply == 2][["line", "move"]].head(1).values.tolist()
    [['c8', 'i5']]
    """
    reason = "no move was played often enough in games from the empty board; lower min_games"
    frame = _compute_frame(source, options, lambda collection: compute_book(collection, depth, min_games), reason)
    return with_mirror_images(frame) if symmetries and len(frame) else frame


def ratings(
    source: GameSource, *, anchor: tuple[str, float] | None = None, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Return each player's Elo rating, best first, with a 95% interval from `low` to `high`.

    `high` is infinite for a player who won every game, and `low` for one who lost every game. `failures` counts the
    games lost on time, by an illegal move or by a crash. The ratings average 0, unless `anchor` gives one player's
    rating, as in `("v1", 1500)`. Raises UtttError if that player has no rated game.

    >>> list(uttt.ratings("sample_games/league.upgn").player)
    ['search-1000', 'search-300', 'search-100', 'search-30', 'random']
    """

    def compute(collection: Collection) -> pd.DataFrame:
        tables = {
            key: each.with_failures(each.fit.players.assign(first_move_advantage=each.fit.advantage))
            for key, each in compute_ratings(collection, anchor).items()
        }
        return stack_groups(tables)

    return _compute_frame(source, options, compute, _NO_RATED_GAMES)


def standings(source: GameSource, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return a tournament table with one row per player, sorted by points and then by tie-breaks.

    If the games have a Round tag, there is also a column with the points of each round, and a game that is reported
    twice counts once. Raises InvalidGame if two reports of a game give different results.

    >>> uttt.standings("sample_games/club.upgn")[["rank", "player", "points", "round 1"]].head(2)
       rank      player  points  round 1
    0     1  search-800     3.0      1.0
    1     2  search-200     2.5      1.0
    """

    def compute(collection: Collection) -> pd.DataFrame:
        return stack_groups(compute_standings(collection, load_club(collection.paths)).standings())

    return _compute_frame(source, options, compute, "no game has a named player")


def cross_table(source: GameSource, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return one row for each player and opponent, with the player's wins, draws and losses against that opponent.

    >>> game = uttt.Game("e5", result="1-0", tags={"X": "Ada", "O": "Ben"})
    >>> uttt.cross_table(game)[["player", "opponent", "wins", "losses"]]
      player opponent  wins  losses
    0    Ada      Ben     1       0
    1    Ben      Ada     0       1
    """

    def compute(collection: Collection) -> pd.DataFrame:
        groups = collection.accumulate_with_players(Pairings.from_batch)
        return stack_groups({key: make_cross_table(pairings.rated_rows()) for key, pairings in groups.items()})

    return _compute_frame(source, options, compute, _NO_RATED_GAMES)


def compare(
    source: GameSource,
    players: tuple[str, str] | None = None,
    *,
    sprt: tuple[float, float] = (0, 10),
    sprt_model: str = "logistic",
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Test whether the first player is stronger than the second. Returns the keys of `compare --json` as columns.

    `sprt` has the two Elo differences that the sequential test chooses between. They are in normalised Elo if
    `sprt_model` is "normalised". Raises UtttError if the two players never met, or if `players` is not given and the
    games have more than two.

    >>> uttt.compare("sample_games/league.upgn", ("search-1000", "random"), sprt=(0, 100)).verdict[0]
    'H1'
    """

    def compute(collection: Collection) -> pd.DataFrame:
        return pd.DataFrame(compare_players(collection, players, sprt, sprt_model))

    return _compute_frame(source, options, compute)
