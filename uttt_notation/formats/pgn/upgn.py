"""UPGN, the native format: PGN with the players in X and O tags."""

import re
from collections.abc import Iterable

import numpy as np

from ...basics.notes import Notes
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...notations.moves import writable_notation_name
from ...notations.numbering import NOTATIONS_BY_NUMBER
from ...records.batch import Batch
from ...referee.origins import ResultStyle
from ..base import EVERYTHING, Format, WriteTarget
from ..prose import leading_number, looks_like_moves
from ..source import Source
from . import tag_pairs


def recognise(source: Source) -> bool:
    if tag_pairs.has_tags(source):
        return True
    # With no tags it differs from bare text only in what a semicolon means.
    is_named = source.extension in FORMAT.extensions
    if not is_named and ";" not in source.head:
        return False
    lines = source.head.split("\n", 200)[:200]
    if all(leading_number(line) is None for line in lines) or any(re.match(r"\w+ ?:", line) for line in lines):
        return False
    remarks = [line.partition(";")[2] for line in lines]
    return is_named or any(text.strip() and not looks_like_moves(text) for text in remarks)


def format_games(batch: Batch, notation: str | None = None, notes: Notes | None = None) -> StringColumn:
    """Each game in the canonical form, ending with a blank line."""
    notation = notation or "grid"
    tags = tag_pairs.tag_lines(batch.all_tags(notation, "grid"), notes or Notes())
    results, _ = batch.tag_values("Result")
    return StringColumn.join_columns(tags, "\n", batch.move_texts(MoveTextStyle.NUMBERED, notation, results), "\n\n")


def format_games_as_read(batch: Batch, notes: Notes | None = None) -> StringColumn:
    """The same, each in the notation that it was read in."""
    texts = StringColumn.empty(len(batch))
    for number in np.unique(batch["notation"]).tolist():
        games = batch["notation"] == number
        texts = texts.replace_rows(
            games, format_games(batch.take(games), writable_notation_name(NOTATIONS_BY_NUMBER[number].name), notes)
        )
    return texts


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        if target.as_read and not target.notation:
            target.write(format_games_as_read(batch, target.notes))
        else:
            target.write(format_games(batch, target.notation, target.notes))


FORMAT = Format(
    "upgn",
    "PGN for this game; the native format",
    '[X "Ada"] ... 1. e5 d6 2. b8 *',
    (".upgn", ".pgn"),
    recognise,
    tag_pairs.read,
    write,
    keeps=EVERYTHING,
    notation="grid",
    boundary=lambda source: tag_pairs.BOUNDARY,
    result_style=ResultStyle.TOKEN,
)
