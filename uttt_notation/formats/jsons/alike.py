"""Many JSON games with the same keys, read a key at a time, which is several times faster than a game at a time."""

from collections.abc import Callable, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from ...basics.text import clean_text
from ...kernel.reading import Syntax
from ...kernel.texts import Texts
from ...records.written import Pile, Written, notation_mask
from ..fields import plain_text
from ..source import Source
from .keys import VERSION, VERSION_KEY, game_keys
from .moves import Malformed, listed_moves


class _Unusual(Exception):
    """These games must be read one at a time."""


def pile_of(games: Sequence[dict[str, Any]], written: Callable[[int], Written], source: Source) -> Pile | None:
    """None unless each has an array of moves, and otherwise only plain values and an object of tags."""
    keys = game_keys(tuple(games[0]))
    if not keys.moves or keys.is_annotated or (keys.is_ours and any(game[VERSION_KEY] != VERSION for game in games)):
        return None
    moves_key = keys.moves[0]
    try:
        tags = [_tags(key, name, list(map(itemgetter(key), games))) for key, name in keys.tags if key != moves_key]
        moves, notations = _moves(list(map(itemgetter(moves_key), games)), keys.notations, source)
    except (_Unusual, Malformed):
        return None
    nothing = np.zeros(0, np.intp), Texts.empty(0), Texts.empty(0)
    all_owners, all_names, all_values = zip(nothing, *tags, strict=True)
    owners = np.concatenate(all_owners)
    order = np.argsort(owners, kind="stable")
    values = Texts.chained(all_values)[order]
    return Pile(
        moves,
        np.full(len(games), Syntax.LISTED, np.uint8),
        np.bincount(owners, minlength=len(games)),
        Texts.chained(all_names)[order],
        values.mapped(clean_text, values.holding("\0")).trimmed(),
        written,
        int(moves.sizes.sum()),
        notations,
    )


def _tags(key: str, name: str, column: list[Any]) -> tuple[Any, Texts, Texts]:
    """The game, name and value of each tag that one key gives."""
    kinds, games = set(map(type, column)), np.arange(len(column))
    if key == "tags" and kinds == {dict}:
        values = list(chain.from_iterable(map(dict.values, column)))
        if not set(map(type, values)) <= {str}:
            raise _Unusual
        return games.repeat(list(map(len, column))), Texts.of(list(chain.from_iterable(column))), Texts.of(values)
    if list in kinds or dict in kinds:
        raise _Unusual
    given = games[[value is not None for value in column]]
    texts = Texts.of(column if kinds == {str} else list(map(plain_text, column)))
    return given, Texts.of([name])[0 * given], texts[given]


def _moves(column: list[Any], allowed: tuple[str, ...], source: Source) -> tuple[Texts, Any]:
    """Each game's listed moves, and the notations that they can be in."""
    if set(map(type, column)) != {list}:
        raise _Unusual
    said, texts, masks = Written(), [], []
    for moves in column:
        said.notations = allowed
        texts.append(listed_moves(moves, said, source))
        masks.append(notation_mask(said.notations))
    if said.names:  # the moves say who started
        raise _Unusual
    return Texts.of(texts), np.array(masks, np.uint32)
