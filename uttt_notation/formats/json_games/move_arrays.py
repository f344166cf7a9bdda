"""Converts a JSON array of moves to a move list, the text form that the kernel reads (see records/move_list.py).

A move may be a string, a number, an array of coordinates, or an object such as {"row": 4, "col": 4}.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import orjson

from ...basics import limits
from ...basics.text import folded_name
from ...game.rules import STANDARD
from ...game.state import State
from ...records.move_list import CLOSE, GLYPH, LOST_TURN, OPEN, TERMINATOR, comment_item, make_move_list
from ...records.raw_games import Location, RawGame, RawTag, too_many_error
from ..cell_text import plain_text
from ..field_names import (
    SIDE_NAMES,
    SINGLE_MOVE_NAMES,
    find_coordinate_pair,
    find_four_coordinates,
    is_comment_field,
    may_be_metric_field,
)
from ..move_conversion import ACTIONS_NOTE, FOUR_NUMBERS_NOTE, actions_to_moves, moves_by_four_numbers
from ..side_codes import starting_side
from ..source import Source
from .move_comments import ValuesByMove, add_move_comments

# One item of an array in JSON text: the content of a string, or a flat array or object, or a scalar.
_ARRAY_ITEM = re.compile(r'"([^"]*+)"|(\[[^][]*+\]|\{[^{}]*+\}|[^\s,\]]++)')
_MAX_KEY_SETS = 100
_MAX_GLYPH = 999
# No numbering of the squares lets a legal game start with this many numbers below 9, so they are OpenSpiel actions.
_MIN_ACTIONS = 6
_JSON_TYPE_NAMES = {object: "moves", dict: "objects", int: "whole numbers", str: "strings"}


class MalformedGame(Exception):
    """A value is valid JSON, but is not a game."""

    def __init__(self, message: str, code: str = "syntax") -> None:
        self.message = message
        self.code = code


class MoveKeys(NamedTuple):
    """The purpose of each key of an object that is one move."""

    square: tuple[str, ...]  # one key with the move, two or four with its coordinates, or none if it was not found
    notations: tuple[str, ...]  # the only notations that those keys allow, or () for any
    side: str | None
    metrics: tuple[str, ...]
    remarks: tuple[str, ...]
    unread: tuple[str, ...]


@lru_cache(4096)
def classify_move_keys(keys: tuple[str, ...]) -> MoveKeys:
    notations: tuple[str, ...] = ()
    square_keys = find_four_coordinates(keys)
    if not square_keys:
        single_key = tuple(key for key in keys if folded_name(key) in SINGLE_MOVE_NAMES)[:1]
        square_keys, notations = find_coordinate_pair(keys) or (single_key, ())
    other_keys = [key for key in keys if key not in square_keys]
    side = next((key for key in other_keys if folded_name(key) in SIDE_NAMES), None)
    metrics = tuple(filter(may_be_metric_field, other_keys))
    remarks = tuple(filter(is_comment_field, other_keys))
    unread = tuple(
        key for key in other_keys if key not in metrics + remarks and folded_name(key) not in (*SIDE_NAMES, "ply")
    )
    return MoveKeys(square_keys, notations, side, metrics, remarks, unread)


def array_to_move_list(moves: list[Any], game: RawGame, source: Source, metrics: ValuesByMove | None = None) -> str:
    """Return the moves as a move list, with `metrics` as their comments. Raises MalformedGame.

    What the moves imply is recorded in `game`: its possible notations, and a First tag if O moved first.
    """
    if len(moves) > limits.GAME_TOKENS:
        raise MalformedGame(too_many_error("moves").message, "too-large")
    if moves and type(moves[0]) is str and not metrics:
        with suppress(TypeError):  # raised if a later move is not a string
            return make_move_list(moves)
    while moves and moves[-1] == -1:  # a row of a NumPy array is padded like this
        moves.pop()
    metrics = metrics or {}
    remarks: ValuesByMove = {}
    if dict in map(type, moves):
        moves, inner_metrics, remarks = _unpack_move_objects(moves, game, source)
        metrics = inner_metrics | metrics
    move_list = _convert_uniform_moves(moves, game, source) if len(set(map(type, moves))) == 1 else ""
    move_list = move_list or make_move_list(list(map(_move_text, moves)))
    return add_move_comments(move_list, metrics, remarks, source) if metrics or remarks else move_list


def _unpack_move_objects(
    moves: list[Any], game: RawGame, source: Source
) -> tuple[list[Any], ValuesByMove, ValuesByMove]:
    """Return the squares, the metrics and the remarks of moves that are objects."""
    objects = [move if isinstance(move, dict) else {"move": move} for move in moves]
    _add_starter_tag(objects, game)
    key_sets = {names: classify_move_keys(names) for names in dict.fromkeys(map(tuple, objects))}
    if len(key_sets) > _MAX_KEY_SETS:
        raise MalformedGame(f"the moves of this game have over {_MAX_KEY_SETS} different sets of keys", "too-large")
    for names, keys in key_sets.items():
        number, move = next((number, move) for number, move in enumerate(objects, 1) if tuple(move) == names)
        if not keys.square or isinstance(move[keys.square[0]], dict):
            raise MalformedGame(
                f'item {number} of the moves names no square. It needs "row" and "col", "board" and "cell", or "move"'
            )
        game.notations = keys.notations or game.notations
        for key in keys.unread:
            source.note_unread_field(key)
    metrics = _values_by_move(objects, (key for keys in key_sets.values() for key in keys.metrics))
    remarks = _values_by_move(objects, (key for keys in key_sets.values() for key in keys.remarks))
    if len(key_sets) == 1:
        squares = list(map(itemgetter(*keys.square), objects))
    else:
        squares = [itemgetter(*key_sets[tuple(move)].square)(move) for move in objects]
    return squares, metrics, remarks


def _values_by_move(objects: list[dict[str, Any]], keys: Iterable[str]) -> ValuesByMove:
    return {key: [move.get(key) for move in objects] for key in dict.fromkeys(keys)}


def _add_starter_tag(moves: list[dict[str, Any]], game: RawGame) -> None:
    if side_key := classify_move_keys(tuple(moves[0])).side:
        first_mover = plain_text(moves[0].get(side_key))
        second_mover = plain_text(moves[1].get(side_key)) if len(moves) > 1 else ""
        if starting_side(first_mover, second_mover) == "O":
            game.add_tags(RawTag("First", "O"))


def _convert_uniform_moves(moves: list[Any], game: RawGame, source: Source) -> str:
    """Convert moves of one type all at once. Returns "" if they must be converted one by one.

    Serialising the array with orjson and replacing its separators is much faster than a loop in Python.
    """
    first = moves[0]
    if type(first) is str:
        return make_move_list(moves)
    if type(first) is int:
        may_be_actions = len(moves) >= _MIN_ACTIONS and max(moves[:_MIN_ACTIONS]) < 9
        if may_be_actions and (move_list := _convert_actions(moves, game, source)):
            return move_list
        return orjson.dumps(moves).decode()[1:-1].replace(",", TERMINATOR) + TERMINATOR
    if type(first) not in (list, tuple):
        return ""
    if len(first) == 4:
        return _convert_four_numbers(moves, game, source)
    move_list = orjson.dumps(moves).decode()[2:-2].replace("],[", TERMINATOR) + TERMINATOR
    has_floats_or_strings = "." in move_list or '"' in move_list
    return "" if has_floats_or_strings else move_list


def _convert_actions(actions: list[int], game: RawGame, source: Source) -> str:
    """Return OpenSpiel actions as a move list, or "" if the numbers are not a legal game when read that way."""
    rules = source.settings.rules or STANDARD
    if source.settings.notation or rules.recursive or not set(actions) <= set(range(9)):
        return ""
    moves = actions_to_moves(actions, State(rules))
    if moves:
        game.notations = ("grid",)
        source.notes.add("respelled", ACTIONS_NOTE)
    return make_move_list(moves)


def _convert_four_numbers(moves: list[Any], game: RawGame, source: Source) -> str:
    """The numbers are taken to count from 1 if there is a 3 and no 0."""
    game.notations = ("grid",)
    source.notes.add("respelled", FOUR_NUMBERS_NOTE)
    texts = orjson.dumps(moves).decode()[2:-2].split("],[")
    counts_from_one = any("3" in text for text in texts) and not any("0" in text for text in texts)
    grid_moves = moves_by_four_numbers(1 if counts_from_one else 0)
    return make_move_list([grid_moves.get(text, text) for text in texts])


def _move_text(move: Any) -> str:
    if isinstance(move, list | tuple) and len(move) in (2, 3):
        return ",".join(map(plain_text, move))
    return plain_text(move)


def annotated_game_to_move_list(game: dict[str, Any]) -> str:
    """Convert a game in our own format that has comments, notes or variations. Raises MalformedGame."""
    return make_move_list(list(_annotated_items(game, plies_before=0, depth=0)))


def _annotated_items(line: dict[str, Any], plies_before: int, depth: int) -> Iterator[str]:
    """Yield the move list items of a game or a variation, which starts after `plies_before` moves."""
    if depth > limits.VARIATION_DEPTH:
        raise MalformedGame(f"variations are nested more than {limits.VARIATION_DEPTH} deep", "too-large")
    moves = _get_array(line, "moves", object)
    # The key is a count of this line's moves, and whether the items are for the lost turn after that many moves.
    annotations: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for note in _get_array(line, "notes", dict):
        glyphs = _get_array(note, "glyphs", int)
        if not all(0 <= glyph <= _MAX_GLYPH for glyph in glyphs):
            raise MalformedGame(f"a glyph must be a number from 0 to {_MAX_GLYPH}")
        items = annotations[_annotation_key(note, plies_before, len(moves))]
        items += [f"{GLYPH}{glyph:d}" for glyph in glyphs]
        items += map(comment_item, _get_array(note, "comments", str))
    for variation in _get_array(line, "variations", dict):
        move_count, is_lost_turn = _annotation_key(variation, plies_before, len(moves))
        # A variation replaces the move that it is attached to. A lost turn is not counted as a move.
        variation_start = plies_before + move_count - (0 if is_lost_turn else 1)
        annotations[move_count, is_lost_turn] += [OPEN, *_annotated_items(variation, variation_start, depth + 1), CLOSE]

    yield from map(comment_item, _get_array(line, "comments", str))
    for move_count in range(len(moves) + 1):
        if move_count:
            yield _move_text(moves[move_count - 1])
            yield from annotations.get((move_count, False), ())
        if (move_count, True) in annotations:
            yield LOST_TURN
            yield from annotations[move_count, True]


def _annotation_key(annotation: dict[str, Any], plies_before: int, line_length: int) -> tuple[int, bool]:
    ply = annotation.get("ply")
    is_lost_turn = annotation.get("lost_turn") is True
    earliest = plies_before if is_lost_turn else plies_before + 1
    if type(ply) is not int or not earliest <= ply <= plies_before + line_length:
        raise MalformedGame(f'a note or a variation has "ply": {ply!r:.20}, but there is no such move')
    return ply - plies_before, is_lost_turn


def _get_array(fields: dict[str, Any], key: str, item_type: type) -> list[Any]:
    """Return the array under a key, or [] if it is missing. Raises MalformedGame if it has the wrong type."""
    values = fields.get(key)
    if values is None:
        return []
    if not isinstance(values, list) or not all(isinstance(value, item_type) for value in values):
        raise MalformedGame(f'"{key}" must be an array of {_JSON_TYPE_NAMES[item_type]}')
    return values


def locate_moves(text: str, moves_key: str, line: int | None, indent: int) -> list[Location]:
    """Return where each move is in a game's JSON text, which starts `indent` characters into `line`.

    If the moves are one string, the list has only the start of that string.
    """
    opening = re.search(rf'"{re.escape(moves_key)}"\s*:\s*[\["]' if text.startswith("{") else r"\[", text)
    if opening is None or line is None:
        return []
    if opening[0].endswith('"'):
        offsets = [opening.end()]
    else:
        offsets = [item.start(item.lastindex or 0) for item in _ARRAY_ITEM.finditer(text, opening.end())]
    locations = []
    previous_offset = 0
    line_start = -indent
    for offset in offsets:
        if (line_break := text.rfind("\n", previous_offset, offset)) >= 0:
            line += text.count("\n", previous_offset, offset)
            line_start = line_break + 1
        locations.append(Location(line, offset - line_start + 1))
        previous_offset = offset
    return locations
