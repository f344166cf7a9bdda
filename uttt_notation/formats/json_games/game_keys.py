"""Classifies the keys of a JSON game by their names: which one has the moves, and which give tags."""

from functools import lru_cache
from typing import Any, NamedTuple

from ...basics.text import folded_name
from ...referee.tag_names import tag_for_field
from ..field_names import MOVE_LIST_NAMES

# Every game that we write has this key, with this value.
VERSION_KEY = "uttt_format"
VERSION = 1
_ANNOTATION_KEYS = frozenset({"comments", "notes", "variations"})


class GameKeys(NamedTuple):
    moves: tuple[str, ...]  # the keys that may have the moves, the likeliest first
    tags: tuple[tuple[str, str], ...]  # each key that may give a tag, and the name of that tag
    is_own_format: bool
    is_annotated: bool  # it is in our own format, and has comments, notes or variations
    notations: tuple[str, ...]  # the only notations that the moves can be in, or () for any


@lru_cache(4096)
def classify_game_keys(keys: tuple[str, ...]) -> GameKeys:
    moves_keys = [key for key in keys if folded_name(key) in MOVE_LIST_NAMES]
    moves_keys.sort(key=lambda key: MOVE_LIST_NAMES.index(folded_name(key)))
    is_own_format = VERSION_KEY in keys
    reserved_keys = {VERSION_KEY, *_ANNOTATION_KEYS} if is_own_format else set()
    return GameKeys(
        moves=tuple(moves_keys),
        tags=tuple((key, tag_for_field(key)) for key in keys if key not in reserved_keys),
        is_own_format=is_own_format,
        is_annotated=is_own_format and not _ANNOTATION_KEYS.isdisjoint(keys),
        notations=("grid",) if is_own_format and "notation" not in keys else (),
    )


def find_moves_key(value: Any) -> str | None:
    """Return the key under which an object has its moves, as an array or a string. Otherwise return None."""
    if isinstance(value, dict):
        for key in classify_game_keys(tuple(value)).moves:
            if type(value[key]) in (list, str):
                return key
    return None
