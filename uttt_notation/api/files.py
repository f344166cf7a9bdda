"""Reading, choosing, repairing and writing games."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Unpack

from ..bulk.part import identity
from ..bulk.pipeline import numbered, opened_parts
from ..bulk.writing import Writer, choose_format
from ..errors import ReadError, UtttError
from ..filters import Filter
from ..formats.output import refuse_inputs, whole_file
from ..formats.reader import game_files, read_source
from ..formats.source import open_source, text_source
from ..options import Notes
from ..replay.repair import repairs
from .collection import Collection, as_records
from .game import Game
from .inputs import Data, Listener, PathLike, ReadOptions, collect, options_of, warn


def read(source: Data, **options: Unpack[ReadOptions]) -> Iterator[Game]:
    """The games of files or folders in any format, or of a `games()` frame, one at a time.

    Raises InvalidGame on reaching a bad game, unless `on_illegal` says otherwise, and ReadError for a bad file.
    """
    return _in_turn(collect(source, options))


def loads(text: str, **options: Unpack[ReadOptions]) -> list[Game]:
    """The games in a string, in any text format."""
    source = text_source(text, options_of(options), Notes())
    parts = numbered(opened_parts(nullcontext(source), source.name, source.notes, identity), False)
    return list(_in_turn(Collection(lambda work: parts, Listener(options))))


def _in_turn(collection: Collection) -> Iterator[Game]:
    """Give the games before a bad one first, and only then raise."""
    for part in collection.parts(identity):
        collection.listen(replace(part, problems=[], error=None))
        first_bad = part.problems[0].game if part.problems else None
        for record in as_records([] if part.value is None else part.value):
            if first_bad is not None and record.number >= first_bad:
                collection.listen(replace(part, error=None))
                first_bad = None
            yield Game._of(record)
        collection.listen(part)


def select(
    source: Data,
    *,
    player: str | Sequence[str] | None = None,
    side: str | None = None,
    result: str | None = None,
    since: str | None = None,
    until: str | None = None,
    where: Mapping[str, str] | None = None,
    variant: str | None = None,
    min_plies: int = 0,
    max_plies: int | None = None,
    opening: str | None = None,
    reached: str | None = None,
    unique: bool = False,
    sample: int | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Game]:
    """The games that pass every filter given, as for `uttt select`."""
    wanted = Filter.from_text(
        player, side, result, since, until, where, variant, min_plies, max_plies, opening, reached, unique, sample, seed
    )
    return map(Game._of, collect(source, options, wanted).records())


def write(
    games: Data,
    path: PathLike,
    *,
    to: str | None = None,
    to_notation: str | None = None,
    **options: Unpack[ReadOptions],
) -> int:
    """Write games in the format `to`, or the one that the name stands for, and return how many.

    The file appears whole or not at all. What the format cannot hold gives a ReadWarning; a game that it cannot
    hold at all raises UtttError.
    """
    collection, name = collect(games, options), os.fspath(path)
    refuse_inputs(name, collection.files)
    if collection.lacks_annotations:
        warn("a games() frame holds no comments or variations; write the Game objects of select() to keep them")
    writer = Writer(choose_format(to, name), to_notation, Notes(warn))
    with whole_file(name) as stream:
        writer.write(collection.games(), stream, name)
        if writer.left_out:
            raise UtttError(f"{name}: {writer.format.name} cannot hold {writer.left_out} of these games at all")
    return writer.written


@dataclass(frozen=True)
class Repair:
    """One way to make a game valid. `sure` is true if it is at least 20 times likelier than any other."""

    game: Game
    edits: tuple[str, ...]
    chance: float
    sure: bool


def repair(path: PathLike, **options: Unpack[ReadOptions]) -> dict[int, list[Repair]]:
    """The likeliest repairs, best first, for each invalid game of one file, by the game's number."""
    notes = Notes(warn)
    if game_files([os.fspath(path)], notes)[0][1]:
        raise ReadError(f"{path}: repair takes one file, not a folder")
    with open_source(os.fspath(path), options_of(options), notes) as source:
        return {
            record.number: [
                Repair(
                    Game._of(found.record),
                    tuple(change.description for change in found.changes),
                    found.chance,
                    found.sure,
                )
                for found in repairs(record)
            ]
            for record in read_source(source)
            if record.fault
        }
