"""CSV, with any usual delimiter. It is written as a game a row."""

import csv
import io
import json
import re
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator

from .. import limits
from ..errors import UtttError
from ..record import Record
from ..replay.setup import all_tags
from ..tags import folded, loose_name
from . import text
from .base import EVERYTHING, Format, Target
from .export import movetext
from .fields import GAME_NAMES, guard_formula
from .rows import Row, is_header
from .source import Source
from .splitter import TAG_LINE
from .table import ANNOTATED, read_rows


def _delimiter(source: Source) -> str | None:
    """The delimiter under which one of the first lines is a row of headings, with the most cells."""
    for line in source.head_text.split("\n", 200)[:200]:
        if TAG_LINE.match(line) or (re.match(r"1\. ?\w", line) and source.extension != ".csv"):
            return None
        splits = [
            (next(csv.reader([line[:30_000]], delimiter=mark, skipinitialspace=True), []), mark) for mark in ",;\t|"
        ]
        headers = [(len(cells), mark) for cells, mark in splits if is_header([cell.strip() for cell in cells])]
        if headers:
            count, mark = max(headers, key=lambda header: header[0])
            # A lone "Moves" is a title in a text file.
            return mark if count > 1 or source.extension in (".csv", ".tsv") else None
    return None


def _rows(source: Source, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME_BYTES))
    lines = source.lines()
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            if line.count(delimiter) > limits.TABLE_COLUMNS + limits.GAME_TOKENS:
                raise source.error(f"too large: a row has more than {limits.TABLE_COLUMNS:,} cells", number)
            taken.append(line)
            yield line

    number = 1
    while True:
        taken.clear()
        fault = None
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            # An unclosed quote must not swallow the rows below, so take the one line as best it reads.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            line = taken[0][: limits.GAME_BYTES - 1]
            cells = next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))
            fault = "a quote in this row is never closed" if line.count('"') % 2 else None
            if len(taken[0]) > limits.GAME_BYTES:
                fault = f"this row is larger than {limits.GAME_BYTES // limits.MIB} MiB"
        if not (number == 1 and taken[0].lower().startswith("sep=")):
            yield Row(number, [cell.strip().strip("\x1a\ufeff") for cell in cells], "".join(taken).rstrip("\n"), fault)
        number += len(taken)


def read(source: Source) -> Iterator[Record]:
    delimiter = _delimiter(source)
    return read_rows(_rows(source, delimiter), source) if delimiter else text.read(source)


def _heading(tag: str) -> str:
    taken = folded(tag) in (*GAME_NAMES, ANNOTATED) or loose_name(tag) != tag
    return f"tag:{tag}" if taken else tag


def write(records: Iterable[Record], target: Target) -> None:
    """The headings are known only after the last game, so the rows wait in a temporary file."""
    headings: dict[str, None] = {}
    annotated = False
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for record in records:
            notation = target.spelling(record)
            tags = all_tags(record, None if notation.name == "grid" else notation.name)
            row = {_heading(name): guard_formula(value) for name, value in tags.items()}
            if any("\r" in value or value != value.strip().strip("\x1a\ufeff") for value in row.values()):
                target.notes.add("csv spaces", "csv cannot hold a carriage return, or odd spaces at the end of a tag")
            headings |= dict.fromkeys(row)
            if len(headings) > limits.TABLE_COLUMNS - 2:
                raise UtttError(f"the games have over {limits.TABLE_COLUMNS - 2:,} different tags, too many for csv")
            row["moves"] = " ".join(notation.spellings[square] for square in record.main.squares)
            if record.main.annotated:
                annotated = True
                full = movetext(record.main, notation)
                row[ANNOTATED] = guard_formula(full if re.search("(^|[ (\n]);", full) else full.replace("\n", " "))
            waiting.write(json.dumps(row) + "\n")
        waiting.seek(0)
        buffer = io.StringIO()
        writer = csv.DictWriter(buffer, [*headings, "moves", *[ANNOTATED] * annotated], lineterminator="\n")
        writer.writeheader()
        for line in waiting:
            writer.writerow({name: value.replace("\r", "\n") for name, value in json.loads(line).items()})
            target.write(buffer.getvalue())
            buffer.seek(0)
            buffer.truncate()


FORMAT = Format(
    "csv",
    "a game a row, a move a row, or as on paper",
    "X,O,moves / Ada,Ben,e5 d6 b8",
    (".csv", ".tsv"),
    lambda source: _delimiter(source) is not None,
    read,
    write,
    keeps=EVERYTHING,
)
