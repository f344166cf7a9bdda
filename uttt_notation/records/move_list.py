"""Move text for moves that are already apart, such as the cells of a table or the items of an array.

Each item ends with a NUL, which no text can hold. An item is a move as it was written, or one of the marks below, so
nothing needs quoting and no word can be taken for syntax.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..basics.text import clean_text
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..notations.moves import Notation
from .game_tree import PASS, UNRESOLVED, MoveNode, Variation

TERMINATOR = "\0"
MARK = "\x01"
COMMENT, GLYPH, OPEN, CLOSE = (MARK + sign for sign in "{$()")
LOST_TURN = "--"


def make_move_list(items: Sequence[str]) -> str:
    """Raises TypeError for an item that is not text."""
    return TERMINATOR.join(items) + TERMINATOR if items else ""


def comment_item(text: str) -> str:
    return COMMENT + clean_text(text)


def tree_items(line: Variation, notation: Notation) -> Iterator[tuple[str, MoveNode | None]]:
    """The items of a tree, each with its move if it is one."""
    yield from ((comment_item(text), None) for text in line.comments)
    for move in line.moves:
        if move.square == UNRESOLVED:
            yield move.text, move
        else:
            yield LOST_TURN if move.square == PASS else notation.square_names[move.square], move
        yield from ((f"{GLYPH}{glyph}", None) for glyph in move.glyphs)
        yield from ((comment_item(text), None) for text in move.comments)
        for variation in move.variations:
            yield OPEN, None
            yield from tree_items(variation, notation)
            yield CLOSE, None


def tree_to_move_list(line: Variation, notation: Notation) -> str:
    return make_move_list([item for item, _ in tree_items(line, notation)])


@cache
def _item_table(words: tuple[str, ...]) -> Array:
    return np.array([word.encode() for word in words], f"S{len(words[0]) + 1}")


def numbers_to_move_lists(numbers: Array, starts: Array, counts: Array, words: tuple[str, ...]) -> StringColumn:
    """Many games at once: each is `counts` of the numbers from its start on. The words must be equally long."""
    table = _item_table(words)
    return StringColumn.from_ranges(table.take(numbers, mode="clip"), starts * table.itemsize, counts * table.itemsize)
