"""A summary as pandas tables. Every rate stands beside its count and its 95% interval.

The index of a table of moves has the labels by which scores.py finds their games.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..game.squares import BOARD_NAMES
from ..game.state import RESULTS
from ..kernel.library import Array
from ..notations.moves import default_square_names
from ..records.batch import DRAWN, LOSS, WIN
from . import intervals
from .accumulators import GroupKey
from .mirror_images import first_move_name, opening_labels
from .summary import Summary


def tallies(outcomes: Array) -> dict[str, Array]:
    """Columns for rows of outcomes. Games with no result count in `games` alone."""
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


def rates(counts: Any, total: Any, prefix: str = "") -> dict[str, Array]:
    return dict(zip((f"{prefix}share", f"{prefix}low", f"{prefix}high"), intervals.rate(counts, total), strict=True))


def results(summary: Summary) -> pd.DataFrame:
    codes = [1, 2, 3] + [0] * bool(summary.results[0])
    counts = summary.results[codes]
    return pd.DataFrame({"result": [RESULTS[code] for code in codes], "games": counts, **rates(counts, summary.games)})


def first_player(summary: Summary) -> pd.DataFrame:
    return pd.DataFrame(tallies(summary.outcomes[None]))


def lengths(summary: Summary) -> pd.DataFrame:
    mean, low, high = intervals.mean_of_counts(summary.lengths)
    shortest, median, longest = (int(intervals.quantile_of_counts(summary.lengths, share)) for share in (0, 0.5, 1))
    row = {"games": summary.games, "mean_plies": mean, "low": low, "high": high}
    return pd.DataFrame([row | {"shortest": shortest, "median": median, "longest": longest}])


def first_moves(summary: Summary) -> pd.DataFrame:
    counts = summary.first_moves.sum(axis=1)
    columns = {"move": default_square_names(summary.levels), **tallies(summary.first_moves)}
    frame = pd.DataFrame(columns | _renamed(rates(counts, counts.sum())))
    return frame[frame.games > 0].sort_values("games", ascending=False, kind="stable")


def openings(summary: Summary, most: int | None = None) -> pd.DataFrame:
    moves, outcomes = summary.openings()
    names, total = default_square_names(summary.levels), outcomes.sum()
    labels, moves, outcomes = opening_labels(moves[:most]), moves[:most].tolist(), outcomes[:most]
    described = {square: first_move_name(square, summary.levels) for square in {row[0] for row in moves}}
    columns = {
        "opening": [" ".join(names[square] for square in row) for row in moves],
        "first_move": [described[row[0]] for row in moves],
    }
    return pd.DataFrame(columns | tallies(outcomes) | _renamed(rates(outcomes.sum(axis=1), total)), labels)


def _renamed(share: dict[str, Array]) -> dict[str, Array]:
    return {"share": share["share"], "share_low": share["low"], "share_high": share["high"]}


def squares(summary: Summary) -> pd.DataFrame:
    marks = summary.squares.sum(axis=0)
    columns = {
        "square": default_square_names(summary.levels),
        "x": summary.squares[0],
        "o": summary.squares[1],
        "marks": marks,
    }
    return pd.DataFrame(columns | rates(marks, summary.games))


def boards(summary: Summary) -> pd.DataFrame:
    columns: dict[str, Any] = {"board": BOARD_NAMES, "games": summary.games}
    for name, counts in zip(("x", "o", "drawn"), summary.boards, strict=True):
        columns |= {name: counts, **rates(counts, summary.games, f"{name}_")}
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
    """One table for all groups, which its first columns name: `rules`, and the tags `by`."""
    if not frames:
        return pd.DataFrame({"rules": []})
    frame = pd.concat(frames.values(), ignore_index=True)
    sizes = list(map(len, frames.values()))
    for place, tag in enumerate(by):
        values = np.array([values[place] for _, values in frames], object)
        frame.insert(place, f"tag:{tag}" if tag in (*frame, "rules") else tag, np.repeat(values, sizes))
    frame.insert(0, "rules", np.repeat([str(rules) for rules, _ in frames], sizes))
    return frame
