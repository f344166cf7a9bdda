"""What every figure shares: colours, the board's frame, and saving. pyplot is never used, so no display is."""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..basics.errors import UtttError

# Okabe and Ito's blue and vermilion, which all common kinds of colour blindness tell apart.
BLUE, ORANGE, YELLOW = "#0072b2", "#d55e00", "#f0e442"
SIDE_COLOURS = (BLUE, ORANGE)
# A page replaces these two with its own colours, so that figures follow dark mode.
INK, PAPER = "#1f2430", "#fffffe"
GREY, GREEN = "#8a8f98", "#009e73"

_STYLE = {
    "font.size": 10,
    "text.parse_math": False,
    "svg.hashsalt": "uttt",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.facecolor": "none",
    "figure.facecolor": PAPER,
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
}
logging.getLogger("matplotlib").setLevel(logging.ERROR)


class NotebookFigure(Figure):
    """Shows itself in Jupyter even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        save_figure(self, stream, "png", 100)
        return stream.getvalue()


@contextmanager
def styled(**more: object) -> Iterator[None]:
    style: Any = {**_STYLE, **more}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = NotebookFigure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def frame_board(axes: Axes, size: int, labels: bool = True, thin: str = GREY, thick: str = INK) -> None:
    """Draw the lines of a grid of 3, 9 or 27 squares a side. A square is one unit, and y runs down."""
    axes.set(xlim=(0, size), ylim=(size, 0), aspect="equal", xticks=[], yticks=[])
    pens = (1, 0.5 if size < 27 else 0.2, thin), (3, 2 if size < 27 else 0.8, thick), (9, 2, thick)
    for step, width, colour in pens:
        lines = range(0, size + 1, step)
        if step <= size:
            axes.hlines(lines, 0, size, colour, lw=width, clip_on=False, capstyle="projecting", zorder=3)
            axes.vlines(lines, 0, size, colour, lw=width, clip_on=False, capstyle="projecting", zorder=3)
    if labels and size == 9:
        axes.set_xticks([place + 0.5 for place in range(9)], list("abcdefghi"))
        axes.set_yticks([place + 0.5 for place in range(9)], list("987654321"))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def image_format(name: str, kinds: tuple[str, ...]) -> str:
    kind = Path(name).suffix.lower()[1:]
    if kind not in kinds:
        raise UtttError(f"{name}: the name must end in {', '.join('.' + kind for kind in kinds)}")
    return kind


def save_figure(figure: Figure, stream: IO[bytes], kind: str, dpi: float = 150, text_as_text: bool = False) -> None:
    """The same figure always gives the same bytes."""
    metadata = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}.get(kind)
    with styled(**{"svg.fonttype": "none" if text_as_text else "path"}):
        figure.savefig(stream, format=kind, dpi=dpi, metadata=metadata)


def save_with_width(figure: Figure, stream: IO[bytes], kind: str, pixels: int | None) -> None:
    """As SVG or PNG. Everything in it is scaled alike."""
    if pixels is None:
        save_figure(figure, stream, kind)
    elif kind == "png":
        save_figure(figure, stream, kind, (pixels + 0.01) / figure.get_figwidth())
    else:
        size = f'width="{pixels}" height="{pixels * figure.get_figheight() / figure.get_figwidth():.0f}"'
        stream.write(re.sub(r'width="[\d.]+pt" height="[\d.]+pt"', size, svg_text(figure), count=1).encode())


def svg_text(figure: Figure, text_as_text: bool = False) -> str:
    """An <svg> element."""
    stream = io.BytesIO()
    save_figure(figure, stream, "svg", text_as_text=text_as_text)
    text = stream.getvalue().decode()
    return text[text.index("<svg") :]
