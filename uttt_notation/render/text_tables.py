"""Formats a DataFrame as a table of text, in the same way for the terminal and for the HTML report.

A column's name decides its heading and how its numbers are formatted. A pair of columns whose names end in "low" and
"high" is the 95% interval of the column before them.
"""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ..basics.text import shorten_text
from ..stats.adjusted_scores import ADJUSTED_COLUMNS
from ..stats.move_scores import MIN_GAMES_TO_SHOW
from ..stats.ratings import cross_table
from ..stats.standings import ROUND_COLUMN_PREFIX
from .text_format import (
    MISSING,
    format_interval,
    format_percent,
    format_percentage_points,
    format_points,
    format_score,
    format_signed,
    format_value,
)

# Any other column is headed by its name, with spaces for underscores.
_HEADINGS = {
    "x": "X",
    "o": "O",
    "x_share": "X %",
    "o_share": "O %",
    "drawn_share": "drawn %",
    "elo": "Elo",
    "eval": "theory",
    "better_eval": "theory",
    "better_line": "theory prefers",
    "departures": "leave it",
    "commonest_departure": "most often by",
    "leader_superiority": "leader is stronger",
    "rank": "#",
    "sonneborn_berger": "SB",
    "buchholz": "Buchholz",
    "mean_plies": "mean marks",
    "mean_ply": "after marks (mean)",
    "next_wins_board": "next mark wins a board",
    "commonest": "commonest error",
    "times": "how often",
    "lost": "games lost",
    "had_a_win": "games with a proved win",
    "threw_a_win": "games with a thrown win",
    "thrown_wins": "moves that threw a win",
    "lost_draws": "moves that threw a draw",
    "other": "in other ways",
    "median_ms": "median ms",
    "p99_ms": "99th percentile ms",
    "slowest_ms": "slowest ms",
    "slowest_first_ms": "slowest first move ms",
    "claims_from": "score of a claim",
    "claimed_wins": "games with a claim",
    "claimed_and_lost": "then lost",
    "claimed_and_drew": "then drawn",
    "proved_claims": "claims checked",
    "when_won": "median score when won",
    "when_drawn": "when drawn",
    "when_lost": "when lost",
}
_INTERVAL_HEADING = "95% interval"

_POINT_COLUMNS = ("points", "sonneborn_berger", "buchholz")
_SCORE_COLUMNS = ("score", "low", "high", *ADJUSTED_COLUMNS, "player_score", "player_low", "player_high")
_OWN_SCORE_COLUMNS = ("claims_from", "when_won", "when_drawn", "when_lost")
_SHARE_COLUMNS = ("share", "share_low", "share_high")
# These are left out if they are empty.
_THEORY_COLUMNS = ("eval", "better_line")
_RESULT_COLUMNS = {"wins", "draws", "losses"}
_SENTENCE_COLUMNS = ("advice", "measure", "remark", "rules", "why")
_MAX_SENTENCE_LENGTH, _MAX_TEXT_LENGTH = 500, 40

# A narrow screen hides these columns if the table has more than _MAX_NARROW_COLUMNS.
# It then hides the rounds too, if there are more than _MAX_NARROW_ROUNDS.
_OPTIONAL_COLUMNS = {
    *_RESULT_COLUMNS,
    "first_move",
    "better_eval",
    "median",
    "buchholz",
    "mean_plies",
    "per_game",
    "x",
    "o",
    "drawn",
    "inaccuracies",
    "mistakes",
    "thrown_wins",
    "lost_draws",
    "moves",
    "when_drawn",
    "median_ms",
    "slowest_first_ms",
    "other",
}
_MAX_NARROW_COLUMNS, _MAX_NARROW_ROUNDS = 5, 5

_NumberFormat = Callable[[float], str]


class TableCell(NamedTuple):
    text: str
    # The number that the cell sorts by, or None if the cell is not numeric.
    order: float | None = None
    # The formatted 95% interval, if the number has one.
    interval: str = ""


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[TableCell]]
    # Each row's wins, draws and losses, to be drawn as a bar, or None if the table has no scores.
    bars: list[tuple[int, int, int]] | None
    # How many rows were cut off the end.
    omitted: int
    # The indices of the columns that a narrow screen hides.
    optional_columns: Container[int] = ()


