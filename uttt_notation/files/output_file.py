"""Writes output files so that they appear whole or not at all, and never replace an input."""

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

_DOCUMENT_EXTENSIONS = (
    ".doc", ".docx", ".gif", ".htm", ".html", ".jpeg", ".jpg", ".odp", ".ods", ".odt", ".pdf", ".png", ".pptx", ".rtf",
    ".svg", ".tex", ".webp", ".xls", ".xlsx", ".xml", ".zip",
)  # fmt: skip
_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


def check_not_a_document_name(output: str, content: str) -> None:
    """Raise UtttError if `output` is named like a document or a picture. `content` says what it would really be."""
    if file_extension(output) in _DOCUMENT_EXTENSIONS:
        raise UtttError(f"{output}: this would be {content}, and not the kind of file that its name says")


def check_not_an_input(output: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """Raise UtttError if `output` is the same file as one of the `inputs`, even under another name.

    The name "-" stands for whichever file the shell has connected to standard output or input.
    """
    with suppress(OSError):
        output_status = os.fstat(_STANDARD_OUTPUT) if output == "-" else Path(output).stat()
        if not stat.S_ISREG(output_status.st_mode):
            return
        for name in inputs:
            input_status = os.fstat(_STANDARD_INPUT) if name == "-" else Path(name).stat()
            if os.path.samestat(input_status, output_status):
                raise UtttError(f"{name}: the output is this input, which is never overwritten; choose another name")


@contextmanager
def atomic_write(output: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a temporary file beside `output`, and rename it to `output` when the block ends without an exception.

    The data is compressed if the name ends in .gz or the like. A device or a pipe cannot be replaced, so it is written
    directly. Raises UtttError if the file cannot be written.
    """
    path = Path(output)
    compression = compression_suffix(path.name).removeprefix(".")
    try:
        is_device = path.exists() and not path.is_file()
        temporary_path = path.resolve().parent / f".{path.name[:100]}.{os.urandom(4).hex()}.part"
        safe_file: Any = safer.open(path, "wb", temp_file=str(temporary_path), enabled=not is_device)
        with safe_file as file:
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
