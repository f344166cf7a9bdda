"""Tables of numbers as tables of text, the same for the terminal and the report."""

import math
import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..basics.text import shorten_text
from ..stats.adjusted_scores import COLUMNS
from ..stats.move_scores import FEWEST_GAMES
from ..stats.ratings import cross_table
from ..stats.standings import ROUND_COLUMN_PREFIX
from .text_format import format_interval, format_percent, format_points, format_signed

_HEADINGS = {
    "x": "X",
    "o": "O",
    "x_share": "X %",
    "o_share": "O %",
    "drawn_share": "drawn %",
    "elo": "Elo",
    "rank": "#",
    "sonneborn_berger": "SB",
    "buchholz": "Buchholz",
}
_INTERVAL = "95% interval"
_POINTS = ("points", "sonneborn_berger", "buchholz")
_SCORES = ("score", "low", "high", *COLUMNS, "player_score", "player_low", "player_high")
_SHARES = ("share", "share_low", "share_high")
# On a phone, these make way in a table of more than _NARROW columns. So do more than _FEW_ROUNDS rounds.
_MINOR = (
    "first_move",
    "wins",
    "draws",
    "losses",
    "median",
    "buchholz",
    "mean_plies",
    "per_game",
    "x",
    "o",
    "drawn",
    "inaccuracies",
    "mistakes",
)
_NARROW, _FEW_ROUNDS = 5, 5


class Cell(NamedTuple):
    text: str
    order: float | None = None  # what a number sorts by; None for text
    interval: str = ""


class TextTable(NamedTuple):
    """`bars` has the wins, draws and losses of each row, if the table has them. `omitted` counts rows cut off."""

    headings: list[str]
    rows: list[list[Cell]]
    bars: list[tuple[int, int, int]] | None
    omitted: int
    minor: Container[int] = ()  # the columns that a narrow page can do without


def score_headings(whose: str, player: str | None = None) -> dict[str, str]:
    """Headings that say whose score each column is."""
    own = {"player_score": f"{shorten_text(player, 20)}'s score"} if player else {}
    return {"score": f"{whose}'s score", "adjusted": "between equals", **own}


def _plain(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:,.1f}"


def _percentage_points(value: float) -> str:
    return format_signed(100 * value, 1)


def _spelling(name: str) -> Callable[[float], str]:
    if name.endswith(("share", "score", "adjusted")):
        return format_percent
    if name in _POINTS or name.startswith(ROUND_COLUMN_PREFIX):
        return format_points
    return {"elo": format_signed, "effect": _percentage_points, "per_game": lambda value: f"{value:.2f}"}.get(
        name, _plain
    )


def _heading(name: str, headings: Mapping[str, str] | None) -> str:
    if name.startswith(ROUND_COLUMN_PREFIX):
        return shorten_text(re.sub(r"^(?=[0-9]+$)", "R", name.removeprefix(ROUND_COLUMN_PREFIX)), 12)
    return (headings or {}).get(name) or _HEADINGS.get(name) or shorten_text(name.replace("_", " "))


def _columns(frame: pd.DataFrame) -> dict[str, list[Cell]]:
    """Each `low` and `high` become the interval of the column before them."""
    if "adjusted" in frame:
        frame = frame.drop(columns=COLUMNS) if frame.adjusted.isna().all() else frame
        frame = frame[sorted(frame.columns, key=lambda name: name in _SHARES)]
    columns: dict[str, list[Cell]] = {}
    for name in map(str, frame.columns):
        values: list[Any] = frame[name].tolist()
        kind = frame[name].dtype.kind
        if kind == "f" and name.endswith("low") and not name.startswith(ROUND_COLUMN_PREFIX):
            before = list(columns)[-1]
            intervals = map(partial(_interval, _spelling(before)), values, frame[name[:-3] + "high"].tolist())
            columns[before] = [Cell(*cell[:2], text) for cell, text in zip(columns[before], intervals, strict=True)]
        elif kind == "f" and (name.startswith(ROUND_COLUMN_PREFIX) or not name.endswith("high")):
            columns[name] = [Cell(_spelling(name)(value), value) for value in values]
        elif kind in "iu":
            columns[name] = [Cell(f"{value:,}", value) for value in values]
        elif kind != "f":
            longest = 120 if name in ("advice", "measure", "remark", "rules", "why") else 40
            columns[name] = [Cell(shorten_text(value, longest)) for value in values]
    return columns


