"""Many JSON games with the same keys, read a key at a time, which takes a third less time than a game at a time."""

from collections.abc import Callable
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.raw_games import RawBatch, RawGame, notation_mask
from ..fields import plain_text
from ..source import Source
from .keys import VERSION, VERSION_KEY, GameKeys
from .moves import Malformed, listed_moves

_FEWEST = 16


class AlikeGames:
    """Each game's moves become text as it is added, so that their many small objects do not pile up."""

    def __init__(self, keys: GameKeys, source: Source) -> None:
        self._keys, self._source = keys, source
        self._games: list[dict[str, Any]] = []
        self._moves: list[str] = []
        self._notations: list[int] = []
        self._said = RawGame()  # what moves say beside their squares
        self._is_usual = True

    def add(self, game: dict[str, Any]) -> None:
        moves = game.pop(self._keys.moves[0])
        self._is_usual &= type(moves) is list and game.get(VERSION_KEY, VERSION) == VERSION
        if not self._is_usual:
            return
        self._said.notations = self._keys.notations
        try:
            self._moves.append(listed_moves(moves, self._said, self._source))
        except Malformed:
            self._is_usual = False
        self._games.append(game)
        self._notations.append(notation_mask(self._said.notations))

    def pile(self, written: Callable[[int], RawGame]) -> RawBatch | None:
        """None unless there are many, each with an array of moves, plain values and an object of tags."""
        if not self._is_usual or self._said.tag_names or len(self._games) < _FEWEST:
            return None
        keys = [
            (key, self._source.tag_of.get(key, name)) for key, name in self._keys.tags if key != self._keys.moves[0]
        ]
        tags = [_tags(key, name, list(map(itemgetter(key), self._games))) for key, name in keys]
        if None in tags:
            return None
        nothing = np.zeros(0, np.intp), StringColumn.empty(0), StringColumn.empty(0)
        all_owners, all_names, all_values = zip(nothing, *filter(None, tags), strict=True)
        owners = np.concatenate(all_owners)
        order = np.argsort(owners, kind="stable")
        moves, values = StringColumn.from_strings(self._moves), StringColumn.concatenate(all_values)[order]
        return RawBatch(
            moves,
            np.full(len(moves), Syntax.MOVE_LIST, np.uint8),
            np.bincount(owners, minlength=len(moves)),
            StringColumn.concatenate(all_names)[order],
            values.clean().strip(),
            written,
            int(moves.sizes.sum()),
            np.array(self._notations, np.uint32),
        )


def _tags(key: str, name: str, column: list[Any]) -> tuple[Any, StringColumn, StringColumn] | None:
    """The game, name and value of each tag that one key gives. None if it holds more than tags."""
    kinds, games = set(map(type, column)), np.arange(len(column))
    if key == "tags" and kinds == {dict}:
        values = list(chain.from_iterable(map(dict.values, column)))
        if not set(map(type, values)) <= {str}:
            return None
        return (
            games.repeat(list(map(len, column))),
            StringColumn.from_strings(list(chain.from_iterable(column))),
            StringColumn.from_strings(values),
        )
    if list in kinds or dict in kinds:
        return None
    given = games[[value is not None for value in column]]
    texts = StringColumn.from_strings(column if kinds == {str} else list(map(plain_text, column)))
    return given, StringColumn.from_strings([name])[0 * given], texts[given]
