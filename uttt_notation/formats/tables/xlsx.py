"""Defines the `xlsx` format: Excel workbooks. Each sheet is a table, in any layout that a CSV file may have."""

import warnings
from dataclasses import replace
from typing import Any

from ...basics import limits
from ...basics.errors import ReadError
from ...files.zip_archive import ZIP_MAGIC, open_zip
from ...records.raw_games import RawBatch
from ...referee.origins import ResultStyle
from ..bare_text import text_format
from ..bare_text.text_fit import measure_text_fit
from ..base import Format, RawGames
from ..cell_text import plain_text
from ..source import Source, text_input
from ..table_layouts.reader import no_games_error, skip_blank_rows, take_sample, try_read_table
from ..table_layouts.rows import Row

# A workbook from `uttt sheet` has its instructions in a sheet of this name, which is not read.
HELP_SHEET = "How to"
# A small file can repeat one long shared string in any number of cells, so text counts towards the limit on cells.
_CHARACTERS_PER_CELL = 64


def _recognise(source: Source) -> bool:
    head = source.input.head
    return head.startswith(ZIP_MAGIC) and (source.extension == ".xlsx" or b"xl/" in head)


def read(source: Source) -> RawGames:
    """Yield the games one at a time, so that each can name its sheet in an error."""
    for title, rows in _load_sheets(source).items():
        for item in _read_sheet(rows, source):
            games = map(item.raw_game, range(len(item))) if isinstance(item, RawBatch) else [item]
            for game in games:
                game.sheet = title
                yield game


def _load_sheets(source: Source) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    with source.input.seekable() as file:
        open_zip(file, source.name, limits.WORKBOOK_BYTES)  # this checks the unpacked size
        try:
            with warnings.catch_warnings(action="ignore"):  # openpyxl warns about styles, which we do not use
                return _rows_by_sheet(load_workbook(file, read_only=True, data_only=True), source)
        except ReadError:
            raise
        except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
            raise source.error(f"this is not a workbook that can be read ({error!s:.100})") from None


def _rows_by_sheet(workbook: Any, source: Source) -> dict[str, list[Row]]:
    """Return the non-empty rows of each non-empty sheet, by its title."""
    sheets: dict[str, list[Row]] = {}
    cell_count = 0
    for sheet in workbook.worksheets:
        if sheet.title == HELP_SHEET:
            continue
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [plain_text(value).strip() for value in values]
            text_size = sum(map(len, cells))
            cell_count += 1 + len(cells) + text_size // _CHARACTERS_PER_CELL
            if text_size > limits.GAME_BYTES:
                raise source.error(f"too large: a row is over {limits.GAME_BYTES // limits.MIB} MiB", number)
            if cell_count > limits.WORKBOOK_CELLS:
                raise source.error(f"too large: the workbook has more than {limits.WORKBOOK_CELLS:,} cells")
            if text_size:
                sheets.setdefault(sheet.title, []).append(Row(number, cells, " | ".join(cells).replace("\n", " ")))
    return sheets


def _read_sheet(rows: list[Row], source: Source) -> RawGames:
    """Read a sheet as a table or, if it is not one, as bare text with one line per row."""
    remaining_rows = skip_blank_rows(rows)
    games = try_read_table(take_sample(remaining_rows), remaining_rows, source)
    if games is not None:
        return games
    text_by_line = {row.line: "\t".join(row.cells).replace("\n", " ") for row in rows}
    lines = [text_by_line.get(number, "") for number in range(1, rows[-1].line + 1)]
    if measure_text_fit(lines, source.settings).is_hopeless or source.settings.columns:
        raise no_games_error(rows, source)
    source.empty_error = source.empty_error or no_games_error(rows, source)
    settings = replace(source.settings, encoding="utf-8")
    return text_format.read(Source(text_input("\n".join(lines), source.name), settings, source.notes))


FORMAT = Format(
    name="xlsx",
    summary="an Excel workbook, with any of the layouts that csv may have",
    example="No. | X | O / 1 | e5 | d6",
    extensions=(".xlsx", ".xlsm"),
    recognise=_recognise,
    read=read,
    is_binary=True,
    result_style=ResultStyle.FIELD,
)
