"""Draws the histograms and interval charts, and lists every named figure, heatmaps included, in FIGURES."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..basics.text import shorten_text
from ..game.rules import Rules
from ..game.state import O, X
from ..kernel.library import Array
from ..stats import intervals
from ..stats.move_scores import MIN_GAMES_TO_SHOW, ScoreEstimates
from ..stats.report_data import ReportData
from ..stats.theory_tables import add_opening_theory
from . import heatmaps
from .figure_style import BLUE, GREY, ORANGE, TEXT_COLOUR, figure_style, new_figure
from .move_names import table_in_notation

_CHART_WIDTH = 5.2
_MAX_ROWS = 15
_MAX_VERSIONS = 25
_MAX_LABEL_LENGTH = 34


def histogram(game_counts: Array, title: str, x_label: str) -> Figure:
    """Return a histogram with a line at its mean. `game_counts[n]` is the number of games that have the value n."""
    values = np.flatnonzero(game_counts)
    lowest, highest = (values[0], values[-1]) if len(values) else (0, 0)
    bin_edges = np.arange(lowest, highest + 2) - 0.5
    mean = intervals.mean_of_counts(game_counts)[0]
    with figure_style():
        figure, axes = new_figure(_CHART_WIDTH, 3.2)
        axes.stairs(game_counts[lowest : highest + 1], bin_edges, fill=True, color=BLUE)
        axes.axvline(mean, color=TEXT_COLOUR, linewidth=1, linestyle="--", label=f"mean {mean:.1f}")
        axes.set(title=title, xlabel=x_label, ylabel="games", xlim=(max(lowest - 6, -0.5), highest + 6))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.legend(frameon=False)
    return figure


def opening_chart(openings: ScoreEstimates, rules: Rules, notation: str) -> Figure:
    """Return a chart of the scores of the most played openings, with their values in theory.

    The scores that clearly differ from the mean are blue.
    """
    table = table_in_notation(add_opening_theory(openings.ranking, rules), notation)
    labels = [f"{opening} ({games:,})" for opening, games in zip(table.opening, table.games, strict=True)]
    measure = "starter's unadjusted score" if openings.unadjusted_reason else "starter's score between equals"
    figure = _interval_chart(
        labels,
        100 * table[["best", "best_low", "best_high"]],
        reference=100 * np.nan_to_num(openings.mean, nan=0.5),
        title="The most played openings (number of games)",
        x_label=f"{measure} (%), with 95% interval\ngrey: not clearly different from the mean (the line)",
        colours=np.where(table.is_clear, BLUE, GREY),
    )
    if table["eval"].notna().any():
        with figure_style():
            percents = 50 + 50 * table["eval"]
            figure.axes[0].scatter(percents, range(len(table)), 24, ORANGE, marker="D", zorder=4, label="theory")
            figure.legend(loc="outside lower right", frameon=False, fontsize=9, handletextpad=0)
    return figure


def rating_chart(players: pd.DataFrame) -> Figure:
    """Return a chart of the highest ratings, given the table of rated players with the strongest first."""
    table = players.head(_MAX_ROWS)
    return _interval_chart(
        table.player.tolist(),
        table[["elo", "low", "high"]],
        reference=0,
        title="Ratings",
        x_label="Elo, with 95% interval",
        colours=np.full(len(table), BLUE),
    )


def version_chart(versions: pd.DataFrame) -> Figure:
    """Return a chart of the ratings of a bot's latest versions, given their rows in order and indexed by name."""
    table = versions.tail(_MAX_VERSIONS)
    places = np.arange(len(table))
    # An interval that is open at one end is drawn only up to the rating there.
    lows, highs = (table[end].where(np.isfinite(table[end]), table.elo) for end in ("low", "high"))
    with figure_style():
        figure, axes = new_figure(_CHART_WIDTH, 3.4)
        axes.vlines(places, lows, highs, BLUE, lw=2, alpha=0.5)
        axes.plot(places, table.elo, color=BLUE, marker="o")
        labels = [shorten_text(name, 20) for name in table.index]
        axes.set_xticks(places, labels, fontsize=9, parse_math=False, rotation=45, ha="right", rotation_mode="anchor")
        axes.set(title="Ratings by version", ylabel="Elo, with 95% interval")
    return figure


