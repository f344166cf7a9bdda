"""Squares, boards and the eight symmetries.

A square is a number whose base-9 digits are its path from the outside in, each 0-8 in reading order:
9 * board + cell, or 81 * board + 9 * tiny board + cell in the recursive game.
"""

from collections.abc import Sequence
from functools import cache

ROW_NAMES = ("top", "middle", "bottom")
COLUMN_NAMES = ("left", "centre", "right")
BOARD_NAMES = tuple(f"{row}-{column}" for row in ROW_NAMES for column in COLUMN_NAMES)

CENTRE = 4
CORNERS = (0, 2, 6, 8)
ALL_NINE = 0b111_111_111
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
LINE_MASKS = tuple(sum(1 << cell for cell in line) for line in LINES)
LINE_NAMES = (
    *(f"{row} row" for row in ROW_NAMES),
    *(f"{column} column" for column in COLUMN_NAMES),
    "falling diagonal",
    "rising diagonal",
)
HAS_LINE = tuple(any(mask & line == line for line in LINE_MASKS) for mask in range(ALL_NINE + 1))


def square_path(square: int, levels: int = 2) -> tuple[int, ...]:
    """The board, (tiny board,) and cell of a square."""
    return tuple(square // 9**level % 9 for level in reversed(range(levels)))


def row_column(square: int, levels: int = 2) -> tuple[int, int]:
    """Where a square lies on the whole grid, counted from 0 at the top left."""
    row = column = 0
    for part in square_path(square, levels):
        row, column = 3 * row + part // 3, 3 * column + part % 3
    return row, column


def square_at(row: int, column: int, levels: int = 2) -> int:
    """The inverse of `row_column`."""
    square = 0
    for level in reversed(range(levels)):
        square = 9 * square + 3 * (row // 3**level % 3) + column // 3**level % 3
    return square


def flip_vertically(part: int) -> int:
    """A board or cell, 0-8, with the top and bottom rows exchanged."""
    return 3 * (2 - part // 3) + part % 3


@cache
def symmetries(levels: int = 2) -> tuple[tuple[int, ...], ...]:
    """Eight tables from a square to its mirror image. The first is the identity."""
    last = 3**levels - 1
    places = [row_column(square, levels) for square in range(9**levels)]
    tables = []
    for transposed in (places, [(column, row) for row, column in places]):
        for flip_rows in (False, True):
            for flip_columns in (False, True):
                tables.append(
                    tuple(
                        square_at(last - row if flip_rows else row, last - column if flip_columns else column, levels)
                        for row, column in transposed
                    )
                )
    return tuple(tables)


def canonical_image(squares: Sequence[int], levels: int = 2) -> tuple[int, ...]:
    """The mirror image of a move sequence that stands for all eight."""
    return min(tuple(table[square] for square in squares) for table in symmetries(levels))


def set_bits(mask: int) -> list[int]:
    """The places of the set bits, lowest first."""
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found
