"""Turns a Batch into an Arrow table with one row per ply, for the format `plies` and the function `plies()`."""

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

# The points for each outcome: NONE, WIN, DRAWN and LOSS.
_POINTS = np.array([np.nan, 1, 0.5, 0])


def ply_table(batch: Batch) -> Any:
    """Return the columns that the format `plies` has."""
    games = batch.game_of_ply
    events = batch.events
    squares_per_board = np.where(batch.is_recursive, 81, 9).astype(np.uint16)[games]
    return pa.table(
        {
            "game": batch["game"][games],
            "ply": batch.ply_numbers.astype(np.int16),
            "side": pa.array(SIDES).take(events & BY_O),
            "move": _move_names(batch),
            "index": batch.squares.astype(np.int16),
            "board": (batch.squares // squares_per_board).astype(np.int8),
            "cell": (batch.squares % 9).astype(np.int8),
            "won_board": (events & WON_BOARD) > 0,
            "drew_board": (events & DREW_BOARD) > 0,
            "sent_to_closed": (events & SENT_TO_CLOSED) > 0,
            "comment": ply_comments(batch),
            "X": batch.tag("X", None).take(games),
            "O": batch.tag("O", None).take(games),
            "rules": batch.tag("Variant").take(games),
            "result": batch.tag("Result").take(games),
            "FEN": batch.arrow("start").take(games),
        }
    )


def extra_ply_columns(batch: Batch, positions: bool) -> dict[str, Any]:
    """Return the further columns of `plies()`, apart from the metrics. `positions` adds `position` and `key`."""
    games = batch.game_of_ply
    sides = batch.events & BY_O
    glyphs = batch.glyphs()
    glyph_texts = glyphs.texts.map_where(lambda number: glyph_text(int(number)), glyphs.texts.sizes > 0)
    columns = {
        "player": pc.if_else(sides > 0, batch.tag("O", None).take(games), batch.tag("X", None).take(games)),
        "points": _POINTS[OUTCOME[sides, batch["result"][games]]],
        "glyphs": _join_by_ply(batch, glyphs._replace(texts=glyph_texts)),
    }
    if positions:
        is_recursive = batch.is_recursive[games]
        columns["position"] = arrow.from_strings(batch.ufens(), ~is_recursive)
        columns["key"] = pa.array(batch.snapshots()["key"], mask=is_recursive)
    return columns


def ply_comments(batch: Batch) -> Any:
    """Return an Arrow array with each ply's comments joined by spaces, or null if it has none."""
    return _join_by_ply(batch, batch.comments)


def _move_names(batch: Batch) -> Any:
    # The 81 names of the usual game come first, and then the 729 of the recursive one.
    all_names = pa.array(default_square_names(2) + default_square_names(3))
    is_recursive = batch.is_recursive[batch.game_of_ply]
    return all_names.take(batch.squares + np.uint16(81) * is_recursive)


def _join_by_ply(batch: Batch, annotations: CommentColumns) -> Any:
    """Return each ply's annotations as one string. Those before the first move belong to no ply, and are left out."""
    follows_a_move = annotations.plies > 0
    game_starts = np.repeat(batch.offsets[:-1], np.diff(annotations.offsets))
    ply_indexes = (game_starts + annotations.plies - 1)[follows_a_move]
    counts = np.bincount(ply_indexes, minlength=len(batch.squares))
    offsets = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
    lists = pa.ListArray.from_arrays(offsets, arrow.from_strings(annotations.texts).filter(follows_a_move))
    return pc.if_else(counts > 0, pc.binary_join(lists, " "), None)
