"""Defines the `utn` format: like UPGN, but with board-cell moves, ½-½ for a draw, and a Position tag for FEN."""

from collections.abc import Iterable

import numpy as np

from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...notations.positions import ufen_to_utn
from ...records.batch import Batch
from ...records.tags import TagTable
from ...referee.origins import ResultStyle
from ..base import ALL_FEATURES, Format, WriteTarget
from . import tag_pairs

RESULTS = ("*", "1-0", "0-1", "½-½")


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    notation = target.notation or "board-cell"
    for batch in batches:
        tags = tag_pairs.format_tag_pairs(make_tags(batch, notation), target.notes)
        moves = batch.move_texts(MoveTextStyle.NUMBERED, notation, StringColumn.from_strings(RESULTS)[batch["result"]])
        target.write(StringColumn.join_columns(tags, "\n", moves, "\n\n"))


def make_tags(batch: Batch, notation: str) -> TagTable:
    """Return the tags, with the result and the start position in UTN's forms."""
    tags = batch.all_tags(notation, "board-cell")
    tags.put("Result", np.ones(len(batch), bool), StringColumn.from_strings(RESULTS)[batch["result"]])
    if not batch.starts_empty.all():
        _replace_fen_tags(tags, batch)
    return tags


def _replace_fen_tags(tags: TagTable, batch: Batch) -> None:
    """Replace FEN tags by Position tags where possible.

    UTN's position notation cannot express a recursive position, or who won a board on which both sides have a line
    (which FEN marks with "="). Such games keep their FEN tag.
    """
    fens = tags.column("FEN")
    can_replace = ~(batch.starts_empty | batch.is_recursive | tags.has("Position") | fens.contains_any("="))
    is_replaced_row = (tags.codes == tags.name_code("FEN")) & can_replace[tags.game_of_row]
    tags.keep_rows(~is_replaced_row)
    tags.put("Position", can_replace, fens.map_where(ufen_to_utn, can_replace)[can_replace])


FORMAT = Format(
    name="utn",
    summary="like upgn, but with the moves in board-cell notation",
    example='[X "Ada"] ... 1. 5-5 5-1 2. 1-5 *',
    extensions=(".utn",),
    recognise=lambda source: source.extension == ".utn" and tag_pairs.has_tag_pairs(source),
    read=tag_pairs.read,
    write=write,
    stored_features=ALL_FEATURES,
    notation="board-cell",
    game_boundary=tag_pairs.game_boundary,
    result_style=ResultStyle.TOKEN,
)
