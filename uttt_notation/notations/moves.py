"""The notations for one move, such as e5 in `grid` or 5-5 in `board-cell`.

NOTATIONS lists those that a user can choose. Two more are used only where the game or the file calls for them:
RECURSIVE and ROW_COL_FROM_ONE.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ..basics.errors import UtttError
from ..game.squares import BOARD_NAMES, CENTRE, flip_vertically, row_column, square_path

# The characters that word processors put in place of a hyphen.
DASHES = "‐‑‒–—−"
_NORMALISATION = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys("()[] \t\u00a0"))
_LETTERS = "abcdefghi"
_COMPASS = ("NW", "N", "NE", "W", "C", "E", "SW", "S", "SE")


@dataclass(frozen=True)
class Notation:
    """One way to write a square."""

    name: str
    meaning: str  # a description for `uttt formats`
    format_square: Callable[[int], str]
    # Other texts that are read as the same square, but never written.
    alternative_forms: Callable[[int], Iterable[str]] = lambda square: ()
    # Whether a move is made of digits, so that a bare number may be a move and not a move number.
    numeric: bool = False
    # The character that a space inside one move stands for. It is "," if "3 5" is read as "3,5".
    joiner: str | None = None
    # The name of a notation that reads every game as the mirror image of what this one reads. No game can tell the two
    # apart, so detection always chooses the named one.
    mirror_of: str | None = None
    levels: int = 2  # 3 for the recursive variant, with its 729 squares
    # Whether so few people use it that only `validate` mentions it as a possible reading.
    is_rare: bool = False

    @cached_property
    def square_names(self) -> tuple[str, ...]:
        """How each square is written."""
        return tuple(self.format_square(square) for square in range(9**self.levels))

    @cached_property
    def squares_by_text(self) -> dict[str, int]:
        """The square for every text that is read, in lower case."""
        return {
            text.lower(): square
            for square, name in enumerate(self.square_names)
            for text in (name, *self.alternative_forms(square))
        }

    def parse(self, text: str) -> int | None:
        """Return the square that a text stands for, or None if it is not a move in this notation."""
        square = self.squares_by_text.get(text)
        return self.squares_by_text.get(normalise_move_text(text)) if square is None else square


def normalise_move_text(text: str) -> str:
    """Return a move in lower case, with plain hyphens and without brackets or spaces."""
    return text.translate(_NORMALISATION).lower()


def _digit_notation(
    name: str,
    meaning: str,
    digits: Callable[[int], Iterable[int]],
    separators: tuple[str, ...],
    mirror_of: str | None = None,
) -> Notation:
    """Return a notation that writes digits with the first of `separators` between them, and reads any of those."""

    def forms(square: int) -> list[str]:
        texts = [str(digit) for digit in digits(square)]
        return [separator.join(texts) for separator in separators]

    return Notation(
        name,
        meaning,
        format_square=lambda square: forms(square)[0],
        alternative_forms=forms,
        numeric=True,
        joiner=",",
        mirror_of=mirror_of,
        levels=len(list(digits(0))),
    )


def _index_notation(name: str, meaning: str, index: Callable[[int], int]) -> Notation:
    """Return a notation that writes one number. It also reads that number with a leading zero."""
    return Notation(
        name,
        meaning,
        format_square=lambda square: str(index(square)),
        alternative_forms=lambda square: [f"{index(square):02}"],
        numeric=True,
    )


# Digits that count from 0 never take a hyphen, because 1-0 and 0-1 are results.
_SEPARATORS_WITH_HYPHEN = ("-", "", ",", "/")
_SEPARATORS = (",", "", "/")


def _from_one(numbers: Iterable[int]) -> list[int]:
    return [number + 1 for number in numbers]


def _grid_name(square: int) -> str:
    row, column = row_column(square)
    return f"{_LETTERS[column]}{9 - row}"


def _grid_index(square: int) -> int:
    row, column = row_column(square)
    return 9 * row + column


def _nested_name(board: int, cell: int) -> str:
    return f"{'ABC'[board % 3]}{board // 3 + 1}{'abc'[cell % 3]}{cell // 3 + 1}"


def _flipped_path(square: int) -> list[int]:
    """Return a square's board and cell, numbered from the bottom row up."""
    return [flip_vertically(part) for part in square_path(square)]


def _compass_name(square: int, separator: str) -> str:
    return separator.join(_COMPASS[part] for part in square_path(square))


@cache
def _part_names(part: int) -> list[str]:
    """Return the English names of a board or a cell, such as "top-centre", "top" and "top-center"."""
    full_name = BOARD_NAMES[part]
    row, column = full_name.split("-")
    names = [full_name]
    is_edge = part % 2 == 1
    if part == CENTRE:
        names += ["centre", "middle"]
    elif is_edge:
        names.append(column if row == "middle" else row)
    return names + [name.replace("centre", "center") for name in names if "centre" in name]


