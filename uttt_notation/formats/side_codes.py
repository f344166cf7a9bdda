"""Recognises the numbers that tables and JSON files use for the two sides and for results, such as 1 and 2.

They are derived from the conventions for result codes, so that the readers and the referee agree.
"""

import re

from ..game.state import SIDES
from ..referee.result_codes import CODE_CONVENTIONS

_NUMERIC_CONVENTIONS = [convention for convention in CODE_CONVENTIONS if re.fullmatch("-?[0-9]", convention.x)]

# Every number that can stand for a result.
NUMERIC_RESULT_CODES = frozenset(code for convention in _NUMERIC_CONVENTIONS for code in convention)
# The codes for X and O. The first pair that fits is used, so a lone 1 is X, and of 0 and 1 it is 0 that is X.
_SIDE_CODES = (SIDES, *dict.fromkeys((convention.x, convention.o) for convention in _NUMERIC_CONVENTIONS))


def starting_side(first_mover: str, second_mover: str) -> str:
    """Return "X" or "O" for the first mover, or "" if the two movers are neither sides nor codes for sides.

    For example, "2" and "1" give "O". `second_mover` is empty in a game of one move.
    """
    first = first_mover.upper().removesuffix(".0")
    second = second_mover.upper().removesuffix(".0") or first
    for codes in _SIDE_CODES:
        if first in codes and second in codes:
            return SIDES[codes.index(first)]
    return ""
