"""Streams the JSON values of a file. They may be on separate lines, one after another, or inside one long array.

The kernel finds where each value starts and ends, and orjson parses it. A broken value therefore does not affect
the others, and its error can name a line. A streaming parser such as ijson offers neither.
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
from ...kernel.reading import JsonStopReason, find_json_values
from ...records.raw_games import GameError, RawGame, too_large_error
from ..source import Source

# White space, commas, and the end-of-file and byte-order marks that remain when files are concatenated.
_SEPARATORS = re.compile(rb"(?:[\s,\x1a]|\xef\xbb\xbf)*+")
# Signs that a line is JSON that has lost its start, and not a title.
_JSON_FRAGMENT = re.compile(r'"|[0-9],|[\]}]\s*,?\s*$')
_NUMPY_SCALAR = re.compile(rb"np\.(?:u?int|float)[0-9]+\(([-0-9.e]+)\)")
_VALUES_PER_GROUP = 2048


class JsonItem(NamedTuple):
    """One value of the file, or None if it is broken.

    `make_empty_game` returns a game that has only the value's line, its text and any syntax error. It is a function
    because most values never need one.
    """

    value: Any
    make_empty_game: Callable[[], RawGame]


def parse_json(data: bytes) -> Any:
    """Parse JSON, or a Python literal as `print` shows it. No code is ever run. Raises orjson.JSONDecodeError."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        if len(data) <= limits.LITERAL_BYTES and re.search(rb"[(']", data):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                catch_warnings(action="ignore"),
            ):
                value = ast.literal_eval(_NUMPY_SCALAR.sub(rb"\1", data).decode())
                return orjson.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))
        raise


class JsonValueStream:
    """Reads the values of one file.

    An array at the top level may be one value, such as a list of moves, or a container of many. It is a container
    if `is_independent_item` is true of its first item.
    """

    def __init__(self, source: Source, is_independent_item: Callable[[Any], bool]) -> None:
        self._source = source
        self._text = source.text
        self._is_independent_item = is_independent_item
        self._in_container = False

    def groups(self) -> Iterator[Iterable[JsonItem]]:
        """Yield the values in order, several at a time. Raises ReadError if a container is never closed."""
        text = self._text
        while next_byte := self._skip_separators():
            if self._in_container and next_byte == b"]":
                self._in_container = False
                text.skip(1, 0)
            elif next_byte not in b"[{":
                yield self._read_other_line()
            elif next_byte == b"[" and not self._in_container and self._is_at_container():
                self._in_container = True
                text.skip(1, 0)
            else:
                yield self._read_values()
        if self._in_container and not self._source.input.damage:
            raise self._source.error("the JSON array is never closed, so the file may be cut off", text.line)

    def _skip_separators(self) -> bytes:
        """Return the next byte that is not a separator, without consuming it. Returns b"" at the end of the file."""
        text = self._text
        while True:
            self._advance_to(_end_of_separators(text.buffer, text.position))
            if text.position < len(text.buffer) or text.is_last:
                return text.buffer[text.position : text.position + 1]
            text.fill()

    def _advance_to(self, position: int) -> None:
        text = self._text
        text.skip(position - text.position, text.buffer.count(b"\n", text.position, position))

    def _find_spans(self, offset: int, in_container: bool, limit: int) -> tuple[list[list[int]], JsonStopReason]:
        """Return the start, end, line and column of up to `limit` values, and the reason why the kernel stopped.

        More of the file is read until the first value is complete, or is larger than a game may be.
        """
        text = self._text
        while True:
            spans, stop_reason = find_json_values(
                text.buffer, text.position + offset, text.is_last, in_container, limit
            )
            needs_more_text = not spans and stop_reason == JsonStopReason.AT_OPEN_VALUE
            if not needs_more_text or text.is_last or len(text.buffer) - text.position > limits.GAME_BYTES:
                return spans, stop_reason
            text.fill()

    def _is_at_container(self) -> bool:
        text = self._text
        item_offset = _end_of_separators(text.buffer, text.position + 1) - text.position
        opening = text.buffer[text.position : text.position + item_offset + 1]
        if not opening.endswith((b"[", b"{")) or len(opening) == 1:
            return False
        spans, _ = self._find_spans(item_offset, in_container=True, limit=1)
        item_start = text.position + item_offset
        item_size = spans[0][1] if spans else 0
        try:
            return self._is_independent_item(parse_json(text.buffer[item_start : item_start + item_size]))
        except orjson.JSONDecodeError:
            # The first item is broken. If it is an object on a line of its own, then it was probably a game.
            return opening.endswith(b"{") and b"\n" in opening

    def _read_values(self) -> Iterable[JsonItem]:
        spans, stop_reason = self._find_spans(0, self._in_container, _VALUES_PER_GROUP)
        if not spans:
            return [_broken_item(self._read_broken_value(stop_reason))]
        text = self._text
        first_line, indent = text.line, text.indent
        data = text.buffer[text.position : text.position + spans[-1][1]]
        self._advance_to(text.position + len(data))
        return _parse_spans(data, first_line, indent, spans)

    def _read_other_line(self) -> list[JsonItem]:
        """Read a line that does not start with a bracket. It is either prose or a broken value."""
        line = self._text.read_line()
        assert line, "the caller has seen its first byte"
        if not (self._in_container or _JSON_FRAGMENT.search(line.text[:1000] + line.text[-10:])):
            self._source.note_ignored_text(line.text)
            return []
        game = RawGame(line=line.number, text=line.text, indent=line.indent)
        game.mark_invalid(GameError("syntax", "this line is not a JSON game; its start may be missing"))
        return [_broken_item(game)]

    def _read_broken_value(self, stop_reason: JsonStopReason) -> RawGame:
        """Return an invalid game with the text up to the next line that starts in the same way as this value."""
        text = self._text
        opening_bracket = text.buffer[text.position : text.position + 1].decode()
        buffer_is_too_large = len(text.buffer) - text.position > limits.GAME_BYTES
        game = RawGame(line=text.line, indent=text.indent)
        lines: list[str] = []
        size = 0
        while line := text.read_line():
            content = line.text.lstrip(" \t")
            starts_next_value = content.startswith(opening_bracket) and len(line.text) - len(content) <= game.indent
            ends_container = self._in_container and line.text.startswith("]")
            if lines and (starts_next_value or ends_container):
                text.unread(line)
                break
            size += len(line.text)
            if size <= limits.GAME_BYTES or not lines:
                lines.append(line.text)
        if stop_reason == JsonStopReason.AT_DEEP_VALUE:
            return game.mark_invalid(GameError("too-large", f"the JSON is nested more than {limits.JSON_DEPTH} deep"))
        if stop_reason == JsonStopReason.AT_OPEN_VALUE and buffer_is_too_large and size > limits.GAME_BYTES:
            return game.mark_invalid(too_large_error())
        game.text = "".join(lines).rstrip()
        return _mark_syntax_error(game)


