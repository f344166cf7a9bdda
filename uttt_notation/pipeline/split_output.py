"""Writes games into a folder, with one file for each value of a tag or one file for each game."""

import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np

from ..basics.errors import UtttError
from ..files.output_file import atomic_write, check_not_an_input
from ..kernel.library import Array
from ..records.batch import Batch, indexes_by_value
from ..referee.tag_names import tag_for_field
from .writer import GameWriter

# The extensions for formats that no file name selects.
_OTHER_EXTENSIONS = {"pgn": ".pgn", "arrays": ".npz", "plies": ".csv"}
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[0-9]")
_MAX_STEM_LENGTH = 50


def safe_file_stem(value: str, taken: set[str]) -> str:
    """Return a file name, without extension, for a tag's value, and add it to the names that are `taken`.

    The name stays inside its folder on any system, and differs from the others even where letter case is ignored.
    """
    stem = re.sub(r"[^\w-]+", "_", value).strip("_-")[:_MAX_STEM_LENGTH] or "unnamed"
    if _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem += "_"
    # The number of names so far is a suffix that is almost always free, however many values collide.
    while stem.casefold() in taken:
        stem += f"-{len(taken) + 1}"
    taken.add(stem.casefold())
    return stem


def write_split(batches: Iterable[Batch], tag: str | None, writer: GameWriter, folder: str, inputs: list[str]) -> int:
    """Write a file for each value of `tag`, or for each game if it is None. Returns the number of files.

    The games wait in a temporary file, so memory does not grow with their number. Raises UtttError, before any file
    is written, if one would replace a link or one of the `inputs`.
    """
    offsets_by_value: dict[str, list[int]] = {}
    with tempfile.TemporaryFile() as spool:
        for batch in map(writer.filter_writable, batches):
            for value, rows in _group_rows(batch, tag, files_before=len(offsets_by_value)):
                offsets_by_value.setdefault(value, []).append(spool.tell())
                pickle.dump(batch.take(rows), spool)
        paths = _choose_paths(offsets_by_value, writer, folder, inputs)
        Path(folder).mkdir(parents=True, exist_ok=True)
        for value, path in paths.items():
            with atomic_write(path) as stream:
                writer.write_filtered(_load_batches(spool, offsets_by_value[value]), stream, path.name)
    return len(paths)


def _group_rows(batch: Batch, tag: str | None, files_before: int) -> Iterator[tuple[str, Array]]:
    """Return the value that names each file, with the rows that go into it."""
    if tag:
        return indexes_by_value(batch.tag(tag_for_field(tag)))
    return ((f"game-{files_before + row + 1}", np.array([row])) for row in range(len(batch)))


def _choose_paths(values: Iterable[str], writer: GameWriter, folder: str, inputs: list[str]) -> dict[str, Path]:
    format = writer.format
    extension = format.extensions[0] if format.extensions else _OTHER_EXTENSIONS.get(format.name, ".txt")
    taken: set[str] = set()
    paths = {value: Path(folder, safe_file_stem(value, taken) + extension) for value in values}
    for path in paths.values():
        check_not_an_input(path, inputs)
        if path.is_symlink():
            raise UtttError(f"{path}: this is a link, and writing to it could change a file outside the folder")
    return paths


def _load_batches(spool: IO[bytes], offsets: list[int]) -> Iterator[Batch]:
    for offset in offsets:
        spool.seek(offset)
        yield pickle.load(spool)
