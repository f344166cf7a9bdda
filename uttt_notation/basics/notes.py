"""Remarks for the user about what was assumed, passed over or lost."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .errors import ReadWarning


class Note(NamedTuple):
    """A remark about one file. Remarks of one kind share a `key`."""

    file: str
    key: str
    message: str


class Notes:
    """Of the remarks with the same key only the first is kept, and passed to `tell`."""

    MAX_NOTES = 100

    def __init__(self, on_note: Callable[[str], None] | None = None) -> None:
        self.messages: dict[str, str] = {}
        self._on_note = on_note

    def add(self, key: str, message: str) -> None:
        if key not in self.messages and len(self.messages) < self.MAX_NOTES:
            self.messages[key] = message
            if self._on_note:
                self._on_note(message)


def warn_caller(message: str) -> None:
    """Issue a ReadWarning that points at the line of the user's program which called this library."""
    package_folder = str(Path(__file__).parents[1])
    frame = sys._getframe()
    stack_level = 1
    while frame.f_back and frame.f_code.co_filename.startswith(package_folder):
        frame = frame.f_back
        stack_level += 1
    warnings.warn(message, ReadWarning, stacklevel=stack_level)
