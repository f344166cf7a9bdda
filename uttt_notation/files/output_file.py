"""Output files that appear whole or not at all."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import safer
from xopen import xopen

from ..basics.errors import UtttError
from .input_file import compression_suffix, file_extension

# Names that promise a document or a picture.
_DOCUMENTS = (
    ".doc", ".docx", ".gif", ".htm", ".html", ".jpeg", ".jpg", ".odp", ".ods", ".odt", ".pdf", ".png", ".pptx", ".rtf",
    ".svg", ".tex", ".webp", ".xls", ".xlsx", ".xml", ".zip",
)  # fmt: skip


def check_not_a_document_name(output: str, content: str) -> None:
    """Raises UtttError if the name would make other programs take `content` for something else."""
    if file_extension(output) in _DOCUMENTS:
        raise UtttError(f"{output}: this would be {content}, and not the kind of file that its name says")


def check_not_an_input(output: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """Raises UtttError if `output` is one of the inputs under any name. "-" is the file behind a standard stream."""
    with suppress(OSError):
        written = os.fstat(1) if output == "-" else Path(output).stat()
        for name in inputs if stat.S_ISREG(written.st_mode) else ():
            if os.path.samestat(os.fstat(0) if name == "-" else Path(name).stat(), written):
                raise UtttError(f"{name}: the output is this input, which is never overwritten; choose another name")


@contextmanager
def atomic_write(output: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write beside `output`, compressed if its name says so, and rename at the end. An error keeps the old file."""
    path = Path(output)
    compression = compression_suffix(path.name).removeprefix(".")
    try:
        is_device = path.exists() and not path.is_file()  # or a pipe, which cannot be replaced either
        draft = path.resolve().parent / f".{path.name[:100]}.{os.urandom(4).hex()}.part"
        opened: Any = safer.open(path, "wb", temp_file=str(draft), enabled=not is_device)
        with opened as file:
            if compression:
                with xopen(file, "wb", compresslevel=6, threads=0, format=compression) as stream:
                    yield stream
            else:
                yield file
            file.flush()
            if not is_device:
                os.fsync(file.fileno())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UtttError(f"{output}: cannot be written: {error.strerror or error}") from None
