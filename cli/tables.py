"""Prints DataFrames: as tables for people, as CSV, or as JSON lines."""

import pandas as pd

from uttt_notation.formats.cell_text import guard_formula
from uttt_notation.render.text_tables import terminal_table

from .console import print_json, print_line, print_rows
from .output import open_output

_BAR_WIDTH = 20
_NUMERIC_DTYPE_KINDS = "biuf"


def print_table(
    frame: pd.DataFrame,
    title: str = "",
    max_rows: int | None = None,
    headings: dict[str, str] | None = None,
    with_bars: bool = False,
) -> None:
    """Print a table for people. `headings` renames columns, and `with_bars` draws each row's wins, draws and losses."""
    table = terminal_table(frame, max_rows, headings)
    rows = [[cell.text for cell in row] for row in table.rows]
    is_numeric = [cell.order is not None for cell in table.rows[0]] if rows else []
    if with_bars and table.bars:
        rows = [[*row, _draw_result_bar(*counts)] for row, counts in zip(rows, table.bars, strict=True)]
        table.headings.append("█ won ▒ drawn ░ lost")
    print_rows(table.headings, rows, title, is_numeric)
    if table.omitted:
        print_line(f"... and {table.omitted:,} more")
    print_line()


def _draw_result_bar(wins: int, draws: int, losses: int) -> str:
    total = wins + draws + losses
    if not total:
        return ""
    end_of_wins = round(_BAR_WIDTH * wins / total)
    end_of_draws = round(_BAR_WIDTH * (wins + draws) / total)
    return "█" * end_of_wins + "▒" * (end_of_draws - end_of_wins) + "░" * (_BAR_WIDTH - end_of_draws)


def print_json_rows(frame: pd.DataFrame) -> None:
    for row in frame.to_dict("records"):
        print_json(row)


def print_csv(frame: pd.DataFrame) -> None:
    """Print a table as CSV, with no cell or heading that a spreadsheet would run as a formula."""
    text_columns = [column for column in frame if frame[column].dtype.kind not in _NUMERIC_DTYPE_KINDS]
    guarded = {str(column): frame[column].map(lambda text: text and guard_formula(text)) for column in text_columns}
    csv = frame.assign(**guarded).rename(columns=guard_formula).to_csv(index=False, lineterminator="\n")
    with open_output(None) as stream:
        stream.write(csv.encode())
