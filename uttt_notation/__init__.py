"""Read, referee, convert and study Ultimate Tic-Tac-Toe game records.

The names in `__all__` are the public API, and docs/library.md describes them. Every module is internal.
Each name is loaded when it is first used, so that importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InvalidGame, ReadError, ReadWarning, UtttError

if TYPE_CHECKING:
    from .api.engine import Solution, analyse, generate, puzzle, solve
    from .api.files import Repair, loads, read, repair, select, write
    from .api.frames import games, plies, validate
    from .api.game import Game, Position
    from .api.pictures import figure, report
    from .api.statistics import advice, compare, cross_table, explore, openings, ratings, table

__version__ = "0.1.0"

_HOMES = {
    "engine": ("Solution", "analyse", "generate", "puzzle", "solve"),
    "files": ("Repair", "loads", "read", "repair", "select", "write"),
    "frames": ("games", "plies", "validate"),
    "game": ("Game", "Position"),
    "pictures": ("figure", "report"),
    "statistics": ("advice", "compare", "cross_table", "explore", "openings", "ratings", "table"),
}

__all__ = [
    "Game", "InvalidGame", "Position", "ReadError", "ReadWarning", "Repair", "Solution", "UtttError",
    "advice", "analyse", "compare", "cross_table", "explore", "figure", "games", "generate", "loads", "openings",
    "plies", "puzzle", "ratings", "read", "repair", "report", "select", "solve", "table", "validate", "write",
]  # fmt: skip


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f".api.{home}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
