"""A JSON array of moves, with any annotations of our own form, as listed move text."""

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
from ...records import move_list
from ...records.raw_games import Location, RawGame, RawTag, too_many_error
from ..fields import MOVE_NAMES, SIDE_NAMES, coordinate_fields, four_fields, is_remark, may_be_figure, plain_text
from ..respelling import ACTIONS, FOUR_NUMBERS, moves_of_actions, squares_by_four
from ..source import Source
from ..tables.movers import starter_of
from .metrics import Columns, with_notes

_VALUE = re.compile(r'"([^"]*+)"|(\[[^][]*+\]|\{[^{}]*+\}|[^\s,\]]++)')
_MOST_SHAPES = 100


class Malformed(Exception):
    """The JSON is well formed but is not a game."""

    def __init__(self, message: str, code: str = "syntax") -> None:
        self.message, self.code = message, code


class _MoveKeys(NamedTuple):
    """What the keys of a move's object are for."""

    square: tuple[str, ...]  # two coordinates, one move, or nothing that we know
    notations: tuple[str, ...]
    side: str | None
    figures: tuple[str, ...]
    remarks: tuple[str, ...]
    others: tuple[str, ...]


@lru_cache(4096)
def move_keys(keys: tuple[str, ...]) -> _MoveKeys:
    single = tuple(key for key in keys if folded_name(key) in MOVE_NAMES)[:1]
    square, notations = (four, ()) if (four := four_fields(keys)) else coordinate_fields(keys) or (single, ())
    rest = [key for key in keys if key not in square]
    side = next((key for key in rest if folded_name(key) in SIDE_NAMES), None)
    figures, remarks = tuple(filter(may_be_figure, rest)), tuple(filter(is_remark, rest))
    others = tuple(key for key in rest if key not in figures + remarks and folded_name(key) not in (*SIDE_NAMES, "ply"))
    return _MoveKeys(square, notations, side, figures, remarks, others)


def listed_moves(moves: list[Any], game: RawGame, source: Source, figures: Columns | None = None) -> str:
    """Raises Malformed. `figures` are arrays that stood beside the moves, with an item for each."""
    if len(moves) > limits.GAME_TOKENS:
        raise Malformed(too_many_error("moves").message, "too-large")
    if moves and type(moves[0]) is str and not figures:
        with suppress(TypeError):
            return move_list.make_move_list(moves)
    while moves and moves[-1] == -1:  # the padding of a row of an array
        moves.pop()
    figures = figures or {}
    remarks: Columns = {}
    if dict in map(type, moves):
        moves, own, remarks = _taken_apart(moves, game, source)
        figures = own | figures
    text = _all_alike(moves, game, source) if len(set(map(type, moves))) == 1 else ""
    text = text or move_list.make_move_list(list(map(_word, moves)))
    return with_notes(text, figures, remarks, source) if figures or remarks else text


def _taken_apart(moves: list[Any], game: RawGame, source: Source) -> tuple[list[Any], Columns, Columns]:
    """Objects as their squares, their figures and their remarks."""
    objects = [move if isinstance(move, dict) else {"move": move} for move in moves]
    _note_starter(objects, game)
    shapes = {names: move_keys(names) for names in dict.fromkeys(map(tuple, objects))}
    if len(shapes) > _MOST_SHAPES:
        raise Malformed(f"its moves have over {_MOST_SHAPES} different sets of keys", "too-large")
    for names, keys in shapes.items():
        number, move = next((number, move) for number, move in enumerate(objects, 1) if tuple(move) == names)
        if not keys.square or isinstance(move[keys.square[0]], dict):
            raise Malformed(f"move {number} has neither row and col, nor board and cell, nor move")
        game.notations = keys.notations or game.notations
        for key in keys.others:
            source.not_read(key)
    figures = _columns(objects, (key for keys in shapes.values() for key in keys.figures))
    remarks = _columns(objects, (key for keys in shapes.values() for key in keys.remarks))
    if len(shapes) == 1:
        return list(map(itemgetter(*keys.square), objects)), figures, remarks
    return [itemgetter(*shapes[tuple(move)].square)(move) for move in objects], figures, remarks


def _columns(objects: list[dict[str, Any]], keys: Iterable[str]) -> Columns:
    return {key: [move.get(key) for move in objects] for key in dict.fromkeys(keys)}


def _all_alike(moves: list[Any], game: RawGame, source: Source) -> str:
    """Nothing, if they have to be looked at one by one."""
    first = moves[0]
    if type(first) is str:
        return move_list.make_move_list(moves)
    if type(first) is int:
        actions = len(moves) > 5 and max(moves[:6]) < 9 and _actions(moves, game, source)
        return actions or orjson.dumps(moves).decode()[1:-1].replace(",", move_list.TERMINATOR) + move_list.TERMINATOR
    if type(first) not in (list, tuple):
        return ""
    if len(first) == 4:
        return _fours(moves, game, source)
    text = orjson.dumps(moves).decode()[2:-2].replace("],[", move_list.TERMINATOR) + move_list.TERMINATOR
    return "" if "." in text or '"' in text else text


