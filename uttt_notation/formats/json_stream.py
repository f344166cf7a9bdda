"""The JSON values of a file one at a time: lines, values one after another, or the items of one long array."""

import gc
import json
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from .. import limits
from ..record import Fault
from .movetext import too_large
from .source import Source

_BLOCK = 1 << 16
_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*+")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
# Each bracket as a signed byte: one level in, or one out.
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


class Item(NamedTuple):
    """A value and where it starts, or the fault that stands in its place."""

    value: Any
    line: int
    indent: int
    text: str
    fault: Fault | None = None


class JsonStream:
    """`is_item` says, from its first member, whether an array is a list of items or one value."""

    def __init__(self, source: Source, is_item: Callable[[Any], bool]) -> None:
        self.source, self.is_item = source, is_item
        self.text, self.place = "", 0
        self.line, self.indent = 1, 0

    def __iter__(self) -> Iterator[Item]:
        in_array = False
        while start := self._peek():
            if in_array and start == "]":
                in_array = False
                self._advance(self.place + 1)
            elif start not in "[{" and not in_array:
                rest = self._skip_line()
                if start in "]}" or not re.match(r'"|[0-9]+,', rest):
                    self.source.ignore(rest)
                else:
                    yield Item(None, self.line - 1, 0, rest, Fault("syntax", "this line is not a JSON game"))
            elif start == "[" and not in_array and self._holds_items():
                in_array = True
                self._advance(self.place + 1)
            else:
                item = self._item()
                yield item
                if item.fault and not self._recover(start) and (in_array or item.fault.code == "too-large"):
                    raise self.source.error("the JSON cannot be read past this point", item.fault.line or item.line)
        if in_array and not self.source.damage:
            raise self.source.error("the JSON array is never closed: the file may be cut off", self.line)

    def _more(self, size: int = _BLOCK) -> bool:
        block = self.source.read_text(size)
        self.text, self.place = self.text[self.place :] + block, 0
        return bool(block)

    def _advance(self, end: int) -> None:
        newline = self.text.rfind("\n", self.place, end)
        self.line += self.text.count("\n", self.place, end)
        self.indent = end - newline - 1 if newline >= 0 else self.indent + end - self.place
        self.place = end

    def _peek(self) -> str:
        while True:
            gap = _BETWEEN.match(self.text, self.place)
            self._advance(gap.end() if gap else self.place)
            if self.place < len(self.text) or not self._more():
                return self.text[self.place : self.place + 1]

    def _skip_line(self) -> str:
        start = self.text[self.place : self.place + 200].partition("\n")[0]
        while (end := self.text.find("\n", self.place)) < 0:
            self._advance(len(self.text))
            if not self._more():
                self.line += 1
                return start
        self._advance(end + 1)
        return start

    def _holds_items(self) -> bool:
        if len(self.text) - self.place < _BLOCK // 4:
            self._more()
        gap = _BETWEEN.match(self.text, self.place + 1)
        offset = (gap.end() if gap else self.place + 1) - self.place
        if self.text[self.place + offset : self.place + offset + 1] not in ("[", "{"):
            return False
        try:
            return self.is_item(self._value(offset)[0])
        except (ValueError, RecursionError, OverflowError):
            return self.text[self.place + offset] == "{" and "\n" in self.text[self.place : self.place + offset]

    def _value(self, offset: int = 0) -> tuple[Any, int]:
        while True:
            try:
                return _decode(self.text, self.place + offset)
            except json.JSONDecodeError as error:
                held = len(self.text) - self.place
                if error.pos < len(self.text) - 12 and not error.msg.startswith("Unterminated"):
                    raise
                if held > limits.GAME_BYTES:
                    raise OverflowError from None
                error.pos -= self.place
                if not self._more(min(max(_BLOCK, 3 * held), limits.GAME_BYTES + _BLOCK - held)):
                    raise

    def _item(self) -> Item:
        deep = Fault("too-large", f"the JSON is nested more than {limits.JSON_DEPTH} deep", self.line)
        try:
            value, end = self._value()
        except json.JSONDecodeError as error:
            before = self.text[self.place : error.pos].rstrip()
            column = len(before) - before.rfind("\n") + (0 if "\n" in before else self.indent)
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            fault = Fault("syntax", f"this is not valid JSON: {cause}", self.line + before.count("\n"), column)
            return Item(None, self.line, self.indent, self.text[self.place : error.pos + 100], fault)
        except ValueError:
            return Item(None, self.line, self.indent, "", Fault("syntax", "a number is too long", self.line))
        except RecursionError:
            return Item(None, self.line, self.indent, "", deep)
        except OverflowError:
            return Item(None, self.line, self.indent, "", too_large(self.line))
        item = Item(value, self.line, self.indent, self.text[self.place : end])
        if _too_deep(item.text):
            return Item(None, self.line, self.indent, "", deep)
        self._advance(end)
        return item

    def _recover(self, start: str) -> bool:
        """Move to the next line that starts as the broken value did. False if there is none."""
        indent = self.indent
        while True:
            self._skip_line()
            following = self._peek()
            if not following:
                return False
            if (following == start and self.indent <= indent) or (following == "]" and self.indent == 0):
                return True


def _decode(text: str, start: int) -> tuple[Any, int]:
    """Millions of tiny arrays would have the garbage collector walk them again and again, and JSON has no cycles."""
    paused = len(text) > limits.MIB and gc.isenabled()
    if paused:
        gc.disable()
    try:
        return _DECODER.raw_decode(text, start)
    finally:
        if paused:
            gc.enable()


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= limits.JSON_DEPTH:
        return False
    steps = _STRING.sub("", text).encode().translate(_STEPS, _NOT_BRACKETS)
    return max(accumulate(memoryview(steps).cast("b")), default=0) > limits.JSON_DEPTH
