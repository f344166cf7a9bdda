"""Valid games to any format, saying once what that format cannot hold."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from .. import compiled
from ..errors import UtttError
from ..formats import FORMATS, format_for_name, format_named, text
from ..formats.base import FEATURES, Format, Target
from ..formats.compression import without_compression
from ..game.rules import STANDARD
from ..notations.moves import notation_named, reading
from ..notations.positions import POSITION_NOTATIONS
from ..options import Notes
from ..record import Record
from .part import Games

if TYPE_CHECKING:
    from ..batch import Array, Batch

# Without these the moves mean nothing, so a game that has one is left out of a format that lacks it.
_ESSENTIAL = ("position", "recursive")


def choose_format(name: str | None, output: str | None, default: str | None = None) -> Format:
    """The format that was named, or else the one that the output's name stands for. Raises UtttError."""
    if name is None and output and Path(without_compression(output)).suffix.lower() == ".npz":
        name = "arrays"
    found = format_named(name) if name else format_for_name(output or "") or FORMATS.get(default or "")
    writable = ", ".join(sorted(format.name for format in FORMATS.values() if format.write or format.write_batches))
    if found is None:
        raise UtttError(f"say which format to write, with --to or an output name such as games.upgn: {writable}")
    if not (found.write or found.write_batches):
        raise UtttError(f"{found.name} is read but not written; these are written: {writable}")
    return found


class Writer:
    """Writes games in one format, and counts those written and those that it had to leave out."""

    def __init__(self, format: Format, notation: str | None, notes: Notes) -> None:
        if notation and format.fixed_spelling:
            raise UtttError(f"{format.name} has one way to write moves, so it takes no notation")
        if notation and format.name == "positions" and notation not in POSITION_NOTATIONS:
            raise UtttError(f"positions are written in {', '.join(POSITION_NOTATIONS)}, not {notation!r}")
        self.format, self.notes = format, notes
        self.notation = notation_named(notation).name if notation and format.name != "positions" else notation
        self.written = self.left_out = 0

    def write(self, all_games: Iterable[Games], stream: IO[bytes], name: str = "") -> None:
        self.write_held(map(self.held, all_games), stream, name)

    def write_held(self, held: Iterable[Games], stream: IO[bytes], name: str = "") -> None:
        """Write games that have been through `held`."""
        target = Target(stream, self.notation, self.notes, name)
        if self.format.write_batches:
            from ..formats.batches import as_batch, batch_of

            self.format.write_batches(chain(map(as_batch, held), [batch_of([])]), target)
        elif self.format.write:
            self.format.write(chain.from_iterable(self._records(games, target) for games in held), target)

    def _lose(self, feature: str) -> None:
        left_out = ": such games are left out" if feature in _ESSENTIAL else ""
        what = self.format.partly.get(feature, FEATURES[feature])
        self.notes.add(f"lost {feature}", f"{self.format.name} cannot hold {what}{left_out}")

    def held(self, games: Games) -> Games:
        """Report what is lost, and return the games that can be written at all."""
        count = len(games)
        lacking = [feature for feature in FEATURES if feature not in self.format.keeps]
        if isinstance(games, list):
            kept = []
            for record in games:
                lost = [feature for feature in lacking if _record_has(record, feature)]
                for feature in lost:
                    self._lose(feature)
                kept += [] if set(lost) & set(_ESSENTIAL) else [record]
            games = kept
        else:
            for feature in lacking:
                if (having := _batch_has(games, feature)).any():
                    self._lose(feature)
                    games = games.take(~having) if feature in _ESSENTIAL else games
        self.written, self.left_out = self.written + len(games), self.left_out + count - len(games)
        return games

    def _records(self, games: Games, target: Target) -> Iterator[Record]:
        """The games for the plain writer. Those that the kernel can write go straight out, in their turn."""
        if isinstance(games, list):
            yield from games
            return
        import numpy as np

        from ..formats.batches import records_of

        if self.format.name not in ("upgn", "text") or not compiled.available() or not len(games):
            yield from records_of(games)
            return
        data, ends = self._kernel_text(games, target)
        declined = np.flatnonzero(np.diff(ends, prepend=0) == 0)
        done = 0
        for place, record in zip(declined, records_of(games.take(declined)), strict=True):
            target.stream.write(data[done : ends[place]])
            done = ends[place]
            yield record
        target.stream.write(data[done:])

    def _kernel_text(self, batch: "Batch", target: Target) -> tuple[memoryview, "Array"]:
        import numpy as np

        from .. import _kernel
        from ..batch import mask_of
        from .columns import columns_of

        notation, tagged = reading(self.notation or "grid"), self.format.name == "upgn"
        if not tagged:
            text.note_mirror(notation, target)
        skip = batch.recursive | ~batch.from_empty | mask_of(batch.arrow("annotations").is_valid())
        named = b"" if notation.name == "grid" else notation.name.encode()
        data, ends = _kernel.write(
            columns_of(batch), skip.tobytes(), " ".join(notation.spellings).encode(), named, tagged
        )
        return memoryview(data), np.frombuffer(ends, np.int32)


def _record_has(record: Record, feature: str) -> bool:
    if feature == "annotations":
        return record.main.annotated
    return {
        "tags": bool(record.tags),
        "result": bool(record.result) and not record.finished,
        "rules": record.rules != STANDARD,
        "first": bool(record.start.turn),
        "position": record.has_position,
        "recursive": record.rules.recursive,
    }[feature]


def _batch_has(batch: "Batch", feature: str) -> "Array":
    import numpy as np

    from ..batch import ends_of
    from ..verdicts import STOPPED, STOPPED_AT_FIRST_BOARD

    having: dict[str, Callable[[], Array]] = {
        "tags": lambda: np.diff(ends_of(batch.arrow("tags"))) > 0,
        "result": lambda: (batch["ending"] == STOPPED) | (batch["ending"] == STOPPED_AT_FIRST_BOARD),
        "rules": lambda: batch["rules"] > 0,
        "first": lambda: batch["first"] > 0,
        "annotations": lambda: batch.annotation_counts > 0,
        "position": lambda: ~batch.from_empty,
        "recursive": lambda: batch.recursive,
    }
    return having[feature]()
