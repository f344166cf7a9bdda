"""Provides what all the matplotlib figures share: their colours and style, the board's grid, and how they are saved.

This package never uses pyplot, so it needs no display and leaves the user's own plots and settings alone.
"""

import io
import logging
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..basics.errors import UtttError

# These four are from Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, YELLOW, GREEN = "#0072b2", "#d55e00", "#f0e442", "#009e73"
SIDE_COLOURS = (BLUE, ORANGE)
GREY = "#8a8f98"
# inline_svg.py replaces these two with the page's own colours, so that a figure follows dark mode.
# The background is not quite white, so that white text is not replaced along with it.
TEXT_COLOUR, BACKGROUND_COLOUR = "#1f2430", "#fffffe"

_RC_PARAMS = {
    "font.size": 10,
    # A player's name may contain dollar signs.
    "text.parse_math": False,
    # With a fixed salt, the ids in an SVG are the same on every run.
    "svg.hashsalt": "uttt",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.facecolor": "none",
    "figure.facecolor": BACKGROUND_COLOUR,
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), TEXT_COLOUR),
}
# Without these entries, a file would record when it was made, and the same figure would not give the same bytes.
_METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}

logging.getLogger("matplotlib").setLevel(logging.ERROR)


class NotebookFigure(Figure):
    """A figure that Jupyter can display even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        save_figure(self, stream, "png", dpi=100)
        return stream.getvalue()


@contextmanager
def figure_style(extra_params: Mapping[str, object] | None = None) -> Iterator[None]:
    """Apply this package's matplotlib settings, and silence warnings about characters missing from the font."""
    params: Any = {**_RC_PARAMS, **(extra_params or {})}
    with matplotlib.rc_context(params), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_figure(width: float, height: float) -> tuple[Figure, Axes]:
    """Return a figure of this size in inches, and its only axes."""
    figure = NotebookFigure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def draw_grid(axes: Axes, size: int, with_labels: bool = True, border_colour: str = TEXT_COLOUR) -> None:
    """Draw a grid that is 3, 9 or 27 squares wide, and set up the axes so that a square is one unit and y runs down.

    Only the grid of 9 by 9 has labels, a to i and 1 to 9. `border_colour` is for the lines around the boards.
    """
    axes.set(xlim=(0, size), ylim=(size, 0), aspect="equal", xticks=[], yticks=[])
    square_width, board_width = (0.5, 2.0) if size < 27 else (0.2, 0.8)
    for spacing, width, colour in ((1, square_width, GREY), (3, board_width, border_colour), (9, 2.0, border_colour)):
        if spacing <= size:
            offsets = range(0, size + 1, spacing)
            axes.hlines(offsets, 0, size, colour, lw=width, clip_on=False, capstyle="projecting", zorder=3)
            axes.vlines(offsets, 0, size, colour, lw=width, clip_on=False, capstyle="projecting", zorder=3)
    if with_labels and size == 9:
        centres = [index + 0.5 for index in range(9)]
        axes.set_xticks(centres, list("abcdefghi"))
        axes.set_yticks(centres, list("987654321"))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def check_file_type(path: str, allowed_types: tuple[str, ...]) -> str:
    """Return a file's extension, in lower case and without the dot. Raises UtttError if it is not an allowed one."""
    file_type = Path(path).suffix.lower().removeprefix(".")
    if file_type not in allowed_types:
        extensions = ", ".join(f".{allowed}" for allowed in allowed_types)
        raise UtttError(f"{path}: the name must end in {extensions}")
    return file_type


def save_figure(figure: Figure, stream: IO[bytes], file_type: str, dpi: float = 150, embeds_fonts: bool = True) -> None:
    """Write a figure as "png", "svg" or "pdf". The same figure always gives the same bytes.

    With `embeds_fonts`, an SVG has the outlines of its letters. Without it, the SVG has text, in the viewer's font.
    """
    with figure_style({"svg.fonttype": "path" if embeds_fonts else "none"}):
        figure.savefig(stream, format=file_type, dpi=dpi, metadata=_METADATA.get(file_type))


def save_with_width(figure: Figure, stream: IO[bytes], file_type: str, pixels: int | None) -> None:
    """Write a figure as "png" or "svg", scaled as a whole to a width in `pixels`, or else at its default size."""
    if pixels is None:
        save_figure(figure, stream, file_type)
    elif file_type == "png":
        # matplotlib rounds the width down, so without the extra fraction the picture could be a pixel too narrow.
        save_figure(figure, stream, file_type, dpi=(pixels + 0.01) / figure.get_figwidth())
    else:
        height = pixels * figure.get_figheight() / figure.get_figwidth()
        new_size = f'width="{pixels}" height="{height:.0f}"'
        stream.write(re.sub(r'width="[\d.]+pt" height="[\d.]+pt"', new_size, svg_text(figure), count=1).encode())


def svg_text(figure: Figure, embeds_fonts: bool = True) -> str:
    """Return a figure as an <svg> element, with no XML declaration before it."""
    stream = io.BytesIO()
    save_figure(figure, stream, "svg", embeds_fonts=embeds_fonts)
    document = stream.getvalue().decode()
    return document[document.index("<svg") :]
