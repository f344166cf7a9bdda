"""Teaches the kernel every notation, and numbers them for it."""

from ..kernel.reading import RECURSIVE_NOTATION, define_notation
from .moves import NOTATIONS, RECURSIVE, ROW_COL_FROM_ONE, Notation

NUMBERED = (*NOTATIONS.values(), ROW_COL_FROM_ONE)
NOTATION_NUMBERS = {notation.name: number for number, notation in enumerate(NUMBERED)}


def _teach(number: int, notation: Notation) -> None:
    forms = [[spelling] for spelling in notation.spellings]
    for form, square in notation.table.items():
        forms[square].append(form)
    define_notation(number, forms, notation.levels, notation.joiner, notation.numeric)


for _number, _notation in (*enumerate(NUMBERED), (RECURSIVE_NOTATION, RECURSIVE)):
    _teach(_number, _notation)
