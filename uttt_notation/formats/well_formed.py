"""Lets the kernel skip ahead over well-formed games, for the readers that otherwise go a line at a time."""

import ctypes
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..basics import limits
from ..kernel.reading import MOVES, TAG_COUNT, FoundGames, GameLayout, Syntax, find_games
from ..kernel.string_column import StringColumn
from ..notations.parsers import is_fast_path_disabled
from ..records.raw_games import Location, RawBatch, RawGame, known_locations
from .source import Source

# With less text than this at hand, the kernel may have stopped only because a game goes on past it.
_LOOKAHEAD = 2 * limits.GAME_TOKENS


def unescaped(value: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value


def well_formed_games(source: Source, syntax: Syntax, arrangement: GameLayout) -> Iterator[RawBatch]:
    """The games from here to the first doubt. The text must stand at a line where a game may start."""
    text = source.text
    while not (text.indent or is_fast_path_disabled()):
        # After damage, the last game may be cut short.
        found = find_games(text.buffer, text.position, text.is_last and not source.input.damage, syntax, arrangement)
        if len(found.games):
            pile = _pile(found, syntax, text.line)
            text.skip(found.size, found.lines)
            yield pile
        if text.is_last or len(text.buffer) - text.position > _LOOKAHEAD:
            return
        text.fill()


def _pile(found: FoundGames, syntax: Syntax, line: int) -> RawBatch:
    games, values = found.games, found.values
    if found.escaped:
        values = values.map_where(unescaped, np.isin(np.arange(len(values)), found.escaped))
    moves = StringColumn(games[:, MOVES : MOVES + 2], values.owners)
    syntaxes = np.frombuffer(bytes([syntax]) * len(games), np.uint8)
    written = partial(_written, found, syntax, line)
    return RawBatch(moves, syntaxes, games[:, TAG_COUNT], found.names, values, written, found.size)


def _written(found: FoundGames, syntax: Syntax, line: int, game: int) -> RawGame:
    start, size, moves_start, _, lines_before, tag_count, first_tag = found.games[game].tolist()
    data = ctypes.string_at(start, size)
    line += lines_before
    before = data[: moves_start - start]
    place = Location(line + before.count(b"\n"), 1 + len(before.rpartition(b"\n")[2].decode()))
    names, values = (column.spans[first_tag : first_tag + tag_count].tolist() for column in (found.names, found.values))
    return RawGame(
        [ctypes.string_at(at, size).decode() for at, size in names],
        [unescaped(data[at - start : at - start + size].decode()) for at, size in values],
        data[moves_start - start :].decode(),
        syntax,
        line,
        data.decode(),
        known_locations([place]),
    )
