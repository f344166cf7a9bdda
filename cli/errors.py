"""Turns any exception in a command into a one-line message and an exit code, so that users never see a traceback."""

import errno
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from uttt_notation.basics.errors import UtttError

from .console import print_error

EXIT_INVALID_GAME = 1
EXIT_CANNOT_RUN = 2
# These two are what a shell reports for a process that SIGINT or SIGPIPE has ended.
EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141


def with_error_handling(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command. With UTTT_DEBUG set in the environment, an unexpected exception is let through."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        try:
            try:
                command(**arguments)
            finally:
                sys.stdout.flush()
        except (typer.Exit, typer.Abort):
            raise
        except KeyboardInterrupt:
            raise typer.Exit(EXIT_INTERRUPTED) from None
        except Exception as error:
            if isinstance(error, OSError):
                # Standard output may be broken, and Python would complain again when it flushes that at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if isinstance(error, BrokenPipeError):
                raise typer.Exit(EXIT_BROKEN_PIPE) from None
            if os.environ.get("UTTT_DEBUG") and not isinstance(error, UtttError | OSError):
                raise
            print_error(_describe_error(error))
            raise typer.Exit(EXIT_CANNOT_RUN) from None

    return wrapper


def _describe_error(error: Exception) -> str:
    if isinstance(error, UtttError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.EBADF:
        return "standard input or output is closed"
    if isinstance(error, OSError):
        return f"{error.filename or 'the output cannot be written'}: {error.strerror or error}"
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"this is a bug in uttt ({type(error).__name__}: {error}); run it again with UTTT_DEBUG=1 to see where"
