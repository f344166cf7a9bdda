"""Rows of a `games()` frame as games again. They are refereed afresh, so the frame may have been edited or saved."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..batch import COMMENT, Batch, mask_of
from ..bulk.part import Part, Work, identity
from ..bulk.stored import referee_rows
from ..errors import UtttError
from ..formats.parquet import packed_moves
from ..limits import PARQUET_ROWS
from ..notations.moves import default_spellings
from ..options import Options
from ..tags import valid_name

OWN_COLUMNS = ("file", "game", "result", "rules", "first", "plies", "finished", "annotated", "moves", "FEN")


def frame_parts(frame: pd.DataFrame, options: Options, work: "Work[Any] | None") -> Iterator[Part[Any]]:
    if "moves" not in frame:
        raise UtttError("this frame has no moves column; pass rows of uttt_notation.games()")
    files = (
        frame["file"].fillna("").astype(str).to_numpy(object)
        if "file" in frame
        else np.full(len(frame), "<frame>", object)
    )
    numbers = (
        frame["game"].to_numpy()
        if "game" in frame and frame["game"].dtype.kind == "i"
        else np.arange(1, len(frame) + 1)
    )
    changes = np.flatnonzero(files[1:] != files[:-1]) + 1
    if len(changes) > 100 + len(frame) // 100:  # rows of many files, shuffled: not worth a part each
        files, changes = np.full(len(frame), "<frame>", object), changes[:0]
    starts = sorted({*range(0, len(frame), PARQUET_ROWS), *changes.tolist()})
    for start, end in zip(starts, [*starts[1:], len(frame)], strict=False):
        part: Part[Any] = referee_rows(_stored(frame.iloc[start:end]), files[start], options, identity)
        for problem in part.problems:
            problem.game = int(numbers[start + problem.game - 1])
        batch = part.value
        assert isinstance(batch, Batch), "rows always give a batch"
        part.value, part.lines = work and work(batch.renumbered(numbers[start + batch["game"] - 1])), None
        yield part


def _text(frame: pd.DataFrame, name: Any, default: str | None = None) -> Any:
    if name not in frame:
        return pa.repeat(pa.scalar(default, pa.string()), len(frame))
    texts = pa.chunked_array([pa.array(frame[name].astype("string"))]).combine_chunks().cast(pa.string())
    return texts if default is None else texts.fill_null(default)


def _stored(frame: pd.DataFrame) -> Any:
    """The rows in the form of a Parquet file."""
    rules, moves = _text(frame, "rules", "standard"), pc.utf8_trim_whitespace(_text(frame, "moves", ""))
    words = pc.utf8_split_whitespace(pc.if_else(pc.equal(moves, ""), None, moves))
    plies = pc.list_value_length(words).fill_null(0).to_numpy()
    wide = mask_of(pc.match_substring(rules, "recursive"))
    found = (
        pc.index_in(pc.ascii_lower(words.flatten()), pa.array(default_spellings(2) + default_spellings(3)))
        .fill_null(-1)
        .to_numpy()
    )
    deep = np.repeat(wide, plies)
    if len(strange := np.flatnonzero((found < 0) | ((found >= 81) != deep))):
        row = frame.index[np.searchsorted(np.cumsum(plies), strange[0], side="right")]
        raise UtttError(
            f"row {row} of the frame: {words.flatten()[int(strange[0])].as_py()!r} is not a move in grid notation"
        )
    columns = {
        "X": _text(frame, "X"),
        "O": _text(frame, "O"),
        "result": _text(frame, "result", "*"),
        "rules": rules,
        "first": _text(frame, "first", "X"),
        "moves": packed_moves(found - 81 * deep, plies, wide),
        "start": _text(frame, "FEN"),
        "tags": _tags(frame),
        "comments": pa.ListArray.from_arrays(np.zeros(len(frame) + 1, np.int32), pa.array([], COMMENT)),
        "annotations": pa.nulls(len(frame), pa.string()),
    }
    return pa.record_batch(columns)


def _tags(frame: pd.DataFrame) -> Any:
    """Every other column is a tag, so that one which the user added can be grouped by."""
    others = [name for name in frame.columns if name not in OWN_COLUMNS]
    values = pa.concat_arrays([pa.array([], pa.string()), *(_text(frame, name) for name in others)])
    rows, columns = np.nonzero(mask_of(values.is_valid()).reshape(len(others), len(frame)).T)
    names = pa.array([valid_name(str(name).removeprefix("tag:")) for name in others], pa.string())
    ends = np.searchsorted(rows, np.arange(len(frame) + 1)).astype(np.int32)
    return pa.MapArray.from_arrays(ends, names.take(columns), values.take(columns * len(frame) + rows))
