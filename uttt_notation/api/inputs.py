"""Turns whatever a caller passes as games (paths, a frame, Game objects) into a collection."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, cast

from ..bulk.part import Part, Work
from ..errors import ReadWarning, UtttError
from ..filters import EVERY_GAME, Filter
from ..formats.reader import game_files
from ..options import Notes, Options
from .collection import Collection, parts_of_files
from .game import Game

if TYPE_CHECKING:
    import pandas as pd

PathLike: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "PathLike | Iterable[PathLike] | pd.DataFrame | Game | Iterable[Game]"


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of every function that reads files. They match the command's flags."""

    format: str
    notation: str
    rules: str
    first: str
    tags: Mapping[str, str]
    tags_from_path: str
    dates: str
    on_illegal: Literal["raise", "skip", "truncate", "forfeit"]
    scheduler: str


def warn(message: str) -> None:
    """Warn at the caller's own line."""
    frame, level, package = sys._getframe(), 1, str(Path(__file__).parents[1])
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ReadWarning, stacklevel=level)


class Listener:
    """Notes become warnings, and an invalid game raises unless `on_illegal` says otherwise."""

    def __init__(self, given: ReadOptions) -> None:
        self.tolerant, self.notes = given.get("on_illegal", "raise") != "raise", Notes(warn)

    def __call__(self, part: Part[Any]) -> None:
        for key, message in part.notes.items():
            self.notes.add(f"{part.file} {key}", f"{part.file}: {message}")
        for problem in part.problems:
            if not self.tolerant:
                raise problem.error()
            fate = "kept up to their illegal move" if problem.kept else "left out"
            self.notes.add(f"{part.file} {fate}", f"invalid games are {fate}, the first being {problem.headline()}")
        if part.error:
            raise part.error


def options_of(given: ReadOptions) -> Options:
    if unknown := given.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    plain: dict[str, Any] = {
        name: value for name, value in given.items() if name != "scheduler" and (name, value) != ("on_illegal", "raise")
    }
    return Options.from_text(**plain)


def collect(data: Data, given: ReadOptions, wanted: Filter = EVERY_GAME) -> Collection:
    options, listener = options_of(given), Listener(given)
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        from .frame_input import frame_parts

        _only_for_files(given)
        frame = cast("pd.DataFrame", data)
        annotated = "annotated" in frame and bool(frame["annotated"].any())
        return Collection(partial(frame_parts, frame, options), listener, wanted, ["a data frame"], [], annotated)
    items: Iterator[Any] = iter([data] if isinstance(data, str | os.PathLike | Game) else data)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | os.PathLike):
        names = [os.fspath(name) for name in chain(first, items)]
        files = game_files(names, listener.notes)
        parts = parts_of_files(files, options, given.get("scheduler"))
        return Collection(parts, listener, wanted, names, [name for name, _ in files])
    _only_for_files(given)
    return Collection(partial(_game_parts, chain(first, items)), listener, wanted, ["Python"])


def _only_for_files(given: ReadOptions) -> None:
    if unused := given.keys() - {"on_illegal"}:
        raise UtttError(f"{min(unused)} applies when files are read, and these games have been read already")


def _game_parts(games: Iterator[Game], work: "Work[Any] | None") -> Iterator[Part[Any]]:
    while some := list(islice(games, 200)):
        if strange := [game for game in some if not isinstance(game, Game)]:
            raise TypeError(f"expected paths, a games() frame or Game objects, not {type(strange[0]).__name__}")
        part: Part[Any] = Part("")
        records = list(part.admit((game._record for game in some), "skip"))
        part.value = work(records) if work else None
        yield part
