"""The calls that turn valid games into text. The types are those of src/write.c."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function, call_with_buffers
from .reading import KernelGames
from .string_column import StringColumn


class MoveTextStyle(IntEnum):
    NUMBERED = 0  # canonical UPGN with all annotations, and the ending as its last word
    SPACED = 1  # the main line's moves
    PAIRED = 2  # UGN, with any ending as the last move's suffix
    JSON_MOVES = 3  # the main line as an array
    JSON_NOTES = 4  # the keys comments, notes and variations, each after a comma


class PlyColumns(NamedTuple):
    """Main lines: where each game's plies end (int32, from 0), and a square (uint16) and an event (uint8) a ply."""

    offsets: Array
    squares: Array
    events: Array


class CommentColumns(NamedTuple):
    """The comments of main lines, with the ply that each follows, and where each game's end."""

    texts: StringColumn
    plies: Array
    offsets: Array


_write = bind_function("write_games", POINTER, POINTER, POINTER, INT, INT, POINTER)
_comments = bind_function("extract_comments", POINTER, INT, POINTER)


def write_moves(
    entries: KernelGames, plies: PlyColumns, style: MoveTextStyle, notation: int, endings: StringColumn
) -> StringColumn:
    """A text a game. Only a game with annotations needs its move text in `entries`."""
    columns = (SIZE * 3)(*map(address_of, plies))
    spans = np.ascontiguousarray(endings.spans)
    arguments = entries.as_struct(), columns, address_of(spans), style, notation
    _, (text, ends) = call_with_buffers(_write, *arguments, buffers=2)
    return StringColumn.from_offsets(text, np.frombuffer(ends, np.int32))


def main_line_comments(entries: KernelGames, glyphs: bool = False) -> CommentColumns:
    """With `glyphs`, the texts are the numbers of those."""
    _, (text, text_ends, plies, ends) = call_with_buffers(_comments, entries.as_struct(), glyphs, buffers=4)
    texts = StringColumn.from_offsets(text, np.frombuffer(text_ends, np.int32))
    return CommentColumns(texts, np.frombuffer(plies, np.int16), np.frombuffer(ends, np.int32))
