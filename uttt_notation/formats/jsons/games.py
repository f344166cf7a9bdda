"""Finds the games in JSON values, and their tags."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

import orjson

from ...basics.text import folded
from ...kernel.reading import Syntax
from ...notations.grammar import is_plain
from ...records.written import Fault, Written
from ...referee.tag_names import loose_name
from ..base import Games
from ..fields import GAME_NAMES, plain_text
from ..source import Source
from .alike import AlikeGames
from .keys import VERSION, VERSION_KEY, GameKeys, game_keys
from .moves import Malformed, annotated_moves, listed_moves, move_keys, places_of_moves
from .values import Item, JsonValues

EXTENSIONS = (".json", ".jsonl", ".ndjson")
_TAG_GROUPS = ("tags", "headers", "players", "meta", "metadata", "info")
_NAMED_START = re.compile(r'(?m)^\s*[\[{](?!\w+ ")')
_START = r'\s*+(?:\{\s*+"[^"\n]*+"\s*+:|\[\s*+[\[{"]|\[\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+[,\]])'
# The first line may have lost its start, or be a game with no moves.
_UNNAMED_START = re.compile(rf'{_START}|(?!\s*+\[\w+ ")[^\n]*[\]}}]\n{_START}')


def recognise(source: Source) -> bool:
    if source.extension in EXTENSIONS:
        return _NAMED_START.search(source.head) is not None
    return _UNNAMED_START.match(source.head) is not None


def _moves_key(value: Any) -> str | None:
    for key in game_keys(tuple(value)).moves if isinstance(value, dict) else ():
        if type(value[key]) in (list, str):
            return key
    return None


def _is_game(value: Any) -> bool:
    """Whether a member of an array is a game, and not one move."""
    if isinstance(value, dict):
        return bool(_moves_key(value)) or not move_keys(tuple(value)).square
    return isinstance(value, list) and not (len(value) in (2, 3) and all(part in range(10) for part in value))


def read(source: Source) -> Games:
    # We write a collection with no games as []; among other lines, that is a game with no moves.
    if source.head.strip() == "[]" and source.extension not in (".jsonl", ".ndjson"):
        return
    for run in JsonValues(source, _is_game).runs():
        for names, items in groupby(run, lambda item: tuple(item.value) if type(item.value) is dict else ()):
            keys = game_keys(names)
            if keys.moves and not keys.is_annotated and not is_plain():
                yield from _alike_games(items, keys, source)
            else:
                yield from (game for item in items for game in _games_in(item, source))


def _alike_games(items: Iterator[Item], keys: GameKeys, source: Source) -> Games:
    alike, places = AlikeGames(keys, source), []
    for value, located in items:
        alike.add(value)
        places.append(located)
    if pile := alike.pile(partial(_written_again, places, source)):
        yield pile
    else:
        yield from (game for place in places for game in _games_in(Item(orjson.loads(place().text), place), source))


def _written_again(places: list[Callable[[], Written]], source: Source, number: int) -> Written:
    game = places[number]()
    return filled(game, orjson.loads(game.text), source)


def _games_in(item: Item, source: Source) -> Iterator[Written]:
    value, game = item.value, item.located()
    if game.fault:
        yield game
    elif (key := _moves_key(value)) or (wrapped := _wrapped(value, source)) is None:
        yield filled(game, value, source, key)
    else:
        yield from (filled(Written(line=game.line, closed=True), inner, source) for inner in wrapped)


def _wrapped(value: Any, source: Source) -> list[Any] | None:
    """The games of an array of them, of {"games": [...]} and the like."""
    if isinstance(value, list):
        return value if value and _is_game(value[0]) else None
    if rows := _frame_rows(value):
        return rows
    for key, games in value.items():
        if isinstance(games, list) and games and (folded(key) == "games" or _moves_key(games[0])):
            for other in value.keys() - {key}:
                source.not_read(other)
            return games
    return list(value.values()) if value and all(map(_moves_key, value.values())) else None


def _frame_rows(value: dict[str, Any]) -> list[Any] | None:
    """The rows of a pandas frame saved by columns, which is the default, or with orient="split"."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        is_whole = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(map(str, names), row, strict=True)) for row in rows] if is_whole else None
    moves = next((column for name, column in value.items() if folded(name) in GAME_NAMES), None)
    if moves and all(isinstance(column, dict) and column.keys() == moves.keys() for column in (moves, *value.values())):
        return [{name: column[row] for name, column in value.items()} for row in moves]
    return None


def filled(game: Written, value: Any, source: Source, key: str | None = None) -> Written:
    """Give a game the tags and moves of its value. `key` is that of its moves, if the caller knows it."""
    if isinstance(value, list):
        value, key = {"moves": value}, "moves"
    key = key or _moves_key(value)
    if key is None:
        return game.refuse(Fault("syntax", 'a game is an array of moves, or an object with "moves"'))
    keys = game_keys(tuple(value))
    if keys.is_ours:
        _check_version(value[VERSION_KEY], game, source)
    game.notations = keys.notations
    _add_tags(game, value, keys, key, source)
    game.places = partial(places_of_moves, game.text, key, game.line, game.indent)
    try:
        if isinstance(value[key], str):
            game.moves, game.syntax = value[key], Syntax.TEXT
        else:
            game.moves = annotated_moves(value) if keys.is_annotated else listed_moves(value[key], game, source)
    except Malformed as error:
        game.refuse(Fault(error.code, error.message))
    return game


def _check_version(version: Any, game: Written, source: Source) -> None:
    if version != VERSION and plain_text(version) != str(VERSION):
        cause = f"this is format version {version!r:.20} and only {VERSION} is known; upgrade uttt-notation"
        raise source.error(cause, game.line)


def _add_tags(game: Written, fields: dict[str, Any], keys: GameKeys, moves_key: str, source: Source) -> None:
    names: list[str] = []
    values: list[str] = []
    for key, name in keys.tags:
        value = fields[key]
        if key == moves_key or value is None:
            continue
        kind = type(value)
        if kind is not list and kind is not dict:
            names.append(name)
            values.append(value if kind is str else plain_text(value))
        elif key == "tags" and kind is dict and set(map(type, value.values())) <= {str}:
            names += value
            values += value.values()
        else:
            for inner, text in _grouped_tags(key, value, source).items():
                names.append(inner)
                values.append(text)
    game.names, game.values = names, values


def _grouped_tags(key: str, value: list[Any] | dict[str, Any], source: Source) -> dict[str, str]:
    """The tags in an array or object such as "players" or "meta"."""
    group = folded(key)
    if isinstance(value, list) and group in ("rules", "variant", "variants"):
        return {"Variant": " ".join(map(str, value))}
    if isinstance(value, list) and group == "players" and len(value) == 2:
        value = dict(zip("XO", value, strict=True))
    if isinstance(value, list) or group not in _TAG_GROUPS:
        source.not_read(key)
        return {}
    tags = {}
    for name, inner in value.items():
        if isinstance(inner, list | dict):
            source.not_read(name)
        elif inner is not None:
            tags[name if key == "tags" else loose_name(name)] = plain_text(inner)
    return tags
