"""The spellings of one move. A notation is one entry of NOTATIONS."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ..basics.errors import UtttError
from ..game.squares import BOARD_NAMES, flip_vertically, row_column, square_path

DASHES = "‐‑‒–—−"
_PLAIN = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys("()[] \t\u00a0"))
_LETTERS = "abcdefghi"
_COMPASS = ("NW", "N", "NE", "W", "C", "E", "SW", "S", "SE")


@dataclass(frozen=True)
class Notation:
    """`spell` gives the written form of a square, and `also` the other forms that are read."""

    name: str
    meaning: str
    format_square: Callable[[int], str]
    alternative_forms: Callable[[int], Iterable[str]] = lambda square: ()
    numeric: bool = False
    joiner: str | None = None  # what a space inside one move stands for: "3 5" is "3,5"
    mirror_of: str | None = None  # detection cannot tell this from that one, and takes that one
    levels: int = 2
    is_rare: bool = False  # so few people use it that only `validate` mentions it as a possible reading

    @cached_property
    def square_names(self) -> tuple[str, ...]:
        return tuple(self.format_square(square) for square in range(9**self.levels))

    @cached_property
    def squares_by_text(self) -> dict[str, int]:
        """Every form that is read, in lower case."""
        return {
            form.lower(): square
            for square, text in enumerate(self.square_names)
            for form in (text, *self.alternative_forms(square))
        }

    def parse(self, text: str) -> int | None:
        square = self.squares_by_text.get(text)
        return self.squares_by_text.get(normalise_move_text(text)) if square is None else square


def normalise_move_text(text: str) -> str:
    """A move in lower case, without brackets, spaces or word-processor dashes."""
    return text.translate(_PLAIN).lower()


def _digits(parts: Iterable[int], separators: Iterable[str]) -> list[str]:
    digits = [str(part) for part in parts]
    return [separator.join(digits) for separator in separators]


def _from_one(name: str, meaning: str, parts: Callable[[int], Iterable[int]], mirror_of: str | None = None) -> Notation:
    def forms(square: int) -> list[str]:
        return _digits((part + 1 for part in parts(square)), ("-", "", ",", "/"))

    return Notation(name, meaning, lambda square: forms(square)[0], forms, True, ",", mirror_of, len([*parts(0)]))


def _pair(name: str, meaning: str, parts: Callable[[int], Iterable[int]], mirror_of: str | None = None) -> Notation:
    def forms(square: int) -> list[str]:
        return _digits(parts(square), (",", "", "/"))

    return Notation(name, meaning, lambda square: forms(square)[0], forms, True, ",", mirror_of)


def _number(name: str, meaning: str, value: Callable[[int], int]) -> Notation:
    return Notation(name, meaning, lambda square: str(value(square)), lambda square: [f"{value(square):02}"], True)


def _grid(square: int) -> str:
    row, column = row_column(square)
    return f"{_LETTERS[column]}{9 - row}"


def _nested(board: int, cell: int) -> str:
    return f"{'ABC'[board % 3]}{board // 3 + 1}{'abc'[cell % 3]}{cell // 3 + 1}"


@cache
def _place_words(part: int) -> list[str]:
    name = BOARD_NAMES[part]
    row, column = name.split("-")
    words = [name]
    if part == 4:
        words += ["centre", "middle"]
    elif part % 2:
        words.append(column if row == "middle" else row)
    return words + [word.replace("centre", "center") for word in words if "centre" in word]


def _words(square: int) -> list[str]:
    return [f"{board}/{cell}" for board in _place_words(square // 9) for cell in _place_words(square % 9)]


NOTATIONS = {
    notation.name: notation
    for notation in (
        Notation("grid", "file a-i from the left, rank 1-9 from the bottom", _grid),
        _from_one("board-cell", "board and cell, 1-9 in reading order", square_path),
        Notation("letter-digit", "board A-I, cell 1-9", lambda s: f"{_LETTERS[s // 9].upper()}{s % 9 + 1}"),
        Notation("letters", "board and cell, a-i in reading order", lambda s: _LETTERS[s // 9] + _LETTERS[s % 9]),
        Notation(
            "nested", "board and cell, each a column letter and a row from the top", lambda s: _nested(*square_path(s))
        ),
        Notation(
            "nested-up",
            "as nested, rows from the bottom",
            lambda s: _nested(*map(flip_vertically, square_path(s))),
            mirror_of="nested",
        ),
        _pair("row-col", "row and column of the whole grid, 0-8 from the top left", row_column),
        _pair("col-row", "as row-col, column first", lambda s: row_column(s)[::-1], "row-col"),
        _pair("board-cell0", "board and cell, 0-8 in reading order", square_path),
        _number("index", "9 x board + cell, from 0", lambda s: s),
        _number("grid-index", "9 x row + column, from 0", lambda s: 9 * row_column(s)[0] + row_column(s)[1]),
        replace(
            _from_one(
                "keypad",
                "as board-cell, with 7 8 9 on top",
                lambda s: map(flip_vertically, square_path(s)),
                "board-cell",
            ),
            is_rare=True,
        ),
        Notation(
            "compass",
            "board/cell as NW N NE W C E SW S SE",
            lambda s: f"{_COMPASS[s // 9]}/{_COMPASS[s % 9]}",
            lambda s: [f"{_COMPASS[s // 9]}-{_COMPASS[s % 9]}"],
            joiner="/",
        ),
        Notation("words", "board/cell by name", lambda s: _words(s)[0], _words, joiner="/"),
    )
}
GRID = NOTATIONS["grid"]
RECURSIVE = _from_one("board-cell", "board, tiny board and cell, 1-9 in reading order", lambda s: square_path(s, 3))
# Read only where columns or keys are called row and col, so that counting from 1 is the one doubt left.
ROW_COL_FROM_ONE = _pair("row-col from 1", "row and column, 1-9", lambda s: (n + 1 for n in row_column(s)))


def get_notation(name: str) -> Notation:
    """Raises UtttError for an unknown name."""
    found = NOTATIONS.get(normalise_move_text(name).replace("_", "-"))
    if found is None:
        raise UtttError(f"unknown notation {name[:40]!r}; the notations are {', '.join(NOTATIONS)}")
    return found


def notation_for_levels(name: str, levels: int = 2) -> Notation:
    """How a game with this many levels is spelled, in a file whose notation is `name`."""
    if levels == 3:
        return RECURSIVE
    return ROW_COL_FROM_ONE if name == ROW_COL_FROM_ONE.name else NOTATIONS[name]


def writable_notation_name(name: str) -> str:
    """The notation to write a game in that was read in this one."""
    return name if name in NOTATIONS else GRID.name


def default_square_names(levels: int = 2) -> tuple[str, ...]:
    """Each square's name in JSON, tables and messages."""
    return notation_for_levels("grid", levels).square_names


@cache
def _all_forms() -> frozenset[str]:
    return frozenset(form for notation in (*NOTATIONS.values(), RECURSIVE) for form in notation.squares_by_text)


def is_part_of_a_move(text: str) -> bool:
    """Whether it can name a row, a column, a board or a cell by itself."""
    return text.lower() in _parts()


@cache
def _parts() -> frozenset[str]:
    nested = (letter + digit for letter in "abc" for digit in "123")
    names = (word for part in range(9) for word in _place_words(part))
    return frozenset((*"0123456789", *_LETTERS, *map(str.lower, _COMPASS), *nested, *names))


def is_move_in_any_notation(text: str) -> bool:
    """Whether any notation has this spelling."""
    return text in GRID.squares_by_text or normalise_move_text(text) in _all_forms()
