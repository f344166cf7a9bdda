"""One open input, as a format's reader sees it."""

import io
import re
import shlex
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..basics.errors import ReadError, file_error
from ..basics.notes import Notes
from ..files.input_file import HEAD_BYTES, InputFile, file_extension
from ..files.text_stream import TextStream
from ..referee.read_settings import ReadSettings

# A comment after a move, or on a line of its own. It may quote any other format.
_COMMENT = re.compile(r"(?<=[0-9!?)\]])\s*+\{[^}]*+\}|(?m:^[ \t]*+;.*)")


class Source:
    def __init__(self, opened: InputFile, options: ReadSettings, notes: Notes | None = None) -> None:
        self.input = opened
        self.name = opened.name
        self.extension = file_extension(opened.name)
        self.options = options
        self.notes = notes or Notes()
        self.empty_error: ReadError | None = None  # what to say if it proves to hold no games
        self.tag_of: dict[str, str] = {}  # for the keys of JSON games, where their values have shown it

    @cached_property
    def text(self) -> TextStream:
        return TextStream(self.input, self.options.encoding, self.notes)

    @property
    def is_text(self) -> bool:
        """Whether it is being read as text."""
        return "text" in self.__dict__

    @cached_property
    def head(self) -> str:
        """The start of the text, to tell its format and layout by. Ask for it before reading."""
        return self.text.buffer[:HEAD_BYTES].decode(errors="ignore")

    @cached_property
    def uncommented_head(self) -> str:
        return _COMMENT.sub(" ", self.head) if "{" in self.head or ";" in self.head else self.head

    def error(self, cause: str, line: int | None = None) -> ReadError:
        return file_error(self.name, cause, line)

    def columns_flag(self, columns: Mapping[str, str]) -> str:
        """Quoted so that a shell takes the headings as text."""
        return "--columns " + shlex.quote(",".join(f"{name}={heading[:40]}" for name, heading in columns.items()))

    def ignore(self, text: str) -> None:
        """Tell the user, once, that text outside the games was passed over."""
        if self.is_text:
            self.text.count_loose_line()
        self.notes.add("prose", f"text outside the games is ignored, such as {text.strip()[:60]!r}")

    def not_read(self, field: Any) -> None:
        self.notes.add(f"field {field}", f"the field {str(field)[:40]!r} is not read")


def text_input(text: str, name: str = "<text>") -> InputFile:
    """A string as if it were a file in UTF-8."""
    return InputFile(name, io.BytesIO(text.encode(errors="replace")))
