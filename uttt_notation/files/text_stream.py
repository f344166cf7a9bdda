"""Presents a text file as UTF-8 with LF line ends, whatever its own encoding and line ends are.

A reader can take the text a line at a time, or hand the buffer straight to the C kernel.
"""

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
# The encodings to choose from. Given a free choice, charset_normalizer takes Western text for Central European.
_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# The É’ of JOSÉ’S in Windows-1252 happens to be valid UTF-8 too, where it is a phonetic symbol.
_CAPITAL_AND_APOSTROPHE = re.compile(rb"(?<=[A-Za-z])[\xc8-\xdf]\x92")
_NON_ASCII_BYTES = bytes(range(128, 256))
# This error handler turns a byte that cannot be decoded into a lone surrogate. Encoding the text as UTF-8 then fails
# at that very place, which shows where the good text ends.
_MARK_BAD_BYTE = "uttt-mark"
codecs.register_error(_MARK_BAD_BYTE, lambda error: ("\udc80", getattr(error, "end", 0)))


class TextLine(NamedTuple):
    """One line with its line end. If its first `indent` characters were read earlier, `text` is the rest."""

    number: int
    text: str
    indent: int = 0


def _detect_encoding(block: bytes) -> str:
    """Return the encoding of a block of text.

    Valid UTF-8 is always taken as that, because charset_normalizer ranks it lower for names such as MCTSα.
    """
    from charset_normalizer import from_bytes

    rest, match_count = _CAPITAL_AND_APOSTROPHE.subn(b"", block)
    if match_count and rest.isascii():
        return "cp1252"
    candidates = [*_NARROW_ENCODINGS, *_WIDE_ENCODINGS] if b"\0" in block else _NARROW_ENCODINGS
    matches = from_bytes(block, cp_isolation=candidates, threshold=10, preemptive_behaviour=False)
    starts_wide = b"\0" in block[:4]
    ranked = sorted(matches, key=lambda match: match.encoding != "utf_8" or starts_wide)
    return ranked[0].encoding if ranked else "utf_8"


