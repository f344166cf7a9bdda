"""JSON and JSON Lines: our own lossless form, and what other programs dump."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from .. import limits
from ..game.state import RESULTS
from ..notations.moves import Notation
from ..record import PASS, Fault, Line, Move, Record, Tag, clean_comment
from ..replay.setup import all_tags
from ..tags import folded, loose_name, valid_name
from .base import EVERYTHING, Format, Target
from .fields import GAME_NAMES, MOVE_NAMES, SIDE_NAMES, coordinate_fields, note_of, plain_text
from .json_stream import Item, JsonStream
from .movetext import parse_into, refuse
from .source import Source

VERSION = 1
_OWN_KEYS = ("uttt_format", "comments", "notes", "variations")


class _Malformed(Exception):
    """The JSON is well formed but is not a game."""

    def __init__(self, message: str, code: str = "syntax") -> None:
        self.message, self.code = message, code


def recognise(source: Source) -> bool:
    text = source.head_text
    if source.extension in (".json", ".jsonl", ".ndjson"):
        return re.search(r'(?m)^[\s]*[\[{](?!\w+ ")', text) is not None
    start = r'\s*+(\{\s*+"[^"\n]*+"\s*+:|\[\s*+[\[{"]|\[\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+,\s*+\d+\s*+[,\]])'
    return re.match(start, text) is not None


def _moves_key(game: dict[str, Any]) -> str | None:
    keys = [key for key, value in game.items() if folded(key) in GAME_NAMES and isinstance(value, list | str)]
    return min(keys, key=lambda key: GAME_NAMES.index(folded(key)), default=None)


def _is_game(value: Any) -> bool:
    """Whether a member of an array is a game, and not one move."""
    if isinstance(value, dict):
        return bool(_moves_key(value)) or not (
            coordinate_fields(value) or any(folded(key) in MOVE_NAMES for key in value)
        )
    return isinstance(value, list) and not (len(value) in (2, 3) and all(part in range(10) for part in value))


def read(source: Source) -> Iterator[Record]:
    for item in JsonStream(source, _is_game):
        games = _wrapped(item.value, source)
        if games is None:
            yield record_of(item, source)
        else:
            yield from (record_of(item._replace(value=game, text=""), source) for game in games)


def _wrapped(value: Any, source: Source) -> list[Any] | None:
    """The games of {"games": [...]} and the like."""
    if not isinstance(value, dict) or _moves_key(value):
        return [] if value == [] else None
    if rows := _frame_rows(value):
        return rows
    for key, games in value.items():
        if isinstance(games, list) and games and (folded(key) == "games" or _has_moves(games[0])):
            for other in value.keys() - {key}:
                source.not_read(other)
            return games
    return list(value.values()) if value and all(map(_has_moves, value.values())) else None


def _frame_rows(value: dict[str, Any]) -> list[Any] | None:
    """The rows of a pandas frame saved by columns, which is the default, or with orient="split"."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        whole = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(map(str, names), row, strict=True)) for row in rows] if whole else None
    moves = next((column for name, column in value.items() if folded(name) in GAME_NAMES), None)
    if moves and all(isinstance(column, dict) and column.keys() == moves.keys() for column in (moves, *value.values())):
        return [{name: column[row] for name, column in value.items()} for row in moves]
    return None


def _has_moves(value: Any) -> bool:
    return isinstance(value, dict) and _moves_key(value) is not None


def record_of(item: Item, source: Source) -> Record:
    record = Record(line=item.line, text=item.text, indent=item.indent, closed=not item.fault)
    if item.fault:
        return refuse(record, item.fault)
    try:
        game = {"moves": item.value} if isinstance(item.value, list) else item.value
        key = _moves_key(game) if isinstance(game, dict) else None
        if key is None:
            raise _Malformed('a game is an array of moves, or an object with "moves"')
        own = "uttt_format" in game
        if own and plain_text(game["uttt_format"]) != str(VERSION):
            raise source.error(
                f"this is format version {game['uttt_format']!r:.20} and only {VERSION} is known; "
                "upgrade uttt-notation",
                item.line,
            )
        _read_tags(record, {name: value for name, value in game.items() if name != key}, own, source)
        if isinstance(text := game[key], str):
            parse_into(record, "text", text, None)
        else:
            record.main = _Lines(record, source).read(game if own else {"moves": _unpadded(game[key])}, 0, 0)
            _locate(record, key)
        if own and "notation" not in game:
            record.notation = "grid"
    except _Malformed as error:
        refuse(record, Fault(error.code, error.message))
    return record


