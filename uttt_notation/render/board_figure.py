"""A position as a picture, and a game as an animation."""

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
from .figure_style import GREEN, GREY, INK, SIDE_COLOURS, YELLOW, frame_board, new_figure, save_with_width, styled
from .text_format import describe_turn


def _marks(axes: Axes, side: int, places: list[tuple[int, int]], span: int, width: float, alpha: float = 1) -> None:
    """Crosses or rings in the blocks of `span` squares a side at these rows and columns."""
    centres, reach = [((column + 0.5) * span, (row + 0.5) * span) for row, column in places], 0.28 * span
    colour = SIDE_COLOURS[side]
    if side == X:
        strokes = [
            [(x - reach, y - reach * turn), (x + reach, y + reach * turn)] for x, y in centres for turn in (1, -1)
        ]
        axes.add_collection(LineCollection(strokes, colors=colour, linewidths=width, alpha=alpha, capstyle="round"))
    else:
        rings = [Circle(centre, 1.1 * reach) for centre in centres]
        axes.add_collection(PatchCollection(rings, facecolor="none", edgecolor=colour, linewidth=width, alpha=alpha))


def _name_squares(axes: Axes, squares: list[int], notation: Notation, scale: float) -> None:
    for square in squares:
        row, column = row_column(square)
        name = notation.square_names[square]
        lines = re.sub("(?<=[-/])", "\n", name) if len(name) > 5 else name
        points = scale * min(10, 36 / max(map(len, lines.split())))
        axes.text(column + 0.5, row + 0.5, lines, fontsize=points, ha="center", va="center", linespacing=0.9, color=INK)


def draw_position(axes: Axes, state: State, last: int | None = None, scale: float = 1, notation: str = "grid") -> None:
    """The squares that can be played are lit, and named unless the axes name them. The last move is boxed."""
    levels = state.rules.levels
    frame_board(axes, 3**levels, labels=notation == "grid")
    if levels == 2 and notation != "grid":
        _name_squares(axes, state.legal_moves(), notation_for_levels(notation), scale)
    width = scale * (2.4 if levels == 2 else 0.9)
    lit = [Rectangle(row_column(square, levels)[::-1], 1, 1) for square in state.legal_moves()]
    axes.add_collection(PatchCollection(lit, facecolor=YELLOW, alpha=0.4, linewidth=0))
    for node in range(1, first_square_node(state.rules)):
        if owner := state.owner(node):
            depth = 1 if node < 10 else 2
            span, (row, column) = 3 ** (levels - depth), row_column(node - (1 if node < 10 else 10), depth)
            colour = GREY if owner == DRAW else SIDE_COLOURS[owner - 1]
            axes.add_patch(
                Rectangle((column * span, row * span), span, span, facecolor=colour, alpha=0.16, linewidth=0)
            )
            if owner != DRAW:
                _marks(axes, owner - 1, [(row, column)], span, width * span * 1.5, 0.3)
    for side in (X, O):
        _marks(axes, side, [row_column(square, levels) for square in set_bits(state.marks(side))], 1, width)
    if last is not None:
        row, column = row_column(last, levels)
        axes.add_patch(Rectangle((column + 0.07, row + 0.07), 0.86, 0.86, fill=False, edgecolor=INK, linewidth=1.3))
    if state.result in (X_WINS, O_WINS) and not state.rules.first_board:
        _winning_lines(axes, state, scale)


def _centre(number: int, depth: int, size: int) -> tuple[float, float]:
    """Of a board or a square, so many levels down on a grid of that size."""
    row, column = row_column(number, depth)
    return (column + 0.5) * size / 3**depth, (row + 0.5) * size / 3**depth


def _winning_lines(axes: Axes, state: State, scale: float) -> None:
    x, o, decided = (child_mask(nodes, 0) for nodes in (state.x, state.o, state.decided))
    winner = O if state.result == O_WINS else X
    lines = completed_lines(state.rules, (x, o)[winner], decided ^ x ^ o)
    strokes = [[_centre(board, 1, 3**state.rules.levels) for board in LINES[line]] for line in lines]
    style = {"colors": SIDE_COLOURS[winner], "linewidths": 7 * scale, "capstyle": "round"}
    axes.add_collection(LineCollection(strokes, alpha=0.75, zorder=4, **style))


def _draw_arrow(axes: Axes, squares: Sequence[int], levels: int) -> None:
    """From one square to another, or from one to the board that it sends to, which is then framed."""
    size, sent_to = 3**levels, squares[0] % 9 ** (levels - 1)
    tail = _centre(squares[0], levels, size)
    head = _centre(squares[1], levels, size) if len(squares) > 1 else _centre(sent_to, levels - 1, size)
    axes.add_patch(Circle(tail, 0.42, fill=False, edgecolor=GREEN, linewidth=2.5, zorder=5))
    if len(squares) == 1:
        axes.add_patch(
            Rectangle(
                (head[0] - 1.5, head[1] - 1.5),
                3,
                3,
                fill=False,
                edgecolor=GREEN,
                linewidth=3.5,
                zorder=5,
                clip_on=False,
            )
        )
    if head != tail:
        arrow = FancyArrowPatch(tail, head, arrowstyle="simple", mutation_scale=22, shrinkA=12 / (levels - 1) ** 2)
        arrow.set(color=GREEN, alpha=0.85, linewidth=0, zorder=5)
        axes.add_patch(arrow)


def position_figure(
    state: State, last: int | None = None, title: str = "", notation: str = "grid", arrows: Iterable[Sequence[int]] = ()
) -> Figure:
    with styled():
        side = 4.2 if state.rules.levels == 2 else 6.5
        figure, axes = new_figure(side, side + 0.35 + 0.2 * bool(title))
        draw_position(axes, state, last, notation=notation)
        for squares in arrows:
            _draw_arrow(axes, squares, state.rules.levels)
        axes.set_title(shorten_text(title, 44))
        axes.set_xlabel(describe_turn(state).replace(". ", ".\n"), fontsize=9, in_layout=True)
    return figure


def write_gif(figures: Iterable[Figure], stream: IO[bytes], width: int | None, frames_a_second: float) -> None:
    from PIL import Image

    frames = []
    for figure in figures:
        # A fixed place for the board, so that it stays still whatever the caption says.
        figure.set_layout_engine("none")
        figure.axes[0].set_position((0.08, 0.14, 0.86, 0.78))
        save_with_width(figure, picture := io.BytesIO(), "png", width or round(90 * figure.get_figwidth()))
        frames.append(Image.open(picture).convert("RGB").quantize(64, dither=Image.Dither.NONE))
    pause = round(1000 / frames_a_second)
    durations = [pause] * (len(frames) - 1) + [max(pause, 4000)]
    frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