def _table(frame: pd.DataFrame, most: int | None, headings: list[str], columns: Iterable[list[Cell]]) -> TextTable:
    shown = frame.iloc[:most]
    bars = list(zip(shown.wins, shown.draws, shown.losses, strict=True)) if "score" in frame else None
    return TextTable(headings, [list(row) for row in zip(*columns, strict=True)], bars, len(frame) - len(shown))


def terminal_table(
    frame: pd.DataFrame, most: int | None = None, headings: Mapping[str, str] | None = None
) -> TextTable:
    """For the terminal, where an interval has a column of its own."""
    names, columns = [], []
    for name, cells in _columns(frame.iloc[:most]).items():
        names.append(_heading(name, headings))
        columns.append(cells)
        if any(cell.interval for cell in cells):
            names.append(_INTERVAL)
            columns.append([Cell(cell.interval or "–", 0) for cell in cells])
    return _table(frame, most, names, columns)


def page_table(frame: pd.DataFrame, most: int | None = None, headings: Mapping[str, str] | None = None) -> TextTable:
    """A score from very few games is left out, and so is a column with nothing in it."""
    shown = frame.iloc[:most].copy()
    if "score" in frame:
        is_too_few = shown.wins + shown.draws + shown.losses < FEWEST_GAMES
        shown.loc[is_too_few, [name for name in _SCORES if name in shown]] = math.nan
    columns = {name: cells for name, cells in _columns(shown).items() if any(cell.text != "–" for cell in cells)}
    rounds = [name for name in columns if name.startswith(ROUND_COLUMN_PREFIX)]
    minor = {*_MINOR, *rounds[: len(rounds) * (len(rounds) > _FEW_ROUNDS)], *["share"] * ("score" in frame)}
    if "score" in frame and "score" not in columns:
        minor -= {"wins", "draws", "losses"}
    table = _table(frame, most, [_heading(name, headings) for name in columns], columns.values())
    bars = [bar if sum(bar) >= FEWEST_GAMES else (0, 0, 0) for bar in table.bars or ()]
    places = {place for place, name in enumerate(columns) if name in minor and len(columns) > _NARROW}
    return table._replace(bars=bars if "score" in columns else None, minor=places)


def _interval(spell: Callable[[float], str], low: float, high: float) -> str:
    if math.isnan(low):
        return ""
    return format_interval(low, high) if spell is format_percent else f"{spell(low)} to {spell(high)}"


class CrossTableCell(NamedTuple):
    """One cell of a cross-table; empty if the two never met, and with no score if they seldom did."""

    score: str = ""
    interval: str = ""
    points: str = ""


def _whole_percent(score: float) -> str:
    """0% and 100% only if it is just that."""
    return format_percent(score if score in (0, 1) else min(max(score, 0.01), 0.99), 0)


def cross_table_cells(scored: pd.DataFrame, players: list[str]) -> list[tuple[str, list[CrossTableCell]]]:
    """Each of these players' names, with its meetings with each of them."""
    pairs = cross_table(scored[scored.starter.isin(players) & scored.second.isin(players)])
    cells = {
        (row["player"], row["opponent"]): CrossTableCell(
            _whole_percent(row["score"]) if row["games"] >= FEWEST_GAMES else "",
            format_interval(row["low"], row["high"]),
            f"{format_points(row['wins'] + row['draws'] / 2)}/{row['games']:,}",
        )
        for row in pairs.to_dict("records")
    }
    return [
        (shorten_text(player, 20), [cells.get((player, other), CrossTableCell()) for other in players])
        for player in players
    ]
