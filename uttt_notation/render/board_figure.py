"""Draws a position as a matplotlib figure, and joins such figures into an animated GIF.

On the axes, one square is one unit wide, and y runs downwards from the top left corner.
"""

import io
import re
from collections.abc import Iterable, Sequence
from typing import IO

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

from ..basics.text import shorten_text
from ..game.squares import LINES, row_column, set_bits
from ..game.state import DRAW, O_WINS, X_WINS, O, State, X, child_mask, completed_lines, first_square_node
from ..notations.moves import Notation, notation_for_levels
from .figure_style import (
    GREEN,
    GREY,
    SIDE_COLOURS,
    TEXT_COLOUR,
    YELLOW,
    draw_grid,
    figure_style,
    new_figure,
    save_with_width,
)
from .text_format import describe_turn

# A state numbers its boards as nodes: the nine boards are 1 to 9, and a recursive game's tiny boards follow.
_FIRST_BOARD_NODE, _FIRST_TINY_BOARD_NODE = 1, 10
_MAX_ONE_LINE_NAME = 5
_MAX_TITLE_LENGTH = 44

_GIF_DPI = 90
_GIF_COLOURS = 64
_MIN_LAST_FRAME_MS = 4000
# The left, bottom, width and height of the board in every frame, so that it stays still whatever the caption says.
_GIF_BOARD_BOX = (0.08, 0.14, 0.86, 0.78)


def position_figure(
    state: State,
    last_move: int | None = None,
    title: str = "",
    notation: str = "grid",
    arrows: Iterable[Sequence[int]] = (),
) -> Figure:
    """Return a figure of a position, with a caption that says whose turn it is.

    Each of `arrows` is two squares, or one square for an arrow from it to the board that it sends the opponent to.
    """
    width = 4.2 if state.rules.levels == 2 else 6.5
    text_height = 0.55 if title else 0.35
    with figure_style():
        figure, axes = new_figure(width, width + text_height)
        draw_position(axes, state, last_move, notation=notation)
        for squares in arrows:
            _draw_arrow(axes, squares, state.rules.levels)
        axes.set_title(shorten_text(title, _MAX_TITLE_LENGTH))
        axes.set_xlabel(describe_turn(state).replace(". ", ".\n"), fontsize=9, in_layout=True)
    return figure


def draw_position(
    axes: Axes, state: State, last_move: int | None = None, scale: float = 1, notation: str = "grid"
) -> None:
    """Draw a position, with the legal moves shaded and the last move framed. `scale` applies to lines and text.

    In grid notation the axes name the squares. In any other, each legal move shows its own name.
    """
    levels = state.rules.levels
    legal_moves = state.legal_moves()
    draw_grid(axes, 3**levels, with_labels=notation == "grid")
    if levels == 2 and notation != "grid":
        _label_squares(axes, legal_moves, notation_for_levels(notation), scale)

    locations = [row_column(square, levels) for square in legal_moves]
    shaded = [Rectangle((column, row), 1, 1) for row, column in locations]
    axes.add_collection(PatchCollection(shaded, facecolor=YELLOW, alpha=0.4, linewidth=0))

    line_width = scale * (2.4 if levels == 2 else 0.9)
    _draw_decided_boards(axes, state, line_width)
    for side in (X, O):
        _draw_marks(axes, side, [row_column(square, levels) for square in set_bits(state.marks(side))], 1, line_width)
    if last_move is not None:
        row, column = row_column(last_move, levels)
        frame = Rectangle((column + 0.07, row + 0.07), 0.86, 0.86, fill=False, edgecolor=TEXT_COLOUR, linewidth=1.3)
        axes.add_patch(frame)
    if state.result in (X_WINS, O_WINS) and not state.rules.first_board:
        _draw_winning_lines(axes, state, scale)


def write_gif(figures: Iterable[Figure], stream: IO[bytes], width: int | None, frames_per_second: float) -> None:
    """Write figures from `position_figure` as an animation that loops, and pauses on its last frame."""
    from PIL import Image

    frames = []
    for figure in figures:
        figure.set_layout_engine("none")
        figure.axes[0].set_position(_GIF_BOARD_BOX)
        png = io.BytesIO()
        save_with_width(figure, png, "png", width or round(_GIF_DPI * figure.get_figwidth()))
        frames.append(Image.open(png).convert("RGB").quantize(_GIF_COLOURS, dither=Image.Dither.NONE))
    frame_ms = round(1000 / frames_per_second)
    durations = [frame_ms] * len(frames)
    durations[-1] = max(frame_ms, _MIN_LAST_FRAME_MS)
    frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _centre(number: int, depth: int, grid_size: int) -> tuple[float, float]:
    """Return (x, y) of the centre of a board or square that is `depth` levels down. A board has depth 1."""
    row, column = row_column(number, depth)
    return (column + 0.5) * grid_size / 3**depth, (row + 0.5) * grid_size / 3**depth


