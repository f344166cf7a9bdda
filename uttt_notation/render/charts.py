"""The figures that are not boards, and the table of all figures by name."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..kernel.library import Array
from ..stats import intervals, tables
from ..stats.study import Study
from . import heatmaps
from .canvas import BLUE, GREY, INK, new_figure, styled
from .words import label


def histogram(counts: Array, title: str, unit: str) -> Figure:
    seen = np.flatnonzero(counts)
    first, last = (seen[0], seen[-1]) if len(seen) else (0, 0)
    mean = intervals.mean_of_counts(counts)[0]
    with styled():
        figure, axes = new_figure(5.2, 3.2)
        axes.stairs(counts[first : last + 1], np.arange(first, last + 2) - 0.5, fill=True, color=BLUE)
        axes.axvline(mean, color=INK, linewidth=1, linestyle="--", label=f"mean {mean:.1f}")
        axes.set(title=title, xlabel=unit, ylabel="games", xlim=(max(first - 6, -0.5), last + 6))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.legend(frameon=False)
    return figure


def interval_chart(names: Sequence[str], values: pd.DataFrame, even: float, title: str, unit: str) -> Figure:
    """`values` has three columns: a value, and the two ends of its interval."""
    middle, low, high = values.to_numpy(float).T
    rows = np.arange(len(names))
    with styled():
        figure, axes = new_figure(5.2, 1.2 + 0.26 * max(len(names), 4))
        axes.axvline(even, color=GREY, linewidth=1)
        axes.hlines(
            rows, np.where(np.isfinite(low), low, middle), np.where(np.isfinite(high), high, middle), BLUE, lw=2
        )
        for marker, shown in (("o", np.isfinite(high - low)), (">", high == np.inf), ("<", low == -np.inf)):
            axes.plot(middle[shown], rows[shown], marker, color=BLUE)
        axes.set_yticks(rows, [label(name, 34) for name in names], fontsize=9, parse_math=False)
        axes.set(xlabel=unit, ylim=(len(names) - 0.4, -0.6))
        figure.suptitle(title, fontweight="bold", fontsize=11)
    return figure


def top_openings(study: Study) -> Figure:
    top = tables.openings(study.summary, 15).sort_values("score", ascending=False, kind="stable")
    names = [f"{opening} ({games:,})" for opening, games in zip(top.opening, top.games, strict=True)]
    unit = "starter's score, %, with its 95% interval"
    return interval_chart(names, 100 * top[["score", "low", "high"]], 50, "The most played openings (games)", unit)


def rating_chart(players: pd.DataFrame) -> Figure:
    top = players.head(15)
    return interval_chart(top.player.tolist(), top[["elo", "low", "high"]], 0, "Ratings", "Elo, with its 95% interval")


FIGURES: dict[str, Callable[[Study], Figure]] = {
    "first-moves": lambda study: heatmaps.first_moves(study.summary),
    "first-move-score": lambda study: heatmaps.first_move_score(study.summary),
    "x-squares": lambda study: heatmaps.side_squares(study.summary, 0),
    "o-squares": lambda study: heatmaps.side_squares(study.summary, 1),
    "boards": lambda study: heatmaps.boards_won(study.summary),
    "lengths": lambda study: histogram(study.summary.lengths, "How long games last", "plies (marks placed)"),
    "openings": top_openings,
    "x-sends": lambda study: heatmaps.sends(study.tempo, 0),
    "o-sends": lambda study: heatmaps.sends(study.tempo, 1),
    "falls": lambda study: heatmaps.falls(study.tempo),
    "opening-phase": lambda study: heatmaps.phase(study.tempo, 0),
    "middle-phase": lambda study: heatmaps.phase(study.tempo, 1),
    "end-phase": lambda study: heatmaps.phase(study.tempo, 2),
}
