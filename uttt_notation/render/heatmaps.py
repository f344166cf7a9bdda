"""Heatmaps, drawn as the real board."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..game.squares import row_column
from ..game.state import SIDES
from ..kernel.library import Array
from ..records.batch import DRAWN, LOSS, WIN
from ..stats import intervals
from ..stats.summary import Summary
from ..stats.tempo import Tempo, phase_plies
from .canvas import BLUE, GREY, ORANGE, SIDE_COLOURS, NotebookFigure, frame_board, styled

# A score from fewer games than this is not drawn.
FEWEST_GAMES = 10
_TEAL, _PURPLE = "#00665e", "#5e3c99"


def _ramp(*colours: str) -> Colormap:
    return LinearSegmentedColormap.from_list("", colours)


def _span(values: Array) -> tuple[float, float]:
    """The colours cover at least 15% either side of the mean, so that noise does not look like a pattern."""
    return min(values.min(), 0.85 * values.mean()), max(values.max(), 1.15 * values.mean())


def _draw(
    title: str,
    legend: str,
    values: Array,
    colours: Colormap,
    spell: Callable[[float], str],
    limits: tuple[float, float] | None = None,
) -> tuple[Figure, Axes]:
    """`values` has an item for each board or square. NaN is hatched."""
    levels = {9: 1, 81: 2, 729: 3}[len(values)]
    size, places = 3**levels, [row_column(square, levels) for square in range(len(values))]
    grid = np.empty((size, size))
    grid[tuple(np.array(places).T)] = values
    known = values[~np.isnan(values)]
    low, high = limits or (_span(known) if len(known) else (0, 1))
    scale = Normalize(low, max(high, low + 0.01))
    with styled(**{"hatch.color": GREY, "hatch.linewidth": 0.6}):
        # Every heatmap has the same parts in the same places, and fixing them halves the time to draw one.
        figure = NotebookFigure((4.0, 4.85))
        axes, strip = figure.add_axes((0.075, 0.215, 0.88, 0.726)), figure.add_axes((0.14, 0.135, 0.75, 0.026))
        mesh = axes.pcolormesh(np.ma.masked_invalid(grid), cmap=colours, norm=scale, rasterized=levels == 3)
        blank = [Rectangle((column, row), 1, 1) for row, column in places if np.isnan(grid[row, column])]
        axes.add_collection(PatchCollection(blank, facecolor="none", edgecolor=GREY, linewidth=0, hatch="////"))
        for row, column in places if levels < 3 else []:
            if not np.isnan(value := grid[row, column]):
                dark = np.dot(colours(scale(value))[:3], (0.299, 0.587, 0.114)) < 0.52
                style = {"color": "#ffffff" if dark else "#111111", "fontsize": 9 if levels == 2 else 15}
                axes.text(
                    column + 0.5, row + 0.5, spell(value), style, ha="center", va="center_baseline", in_layout=False
                )
        frame_board(axes, size)
        axes.set_title(title)
        ticks: dict[str, Any] = {
            "ticks": MaxNLocator(6, steps=[1, 2, 5, 10]),
            "format": FuncFormatter(lambda value, _: f"{value:g}"),
        }
        bar = figure.colorbar(mesh, cax=strip, orientation="horizontal", **ticks)
        bar.set_label(legend, fontsize=9)
    return figure, axes


def _whole(value: float) -> str:
    return f"{value:.0f}"


def _fine(value: float) -> str:
    return "0" if not value else f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


def first_moves(summary: Summary) -> Figure:
    counts = summary.first_moves.sum(axis=1)
    shares = 100 * counts / max(counts.sum(), 1)
    return _draw(
        "Where games start",
        f"% of {counts.sum():,} first moves",
        shares,
        _ramp("#f7f7f7", _TEAL),
        _fine,
        (0, shares.max()),
    )[0]


def scored_first_moves(summary: Summary) -> Array:
    """For each square, whether it and its mirror images have enough results for a score to be shown."""
    return np.asarray(summary.folded_first_moves()[:, WIN:].sum(axis=1) >= FEWEST_GAMES)


def first_move_score(summary: Summary) -> Figure:
    outcomes = summary.folded_first_moves()
    scores = 100 * intervals.score(outcomes[:, WIN], outcomes[:, DRAWN], outcomes[:, LOSS])[0]
    scores[~scored_first_moves(summary)] = np.nan
    reach = max(15.0, float(np.abs(np.nan_to_num(scores, nan=50) - 50).max()))
    legend = f"starter's score, %, mirror images pooled\nhatched: fewer than {FEWEST_GAMES} games"
    return _draw(
        "How each first move scores",
        legend,
        scores,
        _ramp("#b35806", "#f7f7f7", _PURPLE),
        _whole,
        (50 - reach, 50 + reach),
    )[0]


def side_squares(summary: Summary, side: int) -> Figure:
    shares = 100 * summary.squares / summary.games
    legend = f"% of games in which {SIDES[side]} marks the square"
    return _draw(
        f"{SIDES[side]}'s squares",
        legend,
        shares[side],
        _ramp("#f7f7f7", SIDE_COLOURS[side]),
        _whole,
        _span(shares),
    )[0]


def boards_won(summary: Summary) -> Figure:
    x, o, drawn = 100 * summary.boards / summary.games
    lead = np.where(summary.boards.sum(axis=0) < FEWEST_GAMES, np.nan, x - o)
    reach = max(15.0, float(np.abs(x - o).max()))
    legend = f"% of games won by X, less % won by O\nhatched: decided in fewer than {FEWEST_GAMES} games"
    figure, axes = _draw(
        "Who wins each board", legend, lead, _ramp("#f0a46c", "#f7f7f7", "#6db3dc"), lambda value: "", (-reach, reach)
    )
    with styled():
        for board in np.flatnonzero(~np.isnan(lead)):
            text = f"X {x[board]:.0f}%\nO {o[board]:.0f}%\ndrawn {drawn[board]:.0f}%"
            axes.text(
                board % 3 + 0.5, board // 3 + 0.5, text, color="#111111", ha="center", va="center", linespacing=1.5
            )
    return figure


def phase(tempo: Tempo, place: int) -> Figure:
    step = phase_plies(2 if tempo.phases.shape[1] == 81 else 3)
    plies = f"plies {place * step + 1}–{(place + 1) * step}" if place < 2 else f"from ply {2 * step + 1}"
    title = f"{('Opening', 'Middle game', 'Endgame')[place]}, {plies}"
    legend = "% of games that mark the square then"
    return _draw(title, legend, 100 * tempo.phases[place] / tempo.games, _ramp("#f7f7f7", _TEAL), _whole)[0]


def sends(tempo: Tempo, side: int) -> Figure:
    shares = 100 * tempo.sends / np.maximum(tempo.sends.sum(axis=1, keepdims=True), 1)
    title, legend = (
        f"Where {SIDES[side]} sends {SIDES[1 - side]}",
        f"% of {SIDES[side]}'s {tempo.sends[side].sum():,} moves",
    )
    colours = _ramp("#f7f7f7", (BLUE, ORANGE)[side])
    return _draw(title, legend, shares[side], colours, lambda value: f"{value:.1f}", _span(shares))[0]


def falls(tempo: Tempo) -> Figure:
    means = np.array(
        [intervals.mean_of_counts(counts)[0] if counts.sum() >= FEWEST_GAMES else np.nan for counts in tempo.falls]
    )
    legend = f"mean ply at which the board is won\nhatched: won in fewer than {FEWEST_GAMES} games"
    return _draw("When boards fall", legend, means, _ramp(_TEAL, "#f7f7f7"), lambda value: f"{value:.1f}")[0]
