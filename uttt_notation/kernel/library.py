"""Loads the compiled kernel, and has the helpers for calling its C functions through ctypes.

The kernel is a plain shared library and not a Python extension. ctypes releases the GIL during each call, so other
threads run while the kernel works.
"""

import ctypes
import sys
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
POINTER, SIZE, INT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
# The kernel takes a text as two arguments: its bytes and their number.
TEXT = ctypes.c_char_p, SIZE

# The same kernel compiled to WebAssembly, which is embedded in the HTML pages.
WASM_PATH = Path(__file__).with_name("uttt.wasm")

_LIBRARY_PATH = Path(__file__).with_name("libuttt.dll" if sys.platform == "win32" else "libuttt.so")
_LIBRARY = ctypes.CDLL(str(_LIBRARY_PATH))


def bind_function(name: str, *argument_types: Any, returns: Any = None) -> Any:
    """Return the C function `uttt_NAME` as a Python callable that has these ctypes signatures."""
    function = getattr(_LIBRARY, f"uttt_{name}")
    function.argtypes = argument_types
    function.restype = returns
    return function


class _Buffer(ctypes.Structure):
    """Mirrors Buffer in src/buffer.h: a growing array of bytes that the kernel allocates."""

    _fields_ = (("data", POINTER), ("size", SIZE), ("capacity", SIZE), ("failed", ctypes.c_bool))

    def to_bytes(self) -> bytes:
        if self.failed:
            raise MemoryError
        return ctypes.string_at(self.data, self.size) if self.size else b""


_free_buffers = bind_function("free_buffers", POINTER, SIZE)


def call_with_buffers(function: Any, *arguments: Any, buffers: int) -> tuple[Any, list[bytes]]:
    """Call a C function whose last argument is an array of output buffers, of which it needs `buffers`.

    Returns the function's own return value, and a copy of what it wrote into each buffer. Raises MemoryError if the
    kernel ran out of memory.
    """
    outputs = (_Buffer * buffers)()
    try:
        return_value = function(*arguments, outputs)
        return return_value, [output.to_bytes() for output in outputs]
    finally:
        _free_buffers(outputs, buffers)


def call_for_text(function: Any, *arguments: Any) -> str:
    """Call a C function whose last argument is one output buffer, and return the text that it wrote there."""
    _, [text] = call_with_buffers(function, *arguments, buffers=1)
    return text.decode(errors="surrogatepass")


def text_arguments(*texts: str) -> list[bytes | int]:
    """Return the two arguments that TEXT describes for each of these texts."""
    arguments: list[bytes | int] = []
    for text in texts:
        data = text.encode(errors="surrogatepass")
        arguments += data, len(data)
    return arguments


def address_of(data: bytes | Array) -> int:
    """Return the address of the first byte of `data`. The caller must keep `data` alive while it uses the address."""
    if isinstance(data, bytes):
        return POINTER.from_buffer(ctypes.c_char_p(data)).value or 0
    return int(data.__array_interface__["data"][0])


def retain_freed_memory() -> None:
    """Make the C allocator keep freed memory, so that each batch reuses the pages of the one before.

    Otherwise every batch pays for page faults on fresh memory. The setting affects the whole process, so the commands
    call this and the library does not.
    """
    bind_function("retain_freed_memory")()


# This fills the kernel's lookup tables, which every other function needs.
bind_function("initialise")()
