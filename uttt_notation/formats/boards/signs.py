"""Parses a board that is written as 81 signs, such as "X", "O" and ".", and detects what each sign stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...game.squares import square_at

# The marks of X and the marks of O, each with one bit per square.
Marks = tuple[int, int]
NO_MARKS: Marks = (0, 0)

# The two orders in which the squares may be listed: across the whole grid, or one small board after another.
BY_ROWS = tuple(square_at(*divmod(index, 9)) for index in range(81))
BY_BOARDS = tuple(range(81))

# The signs for an empty square, the likeliest first.
_EMPTY_SIGNS = (".", "", "_", "-", "*", "E", "0", "-1")
# The signs for X and for O. People sometimes type a zero for an O.
_SIDE_SIGNS = (("X", "O"), ("X", "0"), ("1", "2"), ("0", "1"), ("1", "-1"))
_KNOWN_SIGNS = {*_EMPTY_SIGNS, *(sign for pair in _SIDE_SIGNS for sign in pair)}
_SIGN = re.compile(r"(?i)-1(?:\.0?)?|[012](?:\.0)?(?=[,;\s\])]|$)|[012xo._*e-]")
_NEITHER_SIGN_NOR_SEPARATOR = re.compile(r"[^-012xoXO._*eE,;/|\s\[\]()'\"]")
_MAX_BOARD_LENGTH = 1000


class BoardEncoding(NamedTuple):
    """How one file encodes its boards: the signs of X and O, and the order of the squares."""

    x: str
    o: str
    squares: tuple[int, ...]

    def can_decode(self, signs: Sequence[str]) -> bool:
        return len(signs) == len(self.squares) and {*signs} <= {self.x, self.o, *_EMPTY_SIGNS}

    def decode(self, signs: Sequence[str]) -> Marks:
        squares_by_sign = dict.fromkeys((self.x, self.o, *signs), 0)
        for square, sign in zip(self.squares, signs, strict=True):
            squares_by_sign[sign] |= 1 << square
        return squares_by_sign[self.x], squares_by_sign[self.o]


def parse_board_cells(cells: Iterable[str]) -> list[str] | None:
    """Return 81 cells as signs, in upper case and without any ".0". Returns None if they are not a board."""
    signs = [cell.upper().removesuffix(".0") for cell in cells]
    distinct = set(signs)
    return signs if len(signs) == 81 and len(distinct) <= 3 and distinct <= _KNOWN_SIGNS else None


def parse_board_text(text: str) -> list[str] | None:
    """Return the signs of a board that is one text, with or without separators. Returns None for other text."""
    if len(text) == 81 and " " in text:  # there is no room for separators, so a space is an empty square
        return parse_board_cells(text.replace(" ", "."))
    if not 81 <= len(text) <= _MAX_BOARD_LENGTH or _NEITHER_SIGN_NOR_SEPARATOR.search(text):
        return None
    return parse_board_cells(text.split(",")) or parse_board_cells(_SIGN.findall(text))


def detect_side_signs(boards: Sequence[Sequence[str]]) -> tuple[str, str]:
    """Return the signs of X and O. The empty sign is the one that is most often replaced from one board to the next."""
    replaced: Counter[str] = Counter()
    for before, after in pairwise(boards):
        old_signs = [old for old, new in zip(before, after, strict=False) if old != new]
        if len(old_signs) <= 2:  # a larger change is the start of another game
            replaced.update(old_signs)
    used = {sign for board in boards for sign in board}
    default_empty = next((sign for sign in _EMPTY_SIGNS if sign in used), "")
    empty = max(replaced, key=replaced.__getitem__, default=default_empty)
    mark_signs = used - {empty}
    return max(_SIDE_SIGNS, key=lambda pair: len(mark_signs & {*pair}))
