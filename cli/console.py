"""Prints text, JSON, boards and simple tables. Results go to standard output, and everything else to standard error.

Text from users' files is never interpreted as markup or as terminal codes. The library `rich` is imported only when
something needs it, because it is slow to load.
"""

import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import IO, TYPE_CHECKING, Any

import typer

from uttt_notation.basics.text import printable_text

if TYPE_CHECKING:
    from rich.console import Console

# The terminal style for each of the style names that render/board_text.py gives to the parts of a board.
_BOARD_STYLES = {
    "x": "bold color(33)",
    "o": "bold color(208)",
    "legal": "bold color(178)",
    "best": "bold reverse color(34)",
    "frame": "dim",
    "empty": "dim",
    "last": "reverse",
    "in-x": "on color(17)",
    "in-o": "on color(52)",
    "in-drawn": "on color(238)",
}
# This is wide enough that rich never shortens a number to make a table fit.
_CONSOLE_WIDTH = 400


def _supports_colour(stream: IO[str]) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_line(text: str = "", *, to_stderr: bool = False, **style: Any) -> None:
    """Print one line. `style` takes the arguments of `typer.style`, which apply only on a terminal with colours."""
    stream = sys.stderr if to_stderr else sys.stdout
    if to_stderr:
        sys.stdout.flush()  # Keep the order of lines if both streams go to the same place.
    text = printable_text(text)
    if style and _supports_colour(stream):
        text = typer.style(text, **style)
    stream.write(f"{text}\n")


def print_note(text: str) -> None:
    print_line(f"note: {text}", to_stderr=True)


def print_error(text: str) -> None:
    label = typer.style("error: ", fg="red", bold=True) if _supports_colour(sys.stderr) else "error: "
    sys.stderr.write(f"{label}{printable_text(text)}\n")


def print_json(row: Mapping[Any, Any]) -> None:
    """Print one JSON object on one line. Infinity and NaN, which JSON does not have, become null."""
    sys.stdout.write(json.dumps(_replace_non_finite(row)) + "\n")


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def _make_console() -> "Console":
    from rich.console import Console

    colours = _supports_colour(sys.stdout)
    return Console(
        width=_CONSOLE_WIDTH, markup=False, emoji=False, highlight=False, color_system="256" if colours else None
    )


def print_rows(headings: list[str], rows: list[list[str]], title: str = "", is_numeric: Iterable[bool] = ()) -> None:
    """Print a table of text. `is_numeric` says which columns to align on the right."""
    from rich.table import Table

    if title:
        print_line(title, bold=True)
    table = Table(box=None, pad_edge=False, header_style="underline")
    for heading, is_number in zip_longest(headings, is_numeric):
        table.add_column(printable_text(heading), justify="right" if is_number else "left")
    for row in rows:
        table.add_row(*map(printable_text, row))
    console = _make_console()
    with console.capture() as captured:
        console.print(table)
    sys.stdout.write("".join(line.rstrip() + "\n" for line in captured.get().splitlines()))


def print_board(lines: list[list[tuple[str, str]]], caption: str) -> None:
    """Print the lines that `styled_board_lines` returns, with a caption below them."""
    from rich.text import Text

    console = _make_console()
    for line in lines:
        pieces = [(text, " ".join(_BOARD_STYLES[name] for name in styles.split())) for text, styles in line]
        console.print(Text.assemble(*pieces))
    print_line(caption, bold=True)
