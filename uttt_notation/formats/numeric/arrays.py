"""NumPy arrays of positions, for training networks: a row for the position before each move."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from typing import IO

import numpy as np

from ...game.rules import parse_rules, rules_from_bits
from ...game.state import State
from ...kernel.library import Array
from ...records.batch import BY_O, DREW_BOARD, SENT_TO_CLOSED, WON_BOARD, Batch, split_batches
from ..base import Format, WriteTarget


def arrays_of(batch: Batch) -> dict[str, Array]:
    """Marks are 1 for X and 2 for O; boards and results also have 3 for a draw. Squares are in `index` order."""
    games, plies, squares, events = batch.game_of_ply, batch.ply_numbers, batch.squares, batch.events
    sides = (1 + (events & BY_O)).astype(np.int8)

    def before_each(happened: Array, places: Array, values: Array, size: int) -> Array:
        when, what = np.full((len(batch), size), 99, np.int8), np.zeros((len(batch), size), np.int8)
        when[games[happened], places[happened]] = plies[happened]
        what[games[happened], places[happened]] = values[happened]
        return np.asarray(what[games] * (when[games] < plies[:, None]))

    cells = before_each(plies > 0, squares, sides, 81)
    boards = before_each(
        events & (WON_BOARD | DREW_BOARD) > 0, squares // 9, np.where(events & DREW_BOARD, 3, sides), 9
    )
    # Without a free choice, the board of the move that was played is the only one allowed.
    free = (np.roll(events, 1) & SENT_TO_CLOSED > 0)[:, None]
    takes_marks = (boards == 0) | (batch["rules"] & parse_rules("open-boards free-anywhere").bits > 0)[games, None]
    allowed = np.where(free, takes_marks, np.arange(9) == (squares // 9)[:, None])
    legal = np.repeat(allowed, 9, axis=1) & (cells == 0)
    for bits in np.unique(batch["rules"]).tolist():
        legal[(plies == 1) & (batch["rules"] == bits)[games]] = np.isin(
            range(81), State(rules_from_bits(bits)).legal_moves()
        )
    return {
        "cells": cells,
        "boards": boards,
        "turn": sides,
        "legal": legal,
        "move": squares.astype(np.int8),
        "outcome": batch["result"][games].astype(np.int8),
        "rules": batch["rules"][games],
        "game": batch["game"][games].astype(np.int32),
        "ply": plies.astype(np.int8),
    }


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    write_npz(map(arrays_of, split_batches(batches)), target.stream)


def write_npz(pieces: Iterable[dict[str, Array]], stream: IO[bytes]) -> None:
    """An array's length stands in its header, so the rows wait in temporary files."""
    with ExitStack() as stack:
        waiting: dict[str, IO[bytes]] = {}
        last: dict[str, Array] = {}
        rows = 0
        for last in pieces:
            rows += len(last["ply"])
            for name, array in last.items():
                if name not in waiting:
                    waiting[name] = stack.enter_context(tempfile.TemporaryFile())
                waiting[name].write(array.tobytes())
        archive = stack.enter_context(zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
        for name, file in waiting.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": last[name].dtype.str, "fortran_order": False, "shape": (rows, *last[name].shape[1:])}
                np.lib.format.write_array_header_1_0(member, header)
                file.seek(0)
                shutil.copyfileobj(file, member)


FORMAT = Format(
    "arrays",
    "NumPy arrays of positions, for training networks",
    "cells, boards, turn, legal, move, outcome, ...",
    write=write,
    keeps=frozenset({"result", "rules", "first"}),
    binary=True,
    has_fixed_notation=True,
)
