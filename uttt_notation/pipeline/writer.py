"""Writes valid games in any format, and tells the user once what that format cannot store."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import IO

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..files.input_file import file_extension
from ..files.output_file import atomic_write, check_not_a_document_name
from ..formats import FORMATS, format_for_file_name, get_format
from ..formats.base import FEATURES, Format, WriteTarget
from ..formats.pgn.portable import PORTABLE
from ..kernel.library import Array
from ..notations.moves import get_notation
from ..notations.positions import POSITION_NOTATIONS
from ..records import arrow
from ..records.batch import Batch, concatenate_batches

# For each feature that a format may be unable to store, a function that returns a mask of the games which have it.
_GAMES_WITH_FEATURE: dict[str, Callable[[Batch], Array]] = {
    "tags": lambda batch: np.diff(arrow.list_offsets(batch.arrow("tags"))) > 0,
    "result": lambda batch: ~batch.is_finished & (batch["result"] > 0),
    "rules": lambda batch: batch["rules"] > 0,
    "first": lambda batch: (batch["first"] > 0) & batch.starts_empty,
    "annotations": lambda batch: batch.annotation_counts > 0,
    "position": lambda batch: ~batch.starts_empty,
    "recursive": lambda batch: batch.is_recursive,
}


def choose_format(name: str | None, output: str | None, default: str | None = None, portable: bool = False) -> Format:
    """Return the format to write: the one called `name`, or else that of the `output` file's extension, or `default`.

    With `portable`, return the restricted form of it that its original program accepts. Raises UtttError if there is
    no such format, or if it cannot be written.
    """
    if name is None and file_extension(output or "") == ".npz":
        name = "arrays"
    format = get_format(name) if name else format_for_file_name(output or "")
    if format is None and default:
        check_not_a_document_name(output or "", f"games in {default}")
        format = FORMATS[default]
    writable = ", ".join(sorted(each.name for each in FORMATS.values() if each.write))
    if format is None:
        cause = f"the name {output} stands for no format of games; " if output and output != "-" else ""
        raise UtttError(
            f"{cause}say which format to write, with --to or an output name such as games.upgn; "
            f"the formats are {writable}"
        )
    if not format.write:
        raise UtttError(f"the format {format.name} can be read but not written; choose one of {writable}")
    if portable and format.name not in PORTABLE:
        raise UtttError(f"{format.name} has no portable form; only {', '.join(PORTABLE)} have one")
    return PORTABLE[format.name] if portable else format


class GameWriter:
    """Writes games in one format. It counts the games that were `written`, and those that had to be `left_out`.

    `notation` is the user's choice of move notation, if any. Without one, `keep_notation` makes UPGN keep the notation
    that each game was read in. Raises UtttError if the format cannot use that notation.
    """

    def __init__(self, format: Format, notation: str | None, notes: Notes, keep_notation: bool = False) -> None:
        if notation and format.has_fixed_notation:
            raise UtttError(f"{format.name} has only one way to write moves, so it takes no notation")
        if notation and format.writes_positions and notation not in POSITION_NOTATIONS:
            raise UtttError(f"positions are written in {', '.join(POSITION_NOTATIONS)}, not {notation!r}")
        self.format = format
        self.notation = get_notation(notation).name if notation and not format.writes_positions else notation
        self.notes = notes
        self.keep_notation = keep_notation
        self.written = 0
        self.left_out = 0

    def write(self, batches: Iterable[Batch], stream: IO[bytes], name: str = "") -> None:
        """Write the games that the format can store. `name` is that of the output file, if there is one."""
        self.write_filtered(map(self.filter_writable, batches), stream, name)

    def write_all_or_nothing(self, batches: Iterable[Batch], path: str) -> None:
        """Write a file. Raises UtttError, and leaves any old file as it was, if a game would have to be left out."""
        with atomic_write(path) as stream:
            self.write(batches, stream, path)
            if self.left_out:
                raise UtttError(f"{path}: {self.format.name} cannot store {self.left_out} of these games at all")

    def write_filtered(self, batches: Iterable[Batch], stream: IO[bytes], name: str = "") -> None:
        """Write games that have been through `filter_writable`. With no games, a table still gets its headings."""
        assert self.format.write, "choose_format returns only formats that can be written"
        batches = filter(len, batches)
        first_batch = next(batches, None) or concatenate_batches([])
        if self.format.one_game_per_file and (len(first_batch) > 1 or next(batches, None)):
            raise UtttError(
                f"{self.format.name} stores one game per file; to write several, give -o a folder that ends with /"
            )
        target = WriteTarget(stream, self.notation, self.notes, name, self.keep_notation)
        self.format.write(chain([first_batch], batches), target)

    def filter_writable(self, batch: Batch) -> Batch:
        """Return the games that the format can store, and add a note for each kind of thing that is lost."""
        count_before = len(batch)
        for feature, description in FEATURES.items():
            if feature in self.format.stored_features:
                continue
            has_feature = _GAMES_WITH_FEATURE[feature](batch)
            if not has_feature.any():
                continue
            message = f"{self.format.name} cannot store {self.format.partial_losses.get(feature, description)}"
            if feature in self.format.essential_features:
                message += ", so such games are left out"
                batch = batch.take(~has_feature)
            self.notes.add(f"lost {feature}", message)
        self.written += len(batch)
        self.left_out += count_before - len(batch)
        return batch
