"""Tables of numbers as tables of text, the same for the terminal and the report."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from ..stats.ratings import cross_table
from .words import between, label, percent, signed

_HEADINGS = {
    "x": "X",
    "o": "O",
    "x_share": "X %",
    "o_share": "O %",
    "drawn_share": "drawn %",
    "elo": "Elo",
    "first_move": "first move",
}


class Cell(NamedTuple):
    text: str
    order: float | None = None  # what a number sorts by; None for text


class Table(NamedTuple):
    """`bars` has the wins, draws and losses of each row, if the table has them. `omitted` counts rows cut off."""

    headings: list[str]
    rows: list[list[Cell]]
    bars: list[tuple[int, int, int]] | None
    omitted: int


def _plain(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:,.1f}"


def _points(value: float) -> str:
    return signed(100 * value, 1)


def _spelling(name: str) -> Callable[[float], str]:
    if name.endswith(("share", "score")):
        return percent
    return {"elo": signed, "effect": _points, "per_game": lambda value: f"{value:.2f}"}.get(name, _plain)


def displayed(frame: pd.DataFrame, most: int | None = None) -> Table:
    """Each `low` and `high` become one interval, written like the column before them."""
    shown = frame.iloc[:most]
    headings: list[str] = []
    columns: list[list[Cell]] = []
    spell: Callable[[float], str] = _plain
    for name in map(str, frame.columns):
        values: list[Any] = shown[name].tolist()
        kind = frame[name].dtype.kind
        if kind == "f" and name.endswith("high"):
            continue
        if kind == "f" and name.endswith("low"):
            pairs = zip(values, shown[name[:-3] + "high"].tolist(), strict=True)
            columns.append([Cell(_interval(spell, low, high), low) for low, high in pairs])
            headings.append("95% interval")
            continue
        if kind == "f":
            spell = _spelling(name)
            columns.append([Cell(spell(value), value) for value in values])
        else:
            columns.append(
                [
                    Cell(f"{value:,}", value)
                    if kind in "iu"
                    else Cell(label(value, 120 if name in ("advice", "measure") else 40))
                    for value in values
                ]
            )
        headings.append(_HEADINGS.get(name) or label(name.replace("_", " ")))
    bars = list(zip(shown.wins, shown.draws, shown.losses, strict=True)) if "losses" in frame else None
    return Table(headings, [list(row) for row in zip(*columns, strict=True)], bars, len(frame) - len(shown))


def _interval(spell: Callable[[float], str], low: float, high: float) -> str:
    if spell is percent or math.isnan(low):
        return between(low, high)
    return f"{spell(low)} to {spell(high)}"


class Meeting(NamedTuple):
    """One cell of a cross-table; empty if the two never met."""

    score: str = ""
    interval: str = ""
    points: str = ""


def cross_cells(scored: pd.DataFrame, players: list[str]) -> list[tuple[str, list[Meeting]]]:
    """Each of these players' names, with its meetings with each of them."""
    pairs = cross_table(scored[scored.starter.isin(players) & scored.second.isin(players)])
    cells = {
        (row["player"], row["opponent"]): Meeting(
            percent(row["score"]),
            between(row["low"], row["high"]),
            f"{row['wins'] + row['draws'] / 2:.10g}/{row['games']}",
        )
        for row in pairs.to_dict("records")
    }
    return [(label(player, 20), [cells.get((player, other), Meeting()) for other in players]) for player in players]
