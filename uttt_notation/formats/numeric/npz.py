"""NumPy archives of self-play. Nothing in them is ever unpickled."""

import math
import warnings
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.lib import format as npy

from ...basics import limits
from ...basics.errors import ReadError
from ...files.zip_archive import ZIP_MAGIC, open_zip
from ...game.state import RESULTS
from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.move_list import comment_item, make_move_list, numbers_to_move_lists
from ...records.raw_games import RawBatch, RawGame, too_many_error
from ..base import Format, RawGames
from ..boards.sequence import Board, games_of_boards
from ..boards.signs import signs_of
from ..fields import plain_text
from ..source import Source

_TWO_DIGITS = tuple(f"{number:02}" for number in range(100))
_GAMES_AT_ONCE = 8192
_FIELDS = ("moves", "result", "results", "evals", "boards", "states")


def _arrays(source: Source) -> dict[str, Any]:
    arrays = {}
    with source.input.seekable() as file:
        archive = open_zip(file, source.name, limits.NPZ_BYTES)
        for member in archive.infolist():
            name = member.filename.removesuffix(".npy")
            if name not in _FIELDS:
                source.not_read(name)
                continue
            try:
                with archive.open(member) as stream, warnings.catch_warnings(action="ignore"):  # of old headers
                    old = npy.read_magic(stream) == (1, 0)
                    shape, _, kind = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
                    if kind.kind not in "iuf":
                        raise source.error(f"{name} holds {kind}, not numbers; pickled objects are never loaded")
                    if math.prod(max(size, 1) for size in shape) * kind.itemsize > member.file_size:
                        raise source.error(f"{name} claims the shape {shape}, which is more than it holds")
                    stream.seek(0)
                    arrays[name] = npy.read_array(stream, allow_pickle=False)
            except ReadError:
                raise
            except Exception as error:  # from zlib, zipfile or NumPy's header parser
                raise source.error(f"the array {name} is damaged ({error!s:.100})") from None
    return arrays


def read(source: Source) -> RawGames:
    arrays = _arrays(source)
    moves, results, evals = arrays.get("moves"), arrays.get("result", arrays.get("results")), arrays.get("evals")
    boards = arrays.get("boards", arrays.get("states"))
    if moves is None and boards is not None and boards.ndim > 1 and math.prod(boards.shape[1:]) == 81:
        for name in arrays.keys() & {"result", "results", "evals"}:
            source.not_read(name)
        cells = (map(plain_text, board.ravel().tolist()) for board in boards)
        yield from games_of_boards((Board(signs_of(board) or ()) for board in cells), source)
        return
    if moves is None or moves.ndim not in (1, 2, 3) or (moves.ndim == 3 and moves.shape[2] != 2):
        raise source.error(
            "it needs an array `moves`: one game's (board, cell) pairs, or a game a row as index; or `boards`"
        )
    if moves.ndim == 1 or (moves.ndim == 2 and moves.shape[1] == 2 and (moves < 9).all()):
        moves, evals = moves[None], None if evals is None else evals[None]
    if results is not None and results.size != len(moves):
        raise source.error(f"it has {len(moves)} games but {results.size} results")
    if evals is not None and (evals.ndim != 2 or len(evals) != len(moves)):
        source.not_read("evals")
        evals = None
    for start in range(0, len(moves), _GAMES_AT_ONCE):
        some = slice(start, start + _GAMES_AT_ONCE)
        games = _SelfPlay(
            moves[some], None if results is None else results.ravel()[some], None if evals is None else evals[some]
        )
        yield from [games.pile()] if games.is_plain else map(games.written, range(len(games.moves)))


class _SelfPlay:
    """Some games. `moves` is by game, ply and the one or two numbers of a move."""

    def __init__(self, moves: Array, results: Array | None, evals: Array | None) -> None:
        self.moves = moves if moves.ndim == 3 else moves[:, :, None]
        self.results, self.evals = results, evals
        self.notation = "board-cell0" if moves.ndim == 3 else "index"
        is_move = self.moves[:, :, 0] != -1
        self.plies = (is_move * np.arange(1, is_move.shape[1] + 1, dtype=np.int32)).max(axis=1, initial=0)

    @property
    def is_plain(self) -> bool:
        """Whether there is nothing but moves of two digits, so that the games can be listed all at once."""
        if self.evals is not None or self.moves.dtype.kind == "f":
            return False
        is_played = np.arange(self.moves.shape[1]) < self.plies[:, None]
        limit = 100 if self.notation == "index" else 10
        return not (((self.moves < 0) | (self.moves >= limit)) & is_played[:, :, None]).any()

    def _result(self, result: float) -> str:
        return RESULTS[int(result)] if result in range(4) else f"{result:g}"

    def pile(self) -> RawBatch:
        games, width, _ = self.moves.shape
        numbers = self.moves[:, :, 0] if self.notation == "index" else 10 * self.moves[:, :, 0] + self.moves[:, :, 1]
        moves = numbers_to_move_lists(numbers.astype(np.intp), width * np.arange(games), self.plies, _TWO_DIGITS)
        results, codes = np.unique(np.zeros(games) if self.results is None else self.results, return_inverse=True)
        values = StringColumn.from_strings([self.notation, *map(self._result, results.tolist())])
        return RawBatch(
            moves,
            np.full(games, Syntax.MOVE_LIST, np.uint8),
            np.full(games, 2, np.int32),
            StringColumn.from_strings(["Notation", "Result"])[np.arange(2 * games) % 2],
            values[np.stack([0 * codes, 1 + codes], axis=1).ravel()],
            self.written,
        )

    def written(self, number: int) -> RawGame:
        result = 0 if self.results is None else self.results[number].item()
        game = RawGame(("Notation", "Result"), (self.notation, self._result(result)), is_complete=True)
        if self.plies[number] > limits.GAME_TOKENS:
            return game.mark_invalid(too_many_error("moves"))
        moves = self.moves[number, : self.plies[number]].tolist()
        evals = () if self.evals is None else self.evals[number, : len(moves)].astype(str).tolist()
        items = []
        for move, value in zip_longest(moves, evals):
            items.append(",".join(f"{part:g}" for part in move))
            if value not in (None, "nan", "inf", "-inf"):
                items.append(comment_item(f"[%eval {value}]"))
        game.moves = make_move_list(items)
        return game


FORMAT = Format(
    "npz",
    "NumPy self-play archives",
    "moves=[[4, 4], [4, 0]], result=1, evals=[...]",
    (".npz",),
    lambda source: source.input.head.startswith(ZIP_MAGIC) and b".npy" in source.input.head[:300],
    read,
    binary=True,
)
