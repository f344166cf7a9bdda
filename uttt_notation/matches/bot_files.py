"""Finds and hashes the files that a bot's command names, so that a record says which version of the bot played.

The files are the program, wherever PATH finds it, and each argument that is the name of a file. A file that the bot
opens or imports by itself is not among them.
"""

import hashlib
import os
import shlex
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..basics.text import clean_text
from ..game.state import SIDES

_HASH_DIGITS = 12
# A bot never writes to a file with one of these endings, so a change to one is always a change of version.
_CODE_SUFFIXES = (
    ".bat", ".c", ".cjs", ".class", ".cpp", ".cs", ".dart", ".dll", ".exe", ".go", ".hs", ".jar", ".java", ".jl", ".js",
    ".kts", ".lua", ".mjs", ".php", ".pl", ".ps1", ".py", ".pyc", ".pyz", ".r", ".rb", ".rs", ".scala", ".sh", ".so",
    ".swift", ".ts", ".wasm",
)  # fmt: skip
_LOG_SUFFIX = ".log"


class _HashedFile(NamedTuple):
    path: Path
    is_code: bool
    size_and_time: tuple[int, int] | None
    hash: str


class FileChanges(NamedTuple):
    """The names of a bot's files that have changed since they were hashed."""

    code: list[str]
    outputs: list[str]  # any other file that changes is taken to be one that the bot writes


class BotFiles:
    """The files of one bot, as they were when this was made. Each is known by the name that the command gives it."""

    def __init__(self, program: str | None, arguments: Iterable[str]) -> None:
        self._files: dict[str, _HashedFile] = {}
        if program and (program_path := shutil.which(program)):
            self._add(program, Path(program_path), is_code=True)
        for argument in arguments:
            _, _, flag_value = argument.partition("=")  # as in --weights=net.bin
            for name in argument, flag_value:
                suffix = Path(name).suffix.lower()
                if os.path.isfile(name) and suffix != _LOG_SUFFIX:  # noqa: PTH113 - Path.is_file refuses some text
                    self._add(name, Path(name), is_code=suffix in _CODE_SUFFIXES)

    def _add(self, name: str, path: Path, is_code: bool) -> None:
        size_and_time = _size_and_time(path)
        if file_hash := _hash_file(path):
            self._files.setdefault(clean_text(name), _HashedFile(path, is_code, size_and_time, file_hash))

    @property
    def hashes(self) -> dict[str, str]:
        return {name: file.hash for name, file in self._files.items()}

    def keep_only(self, names: Iterable[str]) -> None:
        """Forget every other file."""
        self._files = {name: self._files[name] for name in names}

    def find_changes(self) -> FileChanges:
        """Return the files that have changed. Those that are not code are no longer counted as part of the bot."""
        changes = FileChanges([], [])
        for name, file in list(self._files.items()):
            size_and_time = _size_and_time(file.path)
            if size_and_time == file.size_and_time:
                continue
            if not file.is_code:
                changes.outputs.append(name)
                del self._files[name]
            elif _hash_file(file.path) == file.hash:
                self._files[name] = file._replace(size_and_time=size_and_time)
            else:
                changes.code.append(name)
        return changes

    def tags(self, side: int) -> dict[str, str]:
        """Return the tag XHash or OHash, with one hash of all the files, and XFiles or OFiles, with that of each."""
        if not self._files:
            return {}
        joint_hash = hashlib.sha256(" ".join(self.hashes.values()).encode()).hexdigest()[:_HASH_DIGITS]
        listing = shlex.join(f"{name}={file_hash}" for name, file_hash in self.hashes.items())
        return {f"{SIDES[side]}Hash": joint_hash, f"{SIDES[side]}Files": listing}


def recorded_hashes(tags: Mapping[str, str], side: int) -> dict[str, str]:
    """Return the hash of each file by its name, from the tags that `BotFiles.tags` gave to a game."""
    listing = tags.get(f"{SIDES[side]}Files", "")
    try:
        entries = shlex.split(listing)
    except ValueError:  # the tag has been edited, and will match no file
        entries = [listing]
    return {name: file_hash for name, _, file_hash in (entry.rpartition("=") for entry in entries)}


def _size_and_time(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def _hash_file(path: Path) -> str | None:
    """Return the start of a file's SHA-256, or None if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_HASH_DIGITS]
    return None