def _word_names(square: int) -> list[str]:
    board, cell = square_path(square)
    return [f"{board_name}/{cell_name}" for board_name in _part_names(board) for cell_name in _part_names(cell)]


_KEYPAD = _digit_notation(
    "keypad",
    "like board-cell, but numbered as on a keypad, with 7 8 9 on top",
    lambda square: _from_one(_flipped_path(square)),
    _SEPARATORS_WITH_HYPHEN,
    mirror_of="board-cell",
)
# The order matters: numbering.py numbers the notations by it, and detection prefers the earlier of two that tie.
_ALL_NOTATIONS = (
    Notation("grid", "column a-i from the left, then row 1-9 from the bottom", _grid_name),
    _digit_notation(
        "board-cell",
        "board, then cell, each 1-9 in reading order",
        lambda square: _from_one(square_path(square)),
        _SEPARATORS_WITH_HYPHEN,
    ),
    Notation(
        "letter-digit",
        "board A-I, then cell 1-9, in reading order",
        lambda square: f"{_LETTERS[square // 9].upper()}{square % 9 + 1}",
    ),
    Notation(
        "letters",
        "board, then cell, each a-i in reading order",
        lambda square: _LETTERS[square // 9] + _LETTERS[square % 9],
    ),
    Notation(
        "nested",
        "board, then cell, each as a column letter and a row from the top",
        lambda square: _nested_name(*square_path(square)),
    ),
    Notation(
        "nested-up",
        "like nested, but with rows from the bottom",
        lambda square: _nested_name(*_flipped_path(square)),
        mirror_of="nested",
    ),
    _digit_notation("row-col", "row, then column of the whole grid, 0-8 from the top left", row_column, _SEPARATORS),
    _digit_notation(
        "col-row",
        "like row-col, but with the column first",
        lambda square: reversed(row_column(square)),
        _SEPARATORS,
        mirror_of="row-col",
    ),
    _digit_notation("board-cell0", "board, then cell, each 0-8 in reading order", square_path, _SEPARATORS),
    _index_notation("index", "9 x board + cell, counting from 0", lambda square: square),
    _index_notation("grid-index", "9 x row + column, counting from 0", _grid_index),
    replace(_KEYPAD, is_rare=True),
    Notation(
        "compass",
        "board/cell, each one of NW N NE W C E SW S SE",
        lambda square: _compass_name(square, "/"),
        lambda square: [_compass_name(square, "-")],
        joiner="/",
    ),
    Notation("words", "board/cell, each by its name", lambda square: _word_names(square)[0], _word_names, joiner="/"),
)
NOTATIONS = {notation.name: notation for notation in _ALL_NOTATIONS}
GRID = NOTATIONS["grid"]
# The recursive game has only this notation.
RECURSIVE = _digit_notation(
    "board-cell",
    "board, tiny board, then cell, each 1-9 in reading order",
    lambda square: _from_one(square_path(square, 3)),
    _SEPARATORS_WITH_HYPHEN,
)
# This is tried only for columns or keys called row and col. The only question there is whether they count from 0 or 1.
ROW_COL_FROM_ONE = _digit_notation(
    "row-col from 1", "row, then column, each 1-9", lambda square: _from_one(row_column(square)), _SEPARATORS
)


def get_notation(name: str) -> Notation:
    """Return the notation that a user has named. Raises UtttError if there is none."""
    notation = NOTATIONS.get(normalise_move_text(name).replace("_", "-"))
    if notation is None:
        raise UtttError(f"unknown notation {name[:40]!r}; the notations are {', '.join(NOTATIONS)}")
    return notation


def notation_for_levels(name: str, levels: int = 2) -> Notation:
    """Return the notation of one game in a file whose notation is `name`. A recursive game always has its own."""
    if levels == 3:
        return RECURSIVE
    return ROW_COL_FROM_ONE if name == ROW_COL_FROM_ONE.name else NOTATIONS[name]


def writable_notation_name(name: str) -> str:
    """Return this notation's name if games can be written in it, and otherwise "grid"."""
    return name if name in NOTATIONS else GRID.name


def default_square_names(levels: int = 2) -> tuple[str, ...]:
    """Return each square's name as JSON, tables and messages give it."""
    return notation_for_levels("grid", levels).square_names


def is_move_in_any_notation(text: str) -> bool:
    return text in GRID.squares_by_text or normalise_move_text(text) in _all_move_texts()


@cache
def _all_move_texts() -> frozenset[str]:
    return frozenset(text for notation in (*NOTATIONS.values(), RECURSIVE) for text in notation.squares_by_text)


def is_part_of_a_move(text: str) -> bool:
    """Return whether a text by itself can name a row, a column, a board or a cell in some notation."""
    return text.lower() in _all_part_texts()


@cache
def _all_part_texts() -> frozenset[str]:
    nested_names = (letter + digit for letter in "abc" for digit in "123")
    english_names = (name for part in range(9) for name in _part_names(part))
    return frozenset((*"0123456789", *_LETTERS, *map(str.lower, _COMPASS), *nested_names, *english_names))