class TextStream:
    """The text of one input, read a block at a time. Without an `encoding`, it is detected.

    `buffer[position:]` is the text that has been decoded but not yet read. It starts `indent` characters into the line
    whose number is `line`.
    """

    def __init__(self, input_file: InputFile, encoding: str | None, notes: Notes) -> None:
        self.buffer = b""
        self.position = 0
        self.line = 1
        self.indent = 0
        self.is_last = False  # whether the buffer reaches the end of the file
        self.is_undecodable = False  # whether the text ends early, at a byte that is wrong for its encoding
        self.irregularities: dict[str, str] = {}  # the ways in which the file differs from UTF-8 with LF
        self._input = input_file
        self._notes = notes
        self._encoding = encoding
        self._decoder = encoding and codecs.getincrementaldecoder(encoding)(_MARK_BAD_BYTE)
        self._ended_with_cr = False
        # How much has been read since the last game ended.
        self._bytes_searched = 0
        self._lines_searched = 0
        self.fill(HEAD_BYTES)

    @property
    def has_more(self) -> bool:
        return self.position < len(self.buffer) or not self.is_last

    def fill(self, first_block_size: int | None = None) -> None:
        """Add the next block of the file to the buffer, and drop the text that has been read."""
        is_first = first_block_size is not None
        size = first_block_size or BLOCK_BYTES
        block = self._input.read(size)
        self.is_last = len(block) < size
        if is_first and not self._decoder and not self.is_last and not block.isascii():
            block += self._input.read(BLOCK_BYTES)  # More text makes the detection of the encoding more reliable.
        block = self._normalise_line_ends(self._to_utf_8(block, is_first))
        self.buffer = self.buffer[self.position :] + block.replace(b"\0", "\ufffd".encode())
        self.position = 0

    def _to_utf_8(self, block: bytes, is_first: bool) -> bytes:
        """Convert a block. ASCII is the same in most encodings, so the first block with anything else decides."""
        if not self._decoder:
            is_wide = is_first and b"\0" in block[:4]
            if block.isascii() and not is_wide:
                return block
            # The block may end in the middle of a character, which would mislead the detection.
            self._choose_encoding(block if self.is_last or is_wide else block.rstrip(_NON_ASCII_BYTES))
        assert self._decoder
        text = self._decoder.decode(block, self.is_last)
        if is_first and text.startswith("\ufeff"):
            text = text[1:]
            self.irregularities["mark"] = "the file starts with a byte-order mark"
        try:
            return text.encode()
        except UnicodeEncodeError as error:
            return self._stop_at_bad_byte(text[: error.start])

    def _choose_encoding(self, block: bytes) -> None:
        self._encoding = _detect_encoding(block)
        self._decoder = codecs.getincrementaldecoder(self._encoding)(_MARK_BAD_BYTE)
        if self._encoding != "utf_8":
            name = "Windows-1252" if self._encoding == "cp1252" else self._encoding.upper().replace("_", "-")
            self.irregularities["encoding"] = f"the file is {name}, not UTF-8"
            message = f"the text is not UTF-8, and is read as {name}; if that is wrong, use --encoding"
            self._notes.add("encoding", message)

    def _stop_at_bad_byte(self, good_text: str) -> bytes:
        """End the file after `good_text`, and record an error that gives the line. Returns that text as UTF-8."""
        line = self.line + self.buffer.count(b"\n", self.position) + good_text.count("\n")
        name = codecs.lookup(self._encoding or "").name
        cause = f"this line is not {name} text, so the rest is not read; name the file's encoding with --encoding"
        self._input.damage = self._input.damage or file_error(self._input.name, cause, line)
        self.is_last = True
        self.is_undecodable = True
        return good_text.encode()

    def _normalise_line_ends(self, block: bytes) -> bytes:
        if self._ended_with_cr:
            block = block.removeprefix(b"\n")  # A CR LF was split between two blocks.
        self._ended_with_cr = block.endswith(b"\r")
        if b"\r" not in block:
            return block
        self.irregularities["line ends"] = "lines end with CR or CR LF, not LF"
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def skip(self, size: int, lines: int) -> None:
        """Move past `size` bytes of the buffer, which the kernel has read and which contain `lines` line ends."""
        end = self.position + size
        last_line_start = self.buffer.rfind(b"\n", self.position, end) + 1
        if last_line_start:
            self.indent = end - last_line_start
        else:
            self.indent += size
        self.position = end
        self.line += lines
        self._count_searched(size, lines)

    def read_line(self) -> TextLine | None:
        """Return the next line, or None at the end of the file.

        A line that is longer than a whole game may be is shortened to just over that length, which bounds the memory.
        """
        searched = 0
        while not (end := self.buffer.find(b"\n", self.position + searched) + 1) and not self.is_last:
            searched = len(self.buffer) - self.position
            if searched > limits.GAME_BYTES + BLOCK_BYTES:
                kept = limits.GAME_BYTES + 1
                self._count_searched(searched - kept, 0)
                self.buffer = self.buffer[self.position : self.position + kept]
                self.position = 0
                searched = kept
            self.fill()
        data = self.buffer[self.position : end or None]
        line = TextLine(self.line, data.decode(errors="replace"), self.indent)
        self.position += len(data)
        self.line += bool(end)
        self.indent = 0
        self._count_searched(len(data), 1)
        return line if data else None

    def unread(self, line: TextLine) -> None:
        """Put back the text that was read last, so that it is read again. `line` has that text and where it starts."""
        data = line.text.encode()
        if self.position >= len(data) and self.buffer.startswith(data, self.position - len(data)):
            self.position -= len(data)
        else:
            self.buffer = data + self.buffer[self.position :]
            self.position = 0
        self.line = line.number
        self.indent = line.indent

    def lines(self) -> Iterator[str]:
        """Yield all the remaining lines. This is faster than calling `read_line` for each."""
        while line := self.read_line():
            yield line.text
            end = self.buffer.rfind(b"\n", self.position, self.position + HEAD_BYTES) + 1
            if end:
                whole_lines = io.StringIO(self.buffer[self.position : end].decode(), "\n").readlines()
                self.skip(end - self.position, len(whole_lines))
                yield from whole_lines

    def mark_game_end(self) -> None:
        """Restart the count of how much has been read without finding a game."""
        self._bytes_searched = 0
        self._lines_searched = 0

    def count_loose_line(self, times: int = 1) -> None:
        """Count the last line as `times` × LOOSE_LINE lines towards the limit on text between games.

        Call this for a line that was slow to read, because it had to be examined to see whether it is moves or prose.
        """
        self._lines_searched += times * limits.LOOSE_LINE - 1

    def _count_searched(self, size: int, lines: int) -> None:
        """Add to what has been read since the last game. Raises ReadError once that is past the limits."""
        if self._bytes_searched > limits.SEARCH_BYTES or self._lines_searched > limits.SEARCH_LINES:
            raise file_error(
                self._input.name,
                f"too large: no game ends within {limits.SEARCH_BYTES // limits.MIB} MiB "
                f"or {limits.SEARCH_LINES:,} lines (fewer if they are prose), so the rest of the file is not read",
            )
        self._bytes_searched += size
        self._lines_searched += lines
