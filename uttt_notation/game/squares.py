"""Numbers the squares and boards, and computes the eight symmetries of the grid.

Boards are numbered 0-8 in reading order, and so are the cells within a board. A square's number is
9 * board + cell. The recursive game has a third level, and there it is 81 * board + 9 * tiny board + cell.
`levels` is 2 for the usual game and 3 for the recursive one.
"""

from collections.abc import Sequence
from functools import cache

ROW_NAMES = ("top", "middle", "bottom")
COLUMN_NAMES = ("left", "centre", "right")
BOARD_NAMES = tuple(f"{row}-{column}" for row in ROW_NAMES for column in COLUMN_NAMES)
CENTRE = 4
CORNERS = (0, 2, 6, 8)

# A set of the nine cells of a board, or of the nine boards, is a mask with one bit for each.
ALL_NINE = 0b111_111_111
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
LINE_MASKS = tuple(sum(1 << cell for cell in line) for line in LINES)
LINE_NAMES = (
    *(f"{row} row" for row in ROW_NAMES),
    *(f"{column} column" for column in COLUMN_NAMES),
    "falling diagonal",
    "rising diagonal",
)
# For each mask, whether it contains three in a line.
HAS_LINE = tuple(any(mask & line == line for line in LINE_MASKS) for mask in range(ALL_NINE + 1))


def square_path(square: int, levels: int = 2) -> tuple[int, ...]:
    """Return a square's board and cell, with the tiny board between them in the recursive game."""
    return tuple(square // 9**level % 9 for level in reversed(range(levels)))


def row_column(square: int, levels: int = 2) -> tuple[int, int]:
    """Return a square's row and column on the whole grid, counted from 0 at the top left."""
    row = column = 0
    for part in square_path(square, levels):
        row = 3 * row + part // 3
        column = 3 * column + part % 3
    return row, column


def square_at(row: int, column: int, levels: int = 2) -> int:
    """Return the square at a row and column of the whole grid. This is the inverse of `row_column`."""
    square = 0
    for level in reversed(range(levels)):
        row_at_level = row // 3**level % 3
        column_at_level = column // 3**level % 3
        square = 9 * square + 3 * row_at_level + column_at_level
    return square


def flip_vertically(part: int) -> int:
    """Return the board or cell, 0-8, that `part` becomes when the top and bottom rows are exchanged."""
    return 3 * (2 - part // 3) + part % 3


@cache
def symmetries(levels: int = 2) -> tuple[tuple[int, ...], ...]:
    """Return the eight rotations and reflections of the grid, starting with the identity.

    Each is a table that gives, for every square, the square that it is moved to.
    """
    last = 3**levels - 1
    coordinates = [row_column(square, levels) for square in range(9**levels)]
    transposed = [(column, row) for row, column in coordinates]
    tables = []
    for start in (coordinates, transposed):
        for flips_rows in (False, True):
            for flips_columns in (False, True):
                images = (
                    square_at(last - row if flips_rows else row, last - column if flips_columns else column, levels)
                    for row, column in start
                )
                tables.append(tuple(images))
    return tuple(tables)


def canonical_image(squares: Sequence[int], levels: int = 2) -> tuple[int, ...]:
    """Return the mirror image of a sequence of moves that stands for all eight: the one with the smallest numbers."""
    return min(tuple(table[square] for square in squares) for table in symmetries(levels))


def set_bits(mask: int) -> list[int]:
    """Return the indexes of the bits that are set in a mask, lowest first."""
    indexes = []
    while mask:
        lowest_bit = mask & -mask
        indexes.append(lowest_bit.bit_length() - 1)
        mask ^= lowest_bit
    return indexes
