"""Defines the `csv` format, and splits its text into rows and cells."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...basics import limits
from ...files.text_stream import TextLine
from ...kernel.reading import find_csv_rows
from ...kernel.string_column import StringColumn
from ...notations.parsers import is_fast_path_disabled
from ...referee.origins import ResultStyle
from ..bare_text import text_format
from ..base import ALL_FEATURES, Format, RawGames
from ..source import Source
from ..table_layouts.column_plan import ColumnPlan
from ..table_layouts.reader import read_table
from ..table_layouts.row_block import RowBlock
from ..table_layouts.rows import STRAY_CHARACTERS, Row
from . import csv_writer
from .csv_detection import EXTENSIONS, delimiter_from_cells, delimiter_from_headings, parse_single_line

_ROWS_PER_BLOCK = 30_000
# Indexed by a byte: whether it is a printable ASCII character other than a space.
_IS_VISIBLE_ASCII = np.isin(np.arange(256), range(33, 127))


def read(source: Source) -> RawGames:
    """Return the games. A file that is not a table is read as bare text."""
    delimiter = delimiter_from_headings(source) or delimiter_from_cells(source)
    if not delimiter:
        return text_format.read(source)
    read_blocks = None if is_fast_path_disabled() else partial(_read_well_formed_blocks, source, delimiter)
    return read_table(_read_rows(source, delimiter), source, read_blocks)


def _read_rows(source: Source, delimiter: str) -> Iterator[Row]:
    """Yield one row at a time. This never reads ahead, so the kernel can take over after any row."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME_BYTES))
    row_lines: list[TextLine] = []  # a row has several lines if a quoted cell contains a line break

    def read_lines() -> Iterator[str]:
        # The last line of a damaged file is dropped, because it may have been cut short.
        while (line := source.text.read_line()) and (line.text.endswith("\n") or not source.input.damage):
            if line.text.count(delimiter) > limits.TABLE_COLUMNS + limits.GAME_TOKENS:
                raise source.error(f"too large: a row has more than {limits.TABLE_COLUMNS:,} cells", line.number)
            row_lines.append(line)
            yield line.text

    while True:
        try:
            for cells in csv.reader(read_lines(), delimiter=delimiter, skipinitialspace=True, strict=True):
                line_number = row_lines[0].number
                text = "".join([line.text for line in row_lines]).rstrip("\n")
                row_lines.clear()
                if line_number > 1 or not text.lower().startswith("sep="):  # Excel's hint about the delimiter
                    yield Row(line_number, list(map(str.strip if text.isprintable() else _trim_cell, cells)), text)
            return
        except csv.Error:
            # An unclosed quote must not swallow the rows below it, so those are put back and read again.
            first, *later = row_lines
            row_lines.clear()
            if later:
                source.text.unread(TextLine(later[0].number, "".join(line.text for line in later)))
            yield parse_single_line(first.number, first.text.rstrip("\n"), delimiter)


def _trim_cell(cell: str) -> str:
    return cell.strip().strip(STRAY_CHARACTERS).strip()


def _read_well_formed_blocks(source: Source, delimiter: str, plan: ColumnPlan) -> Iterator[RowBlock]:
    """Let the kernel split the rows up to the first unusual one, such as a repeat of the headings."""
    text = source.text
    move_column = plan.move_columns[0]
    move_heading = plan.headings[move_column]
    while True:
        rows, cells = find_csv_rows(
            text.buffer, text.position, delimiter, plan.width, move_column, move_heading, _ROWS_PER_BLOCK
        )
        if len(rows):
            size = int(rows.sizes.sum()) + len(rows)  # including the line breaks
            data = text.buffer[text.position : text.position + size]
            if not data.isascii() or b"\x1a" in data:  # the kernel trims only ASCII white space
                first_bytes, last_bytes = cells.first_and_last_bytes()
                is_trimmed = _IS_VISIBLE_ASCII[first_bytes] & _IS_VISIBLE_ASCII[last_bytes]
                cells = cells.map_where(_trim_cell, (cells.sizes > 0) & ~is_trimmed)
            lines = np.arange(text.line, text.line + len(rows))
            text.skip(size, len(rows))
            yield RowBlock(lines, rows, StringColumn.empty(len(rows)), cells.deinterleave(plan.width))
        elif text.is_last or len(text.buffer) - text.position > limits.GAME_TOKENS:
            return
        else:
            text.fill()


FORMAT = Format(
    name="csv",
    summary="a table with one game per row, one move per row, or a score sheet",
    example="X,O,moves / Ada,Ben,e5 d6 b8",
    extensions=EXTENSIONS,
    recognise=lambda source: delimiter_from_headings(source) is not None,
    read=read,
    write=csv_writer.write,
    stored_features=ALL_FEATURES,
    result_style=ResultStyle.FIELD,
)
# The same format with a slower and less certain test, which is tried only if no other format recognises a file.
WITHOUT_KNOWN_HEADINGS = replace(FORMAT, recognise=lambda source: delimiter_from_cells(source) is not None)
