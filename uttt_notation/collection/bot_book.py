"""Puts an opening book into the forms that a bot can use: with every mirror image, or as one compact string.

A book is a table with at least the columns `rules`, `position`, `line` and `move`, and its moves are in grid notation.
"""

import re
from collections.abc import Callable
from functools import reduce

import pandas as pd

from ..basics.errors import UtttError
from ..engine.opening_book import engine_book
from ..game.rules import Rules, parse_rules
from ..game.squares import symmetries
from ..game.state import State
from ..notations.moves import Notation
from ..notations.positions import to_ufen
from ..theory.opening_theory import format_opening, parse_opening


def compute_engine_book(rules: Rules, depth: int, evaluations: int, on_ply: Callable[[int, int], None]) -> pd.DataFrame:
    """Return the moves of `engine_book` as a table. `eval` is each move's value for the side that plays it."""
    return pd.DataFrame(
        {
            "rules": str(rules),
            "ply": len(entry.line) + 1,
            "position": to_ufen(entry.state),
            "line": format_opening(entry.line),
            "move": format_opening([entry.move]),
            "eval": entry.value,
        }
        for entry in engine_book(rules, depth, evaluations, on_ply)
    )


def with_mirror_images(book: pd.DataFrame) -> pd.DataFrame:
    """Return the book with each row repeated for every distinct mirror image of its line and move."""
    row_numbers, images = [], []
    for row_number, (rules, line, move) in enumerate(zip(book.rules, book.line, book.move, strict=True)):
        squares = parse_opening(f"{line} {move}")
        start = State(parse_rules(rules))
        for *line_image, move_image in sorted({tuple(table[square] for square in squares) for table in symmetries()}):
            position = to_ufen(reduce(State.play, line_image, start))
            row_numbers.append(row_number)
            images.append([position, format_opening(line_image), format_opening([move_image])])
    repeated = book.iloc[row_numbers].reset_index(drop=True)
    repeated[["position", "line", "move"]] = images
    return repeated


def compact_book(book: pd.DataFrame, notation: Notation) -> str:
    """Return one move for each line and each of its mirror images, as in " =e5 e5=d6 e5d6=b8".

    Of the moves that games played, it takes the one whose score has the highest lower bound, so a move is not chosen
    for a few lucky games. Raises UtttError if the book has several rule sets.
    """
    if book.rules.nunique() > 1:
        raise UtttError("a compact book is for one rule set, and these games have several; choose one with --variant")
    if "low" in book:
        best_first = book.sort_values(["ply", "low"], ascending=[True, False], kind="stable")
        book = best_first.drop_duplicates("key")
    book = with_mirror_images(book).drop_duplicates("line")
    names = _compact_square_names(notation)
    entries = []
    for line, move in zip(book.line, book.move, strict=True):
        *earlier_names, name = (names[square] for square in parse_opening(f"{line} {move}"))
        entries.append(f" {''.join(earlier_names)}={name}")
    return "".join(entries)


def _compact_square_names(notation: Notation) -> list[str]:
    """Return each square's name without separators, and padded with a zero if it has only one digit.

    Raises UtttError if the names then differ in length.
    """
    names = [re.sub(r"\W", "", name).zfill(2) for name in notation.square_names]
    if len(set(map(len, names))) > 1:
        raise UtttError(f"a compact book needs moves of one length, which {notation.name} does not have; try row-col")
    return names
