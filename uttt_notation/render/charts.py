"""The figures that are not boards, and the table of all figures by name."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..basics.text import shorten_text
from ..kernel.library import Array
from ..stats import intervals
from ..stats.move_scores import FEWEST_GAMES, ScoreEstimates
from ..stats.report_data import ReportData
from . import heatmaps
from .figure_style import BLUE, GREY, INK, new_figure, styled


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


def interval_chart(
    names: Sequence[str], values: pd.DataFrame, even: float, title: str, unit: str, colours: Sequence[str] = (BLUE,)
) -> Figure:
    """`values` has three columns: a value, and the two ends of its interval. `colours` has one, or one a row."""
    middle, low, high = values.to_numpy(float).T
    rows, inks = np.arange(len(names)), np.resize(colours, len(names))
    with styled():
        figure, axes = new_figure(5.2, 1.2 + 0.26 * max(len(names), 4))
        axes.axvline(even, color=GREY, linewidth=1)
        ends = np.where(np.isfinite(low), low, middle), np.where(np.isfinite(high), high, middle)
        axes.hlines(rows, *ends, inks.tolist(), lw=2)
        for marker, shown in (("o", np.isfinite(high - low)), (">", high == np.inf), ("<", low == -np.inf)):
            axes.scatter(middle[shown], rows[shown], c=inks[shown].tolist(), marker=marker, zorder=3)
        axes.set_yticks(rows, [shorten_text(name, 34) for name in names], fontsize=9, parse_math=False)
        axes.set_xlabel(unit, fontsize=9)
        axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
        figure.suptitle(title, fontweight="bold", fontsize=11)
    return figure


def top_openings(openings: ScoreEstimates) -> Figure:
    top = openings.judged.head(15).sort_values("best", ascending=False, kind="stable")
    names = [f"{opening} ({games:,})" for opening, games in zip(top.opening, top.games, strict=True)]
    score = "starter's raw score" if openings.why_raw else "starter's score between equal players"
    unit = f"{score}, %, with its 95% interval\ngrey: cannot be told from the mean, which is the line"
    estimates, colours = 100 * top[["best", "best_low", "best_high"]], np.where(top.is_clear, BLUE, GREY).tolist()
    mean = 100 * np.nan_to_num(openings.mean, nan=0.5)
    return interval_chart(names, estimates, mean, "The most played openings (games)", unit, colours or [GREY])


def rating_chart(players: pd.DataFrame) -> Figure:
    top = players.head(15)
    return interval_chart(top.player.tolist(), top[["elo", "low", "high"]], 0, "Ratings", "Elo, with its 95% interval")


FIGURES: dict[str, Callable[[ReportData], Figure]] = {
    "first-moves": lambda study: heatmaps.first_moves(study.summary),
    "first-move-score": lambda study: heatmaps.first_move_score(study.first_moves, study.summary.levels),
    "x-squares": lambda study: heatmaps.side_squares(study.summary, 0),
    "o-squares": lambda study: heatmaps.side_squares(study.summary, 1),
    "boards": lambda study: heatmaps.boards_won(study.summary),
    "lengths": lambda study: histogram(study.summary.lengths, "How long games last", "plies (marks placed)"),
    "openings": lambda study: top_openings(study.openings),
    "x-sends": lambda study: heatmaps.sends(study.tempo, 0),
    "o-sends": lambda study: heatmaps.sends(study.tempo, 1),
    "falls": lambda study: heatmaps.falls(study.tempo),
    "opening-phase": lambda study: heatmaps.phase(study.tempo, 0),
    "middle-phase": lambda study: heatmaps.phase(study.tempo, 1),
    "end-phase": lambda study: heatmaps.phase(study.tempo, 2),
}


def has_data(name: str, study: ReportData) -> bool:
    """Whether one of FIGURES would show anything: in short games no board falls, and there is no endgame."""
    counts = {
        "first-moves": study.summary.first_moves,
        "boards": study.summary.boards,
        "falls": study.tempo.falls,
        "middle-phase": study.tempo.phases[1],
        "end-phase": study.tempo.phases[2],
        **{f"{side}-squares": study.summary.squares[place] for place, side in enumerate("xo")},
        **{f"{side}-sends": study.tempo.sends[place] for place, side in enumerate("xo")},
    }
    return name not in counts or counts[name].sum() >= FEWEST_GAMES
