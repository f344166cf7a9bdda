"""Turns a Summary into pandas tables, in which every share and score has its count and its 95% interval beside it.

The tables of first moves and openings are indexed by the labels under which move_scores.py counts their games.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..game.squares import BOARD_NAMES
from ..game.state import DRAW, NO_RESULT, O_WINS, RESULTS, X_WINS
from ..kernel.library import Array
from ..notations.moves import default_square_names
from ..records.batch import DRAWN, LOSS, WIN
from . import intervals
from .accumulators import GroupKey
from .mirror_images import first_move_name, opening_labels
from .summary import Summary


def tally_columns(outcomes: Array) -> dict[str, Array]:
    """Return the columns games, wins, draws, losses, score, low and high, for rows of counts by outcome.

    Games with no result are counted only in `games`.
    """
    wins, draws, losses = outcomes[:, WIN], outcomes[:, DRAWN], outcomes[:, LOSS]
    score, low, high = intervals.score(wins, draws, losses)
    return {
        "games": outcomes.sum(axis=1),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "score": score,
        "low": low,
        "high": high,
    }


def share_columns(counts: Any, total: Any, prefix: str = "") -> dict[str, Array]:
    """Return the columns share, low and high for counts / total, with `prefix` before each name."""
    share, low, high = intervals.rate(counts, total)
    return {f"{prefix}share": share, f"{prefix}low": low, f"{prefix}high": high}


def _popularity_columns(counts: Array, total: int) -> dict[str, Array]:
    """Return the share and its interval for a table in which `low` and `high` already belong to the score."""
    share, low, high = intervals.rate(counts, total)
    return {"share": share, "share_low": low, "share_high": high}


def results(summary: Summary) -> pd.DataFrame:
    """Return one row per result. There is a row for games with no result only if there are any."""
    codes = [X_WINS, O_WINS, DRAW]
    if summary.results[NO_RESULT]:
        codes.append(NO_RESULT)
    counts = summary.results[codes]
    return pd.DataFrame(
        {"result": [RESULTS[code] for code in codes], "games": counts, **share_columns(counts, summary.games)}
    )


def first_player(summary: Summary) -> pd.DataFrame:
    """Return one row with the starter's results."""
    return pd.DataFrame(tally_columns(summary.outcomes[None]))


def lengths(summary: Summary) -> pd.DataFrame:
    """Return one row that sums up the lengths of the games, in plies."""
    mean, low, high = intervals.mean_of_counts(summary.lengths)
    shortest, median, longest = (int(intervals.quantile_of_counts(summary.lengths, share)) for share in (0, 0.5, 1))
    row = {"games": summary.games, "mean_plies": mean, "low": low, "high": high}
    return pd.DataFrame([row | {"shortest": shortest, "median": median, "longest": longest}])


def first_moves(summary: Summary) -> pd.DataFrame:
    """Return one row per first move that was played, commonest first. Mirror images are not merged."""
    counts = summary.first_moves.sum(axis=1)
    columns = {"move": default_square_names(summary.levels), **tally_columns(summary.first_moves)}
    frame = pd.DataFrame(columns | _popularity_columns(counts, counts.sum()))
    return frame[frame.games > 0].sort_values("games", ascending=False, kind="stable")


def openings(summary: Summary, max_rows: int | None = None) -> pd.DataFrame:
    """Return one row per opening, commonest first, with mirror images merged."""
    moves, outcomes = summary.openings()
    total = outcomes.sum()
    moves, outcomes = moves[:max_rows], outcomes[:max_rows]
    lines = moves.tolist()
    square_names = default_square_names(summary.levels)
    first_move_names = {square: first_move_name(square, summary.levels) for square in {line[0] for line in lines}}
    columns = {
        "opening": [" ".join(square_names[square] for square in line) for line in lines],
        "first_move": [first_move_names[line[0]] for line in lines],
        **tally_columns(outcomes),
        **_popularity_columns(outcomes.sum(axis=1), total),
    }
    return pd.DataFrame(columns, index=opening_labels(moves))


def squares(summary: Summary) -> pd.DataFrame:
    """Return how often each square was marked, by each side and in total."""
    by_x, by_o = summary.squares
    marks = by_x + by_o
    columns = {"square": default_square_names(summary.levels), "x": by_x, "o": by_o, "marks": marks}
    return pd.DataFrame(columns | share_columns(marks, summary.games))


def boards(summary: Summary) -> pd.DataFrame:
    """Return how often each board was won by X, won by O, and drawn."""
    columns: dict[str, Any] = {"board": BOARD_NAMES, "games": summary.games}
    for name, counts in zip(("x", "o", "drawn"), summary.boards, strict=True):
        columns |= {name: counts, **share_columns(counts, summary.games, f"{name}_")}
    return pd.DataFrame(columns)


TABLES: dict[str, Callable[[Summary], pd.DataFrame]] = {
    "results": results,
    "first-player": first_player,
    "lengths": lengths,
    "first-moves": first_moves,
    "openings": openings,
    "squares": squares,
    "boards": boards,
}


def stack_groups(frames: Mapping[GroupKey, pd.DataFrame], by: Sequence[str] = ()) -> pd.DataFrame:
    """Stack the tables of all groups into one, whose first columns are `rules` and the tags `by`.

    If the table already has a column with a tag's name, that tag's column is called "tag:NAME".
    """
    if not frames:
        return pd.DataFrame({"rules": []})
    frame = pd.concat(frames.values(), ignore_index=True)
    sizes = list(map(len, frames.values()))
    for index, tag in enumerate(by):
        values = np.array([tag_values[index] for _, tag_values in frames], object)
        column_name = f"tag:{tag}" if tag in (*frame, "rules") else tag
        frame.insert(index, column_name, np.repeat(values, sizes))
    frame.insert(0, "rules", np.repeat([str(rules) for rules, _ in frames], sizes))
    return frame
