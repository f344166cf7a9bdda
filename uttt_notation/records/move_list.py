"""The *move list*: the text in which a reader hands the referee moves that are already separate, such as table cells.

Each item ends with a NUL character, which no input can contain. So nothing needs quoting, and no cell can be mistaken
for syntax. An item is a move exactly as it was written, or an annotation, which starts with ANNOTATION_PREFIX:

    "e5", COMMENT + "a good start", "d6", GLYPH + "2", OPEN, "f4", CLOSE

is the same game as "1. e5 {a good start} d6? (1... f4)".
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
ANNOTATION_PREFIX = "\x01"
COMMENT = ANNOTATION_PREFIX + "{"
GLYPH = ANNOTATION_PREFIX + "$"
OPEN = ANNOTATION_PREFIX + "("
CLOSE = ANNOTATION_PREFIX + ")"
LOST_TURN = "--"


def make_move_list(items: Sequence[str]) -> str:
    """Join some items into a move list. Raises TypeError if one is not a string."""
    return TERMINATOR.join(items) + TERMINATOR if items else ""


def comment_item(text: str) -> str:
    return COMMENT + clean_text(text)


def tree_items(line: Variation, notation: Notation) -> Iterator[tuple[str, MoveNode | None]]:
    """Yield the items of a line and its variations. Each item that is a move comes with its node."""
    for comment in line.comments:
        yield comment_item(comment), None
    for move in line.moves:
        if move.square == UNRESOLVED:
            yield move.text, move
        elif move.square == PASS:
            yield LOST_TURN, move
        else:
            yield notation.square_names[move.square], move
        for glyph in move.glyphs:
            yield f"{GLYPH}{glyph}", None
        for comment in move.comments:
            yield comment_item(comment), None
        for variation in move.variations:
            yield OPEN, None
            yield from tree_items(variation, notation)
            yield CLOSE, None


def tree_to_move_list(line: Variation, notation: Notation) -> str:
    return make_move_list([item for item, _ in tree_items(line, notation)])


def numbers_to_move_lists(numbers: Array, starts: Array, counts: Array, words: tuple[str, ...]) -> StringColumn:
    """Return the move lists of many games at once, where each number n stands for the move `words[n]`.

    Game i has `counts[i]` of the numbers, from index `starts[i]` on. The words must all have the same length.
    """
    items = _terminated_words(words)
    return StringColumn.from_ranges(items.take(numbers, mode="clip"), starts * items.itemsize, counts * items.itemsize)


@cache
def _terminated_words(words: tuple[str, ...]) -> Array:
    """Return the words as byte strings that are one byte too long. NumPy pads them with NUL, the TERMINATOR."""
    return np.array([word.encode() for word in words], f"S{len(words[0]) + 1}")
