"""JSON of an unknown shape as a table: an object is a row, and one with an array of objects is a row for each."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from ...basics import limits
from ...basics.text import folded_name
from ...records.raw_games import RawGame
from ..boards.signs import signs_in, signs_of
from ..fields import GAME_NAMES, plain_text
from ..source import Source
from ..tables.rows import OWN_ID, Row

_SAMPLE = 400
_DEEPEST = 4
_LONGEST_TEXT = 300


def board_in(value: Any) -> list[str] | None:
    """The signs of a board that is a text, or an array in any nesting."""
    if isinstance(value, str):
        return signs_in(value)
    for _ in range(_DEEPEST):
        if not isinstance(value, list) or len(value) not in (3, 9, 27, 81):
            return None
        if len(value) == 81:
            return signs_of(plain_text(cell).strip() or "." for cell in value)
        if all(isinstance(part, str) and len(part) == 9 for part in value):
            return signs_in("".join(value))
        value = [cell for part in value for cell in part] if all(isinstance(part, list) for part in value) else None
    return None


def _word(value: Any) -> str:
    return f"({', '.join(map(plain_text, value))})" if isinstance(value, list) else plain_text(value)


def _cell(value: Any) -> str:
    if not isinstance(value, list):
        return plain_text(value).strip()
    if signs := board_in(value):
        return ",".join(signs)
    is_one_move = len(value) in (2, 4) and all(type(part) is int and part < 10 for part in value)
    if is_one_move:
        return _word(value)
    return " ".join(_word(item) for item in value if item != -1)


def flattened(value: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """With the keys of inner objects after their own, as in "setup.first"."""
    fields: dict[str, Any] = {}
    for key, inner in value.items():
        if isinstance(inner, dict) and depth < _DEEPEST:
            fields |= flattened(inner, f"{prefix}{key}.", depth + 1)
        else:
            fields[prefix + key] = inner
    return fields


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and (isinstance(value[0], dict) or board_in(value[0]) is not None)


def _records(value: Any, number: int, source: Source) -> list[dict[str, str]]:
    fields = flattened(value) if isinstance(value, dict) else {"boards" if _holds_rows(value) else "value": value}
    lists = [key for key, inner in fields.items() if _holds_rows(inner)]
    own = {key: _cell(inner) for key, inner in fields.items() if key not in lists}
    if not lists:
        return [own]
    named = source.options.columns.get("moves")
    key = max(lists, key=lambda key: (key == named, folded_name(key) in GAME_NAMES, len(fields[key])))
    for other in set(lists) - {key}:
        source.not_read(other)
    if len(fields[key]) > limits.GAME_TOKENS:
        raise source.error(f"too large: {key[:40]!r} has more than {limits.GAME_TOKENS:,} items")
    records = []
    for item in fields[key]:
        inner = flattened(item) if isinstance(item, dict) else {key: item}
        cells = {f"{key}.{name}" if name in own else name: _cell(part) for name, part in inner.items()}
        records.append({OWN_ID: str(number), **own, **cells})
    return records


def rows_of(values: Iterable[tuple[Any, RawGame]], source: Source) -> Iterator[Row]:
    """Each value comes with where it stands. The headings are the keys of the first."""
    numbers = count(1)
    records = (
        (record, place)
        for value, place in values
        for record in ([{}] if place.error else _records(value, next(numbers), source))
    )
    sample = list(islice(records, _SAMPLE))
    names = list(dict.fromkeys(chain.from_iterable(record for record, _ in sample)))[: limits.TABLE_COLUMNS]
    known = set(names)
    yield Row(0, names, "")
    for record, place in chain(sample, records):
        if not record.keys() <= known:
            for key in record.keys() - known:
                source.not_read(key)
        text = place.text if len(place.text) < _LONGEST_TEXT and "\n" not in place.text else ""
        cells = [record.get(name, "") for name in names]
        yield Row(place.line or 0, cells, text, place.error.message if place.error else None)
