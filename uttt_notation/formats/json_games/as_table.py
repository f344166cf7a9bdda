"""Turns JSON of an unknown shape into the rows of a table, so that table layout detection can find the games in it.

An object becomes one row. An object that contains an array of objects or boards becomes one row for each of those.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from ...basics import limits
from ...basics.text import folded_name
from ...records.raw_games import RawGame
from ..boards.signs import parse_board_cells, parse_board_text
from ..cell_text import plain_text
from ..field_names import MOVE_LIST_NAMES
from ..source import Source
from ..table_layouts.rows import INTERNAL_GAME_ID, Row

# The headings are the keys of this many rows.
_SAMPLE_ROWS = 400
_MAX_DEPTH = 4
# An error message quotes a row's JSON only if that is shorter than this.
_MAX_QUOTED_LENGTH = 300


def parse_json_board(value: Any) -> list[str] | None:
    """Return the signs of a board that is a string or an array, such as 9x9 or 3x3x3x3. Otherwise return None."""
    if isinstance(value, str):
        return parse_board_text(value)
    for _ in range(_MAX_DEPTH):
        if not isinstance(value, list) or len(value) not in (3, 9, 27, 81):
            return None
        if len(value) == 81:
            return parse_board_cells(plain_text(cell).strip() or "." for cell in value)
        if all(isinstance(part, str) and len(part) == 9 for part in value):
            return parse_board_text("".join(value))
        if not all(isinstance(part, list) for part in value):
            return None
        value = [cell for part in value for cell in part]
    return None


def values_to_rows(values: Iterable[tuple[Any, RawGame]], source: Source) -> Iterator[Row]:
    """Yield a row of headings, and then the rows of the values.

    Each value comes with an empty game that has its line, its text and any syntax error.
    """
    value_numbers = count(1)
    records = (
        (record, origin)
        for value, origin in values
        for record in ([{}] if origin.error else _value_to_records(value, next(value_numbers), source))
    )
    sample = list(islice(records, _SAMPLE_ROWS))
    headings = list(dict.fromkeys(chain.from_iterable(record for record, _ in sample)))[: limits.TABLE_COLUMNS]
    known_keys = set(headings)
    yield Row(0, headings, "")
    for record, origin in chain(sample, records):
        if not record.keys() <= known_keys:
            for key in record.keys() - known_keys:
                source.note_unread_field(key)
        text = origin.text if len(origin.text) < _MAX_QUOTED_LENGTH and "\n" not in origin.text else ""
        cells = [record.get(heading, "") for heading in headings]
        yield Row(origin.line or 0, cells, text, origin.error.message if origin.error else None)


def _value_to_records(value: Any, value_number: int, source: Source) -> list[dict[str, str]]:
    """Return the cells of each row that one value gives, by heading."""
    if not isinstance(value, dict):
        heading = "boards" if _is_array_of_rows(value) else "value"
        value = {heading: value}
    fields = _flatten(value)
    array_keys = [key for key, field in fields.items() if _is_array_of_rows(field)]
    shared_cells = {key: _to_cell(field) for key, field in fields.items() if key not in array_keys}
    if not array_keys:
        return [shared_cells]

    # Only one array can become rows. The user's choice comes first, then a name like "moves", then the longest.
    user_key = source.settings.columns.get("moves")
    rows_key = max(array_keys, key=lambda key: (key == user_key, folded_name(key) in MOVE_LIST_NAMES, len(fields[key])))
    for key in set(array_keys) - {rows_key}:
        source.note_unread_field(key)
    if len(fields[rows_key]) > limits.GAME_TOKENS:
        raise source.error(f"too large: {rows_key[:40]!r} has more than {limits.GAME_TOKENS:,} items")
    records = []
    for item in fields[rows_key]:
        item_fields = _flatten(item) if isinstance(item, dict) else {rows_key: item}
        cells = {
            f"{rows_key}.{name}" if name in shared_cells else name: _to_cell(field)
            for name, field in item_fields.items()
        }
        records.append({INTERNAL_GAME_ID: str(value_number), **shared_cells, **cells})
    return records


def _flatten(value: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Flatten nested objects, so that {"setup": {"first": "O"}} gives {"setup.first": "O"}."""
    fields: dict[str, Any] = {}
    for key, field in value.items():
        if isinstance(field, dict) and depth < _MAX_DEPTH:
            fields |= _flatten(field, f"{prefix}{key}.", depth + 1)
        else:
            fields[prefix + key] = field
    return fields


def _is_array_of_rows(value: Any) -> bool:
    if not (isinstance(value, list) and value):
        return False
    return isinstance(value[0], dict) or parse_json_board(value[0]) is not None


def _to_cell(value: Any) -> str:
    """Return a value as a CSV file would have it. An array is a board, one move, or moves with -1 as padding."""
    if not isinstance(value, list):
        return plain_text(value).strip()
    if signs := parse_json_board(value):
        return ",".join(signs)
    is_one_move = len(value) in (2, 4) and all(type(part) is int and part < 10 for part in value)
    if is_one_move:
        return _to_move_text(value)
    return " ".join(_to_move_text(item) for item in value if item != -1)


def _to_move_text(value: Any) -> str:
    return f"({', '.join(map(plain_text, value))})" if isinstance(value, list) else plain_text(value)
