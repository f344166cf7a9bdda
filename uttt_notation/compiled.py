"""Finds the compiled kernel, which is absent if the package was installed without a C compiler."""

import os
from importlib import import_module

from .errors import UtttError


def available() -> bool:
    """Whether the kernel is there and UTTT_PLAIN does not turn it off."""
    if os.environ.get("UTTT_PLAIN"):
        return False
    try:
        import_module("uttt_notation._kernel")
    except ImportError:
        return False
    return True


def require(job: str) -> None:
    if not available():
        raise UtttError(
            f"{job} needs the compiled kernel: unset UTTT_PLAIN, or install again with a C compiler at hand"
        )


def keep_memory() -> None:
    """Have the allocator reuse each chunk's memory for the next, instead of faulting in fresh pages every time.

    It changes the whole process, so the command does this and the library does not.
    """
    if available():
        from . import _kernel

        _kernel.keep_memory()


def cores() -> int:
    """How many threads to use: UTTT_THREADS, or else the cores that this process may run on."""
    wanted = os.environ.get("UTTT_THREADS", "")
    if wanted.isdigit() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
