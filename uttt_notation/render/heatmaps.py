"""Heatmaps, drawn as the real board."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PatchCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..game.squares import row_column
from ..game.state import SIDES
from ..kernel.library import Array
from ..stats import intervals
from ..stats.adjusted_scores import significance_threshold
from ..stats.game_flow import GameFlow, phase_plies
from ..stats.mirror_images import images
from ..stats.move_scores import FEWEST_GAMES, ScoreEstimates
from ..stats.summary import Summary
from .figure_style import BLUE, GREY, ORANGE, SIDE_COLOURS, NotebookFigure, frame_board, styled
from .text_format import format_percent

_TEAL, _PURPLE = "#00665e", "#5e3c99"
# The squares are pale on a dark page too, so what is drawn on them keeps these colours there.
_PALE, _UNCLEAR, _DARK, _MUTED = "#f7f7f7", "#dcdee2", "#111111", "#555b66"
# A score that cannot be told from the mean is written only if its interval is narrower than this.
_WIDEST_WRITTEN = 0.2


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
    is_unclear: Array | None = None,
) -> tuple[Figure, Axes]:
    """`values` has an item for each board or square. One that is unclear is grey, and any other NaN is hatched."""
    levels = {9: 1, 81: 2, 729: 3}[len(values)]
    size, places = 3**levels, np.array([row_column(square, levels) for square in range(len(values))])
    is_known, is_grey = ~np.isnan(values), np.zeros(len(values), bool) if is_unclear is None else is_unclear
    low, high = limits or (_span(values[is_known]) if is_known.any() else (0, 1))
    scale = Normalize(low, max(high, low + 0.01))
    faces = np.where(is_known[:, None], colours(scale(values)), to_rgba(_PALE))
    faces[is_grey] = to_rgba(_UNCLEAR)
    grid = np.empty((size, size, 4))
    grid[tuple(places.T)] = faces
    with styled(**{"hatch.color": GREY, "hatch.linewidth": 0.6}):
        # Every heatmap has the same parts in the same places, and fixing them halves the time to draw one.
        figure = NotebookFigure((4.0, 5.0))
        axes, strip = figure.add_axes((0.075, 0.238, 0.88, 0.704)), figure.add_axes((0.14, 0.16, 0.75, 0.025))
        axes.pcolormesh(grid, rasterized=levels == 3)
        blank = [Rectangle((column, row), 1, 1) for row, column in places[~is_known & ~is_grey]]
        axes.add_collection(PatchCollection(blank, facecolor="none", edgecolor=GREY, linewidth=0, hatch="////"))
        inks = np.where(is_grey, _MUTED, np.where(faces[:, :3] @ (0.299, 0.587, 0.114) < 0.52, "#ffffff", _DARK))
        for square in np.flatnonzero(is_known & (levels < 3)):
            (row, column), style = places[square], {"color": inks[square], "fontsize": 9 if levels == 2 else 15}
            text = spell(values[square])
            axes.text(column + 0.5, row + 0.5, text, style, ha="center", va="center_baseline", in_layout=False)
        frame_board(axes, size, thick=_DARK)
        axes.set_title(title)
        ticks: dict[str, Any] = {
            "ticks": MaxNLocator(6, steps=[1, 2, 5, 10]),
            "format": FuncFormatter(lambda value, _: f"{value:g}"),
        }
        bar = figure.colorbar(ScalarMappable(scale, colours), cax=strip, orientation="horizontal", **ticks)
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
        _ramp(_PALE, _TEAL),
        _fine,
        (0, shares.max()),
    )[0]


def first_move_score(first_moves: ScoreEstimates, levels: int) -> Figure:
    """Only what differs from the mean by more than chance among so many moves is coloured."""
    table = first_moves.judged.reindex(images(levels).min(axis=0))
    is_clear = table.is_clear.eq(True).to_numpy()
    is_unclear = table.is_clear.eq(False).to_numpy()
    is_written = is_clear | (table.best_high - table.best_low < _WIDEST_WRITTEN).to_numpy()
    scores = np.where(is_written, 100 * table.best.to_numpy(float), np.nan)
    mean = 100 * np.nan_to_num(first_moves.mean, nan=0.5)
    reach = max(15.0, float(np.abs(scores[is_clear] - mean).max(initial=0)))
    title = "How first moves scored, as played" if first_moves.why_raw else "First moves between equal players"
    legend = [
        "starter's raw score, %: no adjustment was possible" if first_moves.why_raw else "starter's score, %",
        *[f"grey: not clearly off the mean, {format_percent(mean / 100, 0)}; blank if very unsure"]
        * bool(is_unclear.any()),
        *[f"hatched: fewer than {FEWEST_GAMES} games"] * bool((~is_clear & ~is_unclear).any()),
    ]
    colours = _ramp("#b35806", _PALE, _PURPLE)
    return _draw(title, "\n".join(legend), scores, colours, _whole, (mean - reach, mean + reach), is_unclear)[0]


def side_squares(summary: Summary, side: int) -> Figure:
    shares = 100 * summary.squares / summary.games
    legend = f"% of games in which {SIDES[side]} marks the square"
    return _draw(
        f"{SIDES[side]}'s squares",
        legend,
        shares[side],
        _ramp(_PALE, SIDE_COLOURS[side]),
        _whole,
        _span(shares),
    )[0]


def boards_won(summary: Summary) -> Figure:
    x, o, drawn = 100 * summary.boards / summary.games
    lead = np.where(summary.boards.sum(axis=0) < FEWEST_GAMES, np.nan, x - o)
    by_x, by_o, _ = summary.boards
    is_unclear = (np.abs(by_x - by_o) <= significance_threshold(9) * np.sqrt(by_x + by_o)) & ~np.isnan(lead)
    reach = max(15.0, float(np.abs(x - o).max()))
    legend = [
        "% of games won by X, less % won by O, whoever played",
        *["grey: the difference could be chance"] * bool(is_unclear.any()),
        *[f"hatched: decided in fewer than {FEWEST_GAMES} games"] * bool(np.isnan(lead).any()),
    ]
    colours = _ramp("#f0a46c", _PALE, "#6db3dc")
    figure, axes = _draw(
        "Who wins each board", "\n".join(legend), lead, colours, lambda value: "", (-reach, reach), is_unclear
    )
    with styled():
        for board in np.flatnonzero(~np.isnan(lead)):
            text = f"X {x[board]:.0f}%\nO {o[board]:.0f}%\ndrawn {drawn[board]:.0f}%"
            axes.text(board % 3 + 0.5, board // 3 + 0.5, text, color=_DARK, ha="center", va="center", linespacing=1.5)
    return figure


def phase(tempo: GameFlow, place: int) -> Figure:
    step = phase_plies(2 if tempo.phases.shape[1] == 81 else 3)
    plies = f"plies {place * step + 1}–{(place + 1) * step}" if place < 2 else f"from ply {2 * step + 1}"
    title = f"{('Opening', 'Middle game', 'Endgame')[place]}, {plies}"
    legend = "% of games that mark the square then"
    return _draw(title, legend, 100 * tempo.phases[place] / tempo.games, _ramp(_PALE, _TEAL), _whole)[0]


def sends(tempo: GameFlow, side: int) -> Figure:
    shares = 100 * tempo.sends / np.maximum(tempo.sends.sum(axis=1, keepdims=True), 1)
    title, legend = (
        f"Where {SIDES[side]} sends {SIDES[1 - side]}",
        f"% of {SIDES[side]}'s {tempo.sends[side].sum():,} moves",
    )
    colours = _ramp(_PALE, (BLUE, ORANGE)[side])
    return _draw(title, legend, shares[side], colours, lambda value: f"{value:.1f}", _span(shares))[0]


def falls(tempo: GameFlow) -> Figure:
    means = np.array(
        [intervals.mean_of_counts(counts)[0] if counts.sum() >= FEWEST_GAMES else np.nan for counts in tempo.falls]
    )
    legend = f"mean ply at which the board is won\nhatched: won in fewer than {FEWEST_GAMES} games"
    return _draw("When boards fall", legend, means, _ramp(_TEAL, _PALE), lambda value: f"{value:.1f}")[0]
