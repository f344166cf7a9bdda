"""Opens a file or standard input as bytes, whatever its compression."""

import gzip
import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO, Any

from xopen import xopen

from ..basics import limits
from ..basics.errors import ReadError, file_error
from ..basics.text import clean_text

HEAD_BYTES = 1 << 16
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def display_name(path: str) -> str:
    """What messages and tables call a file."""
    return "<stdin>" if path == "-" else clean_text(path)


def compression_suffix(name: str) -> str:
    """The suffix that says how a file is compressed, or ""."""
    return "." + name.rpartition(".")[2].lower() if name.lower().endswith(COMPRESSIONS) else ""


def file_extension(name: str) -> str:
    """A file's suffix in lower case, before that of any compression."""
    _, dot, suffix = name.lower().removesuffix(compression_suffix(name)).rpartition(".")
    return dot + suffix if dot and suffix.isalnum() else ""


class InputFile:
    """The bytes of one file. Damage ends them early and is put in `damage`, so that what came before is not lost.

    `file` is the file on disk, if there is one; `stream` is that same file unless it is compressed.
    """

    def __init__(self, name: str, stream: Any, file: IO[bytes] | None = None, size: int = sys.maxsize) -> None:
        self.name = name
        self.stream = stream
        self.file = file
        self.damage: ReadError | None = None
        self._left = size
        self._unread = b""
        self.head = self._unread = self.read(HEAD_BYTES)

    @property
    def is_plain_file(self) -> bool:
        return self.stream is self.file

    def bytes_read(self) -> int:
        """How many bytes of the file on disk have been read."""
        return self.file.tell() if self.file else 0

    def read(self, size: int) -> bytes:
        """That many bytes, but at least the head, and fewer only at the end."""
        blocks = [self._unread] if self._unread else []
        wanted = size - len(self._unread)
        self._unread = b""
        while wanted > 0 and self._left:
            block = self._next_block(min(wanted, self._left))
            blocks.append(block)
            wanted -= len(block)
            self._left = self._left - len(block) if block else 0
        return b"".join(blocks)

    def _next_block(self, size: int) -> bytes:
        if self.is_plain_file:
            return bytes(self.stream.read1(size))
        try:
            return bytes(self.stream.read1(min(size, HEAD_BYTES)))
        except EOFError:
            cause = "the archive is cut off; only the games before the cut were read"
        except Exception as error:  # each compression has an error class of its own
            cause = f"the archive is damaged ({error}); only the games before the damage were read"
        self.damage = file_error(self.name, cause)
        return b""

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes as a real file, for the formats whose index is at their end."""
        if self.is_plain_file:
            self.stream.seek(0)
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            while block := self.read(limits.MIB):
                copy.write(block)
                if copy.tell() > limits.SPOOL_BYTES:
                    cause = f"too large to read through a pipe or archive (over {limits.SPOOL_BYTES // limits.MIB} MiB)"
                    raise file_error(self.name, f"{cause}; save it as a plain file")
            if self.damage:
                raise self.damage
            copy.seek(0)
            yield copy


@contextmanager
def open_input(path: str, name: str | None = None, part: range | None = None) -> Iterator[InputFile]:
    """Open a path or "-", or just a `part` of a plain file. Raises ReadError."""
    name = name or display_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else _open_unnamed(path) as file:
            yield _input(name, file, file if path != "-" and file.seekable() else None, part)
    except OSError as error:
        raise file_error(name, error.strerror or str(error)) from None


def read_small_file(path: str) -> InputFile | None:
    """A file in memory, if it is one on disk that is small and can be read."""
    with suppress(OSError, ReadError):
        status = os.stat(path)  # noqa: PTH116 - pathlib takes longer than reading the file does
        if path != "-" and stat.S_ISREG(status.st_mode) and status.st_size < HEAD_BYTES:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                content = io.BytesIO(file.read(HEAD_BYTES))
            return _input(display_name(path), content, content)
    return None


def _input(name: str, file: IO[bytes], on_disk: IO[bytes] | None, part: range | None = None) -> InputFile:
    # Zstandard may start with frames to skip, so it alone is told by its name and not by its content.
    stream: Any = xopen(file, "rb", threads=0, format="zst" if compression_suffix(name) == ".zst" else None)
    if isinstance(stream, gzip.GzipFile):  # xopen's own reader drops the last games of a cut-off file
        stream = gzip.GzipFile(fileobj=file)
    if part:
        file.seek(part.start)
    return InputFile(name, stream, on_disk, len(part) if part else sys.maxsize)


def _open_unnamed(path: str) -> Any:
    """xopen would believe a name, and browsers often save a .gz already unpacked."""
    return os.fdopen(os.open(path, _READ_ONLY), "rb")
