"""The exceptions and the warning that the library raises."""

from numbers import Integral


class UtttError(ValueError):
    """The base class of every error that the library raises on purpose. Its message is written for the user."""


class ReadError(UtttError):
    """A file cannot be read as games, because it is missing, empty, damaged, ambiguous or too large."""


class InvalidGame(UtttError):
    """A game breaks a rule, or its text cannot be read.

    `code` is one of the error codes in docs/rules.md. `file`, `game`, `ply`, `line` and `column` say where the error
    is, as far as that is known. `legal_under` lists each rule variant that would make the whole game valid.
    """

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


def file_error(file: str, cause: str, line: int | None = None) -> ReadError:
    """Return an error whose message looks like "games.txt:12: cause"."""
    return ReadError(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")


def check_count(name: str, count: object, minimum: int = 0) -> None:
    """Raise UtttError unless the argument called `name` is a whole number of at least `minimum`."""
    if not isinstance(count, Integral) or int(count) < minimum:
        raise UtttError(f"{name} must be a whole number of {minimum} or more, not {count!r}")
