"""The JSON values of a file one at a time: lines, values one after another, or the items of one long array.

The kernel says where each value stands and orjson reads it, so that one which is broken costs only itself and an error
can name its line. A streaming parser such as ijson can do neither.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from warnings import catch_warnings

import orjson

from ...basics import limits
from ...kernel.reading import JsonStopReason, find_json
from ...records.raw_games import GameError, RawGame, too_large_error
from ..source import Source

_GAP = re.compile(rb"(?:[\s,\x1a]|\xef\xbb\xbf)*+")
# What is left of a line that has lost its start. A title has neither.
_FRAGMENT = re.compile(r'"|[0-9],|[\]}]\s*,?\s*$')
_NUMPY = re.compile(rb"np\.(?:u?int|float)[0-9]+\(([-0-9.e]+)\)")
_VALUES_AT_ONCE = 2048


class Item(NamedTuple):
    """A value, or None if it is broken. `located` gives a game that says only where it stands, and any fault."""

    value: Any
    located: Callable[[], RawGame]


def loaded(data: bytes) -> Any:
    """JSON, or what Python prints of the same. That is parsed, and never run. Raises orjson.JSONDecodeError."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        if len(data) <= limits.LITERAL_BYTES and re.search(rb"[(']", data):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                catch_warnings(action="ignore"),
            ):
                value = ast.literal_eval(_NUMPY.sub(rb"\1", data).decode())
                return orjson.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))
        raise


def _broken_item(game: RawGame) -> Item:
    return Item(None, lambda: game)


class JsonValues:
    """`is_item` says, from its first member, whether an array is a list of items or one value."""

    def __init__(self, source: Source, is_item: Callable[[Any], bool]) -> None:
        self.source, self.text, self.is_item = source, source.text, is_item
        self.in_array = False

    def runs(self) -> Iterator[Iterable[Item]]:
        """The values in order, several at a time."""
        text = self.text
        while start := self._next_byte():
            if self.in_array and start == b"]":
                self.in_array = False
                text.skip(1, 0)
            elif start not in b"[{":
                yield self._other_line()
            elif start == b"[" and not self.in_array and self._holds_items():
                self.in_array = True
                text.skip(1, 0)
            else:
                yield self._values()
        if self.in_array and not self.source.input.damage:
            raise self.source.error("the JSON array is never closed: the file may be cut off", text.line)

    def _next_byte(self) -> bytes:
        """Go past white space and commas."""
        text = self.text
        while True:
            self._go_to(_gap_end(text.buffer, text.position))
            if text.position < len(text.buffer) or text.is_last:
                return text.buffer[text.position : text.position + 1]
            text.fill()

    def _go_to(self, place: int) -> None:
        self.text.skip(place - self.text.position, self.text.buffer.count(b"\n", self.text.position, place))

    def _found(self, offset: int, in_array: bool, most: int) -> tuple[list[list[int]], JsonStopReason]:
        """Reads on until the first value is whole, or larger than a game may be."""
        text = self.text
        while True:
            found, stop = find_json(text.buffer, text.position + offset, text.is_last, in_array, most)
            if (
                found
                or stop != JsonStopReason.AT_OPEN_VALUE
                or text.is_last
                or len(text.buffer) - text.position > limits.GAME_BYTES
            ):
                return found, stop
            text.fill()

    def _holds_items(self) -> bool:
        text = self.text
        offset = _gap_end(text.buffer, text.position + 1) - text.position
        opening = text.buffer[text.position : text.position + offset + 1]
        if not opening.endswith((b"[", b"{")) or len(opening) == 1:
            return False
        found, _ = self._found(offset, True, 1)
        try:
            return self.is_item(loaded(text.buffer[text.position + offset :][: found[0][1] if found else 0]))
        except orjson.JSONDecodeError:
            return opening.endswith(b"{") and b"\n" in opening

    def _values(self) -> Iterable[Item]:
        found, stop = self._found(0, self.in_array, _VALUES_AT_ONCE)
        if not found:
            return [_broken_item(self._broken(stop))]
        text = self.text
        data, line, indent = text.buffer[text.position : text.position + found[-1][1]], text.line, text.indent
        self._go_to(text.position + len(data))
        return _loaded(data, line, indent, found)

    def _other_line(self) -> list[Item]:
        line = self.text.read_line()
        assert line, "a byte of it has been seen"
        if not (self.in_array or _FRAGMENT.search(line.text[:1000] + line.text[-10:])):
            self.source.ignore(line.text)
            return []
        game = RawGame(line=line.number, text=line.text, indent=line.indent)
        return [
            _broken_item(
                game.mark_invalid(GameError("syntax", "this line is not a JSON game: its start may be missing"))
            )
        ]

    def _broken(self, stop: JsonStopReason) -> RawGame:
        """Take the text up to the next line that starts as this value does."""
        text = self.text
        opening, is_too_large = (
            text.buffer[text.position : text.position + 1].decode(),
            len(text.buffer) - text.position > limits.GAME_BYTES,
        )
        game = RawGame(line=text.line, indent=text.indent)
        lines: list[str] = []
        size = 0
        while line := text.read_line():
            content = line.text.lstrip(" \t")
            is_next = content.startswith(opening) and len(line.text) - len(content) <= game.indent
            if lines and (is_next or (self.in_array and line.text.startswith("]"))):
                text.unread(line)
                break
            size += len(line.text)
            lines += [line.text] if size <= limits.GAME_BYTES or not lines else []
        if stop == JsonStopReason.AT_DEEP_VALUE:
            return game.mark_invalid(GameError("too-large", f"the JSON is nested more than {limits.JSON_DEPTH} deep"))
        if stop == JsonStopReason.AT_OPEN_VALUE and is_too_large and size > limits.GAME_BYTES:
            return game.mark_invalid(too_large_error())
        game.text = "".join(lines).rstrip()
        return _explained(game)


def _gap_end(buffer: bytes, start: int) -> int:
    gap = _GAP.match(buffer, start)
    return gap.end() if gap else start


def _loaded(data: bytes, first_line: int, indent: int, spans: list[list[int]]) -> Iterator[Item]:
    for span in spans:
        start, end, _, _ = span
        located = partial(_located, data, first_line, indent, span)
        try:
            yield Item(loaded(data[start:end] if end - start <= limits.GAME_BYTES else b""), located)
        except orjson.JSONDecodeError:
            yield _broken_item(_explained(located()))


def _located(data: bytes, first_line: int, indent: int, span: list[int]) -> RawGame:
    start, end, line, column = span
    game = RawGame(line=first_line + line, indent=column if line else indent + column, is_complete=True)
    if end - start > limits.GAME_BYTES:
        return game.mark_invalid(too_large_error())
    game.text = data[start:end].decode()
    return game


def _explained(game: RawGame) -> RawGame:
    """A game whose text is not one JSON value, with the cause as its fault."""
    try:
        orjson.loads(game.text)
    except orjson.JSONDecodeError as error:
        line = (game.line or 1) + error.lineno - 1
        column = error.colno + (game.indent if error.lineno == 1 else 0)
        return game.mark_invalid(GameError("syntax", f"this is not valid JSON: {error.msg}", line, column))
    return game.mark_invalid(GameError("syntax", "this is not one JSON value"))
