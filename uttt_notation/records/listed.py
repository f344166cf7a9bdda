"""Move text for moves that are already apart, such as the cells of a table or the items of an array.

Each item ends with a NUL, which no text can hold. An item is a move as it was written, or one of the marks below, so
nothing needs quoting and no word can be taken for syntax.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..basics.text import clean_text
from ..kernel.library import Array
from ..kernel.texts import Texts
from ..notations.moves import Notation
from .tree import PASS, UNREAD, Line, Move

END = "\0"
MARK = "\x01"
COMMENT, GLYPH, OPEN, CLOSE = (MARK + sign for sign in "{$()")
LOST_TURN = "--"


def listed(items: Sequence[str]) -> str:
    """Raises TypeError for an item that is not text."""
    return END.join(items) + END if items else ""


def comment_item(text: str) -> str:
    return COMMENT + clean_text(text)


def items_of(line: Line, notation: Notation) -> Iterator[tuple[str, Move | None]]:
    """The items of a tree, each with its move if it is one."""
    yield from ((comment_item(text), None) for text in line.comments)
    for move in line.moves:
        if move.square == UNREAD:
            yield move.text, move
        else:
            yield LOST_TURN if move.square == PASS else notation.spellings[move.square], move
        yield from ((f"{GLYPH}{glyph}", None) for glyph in move.glyphs)
        yield from ((comment_item(text), None) for text in move.comments)
        for variation in move.variations:
            yield OPEN, None
            yield from items_of(variation, notation)
            yield CLOSE, None


def listed_tree(line: Line, notation: Notation) -> str:
    return listed([item for item, _ in items_of(line, notation)])


@cache
def _item_table(words: tuple[str, ...]) -> Array:
    return np.array([word.encode() for word in words], f"S{len(words[0]) + 1}")


def listed_numbers(numbers: Array, starts: Array, counts: Array, words: tuple[str, ...]) -> Texts:
    """Many games at once: each is `counts` of the numbers from its start on. The words must be equally long."""
    table = _item_table(words)
    return Texts.within(table.take(numbers, mode="clip"), starts * table.itemsize, counts * table.itemsize)
