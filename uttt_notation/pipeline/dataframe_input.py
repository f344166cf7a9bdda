"""Turns the rows of a `games()` DataFrame back into games.

The games are validated again, so the user may have edited the frame, or saved and loaded it.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..formats.tables.arrow_columns import add_tag_columns, raw_batch_in_grid_notation
from ..kernel.library import Array
from ..kernel.reading import Syntax
from ..kernel.string_column import StringColumn
from ..notations.numbering import NOTATION_NUMBERS
from ..records import arrow
from ..records.tags import TagTable
from ..referee.notation_detection import RECURSIVE_BIT, make_kernel_games, notation_scores
from ..referee.origins import Origin
from .chunks import CHUNK_GAMES, Chunk

if TYPE_CHECKING:
    import pandas as pd

# The column with a game's full move text, including comments and variations. No tag's name can contain a space.
ANNOTATED_MOVES = "annotated moves"
# The columns of `games()` that are not tags.
NON_TAG_COLUMNS = (
    "file", "game", "result", "rules", "first", "plies", "finished", "annotated", "moves", "FEN", ANNOTATED_MOVES,
)  # fmt: skip
# The referee needs these columns as tags again.
_TAG_FOR_COLUMN = {"result": "Result", "rules": "Variant", "first": "First", "FEN": "FEN"}


def dataframe_chunks(frame: "pd.DataFrame", notes: Notes) -> Iterator[Chunk]:
    """Yield the games of a frame in chunks. Raises UtttError if it has no column `moves`."""
    if "moves" not in frame:
        raise UtttError("this frame has no moves column; pass rows of uttt_notation.games()")
    if "annotated" in frame and ANNOTATED_MOVES not in frame and frame["annotated"].isin([True, "True"]).any():
        message = f"this frame has no column {ANNOTATED_MOVES!r}, so its games have no comments or variations"
        notes.add("no annotated moves", message)
    for start in range(0, len(frame), CHUNK_GAMES):
        yield _make_chunk(frame.iloc[start : start + CHUNK_GAMES], start, notes)


def _to_arrow_strings(column: "pd.Series[Any]") -> Any:
    return pa.chunked_array([pa.array(column.astype("string"))]).combine_chunks().cast(pa.string())


def _make_chunk(rows: "pd.DataFrame", rows_before: int, notes: Notes) -> Chunk:
    moves = arrow.to_strings(_to_arrow_strings(rows["moves"]))
    uses_annotated = np.zeros(len(rows), bool)
    if ANNOTATED_MOVES in rows:
        annotated = arrow.to_strings(_to_arrow_strings(rows[ANNOTATED_MOVES])).clean()
        uses_annotated = _has_same_main_line(annotated, moves)
        if (~uses_annotated & (annotated.sizes > 0)).any():
            message = f"some games lose their annotations, because 'moves' was edited and {ANNOTATED_MOVES!r} was not"
            notes.add("edited", message)
        moves = moves.replace_rows(uses_annotated, annotated[uses_annotated])
    syntaxes = np.where(uses_annotated, Syntax.UPGN, Syntax.PLAIN_TEXT).astype(np.uint8)
    raw_batch = raw_batch_in_grid_notation(_read_tags(rows), moves, syntaxes)
    return Chunk([raw_batch], _read_origins(rows, rows_before), game_count=len(rows))


def _read_tags(rows: "pd.DataFrame") -> TagTable:
    """Return the games' tags. Any column that the user added is a tag too, so that statistics can be split by it."""
    tag_names = {column: str(column).removeprefix("tag:") for column in rows.columns if column not in NON_TAG_COLUMNS}
    tag_names |= {column: tag for column, tag in _TAG_FOR_COLUMN.items() if column in rows}
    tags = TagTable.empty(len(rows))
    add_tag_columns(tags, {tag: _to_arrow_strings(rows[column]) for column, tag in tag_names.items()})
    return tags


def _has_same_main_line(annotated: StringColumn, moves: StringColumn) -> Array:
    """Return a mask of the games that have annotated moves whose main line equals their plain `moves`."""
    is_same = annotated.sizes > 0
    plain = moves[is_same]
    # Only recursive games have hyphens in their plain moves, as in 5-3-7.
    rules = np.where(plain.contains_any("-"), RECURSIVE_BIT, 0)
    annotated_hashes = _main_line_hashes(annotated[is_same], Syntax.UPGN, rules)
    is_same[is_same] = annotated_hashes == _main_line_hashes(plain, Syntax.PLAIN_TEXT, rules)
    return np.asarray(is_same)


def _main_line_hashes(texts: StringColumn, syntax: Syntax, rules: Array) -> Array:
    games = make_kernel_games(texts.tolist(), syntax)
    games.options["rules"] = rules
    notations = np.full((len(texts), 1), NOTATION_NUMBERS["grid"])
    return np.asarray(notation_scores(games, notations)["fingerprint"][:, 0])


def _read_origins(rows: "pd.DataFrame", rows_before: int) -> list[Origin]:
    """Return the files and game numbers that the rows state. Without those, the rows are numbered from 1."""
    files = rows["file"].fillna("").astype(str).tolist() if "file" in rows else ["<frame>"] * len(rows)
    if "game" in rows and rows["game"].dtype.kind == "i":
        numbers = iter(rows["game"].tolist())
    else:
        numbers = iter(range(rows_before + 1, rows_before + 1 + len(rows)))
    return [Origin(file, [next(numbers) for _ in run]) for file, run in groupby(files)]
