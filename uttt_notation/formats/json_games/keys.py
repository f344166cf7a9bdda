"""What the keys of a JSON game are for."""

from functools import lru_cache
from typing import NamedTuple

from ...basics.text import folded_name
from ...referee.tag_names import tag_for_field
from ..fields import GAME_NAMES

VERSION = 1
VERSION_KEY = "uttt_format"
_ANNOTATIONS = frozenset({"comments", "notes", "variations"})


class GameKeys(NamedTuple):
    moves: tuple[str, ...]  # those that may hold the moves, the likeliest first
    tags: tuple[tuple[str, str], ...]  # each other key, and its tag's name
    is_ours: bool
    is_annotated: bool
    notations: tuple[str, ...]  # the only ones that the moves can be in, if the keys say


@lru_cache(4096)
def game_keys(keys: tuple[str, ...]) -> GameKeys:
    moves = sorted(
        (key for key in keys if folded_name(key) in GAME_NAMES), key=lambda key: GAME_NAMES.index(folded_name(key))
    )
    is_ours = VERSION_KEY in keys
    own = {VERSION_KEY, *_ANNOTATIONS} if is_ours else set()
    tags = tuple((key, tag_for_field(key)) for key in keys if key not in own)
    notations = ("grid",) if is_ours and "notation" not in keys else ()
    return GameKeys(tuple(moves), tags, is_ours, is_ours and not _ANNOTATIONS.isdisjoint(keys), notations)