class CrossTableCell(NamedTuple):
    """One player's results against another. The texts are empty if they never met, and `score` if they seldom did."""

    score: str = ""
    interval: str = ""
    points: str = ""


def score_headings(scorer: str, player: str | None = None) -> dict[str, str]:
    """Return headings that say whose score each column is, such as "starter's score".

    `player` is the player whose own score has an extra column, if there is one.
    """
    headings = {"score": f"{scorer}'s score", "adjusted": "between equals"}
    if player:
        headings["player_score"] = f"{shorten_text(player, 20)}'s score"
    return headings


def terminal_table(
    frame: pd.DataFrame, max_rows: int | None = None, headings: Mapping[str, str] | None = None
) -> TextTable:
    """Format a table for the terminal, where each interval has its own column. `headings` overrides the defaults."""
    column_headings, columns = [], []
    for name, cells in _format_columns(frame.iloc[:max_rows]).items():
        column_headings.append(_column_heading(name, headings))
        columns.append(cells)
        if any(cell.interval for cell in cells):
            column_headings.append(_INTERVAL_HEADING)
            columns.append([TableCell(cell.interval or MISSING, 0) for cell in cells])
    return _build_table(frame, max_rows, column_headings, columns)


def report_table(
    frame: pd.DataFrame, max_rows: int | None = None, headings: Mapping[str, str] | None = None
) -> TextTable:
    """Format a table for the report. This leaves out each score that rests on too few games, and each empty column."""
    shown = frame.iloc[:max_rows].copy()
    has_scores = "score" in frame
    if has_scores:
        has_too_few_games = shown.wins + shown.draws + shown.losses < MIN_GAMES_TO_SHOW
        shown.loc[has_too_few_games, [name for name in _SCORE_COLUMNS if name in shown]] = math.nan
    columns = {
        name: cells for name, cells in _format_columns(shown).items() if any(cell.text != MISSING for cell in cells)
    }
    table = _build_table(frame, max_rows, [_column_heading(name, headings) for name in columns], columns.values())
    bars = None
    if table.bars is not None and "score" in columns:
        bars = [counts if sum(counts) >= MIN_GAMES_TO_SHOW else (0, 0, 0) for counts in table.bars]
    return table._replace(bars=bars, optional_columns=_optional_column_indices(list(columns), has_scores))


def cross_table_cells(pairings: pd.DataFrame, players: list[str]) -> list[tuple[str, list[CrossTableCell]]]:
    """Return one row per player: their shortened name, and their results against each of `players` in turn."""
    pairs = cross_table(pairings[pairings.starter.isin(players) & pairings.second.isin(players)])
    cells = {
        (pair["player"], pair["opponent"]): CrossTableCell(
            score=_format_whole_percent(pair["score"]) if pair["games"] >= MIN_GAMES_TO_SHOW else "",
            interval=format_interval(pair["low"], pair["high"]),
            points=f"{format_points(pair['wins'] + pair['draws'] / 2)}/{pair['games']:,}",
        )
        for pair in pairs.to_dict("records")
    }
    return [
        (shorten_text(player, 20), [cells.get((player, opponent), CrossTableCell()) for opponent in players])
        for player in players
    ]


def _build_table(
    frame: pd.DataFrame, max_rows: int | None, headings: list[str], columns: Iterable[list[TableCell]]
) -> TextTable:
    shown = frame.iloc[:max_rows]
    rows = [list(row) for row in zip(*columns, strict=True)]
    bars = list(zip(shown.wins, shown.draws, shown.losses, strict=True)) if "score" in frame else None
    return TextTable(headings, rows, bars, omitted=len(frame) - len(shown))


