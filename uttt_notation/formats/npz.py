"""NumPy archives of self-play. Nothing in them is ever unpickled."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

from .. import limits
from ..errors import ReadError
from ..game.state import RESULTS
from ..record import Fault, Move, Record, Tag
from .archive import ZIP_MAGIC, checked_zip
from .base import Format
from .movetext import refuse
from .source import Source

_FIELDS = ("moves", "result", "results", "evals")


def _arrays(source: Source) -> dict[str, Any]:
    from numpy.lib import format as npy

    arrays = {}
    with source.seekable() as file:
        archive = checked_zip(file, source, limits.NPZ_BYTES)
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


def read(source: Source) -> Iterator[Record]:
    arrays = _arrays(source)
    moves, results, evals = arrays.get("moves"), arrays.get("result", arrays.get("results")), arrays.get("evals")
    if moves is None or moves.ndim not in (1, 2, 3) or (moves.ndim == 3 and moves.shape[2] != 2):
        raise source.error("it needs an array `moves`: one game's (board, cell) pairs, or a game a row as index")
    if moves.ndim == 1 or (moves.ndim == 2 and moves.shape[1] == 2 and (moves < 9).all()):
        moves, evals = moves[None], None if evals is None else evals[None]
    if results is not None and results.size != len(moves):
        raise source.error(f"it has {len(moves)} games but {results.size} results")
    if evals is not None and (evals.ndim != 2 or len(evals) != len(moves)):
        source.not_read("evals")
        evals = None
    for number, row in enumerate(moves):
        record = Record(notation="board-cell0" if row.ndim == 2 else "index", closed=True)
        if len(row) > limits.GAME_TOKENS:
            yield refuse(record, Fault("too-large", f"the game has more than {limits.GAME_TOKENS:,} moves"))
            continue
        values = row.reshape(len(row), row.ndim).tolist()
        while values and values[-1][0] == -1:
            values.pop()
        record.main.moves = [Move(text=f"({','.join(f'{part:g}' for part in value)})") for value in values]
        if evals is not None:
            for move, value in zip(record.main.moves, evals[number], strict=False):
                move.comments += [f"[%eval {value!s}]"] if math.isfinite(value) else []
        if results is not None:
            result = results.flat[number].item()
            record.written_tags.append(Tag("Result", RESULTS[int(result)] if result in range(4) else f"{result:g}"))
        yield record


FORMAT = Format(
    "npz",
    "NumPy self-play archives",
    "moves=[[4, 4], [4, 0]], result=1, evals=[...]",
    (".npz",),
    lambda source: source.head.startswith(ZIP_MAGIC) and b".npy" in source.head[:300],
    read,
    binary=True,
)
