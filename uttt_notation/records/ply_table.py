"""A batch as a table with a ply a row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..game.state import SIDES
from ..notations.moves import default_spellings
from . import arrow
from .batch import BY_O, DREW_BOARD, SENT_TO_CLOSED, WON_BOARD, Batch


def _move_names(batch: Batch) -> Any:
    """Each ply's move as text."""
    recursive = batch.recursive[batch.game_of_ply]
    return pa.array(default_spellings(2) + default_spellings(3)).take(batch.squares + np.uint16(81) * recursive)


def ply_table(batch: Batch) -> Any:
    games, events = batch.game_of_ply, batch.events
    per_board = np.where(batch.recursive, 81, 9).astype(np.uint16)[games]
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
            "comment": _comments(batch),
            "X": batch.tag("X", None).take(games),
            "O": batch.tag("O", None).take(games),
            "rules": batch.tag("Variant").take(games),
            "result": batch.tag("Result").take(games),
            "FEN": batch.arrow("start").take(games),
        }
    )


def _comments(batch: Batch) -> Any:
    """Each ply's comments as one text. Those before the first move have no row."""
    plies, texts = batch.comments.plies, arrow.from_texts(batch.comments.texts)
    places = (np.repeat(batch.ends[:-1], batch["comments"]) + plies - 1)[plies > 0]
    counts = np.bincount(places, minlength=len(batch.squares))
    lists = pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(counts)]).astype(np.int32), texts.filter(plies > 0))
    return pc.if_else(counts > 0, pc.binary_join(lists, " "), None)
