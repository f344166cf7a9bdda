"""Wraps the kernel's functions that write the moves of valid games as text, and extract their comments.

The types here mirror those of src/writer.c.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function, call_with_buffers
from .reading import KernelGames
from .string_column import StringColumn


class MoveTextStyle(IntEnum):
    """The ways in which the kernel can write a game's moves."""

    NUMBERED = 0  # canonical UPGN, with all annotations: 1. e5 d6! {good} 1-0
    SPACED = 1  # the main line: e5 d6
    PAIRED = 2  # UGN, with two moves on each line
    JSON_MOVES = 3  # the main line: ["e5", "d6"]
    JSON_NOTES = 4  # the keys "comments", "notes" and "variations" of a game's JSON object, each after a comma


class MainLines(NamedTuple):
    """The main lines of a batch of games, end to end. This mirrors MainLines."""

    offsets: Array  # int32; the plies of game n are those from offsets[n] up to offsets[n + 1]
    squares: Array  # uint16, one per ply
    events: Array  # uint8, one per ply: what the move did, as the event bits of src/rules.h


class CommentColumns(NamedTuple):
    """The comments in the main lines of a batch of games, end to end."""

    texts: StringColumn
    plies: Array  # the ply that each comment follows, which is 0 before the first move
    offsets: Array  # the comments of game n are those from offsets[n] up to offsets[n + 1]


_write_games = bind_function("write_games", POINTER, POINTER, POINTER, INT, INT, POINTER)
_extract_comments = bind_function("extract_comments", POINTER, INT, POINTER)


def write_moves(
    games: KernelGames, main_lines: MainLines, style: MoveTextStyle, notation: int, endings: StringColumn
) -> StringColumn:
    """Return the move text of each game, in the notation that has this number.

    Only a game with annotations needs its original move text in `games`. `endings` has a string for each game: its
    result for the style NUMBERED, or the suffix of its last move for PAIRED.
    """
    main_lines_struct = (SIZE * 3)(*map(address_of, main_lines))
    ending_spans = np.ascontiguousarray(endings.spans)
    arguments = games.as_struct(), main_lines_struct, address_of(ending_spans), style, notation
    _, (text, offsets) = call_with_buffers(_write_games, *arguments, buffers=2)
    return StringColumn.from_offsets(text, np.frombuffer(offsets, np.int32))


def main_line_comments(games: KernelGames, glyphs: bool = False) -> CommentColumns:
    """Return the comments of the games' main lines. With `glyphs`, return the numbers of their glyphs instead."""
    _, buffers = call_with_buffers(_extract_comments, games.as_struct(), glyphs, buffers=4)
    text, text_offsets, plies, game_offsets = buffers
    texts = StringColumn.from_offsets(text, np.frombuffer(text_offsets, np.int32))
    return CommentColumns(texts, np.frombuffer(plies, np.int16), np.frombuffer(game_offsets, np.int32))
