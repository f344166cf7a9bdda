"""Defines the `arrays` format: a NumPy archive with one row for the position before each move."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from typing import IO

import numpy as np

from ...game.rules import parse_rules, rules_from_bits
from ...game.state import DRAW, State
from ...kernel.library import Array
from ...records.batch import BY_O, DREW_BOARD, SENT_TO_CLOSED, WON_BOARD, Batch, split_batches
from ..base import Format, WriteTarget

_NEVER = 99  # a ply after the end of every game


def position_arrays(batch: Batch) -> dict[str, Array]:
    """Return the arrays, each with one row per move.

    A mark is 1 for X and 2 for O. Boards and outcomes also have 3 for a draw. Squares are in `index` order.
    """
    games, squares, events = batch.game_of_ply, batch.squares, batch.events
    sides = (1 + (events & BY_O)).astype(np.int8)
    cells = _values_before_each_move(batch, batch.ply_numbers > 0, squares, sides, slot_count=81)
    decides_board = events & (WON_BOARD | DREW_BOARD) > 0
    board_results = np.where(events & DREW_BOARD, DRAW, sides)
    boards = _values_before_each_move(batch, decides_board, squares // 9, board_results, slot_count=9)
    return {
        "cells": cells,
        "boards": boards,
        "turn": sides,
        "legal": _legal_moves(batch, cells, boards),
        "move": squares.astype(np.int8),
        "outcome": batch["result"][games].astype(np.int8),
        "rules": batch["rules"][games],
        "game": batch["game"][games].astype(np.int32),
        "ply": batch.ply_numbers.astype(np.int8),
    }


def _values_before_each_move(batch: Batch, fills_slot: Array, slots: Array, values: Array, slot_count: int) -> Array:
    """Return what each slot (a cell or a board) contained before each move, or 0 if it was still empty.

    The three arrays have one item per move: whether that move fills a slot, which slot, and with what value.
    """
    games, plies = batch.game_of_ply, batch.ply_numbers
    filled_at = np.full((len(batch), slot_count), _NEVER, np.int8)
    final_values = np.zeros((len(batch), slot_count), np.int8)
    filled = games[fills_slot], slots[fills_slot]
    filled_at[filled] = plies[fills_slot]
    final_values[filled] = values[fills_slot]
    return np.asarray(final_values[games] * (filled_at[games] < plies[:, None]))


def _legal_moves(batch: Batch, cells: Array, boards: Array) -> Array:
    """Return a mask of the 81 squares for each move."""
    games = batch.game_of_ply
    is_free_choice = np.roll(batch.events, 1) & SENT_TO_CLOSED > 0
    decided_boards_stay_open = batch["rules"] & parse_rules("open-boards free-anywhere").bits > 0
    open_boards = (boards == 0) | decided_boards_stay_open[games, None]
    # Without a free choice, the only allowed board is the one in which the move was actually played.
    target_boards = np.arange(9) == (batch.squares // 9)[:, None]
    allowed_boards = np.where(is_free_choice[:, None], open_boards, target_boards)
    legal = np.repeat(allowed_boards, 9, axis=1) & (cells == 0)
    # The first move depends on the rules alone.
    for bits in np.unique(batch["rules"]).tolist():
        is_first_move = (batch.ply_numbers == 1) & (batch["rules"] == bits)[games]
        legal[is_first_move] = np.isin(range(81), State(rules_from_bits(bits)).legal_moves())
    return np.asarray(legal)


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    write_npz(map(position_arrays, split_batches(batches)), target.stream)


def write_npz(parts: Iterable[dict[str, Array]], stream: IO[bytes]) -> None:
    """Write an archive whose arrays are the concatenation of the parts, without having them all in memory.

    An array's header states its length, so the rows wait in temporary files until the last part is known.
    """
    with ExitStack() as stack:
        temporary_files: dict[str, IO[bytes]] = {}
        part: dict[str, Array] = {}
        row_count = 0
        for part in parts:
            row_count += len(part["ply"])
            for name, array in part.items():
                if name not in temporary_files:
                    temporary_files[name] = stack.enter_context(tempfile.TemporaryFile())
                temporary_files[name].write(array.tobytes())
        archive = stack.enter_context(zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
        for name, file in temporary_files.items():
            example = part[name]
            header = {"descr": example.dtype.str, "fortran_order": False, "shape": (row_count, *example.shape[1:])}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                file.seek(0)
                shutil.copyfileobj(file, member)


FORMAT = Format(
    name="arrays",
    summary="NumPy arrays with one row per position, for training networks",
    example="cells, boards, turn, legal, move, outcome, ...",
    write=write,
    stored_features=frozenset({"result", "rules", "first"}),
    is_binary=True,
    has_fixed_notation=True,
)
