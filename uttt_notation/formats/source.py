"""Opens a file or standard input as bytes or lines, whatever its compression, encoding and line ends."""

import codecs
import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from .. import limits
from ..errors import ReadError
from ..options import Notes, Options
from .compression import compression_of, decompressed, without_compression

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEAD = 1 << 16
STDIN = "<stdin>"
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
_MARKS = ((b"\xff\xfe\0\0", "utf-32"), (b"\0\0\xfe\xff", "utf-32"), (b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16"))


class _Joined(io.RawIOBase):
    """Some bytes, and then whatever `more` gives until it gives nothing."""

    def __init__(self, first: bytes, more: Callable[[int], bytes]) -> None:
        self._waiting, self._more = memoryview(first), more

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        if not self._waiting:
            self._waiting = memoryview(self._more(len(view)))
        size = min(len(view), len(self._waiting))
        view[:size], self._waiting = self._waiting[:size], self._waiting[size:]
        return size


def joined(first: bytes, more: Callable[[int], bytes]) -> IO[bytes]:
    return io.BufferedReader(_Joined(first, more), HEAD)


class Source:
    """One open input. `stream` is at its start and, for text, is UTF-8 (or Windows-1252) with no byte-order mark."""

    def __init__(self, name: str, stream: IO[bytes], options: Options, notes: Notes, head: bytes = b"") -> None:
        self.name = name
        self.stream = stream
        self.options = options
        self.notes = notes
        self.head = head
        self.path: Path | None = None  # set if `stream` is the file itself, so that it can be read in ranges
        self.damage: list[str] = []  # filled when a compressed stream ends early
        self.failure: ReadError | None = None
        self.odd_encoding: str | None = None
        self.progress: Callable[[], int] = lambda: 0  # bytes read of the file on disk
        self._characters = self._lines = 0

    @property
    def extension(self) -> str:
        return Path(without_compression(self.name)).suffix.lower()

    @cached_property
    def head_text(self) -> str:
        return re.sub("\r\n?", "\n", self.head.decode("utf-8", "surrogateescape")).translate(_WINDOWS_1252)

    def error(self, cause: str, line: int | None = None) -> ReadError:
        return ReadError(f"{self.name}{f':{line}' if line else ''}: {cause}")

    def ignore(self, text: str) -> None:
        """Tell the user, once, that text outside the games was passed over."""
        self.loose_line()
        self.notes.add("prose", f"text outside the games is ignored, such as {text.strip()[:60]!r}")

    def loose_line(self) -> None:
        self._lines += limits.LOOSE_LINE - 1

    def not_read(self, field: str) -> None:
        self.notes.add(f"field {field}", f"the field {field[:40]!r} is not read")

    @cached_property
    def _text(self) -> IO[str]:
        return io.TextIOWrapper(self.stream, "utf-8", "surrogateescape")

    def read_text(self, size: int) -> str:
        return self._counted(self._text.read(size))

    def lines(self) -> Iterator[str]:
        """Each line with its "\\n". One that is longer than a game may be is cut off just past that length."""
        readline, most = self._text.readline, limits.GAME_BYTES + 1
        while line := readline(most):
            self._lines += 1
            rest = line = self._counted(line)
            while len(rest) == most and rest[-1] != "\n":
                rest = self._counted(readline(most))
            yield line

    def game_ended(self) -> None:
        self._characters = self._lines = 0

    def _counted(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > limits.SEARCH_BYTES or self._lines > limits.SEARCH_LINES:
            raise self.error(
                f"too large: no game ends within {limits.SEARCH_BYTES // limits.MIB} MiB "
                f"or {limits.SEARCH_LINES:,} lines (fewer of loose text), so the rest of the file is not read"
            )
        if text.isascii() or not _STRAY_BYTE.search(text):
            return text
        self.notes.add("encoding", "the text is not UTF-8, and is read as Windows-1252")
        return text.translate(_WINDOWS_1252)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes as a real file, for the formats whose index is at their end."""
        if self.path:
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            while block := self.stream.read(limits.MIB):
                copy.write(block)
                if copy.tell() > limits.SPOOL_BYTES:
                    raise self.error(
                        f"too large to read through a pipe or archive (over {limits.SPOOL_BYTES // limits.MIB} MiB); "
                        "save it as a plain file"
                    )
            if self.damage:
                raise self.error(self.damage[0])
            copy.seek(0)
            yield copy


@contextmanager
def open_source(name: str, options: Options, notes: Notes) -> Iterator[Source]:
    """Open a path, or "-". Raises ReadError."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            source = _unwrap(name, file, options.for_file(name, notes), notes, stack)
        except OSError as error:
            raise ReadError(f"{name}: {error.strerror or error}") from None
        yield source


def text_source(text: str, options: Options, notes: Notes) -> Source:
    data = text.removeprefix("\ufeff").encode("utf-8", "replace")
    return Source("<text>", io.BytesIO(data), options, notes, data[:HEAD])


def _unwrap(name: str, file: IO[bytes], options: Options, notes: Notes, stack: ExitStack) -> Source:
    on_disk = name != "-" and Path(name).is_file()
    source = Source(STDIN if name == "-" else name, file, options, notes, file.read(HEAD))
    more: Callable[[int], bytes] = file.read
    if on_disk:
        source.progress = file.tell
    if compression := compression_of(source.head):
        more = decompressed(compression, joined(source.head, more), source.damage, stack)
        source.head, on_disk = _read_head(b"", more), False
    if encoding := _wide_encoding(source.head):
        more = _transcoded(joined(source.head, more), encoding, source.damage)
        source.head, source.odd_encoding, on_disk = _read_head(b"", more), encoding.upper(), False
    skipped = 0
    if source.head.startswith(codecs.BOM_UTF8):
        source.head, source.odd_encoding, skipped = source.head[3:], "UTF-8 with a byte-order mark", 3
    if on_disk:
        source.path = Path(name)
        file.seek(skipped)
    else:
        source.stream = joined(source.head, more)
    return source


def _read_head(head: bytes, more: Callable[[int], bytes]) -> bytes:
    while len(head) < HEAD and (block := more(HEAD)):
        head += block
    return head


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[:200:2], head[1:200:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if 2 * zeros.count(0) > len(zeros) > 1 and not letters.count(0):
            return encoding
    return None


def _transcoded(stream: IO[bytes], encoding: str, damage: list[str]) -> Callable[[int], bytes]:
    text = io.TextIOWrapper(stream, encoding, newline="")

    def more(size: int) -> bytes:
        try:
            return b"" if damage else text.read(min(size, 2048)).encode()
        except UnicodeError as error:
            damage.append(f"the {encoding.upper()} text is damaged or cut off ({getattr(error, 'reason', error)})")
            return b""

    return more
