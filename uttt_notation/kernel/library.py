"""Loads the kernel, which is a plain shared library. Every call lets other threads run while it works."""

import ctypes
import sys
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

POINTER, SIZE, INT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int

WASM_PATH = Path(__file__).with_name("uttt.wasm")
_LIBRARY = ctypes.CDLL(str(Path(__file__).with_name("libuttt.dll" if sys.platform == "win32" else "libuttt.so")))


def bind_function(name: str, *arguments: Any, returns: Any = None) -> Any:
    """The C function `uttt_NAME`, with the types of its arguments."""
    found = getattr(_LIBRARY, f"uttt_{name}")
    found.argtypes = arguments
    found.restype = returns
    return found


class _Buffer(ctypes.Structure):
    _fields_ = (("data", POINTER), ("size", SIZE), ("room", SIZE), ("failed", ctypes.c_bool))

    def content(self) -> bytes:
        if self.failed:
            raise MemoryError
        return ctypes.string_at(self.data, self.size) if self.size else b""


_release = bind_function("free_buffers", POINTER, SIZE)


def call_with_buffers(call: Any, *arguments: Any, buffers: int) -> tuple[Any, list[bytes]]:
    """Call a function whose last argument is an array of Buffers. Returns its value and what it put in them."""
    out = (_Buffer * buffers)()
    try:
        value = call(*arguments, out)
        return value, [buffer.content() for buffer in out]
    finally:
        _release(out, buffers)


def address_of(data: bytes | Array) -> int:
    """Where the bytes start. The caller must keep `data` for as long as it uses the address."""
    if isinstance(data, bytes):
        return POINTER.from_buffer(ctypes.c_char_p(data)).value or 0
    return int(data.__array_interface__["data"][0])


def retain_freed_memory() -> None:
    """Have the allocator reuse each batch's memory for the next, instead of faulting in fresh pages every time.

    It changes the whole process, so the command does this and the library does not.
    """
    bind_function("retain_freed_memory")()


bind_function("initialise")()