def _optional_column_indices(names: list[str], has_scores: bool) -> set[int]:
    if len(names) <= _MAX_NARROW_COLUMNS:
        return set()
    optional = set(_OPTIONAL_COLUMNS)
    rounds = [name for name in names if _is_round(name)]
    if len(rounds) > _MAX_NARROW_ROUNDS:
        optional.update(rounds)
    if "departures" in names:
        optional.add("share")
    if has_scores:
        optional.update(["share", "better_line"])
        if "player_score" in names:
            optional.add("eval")
        # If every score was left out, the counts are the only results in the table.
        if "score" not in names:
            optional -= _RESULT_COLUMNS
    return {index for index, name in enumerate(names) if name in optional}


def _is_round(column_name: str) -> bool:
    return column_name.startswith(ROUND_COLUMN_PREFIX)


def _column_heading(name: str, overrides: Mapping[str, str] | None) -> str:
    if _is_round(name):
        round_name = name.removeprefix(ROUND_COLUMN_PREFIX)
        is_number = round_name.isascii() and round_name.isdigit()
        return shorten_text(f"R{round_name}" if is_number else round_name, 12)
    return (overrides or {}).get(name) or _HEADINGS.get(name) or shorten_text(name.replace("_", " "))


def _format_columns(frame: pd.DataFrame) -> dict[str, list[TableCell]]:
    """Return the cells of each column, with the ends of each interval folded into the column that they belong to."""
    frame = frame.drop(columns=[name for name in _THEORY_COLUMNS if name in frame and frame[name].isna().all()])
    if "adjusted" in frame:
        if frame.adjusted.isna().all():
            frame = frame.drop(columns=ADJUSTED_COLUMNS)
        # The shares move to the end, so that the adjusted score stands next to the plain one.
        frame = frame[sorted(frame.columns, key=lambda name: name in _SHARE_COLUMNS)]

    columns: dict[str, list[TableCell]] = {}
    for name in map(str, frame.columns):
        values: list[Any] = frame[name].tolist()
        dtype_kind = frame[name].dtype.kind
        if dtype_kind in "iu":
            columns[name] = [TableCell(f"{value:,}", value) for value in values]
        elif dtype_kind != "f":
            max_length = _MAX_SENTENCE_LENGTH if name in _SENTENCE_COLUMNS else _MAX_TEXT_LENGTH
            columns[name] = [
                TableCell(MISSING if pd.isna(value) else shorten_text(value, max_length)) for value in values
            ]
        elif _is_round(name) or not name.endswith(("low", "high")):
            format_number = _number_format(name)
            columns[name] = [TableCell(format_number(value), value) for value in values]
        elif name.endswith("low"):
            owner = list(columns)[-1]
            highs = frame[name.removesuffix("low") + "high"].tolist()
            columns[owner] = _with_intervals(columns[owner], values, highs, _number_format(owner))
    return columns


def _with_intervals(
    cells: list[TableCell], lows: list[float], highs: list[float], format_number: _NumberFormat
) -> list[TableCell]:
    def interval_text(low: float, high: float) -> str:
        if math.isnan(low):
            return ""
        if format_number is format_percent:
            return format_interval(low, high)
        return f"{format_number(low)} to {format_number(high)}"

    return [
        TableCell(cell.text, cell.order, interval_text(low, high))
        for cell, low, high in zip(cells, lows, highs, strict=True)
    ]


def _number_format(column_name: str) -> _NumberFormat:
    """Return the function that formats the values of a column of floats."""
    if column_name.endswith(("share", "score", "adjusted", "superiority")):
        return format_percent
    if column_name in _POINT_COLUMNS or _is_round(column_name):
        return format_points
    if column_name.endswith("eval"):
        return format_value
    if column_name in _OWN_SCORE_COLUMNS:
        return format_score
    if column_name == "elo":
        return format_signed
    if column_name in ("effect", "observed"):
        return format_percentage_points
    if column_name == "per_game":
        return "{:.2f}".format
    return _format_decimal


def _format_decimal(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:,.1f}"


def _format_whole_percent(score: float) -> str:
    """Format a score with no decimals. Only a score of exactly 0 or 1 is shown as 0% or 100%."""
    if score not in (0, 1):
        score = min(max(score, 0.01), 0.99)
    return format_percent(score, 0)
