"""Rows of a `games()` frame as games again. They are refereed afresh, so the frame may have been edited or saved."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..basics.errors import UtttError
from ..formats.tables.columns import pile_in_grid, put_columns
from ..kernel.reading import Syntax
from ..pipeline.loads import LOAD_GAMES, Load
from ..pipeline.part import Part, Work, parts_of
from ..records import arrow
from ..records.tags import TagTable
from ..referee.options import Options
from ..referee.origins import Origin

if TYPE_CHECKING:
    import pandas as pd

OWN_COLUMNS = ("file", "game", "result", "rules", "first", "plies", "finished", "annotated", "moves", "FEN")
_STRUCTURAL = {"result": "Result", "rules": "Variant", "first": "First", "FEN": "FEN"}


def frame_parts(frame: "pd.DataFrame", options: Options, work: "Work[Any] | None") -> Iterator[Part[Any]]:
    if "moves" not in frame:
        raise UtttError("this frame has no moves column; pass rows of uttt_notation.games()")
    starts = range(0, len(frame), LOAD_GAMES)
    return parts_of((_load(frame.iloc[start : start + LOAD_GAMES], start) for start in starts), options, work)


def _strings(column: "pd.Series[Any]") -> Any:
    return pa.chunked_array([pa.array(column.astype("string"))]).combine_chunks().cast(pa.string())


def _load(rows: "pd.DataFrame", before: int) -> Load:
    """Every other column is a tag, so that one which the user added can be grouped by."""
    names = {name: str(name).removeprefix("tag:") for name in rows.columns if name not in OWN_COLUMNS}
    names |= {name: tag for name, tag in _STRUCTURAL.items() if name in rows}
    tags = TagTable.empty(len(rows))
    put_columns(tags, {tag: _strings(rows[name]) for name, tag in names.items()})
    pile = pile_in_grid(tags, arrow.to_texts(_strings(rows["moves"])), np.full(len(rows), Syntax.TEXT, np.uint8))
    return Load([pile], _origins(rows, before), games=len(rows))


def _origins(rows: "pd.DataFrame", before: int) -> list[Origin]:
    files = rows["file"].fillna("").astype(str).tolist() if "file" in rows else ["<frame>"] * len(rows)
    has_numbers = "game" in rows and rows["game"].dtype.kind == "i"
    numbers = iter(rows["game"].tolist() if has_numbers else range(before + 1, before + 1 + len(rows)))
    return [Origin(file, [next(numbers) for _ in run]) for file, run in groupby(files)]