def _unpadded(moves: list[Any]) -> list[Any]:
    """Without the -1s that fill a row of an array."""
    return moves[: len(moves) - sum(1 for _ in takewhile(lambda move: move == -1, reversed(moves)))]


def _read_tags(record: Record, fields: dict[str, Any], own: bool, source: Source) -> None:
    for key, value in fields.items():
        if (own and key in _OWN_KEYS) or value is None:
            continue
        if folded(key) == "players" and isinstance(value, list) and len(value) == 2:
            value = dict(zip("XO", value, strict=True))
        if folded(key) in ("rules", "variant", "variants") and isinstance(value, list):
            value = " ".join(map(str, value))
        grouped = isinstance(value, dict) and folded(key) in ("tags", "headers", "players", "meta", "metadata", "info")
        for name, text in value.items() if grouped else [(key, value)]:
            if isinstance(text, list | dict):
                source.not_read(name)
            elif text is not None:
                tag = valid_name(name) if key == "tags" else loose_name(name)
                record.written_tags.append(Tag(tag, plain_text(text), record.line))


class _Lines:
    """Reads the moves of one game, with the annotations of our own form."""

    def __init__(self, record: Record, source: Source) -> None:
        self.record, self.source, self.size = record, source, 0

    def read(self, data: dict[str, Any], plies: int, depth: int) -> Line:
        """`plies` marks come before this line."""
        if depth > limits.VARIATION_DEPTH:
            raise _Malformed(f"variations are nested more than {limits.VARIATION_DEPTH} deep", "too-large")
        self.size += 1 + sum(len(_listed(data, key, object)) for key in ("moves", "notes", "comments"))
        if self.size > limits.GAME_TOKENS:
            raise _Malformed(f"the game has more than {limits.GAME_TOKENS:,} tokens", "too-large")
        marks = [self._move(value, number) for number, value in enumerate(_listed(data, "moves", object), 1)]
        lost: dict[int, Move] = {}  # by the number of this line's marks before it

        def move_for(note: dict[str, Any]) -> tuple[Move, int]:
            ply, passes = note.get("ply"), note.get("lost_turn") is True
            if type(ply) is not int or not (not passes) <= ply - plies <= len(marks):
                raise _Malformed(f"a note or variation is for ply {ply!r:.20}, which its line does not have")
            return (lost.setdefault(ply - plies, Move(PASS)), ply) if passes else (marks[ply - plies - 1], ply - 1)

        for note in _listed(data, "notes", dict):
            move = move_for(note)[0]
            move.comments += map(clean_comment, _listed(note, "comments", str))
            move.glyphs += map(int, _listed(note, "glyphs", int))
            if not all(0 <= glyph <= 999 for glyph in move.glyphs):
                raise _Malformed("a glyph is a number from 0 to 999")
        for variation in _listed(data, "variations", dict):
            move, before = move_for(variation)
            move.variations.append(self.read(variation, before, depth + 1))
        for place in sorted(lost, reverse=True):
            marks.insert(place, lost[place])
        return Line(marks, [clean_comment(text) for text in _listed(data, "comments", str)])

    def _move(self, value: Any, number: int) -> Move:
        move = Move()
        if isinstance(value, dict):
            used = self._object(value, move, number)
            for key in value.keys() - used:
                if note := note_of(key, plain_text(value[key])):
                    move.comments.append(note)
                elif folded(key) not in (*SIDE_NAMES, "ply"):
                    self.source.not_read(key)
                elif number == 1 and value[key] in ("O", "o") and not self.record.main.moves:
                    self.record.written_tags.append(Tag("First", "O", self.record.line))
        elif isinstance(value, list) and len(value) in (2, 3):
            move.text = f"({','.join(map(plain_text, value))})"
        elif value == "--":
            move.square = PASS
        else:
            move.text = plain_text(value).strip()
        return move

    def _object(self, value: dict[str, Any], move: Move, number: int) -> set[str]:
        if found := coordinate_fields(value):
            self.record.notations = found[1]
            move.text = f"({','.join(plain_text(value[key]) for key in found[0])})"
            return set(found[0])
        key = next((key for key in value if folded(key) in MOVE_NAMES), None)
        if key is None or isinstance(value[key], dict):
            raise _Malformed(f"move {number} has neither row and col, nor board and cell, nor move")
        inner = self._move(value[key], number)
        move.text, move.square = inner.text, inner.square
        return {key}


