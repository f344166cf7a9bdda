"""UGN: PlayerX and PlayerO tags, a pair of moves a line, and suffixes that state what a move did."""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np

from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...records.batch import Batch
from ...records.tags import TagTable
from ..base import EVERYTHING, Format, WriteTarget
from ..source import Source
from . import tag_pairs

_WINNERS = ("*", "X", "O", "Draw")
_LAST_SUFFIXES = ("", "#", "#", "%")
_PLAYER_X = re.compile(r'(?im)^[ \t]*\[ ?PlayerX ?["“]')


def recognise(source: Source) -> bool:
    if source.extension in (".upgn", ".ugn"):
        return source.extension == ".ugn" and tag_pairs.has_tags(source)
    return '[X "' not in source.head and _PLAYER_X.search(source.uncommented_head) is not None


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    notation = target.notation or "letter-digit"
    for batch in batches:
        target.write(game_texts(batch, tags_of(batch, notation), notation, endings_of(batch), target))


def game_texts(batch: Batch, tags: TagTable, notation: str, endings: StringColumn, target: WriteTarget) -> StringColumn:
    pairs = batch.move_texts(MoveTextStyle.PAIRED, notation, endings)
    return StringColumn.join_columns(
        tag_pairs.tag_lines(tags, target.notes), "\n", pairs, batch.tag_values("Result")[0], "\n\n"
    )


def endings_of(batch: Batch) -> StringColumn:
    """The suffix of each game's last move, if that ends it."""
    return StringColumn.from_strings(_LAST_SUFFIXES)[batch["result"] * batch.is_finished]


def tags_of(batch: Batch, notation: str) -> TagTable:
    tags = batch.all_tags(notation, "letter-digit")
    tags.put("Result", np.ones(len(batch), bool), StringColumn.from_strings(_WINNERS)[batch["result"]])
    unmarked = ~(tags.has("X") | tags.has("PlayerX"))  # it is PlayerX that marks the format
    if unmarked.any():
        tags.put("X", unmarked, StringColumn.from_strings(["?"] * int(unmarked.sum())))
        tags.sort_canonically()
    for side in "XO":
        tags.rename(side, f"Player{side}", ~tags.has(f"Player{side}"))
    return tags


FORMAT = Format(
    "ugn",
    "PlayerX tags, a pair of moves a line in letter-digit",
    '[PlayerX "Ada"] ... E5 E1',
    (".ugn",),
    recognise,
    partial(tag_pairs.read, syntax=Syntax.UGN),
    write,
    keeps=EVERYTHING - {"annotations"},
    notation="letter-digit",
    boundary=lambda source: tag_pairs.BOUNDARY,
)
