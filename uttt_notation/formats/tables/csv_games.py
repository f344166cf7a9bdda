"""CSV, with any usual delimiter. It is written as a game a row."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from ...basics import limits
from ..bare import text
from ..base import EVERYTHING, Format, Games
from ..pgn.splitter import TAG_LINE
from ..source import Source
from . import csv_writer
from .rows import STRAY, Row, is_header
from .table import read_rows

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
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME_BYTES))
    lines = source.text.lines()
    again: deque[str] = deque()
    taken: list[str] = []
    number = 1

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            if len(line) > limits.GAME_TOKENS and line.count(delimiter) > limits.TABLE_COLUMNS + limits.GAME_TOKENS:
                raise source.error(f"too large: a row has more than {limits.TABLE_COLUMNS:,} cells", number)
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                row = "".join(taken).rstrip("\n")
                if not row.isascii() or "\x1a" in row:
                    cells = [cell.strip().strip(STRAY) for cell in cells]
                if number > 1 or not row.lower().startswith("sep="):
                    yield Row(number, list(map(str.strip, cells)), row)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # An unclosed quote must not swallow the rows below.
            again.extendleft(reversed(taken[1:]))
            yield _lone_row(number, taken[0].rstrip("\n"), delimiter)
            number += 1
            taken.clear()


def _lone_row(number: int, line: str, delimiter: str) -> Row:
    """One line, as best it reads."""
    cells = next(csv.reader([line[: limits.GAME_BYTES - 1]], delimiter=delimiter, skipinitialspace=True))
    fault = "a quote in this row is never closed" if line.count('"') % 2 else None
    if len(line) >= limits.GAME_BYTES:
        fault = f"this row is larger than {limits.GAME_BYTES // limits.MIB} MiB"
    return Row(number, [cell.strip() for cell in cells], line, fault)


def read(source: Source) -> Games:
    delimiter = _delimiter(source)
    return read_rows(_rows(source, delimiter), source) if delimiter else text.read(source)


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
