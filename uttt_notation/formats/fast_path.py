"""Lets the C kernel split off many well-formed games at once, for text readers that otherwise go line by line.

The kernel stops at the first game that is unusual in any way. The reader handles that game in Python, and then
calls the kernel again.
"""

import ctypes
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..basics import limits
from ..kernel.reading import FOUND_MOVES_COLUMN, FOUND_TAG_COUNT_COLUMN, FoundGames, GameLayout, Syntax, find_games
from ..kernel.string_column import StringColumn
from ..notations.parsers import is_fast_path_disabled
from ..records.raw_games import Location, RawBatch, RawGame, known_locations
from .source import Source

# If fewer bytes than this remain in the buffer, the kernel may have stopped only because a game continues past them.
_LOOKAHEAD_BYTES = 2 * limits.GAME_TOKENS


def unescape_tag_value(value: str) -> str:
    """Remove the backslash before each quote and each backslash."""
    return re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value


def read_well_formed_games(source: Source, syntax: Syntax, layout: GameLayout) -> Iterator[RawBatch]:
    """Yield the games up to the first unusual one. The text must be at a line where a game may start."""
    text = source.text
    while not (text.indent or is_fast_path_disabled()):
        # The end of a damaged file does not end a game, because that game may have been cut short.
        end_is_final = text.is_last and not source.input.damage
        found = find_games(text.buffer, text.position, end_is_final, syntax, layout)
        if len(found.games):
            raw_batch = _make_raw_batch(found, syntax, text.line)
            text.skip(found.size, found.line_count)
            yield raw_batch
        if text.is_last or len(text.buffer) - text.position > _LOOKAHEAD_BYTES:
            return
        text.fill()


def _make_raw_batch(found: FoundGames, syntax: Syntax, first_line: int) -> RawBatch:
    games = found.games
    tag_values = found.tag_values
    if found.escaped_tags:
        tag_values = tag_values.map_where(unescape_tag_value, np.isin(np.arange(len(tag_values)), found.escaped_tags))
    moves = StringColumn(games[:, FOUND_MOVES_COLUMN : FOUND_MOVES_COLUMN + 2], tag_values.owners)
    syntaxes = np.frombuffer(bytes([syntax]) * len(games), np.uint8)
    raw_game = partial(_make_raw_game, found, syntax, first_line)
    return RawBatch(
        moves, syntaxes, games[:, FOUND_TAG_COUNT_COLUMN], found.tag_names, tag_values, raw_game, found.size
    )


def _make_raw_game(found: FoundGames, syntax: Syntax, first_line: int, index: int) -> RawGame:
    """Rebuild one game of a batch, to explain an error in it. The kernel gives addresses in the text buffer."""
    address, size, moves_address, _, lines_before, tag_count, first_tag = found.games[index].tolist()
    data = ctypes.string_at(address, size)
    line = first_line + lines_before
    moves_offset = moves_address - address
    before_moves = data[:moves_offset]
    moves_column = 1 + len(before_moves.rpartition(b"\n")[2].decode())
    moves_location = Location(line + before_moves.count(b"\n"), moves_column)

    tag_rows = slice(first_tag, first_tag + tag_count)
    names = [ctypes.string_at(start, length).decode() for start, length in found.tag_names.spans[tag_rows].tolist()]
    values = [
        unescape_tag_value(data[start - address : start - address + length].decode())
        for start, length in found.tag_values.spans[tag_rows].tolist()
    ]
    return RawGame(
        names, values, data[moves_offset:].decode(), syntax, line, data.decode(), known_locations([moves_location])
    )
