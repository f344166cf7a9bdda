"""Reads the games of a JSON file.

The first values decide how. If their keys show where the moves are, each value is read as a game. Otherwise the
values become the rows of a table, and the layout of that table is detected.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

from ...basics.text import folded_name
from ...notations.parsers import is_fast_path_disabled
from ...records.raw_games import RawGame
from ...referee.tag_names import CONTINUATION, tag_for_field
from ..base import RawGames
from ..cell_text import plain_text
from ..field_tags import FieldTag, detect_field_tags, note_guessed_tags
from ..source import Source
from ..table_layouts.reader import read_table
from ..table_layouts.rows import INTERNAL_GAME_ID
from .as_table import values_to_rows
from .columnar import ColumnarReader
from .game_keys import VERSION_KEY, GameKeys, classify_game_keys, find_moves_key
from .riddles_result import is_riddles_result, read_riddles_result
from .single_game import TAG_GROUP_NAMES, read_json_game
from .value_shapes import has_known_shape, is_independent_item, unwrap_games
from .value_stream import JsonItem, JsonValueStream, parse_json

LINES_EXTENSIONS = (".jsonl", ".ndjson")
_SAMPLE_VALUES = 50


def read(source: Source) -> RawGames:
    # We write a JSON file with no games as []. In JSON Lines, that would be one game with no moves.
    if source.head.strip() == "[]" and source.extension not in LINES_EXTENSIONS:
        return
    groups = JsonValueStream(source, is_independent_item).groups()
    first_items: list[JsonItem] = []
    while len(first_items) < _SAMPLE_VALUES and (group := next(groups, None)) is not None:
        first_items += group
    values = (value for item in first_items if item.value is not None for value in _unwrap(item.value, source))
    if _detect_keys(list(islice(values, _SAMPLE_VALUES)), source):
        for group in chain([first_items], groups):
            yield from _read_known_shapes(group, source)
    else:
        items = chain(first_items, chain.from_iterable(groups))
        yield from _read_as_table(_values_with_origins(items, source), source)


def read_objects(objects: Iterator[dict[str, Any]], source: Source) -> RawGames:
    """Read dicts as if they were the objects of a JSON file. Parquet files from other programs are read this way."""
    sample = list(islice(objects, _SAMPLE_VALUES))
    all_objects = chain(sample, objects)
    if _detect_keys(sample, source):
        return (read_json_game(RawGame(is_complete=True), value, source) for value in all_objects)
    return _read_as_table(((value, RawGame(line=row)) for row, value in enumerate(all_objects, 1)), source)


def _unwrap(value: Any, source: Source) -> list[Any]:
    return unwrap_games(value, source) or [value]


def _detect_keys(sample: list[Any], source: Source) -> bool:
    """Store the inferred meaning of the keys in `source`. Returns False if the values must be read as a table."""
    field_tags = _field_tags_of_known_shapes(sample, source)
    source.inferred_tags = {field: tag for field, tag, _ in field_tags or () if tag != tag_for_field(field)}
    note_guessed_tags(field_tags or (), source)
    return field_tags is not None


def _field_tags_of_known_shapes(sample: list[Any], source: Source) -> list[FieldTag] | None:
    """Return the tags that the keys give, or None if the values need something that only the table reader can do."""
    is_own_format = bool(sample) and isinstance(sample[0], dict) and VERSION_KEY in sample[0]
    if is_own_format:
        return []
    if source.settings.columns or 2 * sum(map(has_known_shape, sample)) < len(sample):
        return None
    games = [value for value in sample if find_moves_key(value)]
    if any(CONTINUATION.search(folded_name(key)) for game in games for key in game):  # such as "moves continued"
        return None
    fields_by_game = list(map(_scalar_fields, games))
    keys = dict.fromkeys(chain.from_iterable(fields_by_game))
    field_tags = detect_field_tags({key: [fields.get(key, "") for fields in fields_by_game] for key in keys}, source)
    return None if any(field_tag.convert for field_tag in field_tags) else field_tags


def _scalar_fields(game: dict[str, Any]) -> dict[str, str]:
    """Return a game's scalar values as text, including those inside a group such as "players" but not the moves."""
    fields: dict[str, Any] = {}
    for key, value in game.items():
        if isinstance(value, dict) and key != "tags" and folded_name(key) in TAG_GROUP_NAMES:
            fields |= value
    fields |= game
    fields.pop(find_moves_key(game) or "", None)
    return {key: plain_text(value) for key, value in fields.items() if not isinstance(value, list | dict)}


def _values_with_origins(items: Iterable[JsonItem], source: Source) -> Iterator[tuple[Any, RawGame]]:
    for item in items:
        origin = item.make_empty_game()
        yield from ((value, origin) for value in _unwrap(item.value, source))


def _read_as_table(values: Iterable[tuple[Any, RawGame]], source: Source) -> RawGames:
    rows = values_to_rows(values, source)
    headings = next(rows)
    columns = dict(source.settings.columns)
    # If --columns named an array whose items have become the rows, then there is no column of that name.
    if INTERNAL_GAME_ID in headings.cells and columns.get("moves") not in headings.cells:
        columns.pop("moves", None)
        source.settings = replace(source.settings, columns=columns)
    return read_table(chain([headings], rows), source)


def _read_known_shapes(items: Iterable[JsonItem], source: Source) -> RawGames:
    for names, same_keys in groupby(items, lambda item: tuple(item.value) if type(item.value) is dict else ()):
        keys = classify_game_keys(names)
        if keys.moves and not keys.is_annotated and not is_fast_path_disabled():
            yield from _read_columnar(same_keys, keys, source)
        else:
            yield from (game for item in same_keys for game in _read_item(item, source))


def _read_columnar(items: Iterator[JsonItem], keys: GameKeys, source: Source) -> RawGames:
    """Yield the games as one batch if possible, and otherwise one at a time."""
    columnar = ColumnarReader(keys, source)
    game_makers = []
    for value, make_empty_game in items:
        columnar.add(value)
        game_makers.append(make_empty_game)
    if raw_batch := columnar.to_raw_batch(partial(_read_game_again, game_makers, source)):
        yield raw_batch
        return
    # The columnar reader has removed the moves from the values, so the text is parsed again.
    for make_empty_game in game_makers:
        value = parse_json(make_empty_game().text.encode())
        yield from _read_item(JsonItem(value, make_empty_game), source)


def _read_game_again(game_makers: list[Callable[[], RawGame]], source: Source, index: int) -> RawGame:
    game = game_makers[index]()
    return read_json_game(game, parse_json(game.text.encode()), source)


def _read_item(item: JsonItem, source: Source) -> Iterator[RawGame]:
    """Yield the game that a value is, or the games that it wraps."""
    value = item.value
    game = item.make_empty_game()
    if game.error:
        yield game
    elif is_riddles_result(value):
        yield read_riddles_result(value, game.line)
    elif (moves_key := find_moves_key(value)) or (inner_values := unwrap_games(value, source)) is None:
        yield read_json_game(game, value, source, moves_key)
    else:
        for inner in inner_values:
            yield read_json_game(RawGame(line=game.line, is_complete=True), inner, source)
