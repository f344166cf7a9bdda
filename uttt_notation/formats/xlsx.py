"""Excel workbooks. Every sheet is a table, in any layout that CSV may have."""

import warnings
from collections.abc import Iterator
from typing import Any

from .. import limits
from ..errors import ReadError
from ..record import Record
from . import text
from .archive import ZIP_MAGIC, checked_zip
from .base import Format
from .fields import plain_text
from .rows import Row, is_header
from .source import Source, text_source
from .table import read_rows

# A sheet of this name holds the instructions of a workbook from `uttt sheet`.
HELP_SHEET = "How to"


def read(source: Source) -> Iterator[Record]:
    from openpyxl import load_workbook

    with source.seekable() as file:
        checked_zip(file, source, limits.WORKBOOK_BYTES)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about styles and extensions, which are not used
                book = load_workbook(file, read_only=True, data_only=True)
            cells = [0]
            for sheet in book.worksheets:
                if sheet.title != HELP_SHEET:
                    yield from _sheet(sheet, source, cells)
        except ReadError:
            raise
        except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
            raise source.error(f"this is not a workbook that can be read ({error!s:.100})") from None


def _sheet(sheet: Any, source: Source, cells: list[int]) -> Iterator[Record]:
    sheet.reset_dimensions()  # the declared size is often wrong
    rows = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells[0] += len(values) + 1
        if cells[0] > limits.WORKBOOK_CELLS:
            raise source.error(f"too large: the workbook has more than {limits.WORKBOOK_CELLS:,} cells")
        if any(value is not None for value in values):
            texts = [plain_text(value).strip() for value in values]
            if sum(map(len, texts)) > limits.GAME_BYTES:
                raise source.error(f"too large: a row is over {limits.GAME_BYTES // limits.MIB} MiB", number)
            cells[0] += sum(map(len, texts)) // 64  # one shared string can fill any number of cells
            rows.append(Row(number, texts, " | ".join(texts).replace("\n", " ")))
    if any(is_header(row.cells) for row in rows[:200]):
        yield from read_rows(rows, source, sheet.title)
    elif rows:
        by_line = {row.line: "\t".join(row.cells).replace("\n", " ") for row in rows}
        lines = "\n".join(by_line.get(number, "") for number in range(1, rows[-1].line + 1))
        for record in text.read(text_source(lines, source.options, source.notes)):
            record.sheet = sheet.title
            yield record


FORMAT = Format(
    "xlsx",
    "an Excel workbook, laid out like csv",
    "No. | X | O / 1 | e5 | d6",
    (".xlsx", ".xlsm"),
    lambda source: source.head.startswith(ZIP_MAGIC) and (source.extension == ".xlsx" or b"xl/" in source.head),
    read,
    binary=True,
)
