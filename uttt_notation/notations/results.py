"""Reads a game's result in the many ways that people and programs write one, such as "1-0", "draw" or "Ada won".

The kernel does the reading, in kernel/src/results.c, so that the board page understands the same results.
"""

from ..kernel.tag_values import (
    bye_half_points,
    could_be_a_name,
    find_player_side,
    is_forfeit_text,
    is_short_for,
    parse_result,
)

__all__ = [
    "DOUBLE_FORFEIT",
    "bye_points",
    "could_be_a_name",
    "find_player_side",
    "is_bye_text",
    "is_forfeit_text",
    "is_short_for",
    "parse_result",
]

DOUBLE_FORFEIT = "0-0"


def is_bye_text(text: str) -> bool:
    """Return whether a result is "bye", or a kind of bye such as "half-point bye"."""
    return bye_half_points(text) is not None


def bye_points(text: str) -> float:
    """Return what a bye with this text as its result is worth. That is one point, unless the text says otherwise."""
    if text == DOUBLE_FORFEIT:
        return 0
    half_points = bye_half_points(text)
    return 1 if half_points is None else half_points / 2
