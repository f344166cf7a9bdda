"""Writes our own JSON, as lines or as one array."""

import json
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...records.batch import Batch
from ...referee.origins import ResultStyle
from ..base import EVERYTHING, Format, WriteTarget
from . import reader
from .keys import VERSION

_NEEDS_ESCAPE = '"\\' + "".join(map(chr, range(32)))


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _tag_objects(batch: Batch) -> StringColumn:
    """The members of each game's `tags`. Every game has one at least."""
    tags = batch.all_tags()
    is_first = np.diff(tags.game_of_row, prepend=-1) > 0
    keys = StringColumn.from_strings([f'{comma}"{_escaped(name)}": "' for name in tags.names for comma in (", ", "")])
    values = tags.values.map_where(_escaped, tags.values.contains_any(_NEEDS_ESCAPE))
    return StringColumn.join_columns(keys[2 * tags.codes + is_first], values, '"').join_groups(tags.offsets)


def _objects(batch: Batch, notation: str | None, before: str | StringColumn, after: str) -> StringColumn:
    notation = notation or "grid"
    is_named = ~batch.is_recursive & (notation != "grid")
    return StringColumn.join_columns(
        before,
        '{"tags": {',
        _tag_objects(batch),
        '}, "moves": ',
        batch.move_texts(MoveTextStyle.JSON_MOVES, notation),
        ', "result": "',
        batch.tag_values("Result")[0],
        '", "rules": "',
        batch.tag_values("Variant")[0],
        StringColumn.from_strings(['"', f'", "notation": "{notation}"'])[is_named.view(np.uint8)],
        batch.move_texts(MoveTextStyle.JSON_NOTES, notation) if batch.annotation_counts.any() else "",
        f', "uttt_format": {VERSION}}}{after}',
    )


def write_lines(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        target.write(_objects(batch, target.notation, "", "\n"))


def write_array(batches: Iterable[Batch], target: WriteTarget) -> None:
    written = 0
    for batch in batches:
        is_later = np.arange(written, written + len(batch)) > 0
        target.write(
            _objects(batch, target.notation, StringColumn.from_strings(["[\n", ",\n"])[is_later.view(np.uint8)], "")
        )
        written += len(batch)
    target.write("\n]\n" if written else "[]\n")


JSON_LINES = Format(
    "jsonl",
    "a JSON game a line",
    '{"moves": ["e5", "d6"], "result": "*", ...}',
    (".jsonl", ".ndjson"),
    lambda source: source.extension != ".json" and reader.recognise(source),
    reader.read,
    write_lines,
    keeps=EVERYTHING,
    boundary=reader.boundary,
    result_style=ResultStyle.FIELD,
)
JSON = replace(
    JSON_LINES,
    name="json",
    summary="an array of JSON games",
    example='[{"moves": [{"row": 4, "col": 4}]}]',
    extensions=(".json",),
    recognise=reader.recognise,
    write=write_array,
)
