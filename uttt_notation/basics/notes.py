"""Remarks for the user about what was assumed, passed over or lost."""

from collections.abc import Callable
from typing import NamedTuple


class Note(NamedTuple):
    """A remark about one file. Remarks of one kind share a `key`."""

    file: str
    key: str
    message: str


class Notes:
    """Of the remarks with the same key only the first is kept, and passed to `tell`."""

    MOST = 100

    def __init__(self, tell: Callable[[str], None] | None = None) -> None:
        self.said: dict[str, str] = {}
        self._tell = tell

    def add(self, key: str, message: str) -> None:
        if key not in self.said and len(self.said) < self.MOST:
            self.said[key] = message
            if self._tell:
                self._tell(message)
