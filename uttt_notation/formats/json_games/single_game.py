"""Reads the tags and the moves of one JSON game."""

from functools import partial
from typing import Any

from ...basics.text import folded_name
from ...kernel.reading import Syntax
from ...records.raw_games import GameError, RawGame
from ...referee.tag_names import tag_for_field, tag_for_label
from ..base import unknown_version_message
from ..cell_text import plain_text
from ..source import Source
from .game_keys import VERSION, VERSION_KEY, GameKeys, classify_game_keys, find_moves_key
from .move_arrays import MalformedGame, annotated_game_to_move_list, array_to_move_list, locate_moves
from .move_comments import find_metric_arrays

# The members of an object under one of these keys are tags of the game.
TAG_GROUP_NAMES = ("tags", "headers", "players", "meta", "metadata", "info")
_NOT_A_GAME = 'a JSON game must be an array of moves, or an object with a "moves" key'


def read_json_game(game: RawGame, value: Any, source: Source, moves_key: str | None = None) -> RawGame:
    """Put the tags and the moves of a JSON value into `game`, which has only its location so far, and return it.

    A caller that already knows the key of the moves may pass it. Raises ReadError for an unknown format version.
    """
    if isinstance(value, list):
        value, moves_key = {"moves": value}, "moves"
    moves_key = moves_key or find_moves_key(value)
    if moves_key is None:
        return game.mark_invalid(GameError("syntax", _NOT_A_GAME))
    keys = classify_game_keys(tuple(value))
    if keys.is_own_format:
        _check_version(value[VERSION_KEY], game, source)
    game.notations = keys.notations
    # These are arrays with one value for each move, such as times or evaluations.
    metrics = {} if keys.is_own_format else find_metric_arrays(value, moves_key)
    _set_tags(game, value, keys, (moves_key, *metrics), source)
    game.locations = partial(locate_moves, game.text, moves_key, game.line, game.indent)
    try:
        if isinstance(value[moves_key], str):
            game.moves = value[moves_key]
            game.syntax = Syntax.PLAIN_TEXT
        elif keys.is_annotated:
            game.moves = annotated_game_to_move_list(value)
        else:
            game.moves = array_to_move_list(value[moves_key], game, source, metrics)
    except MalformedGame as error:
        game.mark_invalid(GameError(error.code, error.message))
    return game


def _check_version(version: Any, game: RawGame, source: Source) -> None:
    if version != VERSION and plain_text(version) != str(VERSION):
        raise source.error(unknown_version_message(f"{version!r:.20}", VERSION), game.line)


def _set_tags(
    game: RawGame, fields: dict[str, Any], keys: GameKeys, skipped_keys: tuple[str, ...], source: Source
) -> None:
    names: list[str] = []
    values: list[str] = []
    for key, default_name in keys.tags:
        value = fields[key]
        if key in skipped_keys or value is None:
            continue
        value_type = type(value)
        if value_type is not list and value_type is not dict:
            names.append(source.inferred_tags.get(key, default_name))
            values.append(value if value_type is str else plain_text(value))
        elif key == "tags" and value_type is dict and set(map(type, value.values())) <= {str}:
            names += value
            values += value.values()
        else:
            nested = _nested_tags(key, value, source)
            names += nested
            values += nested.values()
    game.tag_names = names
    game.tag_values = values


def _nested_tags(key: str, value: list[Any] | dict[str, Any], source: Source) -> dict[str, str]:
    """Return the tags in an array or an object such as "players" or "meta", and note whatever is skipped."""
    folded_key = folded_name(key)
    if isinstance(value, list):
        if folded_key in ("rules", "variant", "variants"):
            return {"Variant": " ".join(map(str, value))}
        if folded_key != "players" or len(value) != 2:
            source.note_unread_field(key)
            return {}
        value = dict(zip("XO", value, strict=True))

    if folded_key not in TAG_GROUP_NAMES:
        # An unknown object is skipped, except for the starter and the result, which affect the game itself.
        kept = {tag: member for name, member in value.items() if (tag := tag_for_label(name)) in ("First", "Result")}
        if len(kept) < len(value):
            source.note_unread_field(key)
        return {str(tag): plain_text(member) for tag, member in kept.items() if member is not None}

    tags = {}
    for name, member in value.items():
        if isinstance(member, list | dict):
            source.note_unread_field(name)
        elif member is not None:
            tag = name if key == "tags" else source.inferred_tags.get(name) or tag_for_field(name)
            tags[tag] = plain_text(member)
    return tags
