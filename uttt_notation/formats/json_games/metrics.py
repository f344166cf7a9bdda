"""What a JSON game says of each move beside its square."""

from itertools import zip_longest
from typing import Any

from ...basics.text import clean_text
from ...records.metrics import COMMAND_START, metric_name
from ...records.move_list import COMMENT, TERMINATOR
from ..fields import may_be_figure, plain_text
from ..source import Source

# By key, a value for each move.
Columns = dict[str, list[Any]]
_MOST_FIGURES = 100
_NUMBERS = {int, float, type(None)}


def arrays_beside(game: dict[str, Any], key_of_moves: str) -> Columns:
    """A game's arrays with a number for each move. With two moves, they might be for the two players."""
    moves = game[key_of_moves]
    if not isinstance(moves, list) or len(moves) <= 2:
        return {}
    arrays = {key: value for key, value in game.items() if type(value) is list and len(value) == len(moves)}
    arrays.pop(key_of_moves, None)
    return {key: array for key, array in arrays.items() if set(map(type, array)) <= _NUMBERS and _may_be_figures(key)}


def _may_be_figures(key: str) -> bool:
    return may_be_figure(key) and may_be_figure(key.removesuffix("s"))


def with_notes(moves: str, figures: Columns, remarks: Columns, source: Source) -> str:
    """Listed moves, each with one comment for its figures and one for each remark."""
    squares = moves.split(TERMINATOR)[:-1]
    for key, values in (figures | remarks).items():
        if not {list, dict}.isdisjoint(map(type, values)):
            source.not_read(key)
    for key in list(figures)[_MOST_FIGURES:]:
        source.not_read(key)
    said = [_texts(values, f"{COMMAND_START}{metric_name(key)} ", "]") for key, values in figures.items()][
        :_MOST_FIGURES
    ]
    comments = [[" ".join(filter(None, texts)) for texts in zip(*said, strict=False)], *map(_texts, remarks.values())]
    items = [[text and f"{COMMENT}{text}{TERMINATOR}" for text in texts[: len(squares)]] for texts in comments]
    return "".join(map("".join, zip_longest([square + TERMINATOR for square in squares], *items, fillvalue="")))


def _texts(values: list[Any], before: str = "", after: str = "") -> list[str]:
    if set(map(type, values)) == {int}:
        return [f"{before}{value}{after}" for value in values]
    texts = ("" if isinstance(value, list | dict) else clean_text(plain_text(value)) for value in values)
    return [text and f"{before}{text}{after}" for text in texts]
