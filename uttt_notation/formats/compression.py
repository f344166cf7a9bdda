"""gzip, bzip2, xz and zstd: recognised by content when reading, and by name when writing."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from typing import IO, cast

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}
_MAGIC = {b"\x1f\x8b": ".gz", b"\xfd7zXZ\0": ".xz", b"\x28\xb5\x2f\xfd": ".zst"}


def compression_of(head: bytes) -> str | None:
    if head[:3] == b"BZh" and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return ".bz2"
    return next((suffix for magic, suffix in _MAGIC.items() if head.startswith(magic)), None)


def compression_named(name: str) -> str | None:
    return next((suffix for suffix in _MODULES if name.lower().endswith(suffix)), None)


def without_compression(name: str) -> str:
    return name[: len(name) - len(compression_named(name) or "")]


def decompressed(suffix: str, stream: IO[bytes], damage: list[str], stack: ExitStack) -> Callable[[int], bytes]:
    """A `read` for the content. Damage ends the content early and is put in `damage`, so that no game is lost."""
    archive = stack.enter_context(import_module(_MODULES[suffix]).open(stream, "rb"))

    def read(size: int) -> bytes:
        try:
            return b"" if damage else cast(bytes, archive.read1(size))
        except EOFError:
            damage.append("the archive is cut off; only the games before the cut were read")
        except Exception as error:  # each module has an error class of its own
            damage.append(f"the archive is damaged ({error}); only the games before the damage were read")
        return b""

    return read


def compressing(suffix: str, stream: IO[bytes]) -> IO[bytes]:
    module = import_module(_MODULES[suffix])
    if suffix == ".gz":  # with no name or time inside, so that the same games give the same bytes
        return cast(IO[bytes], module.GzipFile("", "wb", 6, stream, mtime=0))
    return cast(IO[bytes], module.open(stream, "wb"))
