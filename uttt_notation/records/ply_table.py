"""A batch as a table with a ply a row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..game.state import SIDES
from ..kernel.writing import CommentColumns
from ..notations.moves import default_square_names
from . import arrow
from .batch import BY_O, DREW_BOARD, OUTCOME, SENT_TO_CLOSED, WON_BOARD, Batch
from .game_tree import glyph_text

_POINTS = np.array([np.nan, 1, 0.5, 0])


def _move_names(batch: Batch) -> Any:
    """Each ply's move as text."""
    recursive = batch.is_recursive[batch.game_of_ply]
    return pa.array(default_square_names(2) + default_square_names(3)).take(batch.squares + np.uint16(81) * recursive)


def ply_table(batch: Batch) -> Any:
    games, events = batch.game_of_ply, batch.events
    per_board = np.where(batch.is_recursive, 81, 9).astype(np.uint16)[games]
    return pa.table(
        {
            "game": batch["game"][games],
            "ply": batch.ply_numbers.astype(np.int16),
            "side": pa.array(SIDES).take(events & BY_O),
            "move": _move_names(batch),
            "index": batch.squares.astype(np.int16),
            "board": (batch.squares // per_board).astype(np.int8),
            "cell": (batch.squares % 9).astype(np.int8),
            "won_board": events & WON_BOARD > 0,
            "drew_board": events & DREW_BOARD > 0,
            "sent_to_closed": events & SENT_TO_CLOSED > 0,
            "comment": ply_comments(batch),
            "X": batch.tag("X", None).take(games),
            "O": batch.tag("O", None).take(games),
            "rules": batch.tag("Variant").take(games),
            "result": batch.tag("Result").take(games),
            "FEN": batch.arrow("start").take(games),
        }
    )


def extra_ply_columns(batch: Batch, positions: bool) -> dict[str, Any]:
    """Those that `plies()` has beyond the format plies, but for the figures."""
    games, by_o = batch.game_of_ply, batch.events & BY_O
    glyphs = batch.glyphs()
    names = glyphs.texts.map_where(lambda number: glyph_text(int(number)), glyphs.texts.sizes > 0)
    columns = {
        "player": pc.if_else(by_o > 0, batch.tag("O", None).take(games), batch.tag("X", None).take(games)),
        "points": _POINTS[OUTCOME[by_o, batch["result"][games]]],
        "glyphs": _by_ply(batch, glyphs._replace(texts=names)),
    }
    if positions:
        is_recursive = batch.is_recursive[games]
        columns["position"] = arrow.from_strings(batch.ufens(), ~is_recursive)
        columns["key"] = pa.array(batch.snapshots()["key"], mask=is_recursive)
    return columns


def ply_comments(batch: Batch) -> Any:
    return _by_ply(batch, batch.comments)


def _by_ply(batch: Batch, said: CommentColumns) -> Any:
    """Each ply's texts as one. Those before the first move have no row."""
    plies, texts = said.plies, arrow.from_strings(said.texts)
    places = (np.repeat(batch.offsets[:-1], np.diff(said.offsets)) + plies - 1)[plies > 0]
    counts = np.bincount(places, minlength=len(batch.squares))
    lists = pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(counts)]).astype(np.int32), texts.filter(plies > 0))
    return pc.if_else(counts > 0, pc.binary_join(lists, " "), None)