def _label_squares(axes: Axes, squares: list[int], notation: Notation, scale: float) -> None:
    for square in squares:
        label = notation.square_names[square]
        if len(label) > _MAX_ONE_LINE_NAME:
            label = re.sub("(?<=[-/])", "\n", label)
        longest_line = max(map(len, label.split()))
        font_size = scale * min(10, 36 / longest_line)
        x, y = _centre(square, 2, 9)
        axes.text(x, y, label, fontsize=font_size, ha="center", va="center", linespacing=0.9, color=TEXT_COLOUR)


def _draw_marks(
    axes: Axes, side: int, locations: list[tuple[int, int]], span: int, line_width: float, alpha: float = 1
) -> None:
    """Draw crosses or rings, each in a block `span` squares wide. `locations` has their rows and columns, in blocks."""
    centres = [((column + 0.5) * span, (row + 0.5) * span) for row, column in locations]
    radius = 0.28 * span
    colour = SIDE_COLOURS[side]
    if side == X:
        strokes = [
            [(x - radius, y - radius * slope), (x + radius, y + radius * slope)]
            for x, y in centres
            for slope in (1, -1)
        ]
        crosses = LineCollection(strokes, colors=colour, linewidths=line_width, alpha=alpha, capstyle="round")
        axes.add_collection(crosses)
    else:
        circles = [Circle(centre, 1.1 * radius) for centre in centres]
        rings = PatchCollection(circles, facecolor="none", edgecolor=colour, linewidth=line_width, alpha=alpha)
        axes.add_collection(rings)


def _draw_decided_boards(axes: Axes, state: State, line_width: float) -> None:
    """Tint each board that is won or drawn, and put a large, faint mark on each that is won."""
    for node in range(_FIRST_BOARD_NODE, first_square_node(state.rules)):
        owner = state.owner(node)
        if not owner:
            continue
        depth, first_node = (1, _FIRST_BOARD_NODE) if node < _FIRST_TINY_BOARD_NODE else (2, _FIRST_TINY_BOARD_NODE)
        row, column = row_column(node - first_node, depth)
        span = 3 ** (state.rules.levels - depth)
        winner = X if owner == X_WINS else O
        colour = GREY if owner == DRAW else SIDE_COLOURS[winner]
        axes.add_patch(Rectangle((column * span, row * span), span, span, facecolor=colour, alpha=0.16, linewidth=0))
        if owner != DRAW:
            _draw_marks(axes, winner, [(row, column)], span, line_width * span * 1.5, alpha=0.3)


def _draw_winning_lines(axes: Axes, state: State, scale: float) -> None:
    x_boards, o_boards, decided_boards = (child_mask(nodes, 0) for nodes in (state.x, state.o, state.decided))
    drawn_boards = decided_boards ^ x_boards ^ o_boards
    winner, won_boards = (O, o_boards) if state.result == O_WINS else (X, x_boards)
    grid_size = 3**state.rules.levels
    strokes = [
        [_centre(board, 1, grid_size) for board in LINES[line]]
        for line in completed_lines(state.rules, won_boards, drawn_boards)
    ]
    colour = SIDE_COLOURS[winner]
    lines = LineCollection(strokes, colors=colour, linewidths=7 * scale, capstyle="round", alpha=0.75, zorder=4)
    axes.add_collection(lines)


def _draw_arrow(axes: Axes, squares: Sequence[int], levels: int) -> None:
    """Draw an arrow between two squares. Given one square, point at the board that it sends to, and frame that."""
    grid_size = 3**levels
    tail = _centre(squares[0], levels, grid_size)
    axes.add_patch(Circle(tail, 0.42, fill=False, edgecolor=GREEN, linewidth=2.5, zorder=5))
    if len(squares) > 1:
        head = _centre(squares[1], levels, grid_size)
    else:
        target_board = squares[0] % 9 ** (levels - 1)
        head = _centre(target_board, levels - 1, grid_size)
        corner = (head[0] - 1.5, head[1] - 1.5)
        axes.add_patch(Rectangle(corner, 3, 3, fill=False, edgecolor=GREEN, linewidth=3.5, zorder=5, clip_on=False))
    if head != tail:
        gap_at_tail = 12 if levels == 2 else 3
        arrow = FancyArrowPatch(tail, head, arrowstyle="simple", mutation_scale=22, shrinkA=gap_at_tail)
        arrow.set(color=GREEN, alpha=0.85, linewidth=0, zorder=5)
        axes.add_patch(arrow)
