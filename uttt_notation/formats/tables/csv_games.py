"""CSV, with any usual delimiter. It is written as a game a row."""

import csv
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...basics import limits
from ...files.text import TextLine
from ...kernel.reading import find_rows
from ...kernel.texts import Texts
from ...notations.grammar import is_plain
from ..bare import text as bare_text
from ..base import EVERYTHING, Format, Games
from ..pgn.splitter import TAG_LINE
from ..source import Source
from . import csv_writer
from .block import Block
from .rows import STRAY, Header, Row, is_header
from .table import read_rows

_ROWS_AT_ONCE = 30_000
_IS_VISIBLE = np.isin(np.arange(256), range(33, 127))
_EXTENSIONS = (".csv", ".tsv")
# Every row of headings has a letter that no move has.
_HEADING_LETTER = re.compile("[j-zJ-Z]")


def _delimiter(source: Source) -> str | None:
    """The delimiter under which one of the first lines is a row of headings, with the most cells."""
    if TAG_LINE.match(source.head) or not _HEADING_LETTER.search(source.head):
        return None
    head = source.head if source.extension in _EXTENSIONS else source.uncommented_head
    for line in head.split("\n", 200)[:200]:
        if TAG_LINE.match(line) or (re.match(r"1\. ?\w", line) and source.extension != ".csv"):
            return None
        if not _HEADING_LETTER.search(line):
            continue
        splits = {
            mark: next(csv.reader([line[:30_000]], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t|"
        }
        fitting = {mark: len(cells) for mark, cells in splits.items() if is_header([cell.strip() for cell in cells])}
        if fitting:
            mark = max(fitting, key=fitting.__getitem__)
            # A lone "Moves" is a title in a text file.
            return mark if fitting[mark] > 1 or source.extension in _EXTENSIONS else None
    return None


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
            yield _lone_row(first.number, first.text.rstrip("\n"), delimiter)


def _trimmed(cell: str) -> str:
    return cell.strip().strip(STRAY).strip()


def _usual_rows(source: Source, delimiter: str, header: Header) -> Iterator[Block]:
    """Lets the kernel take the rows up to the first doubt."""
    text, key = source.text, header.moves[0]
    while True:
        rows, cells = find_rows(text.buffer, text.at, delimiter, header.width, key, header.names[key], _ROWS_AT_ONCE)
        if len(rows):
            size = int(rows.sizes.sum()) + len(rows)
            data = text.buffer[text.at : text.at + size]
            if not data.isascii() or b"\x1a" in data:
                first, last = cells.edges()
                cells = cells.mapped(_trimmed, (cells.sizes > 0) & ~(_IS_VISIBLE[first] & _IS_VISIBLE[last]))
            lines = np.arange(text.line, text.line + len(rows))
            text.skip(size, len(rows))
            yield Block(lines, rows, Texts.empty(len(rows)), cells.dealt(header.width))
        elif text.is_last or len(text.buffer) - text.at > limits.GAME_TOKENS:
            return
        else:
            text.fill()


def _lone_row(number: int, line: str, delimiter: str) -> Row:
    """One line, as best it reads."""
    cells = next(csv.reader([line[: limits.GAME_BYTES - 1]], delimiter=delimiter, skipinitialspace=True))
    fault = "a quote in this row is never closed" if line.count('"') % 2 else None
    if len(line) >= limits.GAME_BYTES:
        fault = f"this row is larger than {limits.GAME_BYTES // limits.MIB} MiB"
    return Row(number, [cell.strip() for cell in cells], line, fault)


def read(source: Source) -> Games:
    delimiter = _delimiter(source)
    if not delimiter:
        return bare_text.read(source)
    rows = _rows(source, delimiter)
    return read_rows(rows, source) if is_plain() else read_rows(rows, source, partial(_usual_rows, source, delimiter))


FORMAT = Format(
    "csv",
    "a game a row, a move a row, or as on paper",
    "X,O,moves / Ada,Ben,e5 d6 b8",
    _EXTENSIONS,
    lambda source: _delimiter(source) is not None,
    read,
    csv_writer.write,
    keeps=EVERYTHING,
)