def _end_of_separators(buffer: bytes, start: int) -> int:
    separators = _SEPARATORS.match(buffer, start)
    return separators.end() if separators else start


def _broken_item(invalid_game: RawGame) -> JsonItem:
    return JsonItem(None, lambda: invalid_game)


def _parse_spans(data: bytes, first_line: int, indent: int, spans: list[list[int]]) -> Iterator[JsonItem]:
    for span in spans:
        start, end, _, _ = span
        make_empty_game = partial(_make_empty_game, data, first_line, indent, span)
        try:
            # A value that is too large is not parsed. Parsing b"" fails, and its game then has the right error.
            yield JsonItem(parse_json(data[start:end] if end - start <= limits.GAME_BYTES else b""), make_empty_game)
        except orjson.JSONDecodeError:
            yield _broken_item(_mark_syntax_error(make_empty_game()))


def _make_empty_game(data: bytes, first_line: int, indent: int, span: list[int]) -> RawGame:
    start, end, line, column = span
    game = RawGame(line=first_line + line, indent=column if line else indent + column, is_complete=True)
    if end - start > limits.GAME_BYTES:
        return game.mark_invalid(too_large_error())
    game.text = data[start:end].decode()
    return game


def _mark_syntax_error(game: RawGame) -> RawGame:
    """Give a game whose text is not valid JSON an error that says why and where, and return it."""
    try:
        orjson.loads(game.text)
    except orjson.JSONDecodeError as error:
        line = (game.line or 1) + error.lineno - 1
        column = error.colno + (game.indent if error.lineno == 1 else 0)
        return game.mark_invalid(GameError("syntax", f"this is not valid JSON: {error.msg}", line, column))
    return game.mark_invalid(GameError("syntax", "this is not a single JSON value"))
