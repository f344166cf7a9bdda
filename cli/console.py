"""Printing. Results go to standard output and everything else to standard error; users' text is never markup."""

import io
import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

import typer

from uttt_notation.printable import printable

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

    from uttt_notation.game.state import State

_BOARD_STYLES = {
    "x": "bold color(33)",
    "o": "bold color(208)",
    "legal": "bold color(178)",
    "frame": "dim",
    "empty": "dim",
    "last": "reverse",
    "in-x": "on color(17)",
    "in-o": "on color(52)",
    "in-drawn": "on color(238)",
}


def coloured(stream: IO[str]) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str = "", *, error: bool = False, **style: Any) -> None:
    stream = sys.stderr if error else sys.stdout
    if error:
        sys.stdout.flush()
    stream.write((typer.style(printable(text), **style) if style and coloured(stream) else printable(text)) + "\n")


def note(text: str) -> None:
    say(f"note: {text}", error=True)


def complain(text: str) -> None:
    stream = sys.stderr
    stream.write(
        (typer.style("error: ", fg="red", bold=True) if coloured(stream) else "error: ") + printable(text) + "\n"
    )


def say_json(row: dict[str, Any]) -> None:
    """A number that is not finite becomes null."""
    finite = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value for key, value in row.items()
    }
    sys.stdout.write(json.dumps(finite) + "\n")


def _console() -> "Console":
    from rich.console import Console

    # Wide enough that no number is ever cut short.
    return Console(
        width=400, markup=False, emoji=False, highlight=False, color_system="256" if coloured(sys.stdout) else None
    )


def say_table(frame: "pd.DataFrame", title: str = "", most: int | None = None, bars: bool = False) -> None:
    from uttt_notation.render.display import displayed

    shown = displayed(frame, most)
    rows = [[cell.text for cell in row] for row in shown.rows]
    numeric = [cell.order is not None for cell in shown.rows[0]] if rows else []
    if bars and shown.bars:
        rows = [[*row, _bar(*counts)] for row, counts in zip(rows, shown.bars, strict=True)]
        shown.headings.append("█ won ▒ drawn ░ lost")
    say_rows(shown.headings, rows, title, numeric)
    if shown.omitted:
        say(f"... and {shown.omitted:,} more")
    say()


def say_rows(headings: list[str], rows: list[list[str]], title: str = "", numeric: list[bool] | None = None) -> None:
    from rich.table import Table

    if title:
        say(title, bold=True)
    table = Table(box=None, pad_edge=False, header_style="underline")
    for place, heading in enumerate(headings):
        table.add_column(
            printable(heading), justify="right" if (numeric or [])[place : place + 1] == [True] else "left"
        )
    for row in rows:
        table.add_row(*map(printable, row))
    console = _console()
    with console.capture() as captured:
        console.print(table)
    sys.stdout.write("".join(line.rstrip() + "\n" for line in captured.get().splitlines()))


def _bar(wins: int, draws: int, losses: int, width: int = 20) -> str:
    total = wins + draws + losses
    won, not_lost = (round(width * count / total) for count in (wins, wins + draws)) if total else (0, 0)
    return "█" * won + "▒" * (not_lost - won) + "░" * (width - not_lost) * bool(total)


def say_board(state: "State", last: int | None = None) -> None:
    from rich.text import Text

    from uttt_notation.render.board_text import board_pieces
    from uttt_notation.render.words import status

    console = _console()
    for line in board_pieces(state, last):
        console.print(
            Text.assemble(*((text, " ".join(_BOARD_STYLES[name] for name in style.split())) for text, style in line))
        )
    say(status(state), bold=True)


class _Screened(io.BytesIO):
    """Game text on its way to a terminal, which must not act on it."""

    def write(self, data: Any) -> int:
        sys.stdout.write(printable(bytes(data).decode(errors="replace")))
        return len(data)


@contextmanager
def output(name: str | None, binary: bool = False) -> Iterator[IO[bytes]]:
    """A whole file, or standard output."""
    from uttt_notation import UtttError
    from uttt_notation.formats.output import whole_file

    if name not in (None, "-"):
        with whole_file(name or "") as stream:
            yield stream
    elif not sys.stdout.isatty():
        yield sys.stdout.buffer
    elif binary:
        raise UtttError("this format is not text; name a file with -o")
    else:
        yield _Screened()
