"""Reads many JSON games that have the same keys into one batch, a key at a time.

This takes a third less time than reading a game at a time. It handles only plain games, and the caller falls back
to single_game.py for any others.
"""

from collections.abc import Callable
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.raw_games import RawBatch, RawGame, notation_mask
from ..cell_text import plain_text
from ..source import Source
from .game_keys import VERSION, VERSION_KEY, GameKeys
from .move_arrays import MalformedGame, array_to_move_list

# For fewer games than this, building the columns costs more than it saves.
_MIN_GAMES = 16


class _TagRows(NamedTuple):
    """Some tags, with one row per tag."""

    games: Array
    names: StringColumn
    values: StringColumn


class ColumnarReader:
    """Collects games whose keys are all described by `keys`."""

    def __init__(self, keys: GameKeys, source: Source) -> None:
        self._keys = keys
        self._source = source
        self._games: list[dict[str, Any]] = []
        self._move_lists: list[str] = []
        self._notation_masks: list[int] = []
        # `array_to_move_list` records here what the moves imply about their game: its notations and a First tag.
        self._scratch_game = RawGame()
        self._all_plain = True

    def add(self, game: dict[str, Any]) -> None:
        """Add a game. Its moves are removed from the dict and kept as text, which frees their many small objects."""
        moves = game.pop(self._keys.moves[0])
        self._all_plain &= type(moves) is list and game.get(VERSION_KEY, VERSION) == VERSION
        if not self._all_plain:
            return
        self._scratch_game.notations = self._keys.notations
        try:
            self._move_lists.append(array_to_move_list(moves, self._scratch_game, self._source))
        except MalformedGame:
            self._all_plain = False
        self._games.append(game)
        self._notation_masks.append(notation_mask(self._scratch_game.notations))

    def to_raw_batch(self, raw_game: Callable[[int], RawGame]) -> RawBatch | None:
        """Return the games, or None if there are too few or any is not plain.

        A plain game has an array of moves, perhaps an object of "tags", and otherwise only scalar values.
        `raw_game` must read one of the games again, to explain an error.
        """
        if not self._all_plain or self._scratch_game.tag_names or len(self._games) < _MIN_GAMES:
            return None
        parts = [_TagRows(np.zeros(0, np.intp), StringColumn.empty(0), StringColumn.empty(0))]
        for key, default_name in self._keys.tags:
            if key != self._keys.moves[0]:
                name = self._source.inferred_tags.get(key, default_name)
                part = _key_to_tags(key, name, list(map(itemgetter(key), self._games)))
                if part is None:
                    return None
                parts.append(part)

        game_of_tag = np.concatenate([part.games for part in parts])
        by_game = np.argsort(game_of_tag, kind="stable")
        moves = StringColumn.from_strings(self._move_lists)
        return RawBatch(
            moves,
            np.full(len(moves), Syntax.MOVE_LIST, np.uint8),
            np.bincount(game_of_tag, minlength=len(moves)),
            StringColumn.concatenate([part.names for part in parts])[by_game],
            StringColumn.concatenate([part.values for part in parts])[by_game].clean().strip(),
            raw_game,
            int(moves.sizes.sum()),
            np.array(self._notation_masks, np.uint32),
        )


def _key_to_tags(key: str, tag_name: str, values: list[Any]) -> _TagRows | None:
    """Return the tags that one key gives, from its value in each game. Returns None if the values are nested."""
    value_types = set(map(type, values))
    games = np.arange(len(values))
    if key == "tags" and value_types == {dict}:
        tag_values = list(chain.from_iterable(map(dict.values, values)))
        if not set(map(type, tag_values)) <= {str}:
            return None
        return _TagRows(
            games.repeat(list(map(len, values))),
            StringColumn.from_strings(list(chain.from_iterable(values))),
            StringColumn.from_strings(tag_values),
        )
    if list in value_types or dict in value_types:
        return None
    games_with_value = games[[value is not None for value in values]]
    texts = StringColumn.from_strings(values if value_types == {str} else list(map(plain_text, values)))
    names = StringColumn.from_strings([tag_name])[np.zeros_like(games_with_value)]
    return _TagRows(games_with_value, names, texts[games_with_value])
