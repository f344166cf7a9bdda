"""Opens a file or standard input for reading as bytes, and decompresses it if necessary."""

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

# This much of the start of a file, its "head", is read at once and used to detect its format.
HEAD_BYTES = 1 << 16
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def display_name(path: str) -> str:
    """Return what messages and tables call a file."""
    return "<stdin>" if path == "-" else clean_text(path)


def compression_suffix(name: str) -> str:
    """Return the suffix that says how a file is compressed, such as ".gz", or "" if it has none."""
    return "." + name.rpartition(".")[2].lower() if name.lower().endswith(COMPRESSIONS) else ""


def file_extension(name: str) -> str:
    """Return a file's extension in lower case, ignoring any compression: "Games.UPGN.gz" gives ".upgn"."""
    _, dot, suffix = name.lower().removesuffix(compression_suffix(name)).rpartition(".")
    return dot + suffix if dot and suffix.isalnum() else ""


class InputFile:
    """The bytes of one open input. `head` is their start, which can be looked at without using it up.

    `file` is the file on disk, if there is one. `stream` is that same object unless the file is compressed. No more
    than `size` bytes are read.

    If a compressed file is damaged, its bytes just end early and the error is put in `damage`. That way the games
    before the damage are not lost.
    """

    def __init__(self, name: str, stream: Any, file: IO[bytes] | None = None, size: int = sys.maxsize) -> None:
        self.name = name
        self.stream = stream
        self.file = file
        self.damage: ReadError | None = None
        self._bytes_left = size
        self._buffered = b""
        self.head = self.read(HEAD_BYTES)
        self._buffered = self.head

    @property
    def is_plain_file(self) -> bool:
        """Whether this is an uncompressed file on disk, which can be read in any order."""
        return self.stream is self.file

    def bytes_read(self) -> int:
        """Return how many bytes of the file on disk have been read."""
        return self.file.tell() if self.file else 0

    def read(self, size: int) -> bytes:
        """Return the next `size` bytes, or fewer at the end. The first call may return more: all of `head`."""
        blocks = [self._buffered] if self._buffered else []
        wanted = size - len(self._buffered)
        self._buffered = b""
        while wanted > 0 and self._bytes_left:
            block = self._read_block(min(wanted, self._bytes_left))
            blocks.append(block)
            wanted -= len(block)
            self._bytes_left = self._bytes_left - len(block) if block else 0
        return b"".join(blocks)

    def _read_block(self, size: int) -> bytes:
        if self.is_plain_file:
            return bytes(self.stream.read1(size))
        try:
            # A damaged block is lost whole, so the blocks are kept small.
            return bytes(self.stream.read1(min(size, HEAD_BYTES)))
        except EOFError:
            cause = "the archive is cut off; only the games before the cut were read"
        except Exception as error:  # Each kind of compression has an exception class of its own.
            cause = f"the archive is damaged ({error}); only the games before the damage were read"
        self.damage = file_error(self.name, cause)
        return b""

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Provide the bytes as a real file, for formats that have their index at the end.

        Input from a pipe or a compressed file is copied to a temporary file. Raises ReadError if it is too large for
        that, or damaged.
        """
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
def open_input(path: str, name: str | None = None, byte_range: range | None = None) -> Iterator[InputFile]:
    """Open a file, or standard input if `path` is "-". Raises ReadError if it cannot be read.

    Messages call the file `name`, or else by its path. `byte_range` limits reading to part of an uncompressed file.
    """
    name = name or display_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else _open_without_name(path) as file:
            is_on_disk = path != "-" and file.seekable()
            yield _decompress(name, file, file if is_on_disk else None, byte_range)
    except OSError as error:
        raise file_error(name, error.strerror or str(error)) from None


def read_small_file(path: str) -> InputFile | None:
    """Read a whole file into memory. Returns None unless it is a small, ordinary file that can be read."""
    # This runs for each of many small files, and pathlib would take longer than reading the file does.
    with suppress(OSError, ReadError):
        status = os.stat(path)  # noqa: PTH116
        if path != "-" and stat.S_ISREG(status.st_mode) and status.st_size < HEAD_BYTES:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                content = io.BytesIO(file.read(HEAD_BYTES))
            return _decompress(display_name(path), content, content)
    return None


def _decompress(name: str, file: IO[bytes], on_disk: IO[bytes] | None, byte_range: range | None = None) -> InputFile:
    # xopen detects compression from the first bytes. A .zst file is recognised by its extension instead, because a
    # skippable frame may come before its magic number.
    stream: Any = xopen(file, "rb", threads=0, format="zst" if compression_suffix(name) == ".zst" else None)
    if isinstance(stream, gzip.GzipFile):
        # xopen's own gzip reader would drop the last games of a file that is cut off.
        stream = gzip.GzipFile(fileobj=file)
    if byte_range:
        file.seek(byte_range.start)
    return InputFile(name, stream, on_disk, len(byte_range) if byte_range else sys.maxsize)


def _open_without_name(path: str) -> Any:
    """Open a file so that xopen cannot see its name. Browsers often unpack a download but leave .gz on its name."""
    return os.fdopen(os.open(path, _READ_ONLY), "rb")
