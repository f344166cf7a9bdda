"""Reads a JSON file: its games one by one if their keys are known, and otherwise as a table."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

import orjson

from ...basics.text import folded_name
from ...notations.parsers import is_fast_path_disabled
from ...records.raw_games import RawGame
from ...referee.tag_names import CONTINUATION, tag_for_field
from ..base import RawGames
from ..fields import plain_text
from ..logs.riddles import is_wrappers_result, wrappers_game
from ..roles import Role, roles_of, tell_roles
from ..source import Source
from ..tables.rows import OWN_ID
from ..tables.table import read_rows
from .columnar import AlikeGames
from .flat import rows_of
from .games import TAG_GROUPS, filled
from .keys import VERSION_KEY, GameKeys, game_keys
from .shapes import is_usual, moves_key, stands_alone, wrapped
from .values import Item, JsonValues, loaded

EXTENSIONS = (".json", ".jsonl", ".ndjson")
_SAMPLE = 50
_NAMED_START = re.compile(r'(?m)^\s*[\[{](?!\w+ ")')
_OBJECT = r"""\{\s*+("[^"\n]*+"|'[^'\n]*+')\s*+:"""
_START = rf'\s*+(?:{_OBJECT}|\[\s*+[\[{{"]|\[\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+[,\]])'
# The first line may have lost its start, or be a game with no moves.
_UNNAMED_START = re.compile(rf'{_START}|(?!\s*+\[\w+ ")[^\n]*[\]}}]\n{_START}')
_NUMPY_ARRAY = re.compile(r"\s*\[\[ ?-?[0-9]\.? ")


def recognise(source: Source) -> bool:
    if source.extension in EXTENSIONS:
        return _NAMED_START.search(source.head) is not None
    return _UNNAMED_START.match(source.head) is not None and not _NUMPY_ARRAY.match(source.head)


def boundary(source: Source) -> bytes | None:
    """Between two lines, if each is a whole game."""
    with suppress(orjson.JSONDecodeError):
        if is_usual(loaded(source.head.lstrip().partition("\n")[0].encode())) and not source.options.columns:
            return rb"\n[\[{][^\n]*[\]}]\r?\n(?=[\[{])"
    return None


def read(source: Source) -> RawGames:
    # We write a collection with no games as []; among other lines, that is a game with no moves.
    if source.head.strip() == "[]" and source.extension not in (".jsonl", ".ndjson"):
        return
    runs = JsonValues(source, stands_alone).runs()
    first: list[Item] = []
    while len(first) < _SAMPLE and (run := next(runs, None)) is not None:
        first += run
    values = (value for item in first if item.value is not None for value in _unwrapped(item.value, source))
    if _learn_keys(list(islice(values, _SAMPLE)), source):
        for run in chain([first], runs):
            yield from _usual_games(run, source)
    else:
        yield from _as_table(_placed(chain(first, chain.from_iterable(runs)), source), source)


def games_of_objects(objects: Iterator[dict[str, Any]], source: Source) -> RawGames:
    """For other formats whose rows are like JSON objects."""
    sample = list(islice(objects, _SAMPLE))
    if _learn_keys(sample, source):
        return (filled(RawGame(is_complete=True), value, source) for value in chain(sample, objects))
    return _as_table(((value, RawGame(line=row)) for row, value in enumerate(chain(sample, objects), 1)), source)


def _learn_keys(sample: list[Any], source: Source) -> bool:
    """Returns False if it takes a table to read these games."""
    roles = _roles_if_usual(sample, source)
    source.tag_of = {role.field: role.tag for role in roles or () if role.tag != tag_for_field(role.field)}
    tell_roles(roles or (), source)
    return roles is not None


def _unwrapped(value: Any, source: Source) -> list[Any]:
    return wrapped(value, source) or [value]


def _roles_if_usual(values: list[Any], source: Source) -> list[Role] | None:
    """What the other keys of these games say."""
    if any(isinstance(value, dict) and VERSION_KEY in value for value in values[:1]):
        return []
    if source.options.columns or 2 * sum(map(is_usual, values)) < len(values):
        return None
    games = [value for value in values if moves_key(value)]
    if any(CONTINUATION.search(folded_name(key)) for game in games for key in game):
        return None
    fields = list(map(_plain_fields, games))
    keys = dict.fromkeys(chain.from_iterable(fields))
    roles = roles_of({key: [each.get(key, "") for each in fields] for key in keys}, source)
    return None if any(role.change for role in roles) else roles


def _plain_fields(game: dict[str, Any]) -> dict[str, str]:
    """Those of a group such as "players" stand beside the game's own."""
    fields: dict[str, Any] = {}
    for key, value in game.items():
        if isinstance(value, dict) and key != "tags" and folded_name(key) in TAG_GROUPS:
            fields |= value
    fields |= game
    fields.pop(moves_key(game) or "", None)
    return {key: plain_text(value) for key, value in fields.items() if not isinstance(value, list | dict)}


def _placed(items: Iterable[Item], source: Source) -> Iterator[tuple[Any, RawGame]]:
    for item in items:
        place = item.located()
        yield from ((value, place) for value in _unwrapped(item.value, source))


def _as_table(values: Iterable[tuple[Any, RawGame]], source: Source) -> RawGames:
    rows = rows_of(values, source)
    headings, columns = next(rows), dict(source.options.columns)
    if OWN_ID in headings.cells and columns.get("moves") not in headings.cells:  # its items have become the rows
        columns.pop("moves", None)
        source.options = replace(source.options, columns=columns)
    return read_rows(chain([headings], rows), source)


def _usual_games(run: Iterable[Item], source: Source) -> RawGames:
    for names, items in groupby(run, lambda item: tuple(item.value) if type(item.value) is dict else ()):
        keys = game_keys(names)
        if keys.moves and not keys.is_annotated and not is_fast_path_disabled():
            yield from _alike_games(items, keys, source)
        else:
            yield from (game for item in items for game in _games_in(item, source))


def _alike_games(items: Iterator[Item], keys: GameKeys, source: Source) -> RawGames:
    alike, places = AlikeGames(keys, source), []
    for value, located in items:
        alike.add(value)
        places.append(located)
    if pile := alike.pile(partial(_written_again, places, source)):
        yield pile
    else:
        yield from (game for place in places for game in _games_in(Item(loaded(place().text.encode()), place), source))


def _written_again(places: list[Callable[[], RawGame]], source: Source, number: int) -> RawGame:
    game = places[number]()
    return filled(game, loaded(game.text.encode()), source)


def _games_in(item: Item, source: Source) -> Iterator[RawGame]:
    value, game = item.value, item.located()
    if game.error:
        yield game
    elif is_wrappers_result(value):
        yield wrappers_game(value, game.line)
    elif (key := moves_key(value)) or (games := wrapped(value, source)) is None:
        yield filled(game, value, source, key)
    else:
        yield from (filled(RawGame(line=game.line, is_complete=True), inner, source) for inner in games)
