"""The exceptions and the warning of the library."""

from numbers import Integral


class UtttError(ValueError):
    """Anything that the library refuses. The message is written for the user."""


class ReadError(UtttError):
    """A file cannot be read as games: it is missing, empty, damaged, ambiguous or past a limit."""


def file_error(file: str, cause: str, line: int | None = None) -> ReadError:
    return ReadError(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")


def check_count(name: str, count: object, minimum: int = 0) -> None:
    """Raises UtttError unless an argument is a whole number of at least that size."""
    if not isinstance(count, Integral) or int(count) < minimum:
        raise UtttError(f"{name} must be a whole number of {minimum} or more, not {count!r}")


class InvalidGame(UtttError):
    """A game breaks a rule or cannot be read. `code` is one of the codes in docs/rules.md."""

    def __init__(
        self,
        message: str,
        code: str = "syntax",
        file: str | None = None,
        game: int | None = None,
        ply: int | None = None,
        line: int | None = None,
        column: int | None = None,
        legal_under: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.file = file
        self.game = game
        self.ply = ply
        self.line = line
        self.column = column
        self.legal_under = legal_under


class ReadWarning(UserWarning):
    """Something was assumed, left out or lost while reading or writing games."""
