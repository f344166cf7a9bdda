"""Rows in the stored (Parquet) form through the kernel. A row that needs more than a replay takes the plain path."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import compiled
from ..batch import COMMENT, Array, ends_of, entries_of, looked_up, mask_of, merged
from ..errors import UtttError
from ..formats import parquet
from ..formats.batches import batch_of, batches_of
from ..formats.reader import finish
from ..formats.source import Source
from ..game.rules import parse_rules
from ..game.state import RESULTS, SIDES
from ..options import Notes, Options
from ..record import Record
from ..replay.setup import prepare
from ..tags import STAND_INS, STRUCTURAL, known_name, valid_name
from .columns import Columns, text_buffers
from .part import Part, T, Work

_UNKNOWN = 255


@cache
def _schema() -> Any:
    return parquet.table_of(batch_of([])).schema


def is_stored_form(schema: Any) -> bool:
    return bool(schema.names == _schema().names and schema.types == _schema().types)


def referee_rows(table: Any, file: str, options: Options, work: "Work[T] | None") -> Part[T]:
    """Judge an Arrow record batch in the stored form."""
    part: Part[T] = Part(file, "parquet", lines=0)
    notes = Notes()
    valid, batches = np.zeros(len(table), bool), []
    if compiled.available() and not options.tags:
        from .. import _kernel

        rules = np.where(
            _needs_plain_path(table), _UNKNOWN, _codes(table["rules"], lambda text: parse_rules(text).bits)
        )
        ends, moves = text_buffers(table["moves"])
        first, claims = _codes(table["first"], SIDES.index), _codes(table["result"], RESULTS.index)
        columns = Columns(
            *_kernel.referee(
                bytes(moves), bytes(ends), rules.astype(np.uint8).tobytes(), first.tobytes(), claims.tobytes()
            )
        )
        valid = np.frombuffer(columns.aside, bool)
        part.census = columns.census()
        tags, comments = (table[name] if valid.all() else table[name].filter(valid) for name in ("tags", "comments"))
        batches.append(columns.batch(file, np.flatnonzero(valid) + 1, tags, comments.cast(pa.list_(COMMENT))))
    source = Source(file, io.BytesIO(), options, notes)
    batches += batches_of(part.admit(_plain_records(table, np.flatnonzero(~valid), source), options.on_illegal))
    part.count, part.notes = len(table), notes.said
    part.value = None if work is None else work(merged(batches or [batch_of([], file)]))
    return part


def _plain_records(table: Any, rows: Array, source: Source) -> Iterator[Record]:
    for number, row in zip(rows.tolist(), parquet.as_dicts(table.take(rows)), strict=True):
        record = parquet.record_of_row(row, source)
        record.file, record.format, record.number = source.name, "parquet", number + 1
        prepare(record, source.options, source.notes)
        yield finish(record, None, source)


def _codes(texts: Any, code: Callable[[str], int]) -> Array:
    def known(text: str) -> int:
        try:
            return code(text) if text else _UNKNOWN
        except (ValueError, UtttError):
            return _UNKNOWN

    encoded = texts.fill_null("").dictionary_encode()
    codes = np.array([known(text) for text in encoded.dictionary.to_pylist()], np.uint8)
    return np.asarray(codes[encoded.indices.to_numpy()])


def _is_ordinary(name: str) -> bool:
    known = known_name(name)
    return (
        name == valid_name(name) == known and known not in STRUCTURAL and name.lower().replace("_", "") not in STAND_INS
    )


def _needs_plain_path(table: Any) -> Array:
    """Rows with a start position or annotations, or whose tags or comments are not as we write them."""
    odd = mask_of(table["start"].is_valid()) | mask_of(table["annotations"].is_valid())
    tags, comments = table["tags"], table["comments"]
    for column in (tags, comments, table["moves"]):
        odd |= mask_of(column.is_null())
    for side in SIDES:
        tagged = looked_up(tags, side)
        odd |= mask_of(pc.not_equal(table[side], tagged)) | (
            mask_of(table[side].is_valid()) & mask_of(tagged.is_null())
        )

    def blame(lists: Any, items: Array) -> None:
        odd[np.searchsorted(ends_of(lists), np.flatnonzero(items), side="right") - 1] = True

    names, values = entries_of(tags)
    blame(tags, (_codes(names, _is_ordinary) != 1) | mask_of(values.is_null()))
    notes = comments.flatten()
    if len(notes):
        plies = notes.field("ply").fill_null(-1).to_numpy()
        longest = np.repeat(pc.binary_length(table["moves"]).fill_null(0).to_numpy(), np.diff(ends_of(comments)))
        blame(
            comments,
            (plies < 0) | (plies > longest) | mask_of(notes.field("text").is_null()) | mask_of(notes.is_null()),
        )
    return odd