def _interval_chart(
    labels: Sequence[str], estimates: pd.DataFrame, reference: float, title: str, x_label: str, colours: Array
) -> Figure:
    """Return a chart with one row per label, and a vertical line at `reference`.

    `estimates` has three columns: a value and the two ends of its interval. An infinite end is drawn as an arrowhead.
    """
    values, lows, highs = estimates.to_numpy(float).T
    rows = np.arange(len(labels))
    left_ends = np.where(np.isfinite(lows), lows, values)
    right_ends = np.where(np.isfinite(highs), highs, values)
    with figure_style():
        figure, axes = new_figure(_CHART_WIDTH, 1.2 + 0.26 * max(len(labels), 4))
        axes.axvline(reference, color=GREY, linewidth=1)
        axes.hlines(rows, left_ends, right_ends, colours.tolist(), lw=2)
        for marker, has_marker in (("o", np.isfinite(highs - lows)), (">", highs == np.inf), ("<", lows == -np.inf)):
            axes.scatter(values[has_marker], rows[has_marker], c=colours[has_marker].tolist(), marker=marker, zorder=3)
        short_labels = [shorten_text(label, _MAX_LABEL_LENGTH) for label in labels]
        axes.set_yticks(rows, short_labels, fontsize=9, parse_math=False)
        axes.set_xlabel(x_label, fontsize=9)
        axes.set_ylim(max(len(labels), 1) - 0.4, -0.6)
        figure.suptitle(title, fontweight="bold", fontsize=11)
    return figure


# The names are public: `uttt.figure` takes them. Each function also takes the notation to name squares in.
FIGURES: dict[str, Callable[[ReportData, str], Figure]] = {
    "first-moves": lambda data, notation: heatmaps.first_move_heatmap(data.summary, notation),
    "first-move-score": lambda data, notation: heatmaps.first_move_score_heatmap(
        data.first_moves, data.rules, notation
    ),
    "x-squares": lambda data, notation: heatmaps.marked_squares_heatmap(data.summary, X, notation),
    "o-squares": lambda data, notation: heatmaps.marked_squares_heatmap(data.summary, O, notation),
    "boards": lambda data, _: heatmaps.board_winner_heatmap(data.summary),
    "lengths": lambda data, _: histogram(data.summary.lengths, "How long games last", "marks placed by both players"),
    "openings": lambda data, notation: opening_chart(data.openings, data.rules, notation),
    "x-sends": lambda data, _: heatmaps.sent_to_heatmap(data.game_flow, X),
    "o-sends": lambda data, _: heatmaps.sent_to_heatmap(data.game_flow, O),
    "falls": lambda data, _: heatmaps.board_win_time_heatmap(data.game_flow),
    "opening-phase": lambda data, notation: heatmaps.phase_heatmap(data.game_flow, 0, notation),
    "middle-phase": lambda data, notation: heatmaps.phase_heatmap(data.game_flow, 1, notation),
    "end-phase": lambda data, notation: heatmaps.phase_heatmap(data.game_flow, 2, notation),
}


def has_enough_data(name: str, data: ReportData) -> bool:
    """Return whether one of FIGURES is worth showing. In very short games, for example, no board is ever won."""
    counts_by_figure = {
        "first-moves": data.summary.first_moves,
        "x-squares": data.summary.squares[X],
        "o-squares": data.summary.squares[O],
        "boards": data.summary.boards,
        "x-sends": data.game_flow.sends[X],
        "o-sends": data.game_flow.sends[O],
        "falls": data.game_flow.board_wins,
        "middle-phase": data.game_flow.phases[1],
        "end-phase": data.game_flow.phases[2],
    }
    return name not in counts_by_figure or counts_by_figure[name].sum() >= MIN_GAMES_TO_SHOW
