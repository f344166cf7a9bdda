"""Writes CSV, a game a row, with cells that a spreadsheet will not run."""

import pickle
import re
import tempfile
from collections.abc import Iterable

import numpy as np

from ...basics import limits
from ...basics.errors import UtttError
from ...basics.text import folded_name
from ...files.input_file import file_extension
from ...kernel.library import Array
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...records.batch import Batch
from ...referee.tag_names import tag_for_field
from ..base import WriteTarget
from ..fields import GAME_NAMES, guard_formula
from .rows import ANNOTATED, STRAY

# The ASCII with which a cell may start or end and need no second look.
_IS_HARMLESS = np.array([33 <= byte < 127 and chr(byte) not in "'-=+@" for byte in range(256)])


def _heading(tag: str) -> str:
    is_taken = folded_name(tag) in (*GAME_NAMES, ANNOTATED) or tag_for_field(tag) != tag
    return f"tag:{tag}" if is_taken else tag


def _cells(texts: StringColumn, has_text: Array, delimiter: str, target: WriteTarget) -> StringColumn:
    """Guarded from a spreadsheet, and quoted where they must be."""

    def cell(text: str) -> str:
        text = guard_formula(text)
        if "\r" in text or text != text.strip().strip(STRAY):
            target.notes.add("csv spaces", "csv cannot hold a carriage return, or odd spaces at the end of a tag")
        return _quoted(text.replace("\r", "\n"), delimiter)

    first, last = texts.first_and_last_bytes()
    is_odd = ~_IS_HARMLESS[first] | ~_IS_HARMLESS[last] | texts.contains_any(f'"\r\n{delimiter}')
    return texts.map_where(cell, is_odd & has_text)


def _quoted(text: str, delimiter: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text or "\n" in text or delimiter in text else text


def _on_one_line(movetext: str) -> str:
    """A ; comment needs its line end."""
    return movetext if re.search("(^|[ (\n]);", movetext) else movetext.replace("\n", " ")


def _check_width(columns: int) -> None:
    if columns >= limits.TABLE_COLUMNS:
        raise UtttError(f"the games have over {limits.TABLE_COLUMNS - 2:,} different tags, too many for csv")


def _columns(batch: Batch, delimiter: str, target: WriteTarget) -> dict[str, StringColumn]:
    notation = target.notation or "grid"
    tags = batch.all_tags(notation, "grid")
    tags.values = _cells(tags.values, np.ones(len(tags.values), bool), delimiter, target)
    _, first_rows = np.unique(tags.codes, return_index=True)
    names = [tags.names[code] for code in tags.codes[np.sort(first_rows)]]
    _check_width(len(names))
    columns = {_heading(name): tags.column(name) for name in names}
    moves = batch.move_texts(MoveTextStyle.SPACED, notation)
    quotes = StringColumn.from_strings(["", '"'])[moves.contains_any(delimiter).view(np.uint8)]
    columns["moves"] = StringColumn.join_columns(quotes, moves, quotes)
    if (is_annotated := batch.annotation_counts > 0).any():
        texts = (
            batch.move_texts(MoveTextStyle.NUMBERED, notation).where(is_annotated).map_where(_on_one_line, is_annotated)
        )
        columns[ANNOTATED] = _cells(texts, is_annotated, delimiter, target)
    return columns


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    """The headings are known only after the last game, so the cells wait in a temporary file."""
    delimiter = "\t" if file_extension(target.name) == ".tsv" else ","
    seen: dict[str, None] = {"moves": None}
    sizes = []
    with tempfile.TemporaryFile() as waiting:
        for batch in batches:
            columns = _columns(batch, delimiter, target)
            seen |= dict.fromkeys(columns)
            _check_width(len(seen))
            pickle.dump({name: texts.pack() for name, texts in columns.items()}, waiting, pickle.HIGHEST_PROTOCOL)
            sizes.append(len(batch))
        headings = sorted(seen, key=lambda name: {"moves": 1, ANNOTATED: 2}.get(name, 0))
        target.write(delimiter.join(headings) + "\n")
        waiting.seek(0)
        for size in sizes:
            packed = pickle.load(waiting)
            cells = [
                StringColumn.from_offsets(*packed[name]) if name in packed else StringColumn.empty(size)
                for name in headings
            ]
            target.write(StringColumn.join_columns(*[part for cell in cells for part in (delimiter, cell)][1:], "\n"))
