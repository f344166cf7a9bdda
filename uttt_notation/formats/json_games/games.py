"""One JSON game's moves and tags."""

from functools import partial
from typing import Any

from ...basics.text import folded_name
from ...kernel.reading import Syntax
from ...records.raw_games import GameError, RawGame
from ...referee.tag_names import tag_for_field, tag_for_label
from ..fields import plain_text
from ..source import Source
from .keys import VERSION, VERSION_KEY, GameKeys, game_keys
from .metrics import arrays_beside
from .moves import Malformed, annotated_moves, listed_moves, places_of_moves
from .shapes import moves_key

TAG_GROUPS = ("tags", "headers", "players", "meta", "metadata", "info")


def filled(game: RawGame, value: Any, source: Source, key: str | None = None) -> RawGame:
    """Give a game the tags and moves of its value. `key` is that of its moves, if the caller knows it."""
    if isinstance(value, list):
        value, key = {"moves": value}, "moves"
    key = key or moves_key(value)
    if key is None:
        return game.mark_invalid(GameError("syntax", 'a game is an array of moves, or an object with "moves"'))
    keys = game_keys(tuple(value))
    if keys.is_ours:
        _check_version(value[VERSION_KEY], game, source)
    game.notations = keys.notations
    figures = {} if keys.is_ours else arrays_beside(value, key)
    _add_tags(game, value, keys, (key, *figures), source)
    game.locations = partial(places_of_moves, game.text, key, game.line, game.indent)
    try:
        if isinstance(value[key], str):
            game.moves, game.syntax = value[key], Syntax.TEXT
        elif keys.is_annotated:
            game.moves = annotated_moves(value)
        else:
            game.moves = listed_moves(value[key], game, source, figures)
    except Malformed as error:
        game.mark_invalid(GameError(error.code, error.message))
    return game


def _check_version(version: Any, game: RawGame, source: Source) -> None:
    if version != VERSION and plain_text(version) != str(VERSION):
        cause = f"this is format version {version!r:.20} and only {VERSION} is known; upgrade uttt-notation"
        raise source.error(cause, game.line)


def _add_tags(game: RawGame, fields: dict[str, Any], keys: GameKeys, of_moves: tuple[str, ...], source: Source) -> None:
    names: list[str] = []
    values: list[str] = []
    for key, name in keys.tags:
        value = fields[key]
        if key in of_moves or value is None:
            continue
        kind = type(value)
        if kind is not list and kind is not dict:
            names.append(source.tag_of.get(key, name))
            values.append(value if kind is str else plain_text(value))
        elif key == "tags" and kind is dict and set(map(type, value.values())) <= {str}:
            names += value
            values += value.values()
        else:
            for inner, text in _grouped_tags(key, value, source).items():
                names.append(inner)
                values.append(text)
    game.tag_names, game.tag_values = names, values


def _grouped_tags(key: str, value: list[Any] | dict[str, Any], source: Source) -> dict[str, str]:
    """The tags in an array or object such as "players" or "meta"."""
    group = folded_name(key)
    if isinstance(value, list) and group in ("rules", "variant", "variants"):
        return {"Variant": " ".join(map(str, value))}
    if isinstance(value, list) and group == "players" and len(value) == 2:
        value = dict(zip("XO", value, strict=True))
    if isinstance(value, list):
        source.not_read(key)
        return {}
    if group not in TAG_GROUPS:
        deciding = {tag: inner for name, inner in value.items() if (tag := tag_for_label(name)) in ("First", "Result")}
        if len(deciding) < len(value):
            source.not_read(key)
        return {str(tag): plain_text(inner) for tag, inner in deciding.items() if inner is not None}
    tags = {}
    for name, inner in value.items():
        if isinstance(inner, list | dict):
            source.not_read(name)
        elif inner is not None:
            tags[name if key == "tags" else source.tag_of.get(name) or tag_for_field(name)] = plain_text(inner)
    return tags