def _listed(data: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = data.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise _Malformed(f'"{key}" is not an array of the right kind')
    return values


def _locate(record: Record, key: str) -> None:
    """Find each main-line move in the source text, so that an error can point at it."""
    text, line = record.text, record.line or 1
    start = re.search(rf'"{re.escape(key)}"\s*:\s*\[' if text[:1] == "{" else r"\[", text)
    if start is None:
        return
    moves = (move for move in record.main.moves if move.text)
    values = re.compile(r'"([^"]*+)"|(\[[^][]*+\]|\{[^{}]*+\}|[^\s,\]]++)').finditer(text, start.end())
    place, line_start = 0, -record.indent
    for move, value in zip(moves, values, strict=False):
        found = value.start(value.lastindex or 0)
        if (newline := text.rfind("\n", place, found)) >= 0:
            line, line_start = line + text.count("\n", place, found), newline + 1
        move.line, move.column, place = line, found - line_start + 1, found


def game_object(record: Record, notation: Notation) -> dict[str, Any]:
    """A valid record in our own form."""
    line = _line_object(record.main, 0, notation.spellings)
    named = {"notation": notation.name} if notation.name != "grid" and notation.levels == 2 else {}
    head = {"tags": all_tags(record), "moves": line["moves"], "result": RESULTS[record.result]}
    return head | {"rules": str(record.rules)} | named | line | {"uttt_format": VERSION}


def _line_object(line: Line, ply: int, spellings: tuple[str, ...]) -> dict[str, Any]:
    notes, variations = [], []
    for move in line.moves:
        before = ply
        ply += move.square != PASS
        if move.annotated:
            where = {"ply": ply, "lost_turn": True} if move.square == PASS else {"ply": ply}
            if said := {key: value for key, value in (("glyphs", move.glyphs), ("comments", move.comments)) if value}:
                notes.append({**where, **said})
            for variation in move.variations:
                variations.append(where | _line_object(variation, before, spellings))
    parts = {"comments": line.comments, "notes": notes, "variations": variations}
    return {"moves": [spellings[square] for square in line.squares]} | {
        key: part for key, part in parts.items() if part
    }


def _dumped(record: Record, target: Target) -> str:
    return json.dumps(game_object(record, target.spelling(record)), ensure_ascii=False)


def write_lines(records: Iterable[Record], target: Target) -> None:
    for record in records:
        target.write(_dumped(record, target) + "\n")


def write_array(records: Iterable[Record], target: Target) -> None:
    before = "[\n"
    for record in records:
        target.write(before + _dumped(record, target))
        before = ",\n"
    target.write("[]\n" if before == "[\n" else "\n]\n")


JSON_LINES = Format(
    "jsonl",
    "a JSON game a line",
    '{"moves": ["e5", "d6"], "result": "*", ...}',
    (".jsonl", ".ndjson"),
    lambda source: recognise(source) and source.extension != ".json",
    read,
    write_lines,
    keeps=EVERYTHING,
)
JSON = replace(
    JSON_LINES,
    name="json",
    summary="an array of JSON games",
    example='[{"moves": [{"row": 4, "col": 4}]}]',
    extensions=(".json",),
    recognise=recognise,
    write=write_array,
)
