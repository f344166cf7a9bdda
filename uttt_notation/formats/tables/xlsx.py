"""Excel workbooks. Every sheet is a table, in any layout that CSV may have."""

import warnings
from dataclasses import replace
from typing import Any

from ...basics import limits
from ...basics.errors import ReadError
from ...files.zip_archive import ZIP_MAGIC, open_zip
from ...records.raw_games import RawBatch
from ...referee.origins import ResultStyle
from ..bare_text import text
from ..bare_text.reading import bare_reading
from ..base import Format, RawGames
from ..fields import plain_text
from ..source import Source, text_input
from .rows import Row
from .table import filled, games_in, refusal, sample_of

# A sheet of this name holds the instructions of a workbook from `uttt sheet`.
HELP_SHEET = "How to"


def _recognise(source: Source) -> bool:
    head = source.input.head
    return head.startswith(ZIP_MAGIC) and (source.extension == ".xlsx" or b"xl/" in head)


def read(source: Source) -> RawGames:
    from openpyxl import load_workbook

    with source.input.seekable() as file:
        open_zip(file, source.name, limits.WORKBOOK_BYTES)
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not used
                sheets = _sheets(load_workbook(file, read_only=True, data_only=True), source)
        except ReadError:
            raise
        except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
            raise source.error(f"this is not a workbook that can be read ({error!s:.100})") from None
    for title, rows in sheets.items():
        for found in _games(rows, source):
            for game in map(found.raw_game, range(len(found))) if isinstance(found, RawBatch) else [found]:
                game.sheet = title
                yield game


def _sheets(book: Any, source: Source) -> dict[str, list[Row]]:
    sheets: dict[str, list[Row]] = {}
    cells = 0
    for sheet in (sheet for sheet in book.worksheets if sheet.title != HELP_SHEET):
        sheet.reset_dimensions()  # the declared size is often wrong
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            texts = [plain_text(value).strip() for value in values]
            size = sum(map(len, texts))
            cells += 1 + len(texts) + size // 64  # one shared string can fill any number of cells
            if size > limits.GAME_BYTES:
                raise source.error(f"too large: a row is over {limits.GAME_BYTES // limits.MIB} MiB", number)
            if cells > limits.WORKBOOK_CELLS:
                raise source.error(f"too large: the workbook has more than {limits.WORKBOOK_CELLS:,} cells")
            if size:
                sheets.setdefault(sheet.title, []).append(Row(number, texts, " | ".join(texts).replace("\n", " ")))
    return sheets


def _games(rows: list[Row], source: Source) -> RawGames:
    """A sheet that is no table is read as bare text."""
    rest = filled(rows)
    if (games := games_in(sample_of(rest), rest, source)) is not None:
        return games
    by_line = {row.line: "\t".join(row.cells).replace("\n", " ") for row in rows}
    lines = "\n".join(by_line.get(number, "") for number in range(1, rows[-1].line + 1))
    bare = bare_reading(lines.split("\n"), source.options)
    if bare.is_hopeless or source.options.columns:
        raise refusal(rows, source)
    source.empty_error = source.empty_error or refusal(rows, source)
    return text.read(Source(text_input(lines, source.name), replace(source.options, encoding="utf-8"), source.notes))


FORMAT = Format(
    "xlsx",
    "an Excel workbook, laid out like csv",
    "No. | X | O / 1 | e5 | d6",
    (".xlsx", ".xlsm"),
    _recognise,
    read,
    binary=True,
    result_style=ResultStyle.FIELD,
)
