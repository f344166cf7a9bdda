"""Wraps the kernel's functions that detect how moves are written. The board page uses them too.

They are in src/notation_choice.c, src/line_layout.c and src/pasted_messages.c. Where a function takes `notation_count`,
it tries that many notations, from number 0 on.
"""

import ctypes
from typing import NamedTuple

from .library import INT, POINTER, TEXT, Array, bind_function, call_for_text, call_with_buffers, text_arguments
from .reading import NO_NOTATION

_NOTATION_SET = ctypes.c_uint32
_choose_notation = bind_function(
    "choose_notation", *TEXT, INT, *TEXT, _NOTATION_SET, INT, INT, INT, POINTER, returns=_NOTATION_SET
)
_detect_line_layout = bind_function("detect_line_layout", *TEXT, INT, POINTER, POINTER)
_without_headings = bind_function("without_headings", *TEXT, INT, POINTER)
_starts_with_move_by_o = bind_function("starts_with_move_by_o", *TEXT, returns=INT)


class NotationChoice(NamedTuple):
    """The notations that fit some games best, by their numbers."""

    best: list[int]  # none if no notation fits, and several if they fit equally well and give different games
    mirror: int | None  # another notation that gives the mirror images of the same games


class LineLayout(NamedTuple):
    one_game_per_line: bool
    blank_lines_between_games: int
    max_moves_per_line: int


def choose_notation(
    scores: Array, text: str, allowed: int, expected: int, preferred: int, has_tags: bool
) -> NotationChoice:
    """Choose the notation of some games, whose move texts are `text`.

    `scores` has a NOTATION_SCORE for each game (a row) in each notation (a column). `allowed` has a bit for each
    notation to consider. `preferred` is chosen unless `expected` fits better, or another much better. Either of those
    may be NO_NOTATION.
    """
    mirror = INT(NO_NOTATION)
    sample = scores.tobytes(), scores.nbytes, scores.shape[1], *text_arguments(text)
    best = _choose_notation(*sample, allowed, expected, preferred, has_tags, ctypes.byref(mirror))
    numbers = [number for number in range(best.bit_length()) if best >> number & 1]
    return NotationChoice(numbers, None if mirror.value == NO_NOTATION else mirror.value)


def detect_line_layout(text: str, notation_count: int) -> LineLayout:
    """`text` has only the words of each line of moves, with spaces between them. Every other line is empty."""
    layout = (INT * 3)()
    # The one buffer only reports whether memory ran out.
    call_with_buffers(_detect_line_layout, *text_arguments(text), notation_count, layout, buffers=1)
    return LineLayout(bool(layout[0]), layout[1], layout[2])


def without_headings(text: str, notation_count: int) -> str:
    """Return a pasted message such as "Ann: e5 d6 b8" with spaces in place of its times and senders.

    Any other text gives "".
    """
    return call_for_text(_without_headings, *text_arguments(text), notation_count)


def starts_with_move_by_o(text: str) -> bool:
    """Return whether the first move of a text is written with an O before it, as in "O40" or "1. O: e5"."""
    return bool(_starts_with_move_by_o(*text_arguments(text)))