def _note_starter(moves: list[dict[str, Any]], game: RawGame) -> None:
    if side := move_keys(tuple(moves[0])).side:
        first, *second = (plain_text(move.get(side)) for move in moves[:2])
        if starter_of(first, "".join(second)) == "O":
            game.add_tags(RawTag("First", "O"))


def _actions(moves: list[int], game: RawGame, source: Source) -> str:
    """No numbering of the squares starts a game with six that are so small."""
    rules = source.options.rules or STANDARD
    if source.options.notation or rules.recursive or not set(moves) <= set(range(9)):
        return ""
    if squares := moves_of_actions(moves, State(rules)):
        game.notations = ("grid",)
        source.notes.add("respelled", ACTIONS)
    return move_list.make_move_list(squares)


def _fours(moves: list[Any], game: RawGame, source: Source) -> str:
    """They count from 1 if any is a 3."""
    game.notations = ("grid",)
    source.notes.add("respelled", FOUR_NUMBERS)
    words = orjson.dumps(moves).decode()[2:-2].split("],[")
    squares = squares_by_four(int(any("3" in word for word in words) and not any("0" in word for word in words)))
    return move_list.make_move_list([squares.get(word, word) for word in words])


def _word(move: Any) -> str:
    if isinstance(move, list | tuple) and len(move) in (2, 3):
        return ",".join(map(plain_text, move))
    return plain_text(move)


def annotated_moves(line: dict[str, Any]) -> str:
    """A game in our own form that has comments, notes or variations. Raises Malformed."""
    return move_list.make_move_list(list(_annotated_items(line, 0, 0)))


def _annotated_items(line: dict[str, Any], plies: int, depth: int) -> Iterator[str]:
    """`plies` marks come before this line."""
    if depth > limits.VARIATION_DEPTH:
        raise Malformed(f"variations are nested more than {limits.VARIATION_DEPTH} deep", "too-large")
    moves = _array(line, "moves", object)
    # By the number of this line's marks so far, and whether they are for the lost turn after that.
    annotations: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for note in _array(line, "notes", dict):
        glyphs = _array(note, "glyphs", int)
        if not all(0 <= glyph <= 999 for glyph in glyphs):
            raise Malformed("a glyph is a number from 0 to 999")
        items = annotations[_place_of(note, plies, len(moves))]
        items += [f"{move_list.GLYPH}{glyph:d}" for glyph in glyphs]
        items += map(move_list.comment_item, _array(note, "comments", str))
    for variation in _array(line, "variations", dict):
        marks, is_lost_turn = _place_of(variation, plies, len(moves))
        before = plies + marks if is_lost_turn else plies + marks - 1
        annotations[marks, is_lost_turn] += [
            move_list.OPEN,
            *_annotated_items(variation, before, depth + 1),
            move_list.CLOSE,
        ]

    yield from map(move_list.comment_item, _array(line, "comments", str))
    for marks in range(len(moves) + 1):
        if marks:
            yield _word(moves[marks - 1])
            yield from annotations.get((marks, False), ())
        if (marks, True) in annotations:
            yield move_list.LOST_TURN
            yield from annotations[marks, True]


def _place_of(note: dict[str, Any], plies: int, marks: int) -> tuple[int, bool]:
    ply, is_lost_turn = note.get("ply"), note.get("lost_turn") is True
    earliest = plies if is_lost_turn else plies + 1
    if type(ply) is not int or not earliest <= ply <= plies + marks:
        raise Malformed(f"a note or variation is for ply {ply!r:.20}, which its line does not have")
    return ply - plies, is_lost_turn


def _array(data: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = data.get(key)
    if values is None:
        return []
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise Malformed(f'"{key}" is not an array of the right kind')
    return values


def places_of_moves(text: str, key: str, line: int | None, indent: int) -> list[Location]:
    """Where each item of the array under `key` stands in a game's source, or where the string under it starts."""
    start = re.search(rf'"{re.escape(key)}"\s*:\s*[\["]' if text.startswith("{") else r"\[", text)
    if start is None or line is None:
        return []
    values = _VALUE.finditer(text, start.end())
    offsets = [start.end()] if start[0].endswith('"') else [value.start(value.lastindex or 0) for value in values]
    places, counted, line_start = [], 0, -indent
    for offset in offsets:
        if (line_end := text.rfind("\n", counted, offset)) >= 0:
            line += text.count("\n", counted, offset)
            line_start = line_end + 1
        places.append(Location(line, offset - line_start + 1))
        counted = offset
    return places
