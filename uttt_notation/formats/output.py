"""Output files that appear whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import UtttError
from .compression import compressing, compression_named


def refuse_inputs(output: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """Raises UtttError if `output` is one of the inputs under any name. "-" is the file behind a standard stream."""
    with suppress(OSError):
        written = os.fstat(1) if output == "-" else Path(output).stat()
        for name in inputs if stat.S_ISREG(written.st_mode) else ():
            if os.path.samestat(os.fstat(0) if name == "-" else Path(name).stat(), written):
                raise UtttError(f"{name}: the output is this input, which is never overwritten; choose another name")


@contextmanager
def whole_file(output: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write beside `output`, compressed if its name says so, and rename at the end. An error keeps the old file."""
    try:
        with ExitStack() as stack:
            path = Path(output)
            # A device or a pipe cannot be replaced.
            special = path.exists() and not path.is_file()
            stream = stack.enter_context(path.open("wb") if special else _replacing(path.resolve()))
            suffix = compression_named(path.name)
            yield stack.enter_context(compressing(suffix, stream)) if suffix else stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UtttError(f"{output}: cannot be written: {error.strerror or error}") from None


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
