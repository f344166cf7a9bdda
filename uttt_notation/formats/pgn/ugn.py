"""Defines the `ugn` format: PlayerX and PlayerO tags, one pair of moves per line, and suffixes for wins and draws."""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np

from ...basics.notes import Notes
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...records.batch import Batch
from ...records.tags import TagTable
from ..base import ALL_FEATURES, Format, WriteTarget
from ..source import Source
from . import tag_pairs

# Both are indexed by the result: none, X wins, O wins, draw.
_RESULT_TAG_VALUES = ("*", "X", "O", "Draw")
_GAME_END_SUFFIXES = ("", "#", "#", "%")
_PLAYER_X_TAG = re.compile(r'(?im)^[ \t]*\[ ?PlayerX ?["“]')


def recognise(source: Source) -> bool:
    if source.extension in (".upgn", ".ugn"):
        return source.extension == ".ugn" and tag_pairs.has_tag_pairs(source)
    return '[X "' not in source.head and _PLAYER_X_TAG.search(source.uncommented_head) is not None


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    notation = target.notation or "letter-digit"
    for batch in batches:
        target.write(format_games(batch, make_tags(batch, notation), notation, game_end_suffixes(batch), target.notes))


def format_games(batch: Batch, tags: TagTable, notation: str, suffixes: StringColumn, notes: Notes) -> StringColumn:
    """Return the text of each game. `suffixes` has the suffix for each game's last move."""
    moves = batch.move_texts(MoveTextStyle.PAIRED, notation, suffixes)
    results = batch.tag_values("Result")[0]
    return StringColumn.join_columns(tag_pairs.format_tag_pairs(tags, notes), "\n", moves, results, "\n\n")


def game_end_suffixes(batch: Batch) -> StringColumn:
    """Return "#" for each game that its last move wins, "%" for each that it draws, and otherwise ""."""
    return StringColumn.from_strings(_GAME_END_SUFFIXES)[batch["result"] * batch.is_finished]


def make_tags(batch: Batch, notation: str) -> TagTable:
    """Return the tags with UGN's names for the players and its words for the result."""
    tags = batch.all_tags(notation, "letter-digit")
    tags.put("Result", np.ones(len(batch), bool), StringColumn.from_strings(_RESULT_TAG_VALUES)[batch["result"]])
    # The format is recognised by its PlayerX tag, so every game needs one.
    has_no_player = ~(tags.has("X") | tags.has("PlayerX"))
    if has_no_player.any():
        tags.put("X", has_no_player, StringColumn.from_strings(["?"] * int(has_no_player.sum())))
        tags.sort_canonically()
    for side in "XO":
        tags.rename(side, f"Player{side}", ~tags.has(f"Player{side}"))
    return tags


FORMAT = Format(
    name="ugn",
    summary="PlayerX and PlayerO tags, then one pair of moves per line in letter-digit notation",
    example='[PlayerX "Ada"] ... E5 E1',
    extensions=(".ugn",),
    recognise=recognise,
    read=partial(tag_pairs.read, syntax=Syntax.UGN),
    write=write,
    stored_features=ALL_FEATURES - {"annotations"},
    notation="letter-digit",
    game_boundary=tag_pairs.game_boundary,
)
