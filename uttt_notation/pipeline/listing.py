"""From the names that a user gives to the files to read."""

import glob
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..basics.errors import file_error
from ..basics.notes import Notes
from ..formats import format_for_name


class GameFile(NamedTuple):
    path: str
    in_folder: bool = False  # it was not named itself, so it need not hold games


def game_files(names: Iterable[str], notes: Notes) -> list[GameFile]:
    """Raises ReadError if a name does not exist."""
    files = []
    for path in (path for name in names for path in _expanded(name)):
        files += _folder_files(path, notes) if path != "-" and os.path.isdir(path) else [GameFile(path)]
    return files


def _expanded(name: str) -> list[str]:
    """Windows shells leave *.upgn to the program."""
    try:
        if name != "-":
            os.stat(name)
    except OSError as error:
        if matches := sorted(glob.glob(name)):
            return matches
        raise file_error(name, (error.strerror or "cannot be opened").lower()) from None
    return [name]


def _folder_files(folder: str, notes: Notes) -> list[GameFile]:
    found, others = [], []
    for path in _visible_files(os.path.normpath(folder)):
        if format_for_name(path):
            found.append(GameFile(path.removeprefix(f".{os.sep}"), in_folder=True))
        elif not path.endswith(".md"):
            others.append(os.path.basename(path))
    if not found:
        raise file_error(folder, "there are no game files in this folder")
    if others:
        notes.add(folder, f"{folder}: {len(others)} other files are passed over, such as {others[0]}")
    return found


def _visible_files(folder: str) -> Iterator[str]:
    """In the order of their names. pathlib would take longer than reading a small file does."""
    with os.scandir(folder) as scan:
        entries = sorted(
            (entry for entry in scan if not entry.name.startswith((".", "~$"))), key=lambda entry: entry.name
        )
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _visible_files(entry.path)
        elif entry.is_file():
            yield entry.path
