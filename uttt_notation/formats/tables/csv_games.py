"""CSV, with any usual delimiter. It is written as a game a row."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...basics import limits
from ...files.text_stream import TextLine
from ...kernel.reading import find_rows
from ...kernel.string_column import StringColumn
from ...notations.parsers import is_fast_path_disabled
from ...referee.origins import ResultStyle
from ..bare_text import text as bare_text
from ..base import EVERYTHING, Format, RawGames
from ..source import Source
from . import csv_writer
from .block import Block
from .delimiters import EXTENSIONS, delimiter_by_trial, delimiter_of_headings, lone_row
from .rows import STRAY, Header, Row
from .table import read_rows

_ROWS_AT_ONCE = 30_000
_IS_VISIBLE = np.isin(np.arange(256), range(33, 127))


def _rows(source: Source, delimiter: str) -> Iterator[Row]:
    """Never reads past the row that it gives."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME_BYTES))
    taken: list[TextLine] = []

    def feed() -> Iterator[str]:
        while (line := source.text.read_line()) and (line.text.endswith("\n") or not source.input.damage):
            if line.text.count(delimiter) > limits.TABLE_COLUMNS + limits.GAME_TOKENS:
                raise source.error(f"too large: a row has more than {limits.TABLE_COLUMNS:,} cells", line.number)
            taken.append(line)
            yield line.text

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                number, row = taken[0].number, "".join([line.text for line in taken]).rstrip("\n")
                taken.clear()
                if number > 1 or not row.lower().startswith("sep="):
                    yield Row(number, list(map(str.strip if row.isprintable() else _trimmed, cells)), row)
            return
        except csv.Error:
            # An unclosed quote must not swallow the rows below.
            first, *below = taken
            taken.clear()
            if below:
                source.text.unread(TextLine(below[0].number, "".join(line.text for line in below)))
            yield lone_row(first.number, first.text.rstrip("\n"), delimiter)


def _trimmed(cell: str) -> str:
    return cell.strip().strip(STRAY).strip()


def _usual_rows(source: Source, delimiter: str, header: Header) -> Iterator[Block]:
    """Lets the kernel take the rows up to the first doubt."""
    text, key = source.text, header.moves[0]
    while True:
        rows, cells = find_rows(
            text.buffer, text.position, delimiter, header.width, key, header.names[key], _ROWS_AT_ONCE
        )
        if len(rows):
            size = int(rows.sizes.sum()) + len(rows)
            data = text.buffer[text.position : text.position + size]
            if not data.isascii() or b"\x1a" in data:
                first, last = cells.first_and_last_bytes()
                cells = cells.map_where(_trimmed, (cells.sizes > 0) & ~(_IS_VISIBLE[first] & _IS_VISIBLE[last]))
            lines = np.arange(text.line, text.line + len(rows))
            text.skip(size, len(rows))
            yield Block(lines, rows, StringColumn.empty(len(rows)), cells.deinterleave(header.width))
        elif text.is_last or len(text.buffer) - text.position > limits.GAME_TOKENS:
            return
        else:
            text.fill()


def read(source: Source) -> RawGames:
    delimiter = delimiter_of_headings(source) or delimiter_by_trial(source)
    if not delimiter:
        return bare_text.read(source)
    rows = _rows(source, delimiter)
    return (
        read_rows(rows, source)
        if is_fast_path_disabled()
        else read_rows(rows, source, partial(_usual_rows, source, delimiter))
    )


FORMAT = Format(
    "csv",
    "a game a row, a move a row, or as on paper",
    "X,O,moves / Ada,Ben,e5 d6 b8",
    EXTENSIONS,
    lambda source: delimiter_of_headings(source) is not None,
    read,
    csv_writer.write,
    keeps=EVERYTHING,
    result_style=ResultStyle.FIELD,
)
# Tried only when no other format has claimed a file.
UNHEADED = replace(FORMAT, recognise=lambda source: delimiter_by_trial(source) is not None)
