"""Keeps what a JSON game says about each move as comments: a search depth of 9, for example, becomes [%depth 9]."""

from itertools import zip_longest
from typing import Any

from ...basics.text import clean_text
from ...records.metrics import COMMAND_START, metric_name
from ...records.move_list import COMMENT, TERMINATOR
from ..cell_text import plain_text
from ..field_names import may_be_metric_field
from ..source import Source

# For each key, one value per move.
ValuesByMove = dict[str, list[Any]]

_MAX_METRICS = 100
_NUMBER_TYPES = {int, float, type(None)}


def find_metric_arrays(game: dict[str, Any], moves_key: str) -> ValuesByMove:
    """Return the arrays of a game that have one number per move, such as "evals"."""
    moves = game[moves_key]
    # In a game of two moves, an array of two numbers might just as well be about the two players.
    if not isinstance(moves, list) or len(moves) <= 2:
        return {}
    arrays = {key: value for key, value in game.items() if type(value) is list and len(value) == len(moves)}
    arrays.pop(moves_key, None)
    return {key: array for key, array in arrays.items() if set(map(type, array)) <= _NUMBER_TYPES and _is_metric(key)}


def _is_metric(plural_key: str) -> bool:
    return may_be_metric_field(plural_key) and may_be_metric_field(plural_key.removesuffix("s"))


def add_move_comments(move_list: str, metrics: ValuesByMove, remarks: ValuesByMove, source: Source) -> str:
    """Return a move list in which each move has one comment for all its metrics, and one for each of its remarks."""
    moves = move_list.split(TERMINATOR)[:-1]
    for key, values in (metrics | remarks).items():
        if not {list, dict}.isdisjoint(map(type, values)):
            source.note_unread_field(key)
    metric_keys = list(metrics)
    for key in metric_keys[_MAX_METRICS:]:
        source.note_unread_field(key)

    # Each of these is a list of columns, and each column has one text per move.
    commands = [_format(metrics[key], f"{COMMAND_START}{metric_name(key)} ", "]") for key in metric_keys[:_MAX_METRICS]]
    joined_commands = [" ".join(filter(None, texts)) for texts in zip(*commands, strict=False)]
    comments = [joined_commands, *map(_format, remarks.values())]
    comment_items = [[text and f"{COMMENT}{text}{TERMINATOR}" for text in column[: len(moves)]] for column in comments]

    move_items = [move + TERMINATOR for move in moves]
    return "".join(map("".join, zip_longest(move_items, *comment_items, fillvalue="")))


def _format(values: list[Any], prefix: str = "", suffix: str = "") -> list[str]:
    """Return each value as text between the prefix and the suffix. A missing or nested value gives ""."""
    if set(map(type, values)) == {int}:
        return [f"{prefix}{value}{suffix}" for value in values]
    texts = ("" if isinstance(value, list | dict) else clean_text(plain_text(value)) for value in values)
    return [text and f"{prefix}{text}{suffix}" for text in texts]
