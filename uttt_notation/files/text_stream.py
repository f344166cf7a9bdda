"""A text file as UTF-8 with LF line ends, to be read a line at a time or handed to the kernel as it is."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..basics import limits
from ..basics.errors import file_error
from ..basics.notes import Notes
from .input_file import HEAD_BYTES, InputFile

BLOCK_BYTES = 4 * limits.MIB
# Left free, charset_normalizer takes Western text for Central European.
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# The É’ of JOSÉ’S in Windows-1252 happens to be valid UTF-8, for a phonetic sign.
_CAPITAL_AND_APOSTROPHE = re.compile(rb"(?<=[A-Za-z])[\xc8-\xdf]\x92")
_HIGH_BYTES = bytes(range(128, 256))

# A byte that does not decode becomes a lone surrogate, which then shows where the text stops being good.
codecs.register_error("uttt-mark", lambda error: ("\udc80", getattr(error, "end", 0)))


class TextLine(NamedTuple):
    """A line with its end. `indent` characters of it were read before."""

    number: int
    text: str
    indent: int = 0


def _encoding_of(block: bytes) -> str:
    """What is valid as UTF-8 is taken for it, since charset_normalizer ranks it lower for names such as MCTSα."""
    from charset_normalizer import from_bytes

    rest, found = _CAPITAL_AND_APOSTROPHE.subn(b"", block)
    if found and rest.isascii():
        return "cp1252"
    allowed = [*_NARROW, *_WIDE] if b"\0" in block else _NARROW
    readings = from_bytes(block, cp_isolation=allowed, threshold=10, preemptive_behaviour=False)
    ranked = sorted(readings, key=lambda reading: reading.encoding != "utf_8" or b"\0" in block[:4])
    return ranked[0].encoding if ranked else "utf_8"


class TextStream:
    """`buffer[at:]` is the text that is decoded and not yet read, and `line` the number of its first line."""

    def __init__(self, opened: InputFile, encoding: str | None, notes: Notes) -> None:
        self.buffer = b""
        self.position = 0
        self.line = 1
        self.indent = 0
        self.is_last = False  # nothing follows the buffer
        self.is_undecodable = False
        self.irregularities: dict[str, str] = {}  # how the file differs from UTF-8 with LF
        self._input = opened
        self._notes = notes
        self._decoder = encoding and codecs.getincrementaldecoder(encoding)("uttt-mark")
        self._encoding = encoding
        self._after_cr = False
        self._bytes_searched = self._lines_searched = 0
        self.fill(HEAD_BYTES)

    @property
    def has_more(self) -> bool:
        return self.position < len(self.buffer) or not self.is_last

    def fill(self, size: int | None = None) -> None:
        """Add a block of the file to the buffer."""
        is_first, size = size is not None, size or BLOCK_BYTES
        block = self._input.read(size)
        self.is_last = len(block) < size
        if is_first and not self._decoder and not self.is_last and not block.isascii():
            block += self._input.read(BLOCK_BYTES)  # more to tell the encoding by
        block = self._with_line_feeds(self._as_utf_8(block, is_first))
        self.buffer = self.buffer[self.position :] + block.replace(b"\0", "\ufffd".encode())
        self.position = 0

    def _as_utf_8(self, block: bytes, is_first: bool) -> bytes:
        """ASCII is the same in most encodings, so the first block with anything else decides."""
        if not self._decoder:
            is_wide = is_first and b"\0" in block[:4]
            if block.isascii() and not is_wide:
                return block
            self._choose_encoding(block if self.is_last or is_wide else block.rstrip(_HIGH_BYTES))
        assert self._decoder
        text = self._decoder.decode(block, self.is_last)
        if is_first and text.startswith("\ufeff"):
            text = text[1:]
            self.irregularities["mark"] = "the file starts with a byte-order mark"
        try:
            return text.encode()
        except UnicodeEncodeError as error:
            return self._stop_at(text[: error.start])

    def _choose_encoding(self, block: bytes) -> None:
        self._encoding = _encoding_of(block)
        self._decoder = codecs.getincrementaldecoder(self._encoding)("uttt-mark")
        if self._encoding != "utf_8":
            name = "Windows-1252" if self._encoding == "cp1252" else self._encoding.upper().replace("_", "-")
            self.irregularities["encoding"] = f"the file is {name}, not UTF-8"
            self._notes.add("encoding", f"the text is not UTF-8, and is read as {name}; --encoding names another")

    def _stop_at(self, good: str) -> bytes:
        line = self.line + self.buffer.count(b"\n", self.position) + good.count("\n")
        name = codecs.lookup(self._encoding or "").name
        cause = f"this line is not {name} text, so the rest is not read; name the file's encoding with --encoding"
        self._input.damage = self._input.damage or file_error(self._input.name, cause, line)
        self.is_last = self.is_undecodable = True
        return good.encode()

    def _with_line_feeds(self, block: bytes) -> bytes:
        if self._after_cr:
            block = block.removeprefix(b"\n")
        self._after_cr = block.endswith(b"\r")
        if b"\r" not in block:
            return block
        self.irregularities["line ends"] = "lines end with CR or CR LF, not LF"
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def skip(self, size: int, lines: int) -> None:
        """Go past some of the buffer that the kernel has read."""
        line_start = self.buffer.rfind(b"\n", self.position, self.position + size) + 1
        self.indent = (0 if line_start else self.indent) + self.position + size - (line_start or self.position)
        self.position += size
        self.line += lines
        self._count(size, lines)

    def read_line(self) -> TextLine | None:
        """A line that is longer than a game may be is cut off just past that length."""
        searched = 0
        while not (end := self.buffer.find(b"\n", self.position + searched) + 1) and not self.is_last:
            searched = len(self.buffer) - self.position
            if searched > limits.GAME_BYTES + BLOCK_BYTES:
                self._count(searched - limits.GAME_BYTES - 1, 0)
                self.buffer, searched = (
                    self.buffer[self.position : self.position + limits.GAME_BYTES + 1],
                    limits.GAME_BYTES + 1,
                )
                self.position = 0
            self.fill()
        data = self.buffer[self.position : end or None]
        line = TextLine(self.line, data.decode(errors="replace"), self.indent)
        self.position += len(data)
        self.line += bool(end)
        self.indent = 0
        self._count(len(data), 1)
        return line if data else None

    def unread(self, line: TextLine) -> None:
        """Put back what was read last, from this line on."""
        data = line.text.encode()
        if self.position >= len(data) and self.buffer.startswith(data, self.position - len(data)):
            self.position -= len(data)
        else:
            self.buffer, self.position = data + self.buffer[self.position :], 0
        self.line, self.indent = line.number, line.indent

    def lines(self) -> Iterator[str]:
        """All further lines, faster than one at a time."""
        while line := self.read_line():
            yield line.text
            end = self.buffer.rfind(b"\n", self.position, self.position + HEAD_BYTES) + 1
            if end:
                texts = io.StringIO(self.buffer[self.position : end].decode(), "\n").readlines()
                self.skip(end - self.position, len(texts))
                yield from texts

    def mark_game_end(self) -> None:
        self._bytes_searched = self._lines_searched = 0

    def count_loose_line(self, times: int = 1) -> None:
        """A line that has to be told from prose takes longer to read."""
        self._lines_searched += times * limits.LOOSE_LINE - 1

    def _count(self, size: int, lines: int) -> None:
        if self._bytes_searched > limits.SEARCH_BYTES or self._lines_searched > limits.SEARCH_LINES:
            raise file_error(
                self._input.name,
                f"too large: no game ends within {limits.SEARCH_BYTES // limits.MIB} MiB "
                f"or {limits.SEARCH_LINES:,} lines (fewer of loose text), so the rest of the file is not read",
            )
        self._bytes_searched += size
        self._lines_searched += lines
