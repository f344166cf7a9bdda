"""Defines `upgn`, this library's own format: chess's PGN with the players in X and O tags. See docs/upgn.md."""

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
from ..base import ALL_FEATURES, Format, WriteTarget
from ..move_words import leading_move_number, looks_like_moves
from ..source import Source
from . import tag_pairs

_EXAMINED_LINES = 200


def recognise(source: Source) -> bool:
    """Return whether the file has tag pairs, or else numbered moves and a sign of being UPGN.

    Without tags, UPGN differs from the format `text` mainly in that a semicolon starts a comment. The sign is therefore
    either the file's extension or prose after a semicolon. A line such as "X: Ada" shows that the file is `text`.
    """
    if tag_pairs.has_tag_pairs(source):
        return True
    has_extension = source.extension in FORMAT.extensions
    if not has_extension and ";" not in source.head:
        return False
    lines = source.head.split("\n", _EXAMINED_LINES)[:_EXAMINED_LINES]
    has_move_numbers = any(leading_move_number(line) is not None for line in lines)
    has_labels = has_move_numbers and any(re.match(r"\w+ ?:", line) for line in lines)
    if not has_move_numbers or has_labels:
        return False
    after_semicolons = [line.partition(";")[2] for line in lines]
    return has_extension or any(text.strip() and not looks_like_moves(text) for text in after_semicolons)


def format_games(batch: Batch, notation: str | None = None, notes: Notes | None = None) -> StringColumn:
    """Return the canonical text of each game, which ends with a blank line. The default notation is `grid`."""
    notation = notation or "grid"
    tags = tag_pairs.format_tag_pairs(batch.all_tags(notation, "grid"), notes or Notes())
    results, _ = batch.tag_values("Result")
    moves = batch.move_texts(MoveTextStyle.NUMBERED, notation, results)
    return StringColumn.join_columns(tags, "\n", moves, "\n\n")


def format_games_as_read(batch: Batch, notes: Notes | None = None) -> StringColumn:
    """Return the canonical text of each game, in the notation that the game was read in."""
    texts = StringColumn.empty(len(batch))
    for number in np.unique(batch["notation"]).tolist():
        in_notation = batch["notation"] == number
        notation = writable_notation_name(NOTATIONS_BY_NUMBER[number].name)
        texts = texts.replace_rows(in_notation, format_games(batch.take(in_notation), notation, notes))
    return texts


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        if target.keep_notation and not target.notation:
            target.write(format_games_as_read(batch, target.notes))
        else:
            target.write(format_games(batch, target.notation, target.notes))


FORMAT = Format(
    name="upgn",
    summary="tags and numbered moves, like chess's PGN; this is the default format",
    example='[X "Ada"] ... 1. e5 d6 2. b8 *',
    extensions=(".upgn", ".pgn"),
    recognise=recognise,
    read=tag_pairs.read,
    write=write,
    stored_features=ALL_FEATURES,
    notation="grid",
    game_boundary=tag_pairs.game_boundary,
    result_style=ResultStyle.TOKEN,
)
