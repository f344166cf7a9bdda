"""UTN: UPGN in board-cell, with ½-½ for a draw and the start in a Position tag."""

from collections.abc import Iterable

import numpy as np

from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...notations.positions import ufen_to_utn
from ...records.batch import Batch
from ...records.tags import TagTable
from ...referee.origins import ResultStyle
from ..base import EVERYTHING, Format, WriteTarget
from . import tag_pairs

RESULTS = ("*", "1-0", "0-1", "½-½")


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    notation = target.notation or "board-cell"
    for batch in batches:
        moves = batch.move_texts(MoveTextStyle.NUMBERED, notation, StringColumn.from_strings(RESULTS)[batch["result"]])
        target.write(
            StringColumn.join_columns(tag_pairs.tag_lines(tags_of(batch, notation), target.notes), "\n", moves, "\n\n")
        )


def tags_of(batch: Batch, notation: str) -> TagTable:
    tags = batch.all_tags(notation, "board-cell")
    tags.put("Result", np.ones(len(batch), bool), StringColumn.from_strings(RESULTS)[batch["result"]])
    if not batch.starts_empty.all():
        _use_position_tags(tags, batch)
    return tags


def _use_position_tags(tags: TagTable, batch: Batch) -> None:
    """UTN's own notation holds neither a recursive position nor the winner of a contested board."""
    starts = tags.column("FEN")
    games = ~(batch.starts_empty | batch.is_recursive | tags.has("Position") | starts.contains_any("="))
    tags.keep_rows(~((tags.codes == tags.name_code("FEN")) & games[tags.game_of_row]))
    tags.put("Position", games, starts.map_where(ufen_to_utn, games)[games])


FORMAT = Format(
    "utn",
    "as UPGN, in board-cell",
    '[X "Ada"] ... 1. 5-5 5-1 2. 1-5 *',
    (".utn",),
    lambda source: source.extension == ".utn" and tag_pairs.has_tags(source),
    tag_pairs.read,
    write,
    keeps=EVERYTHING,
    notation="board-cell",
    boundary=lambda source: tag_pairs.BOUNDARY,
    result_style=ResultStyle.TOKEN,
)
