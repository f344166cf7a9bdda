"""Teaches the kernel every notation, and numbers them for it."""

from ..kernel.reading import RECURSIVE_NOTATION, define_notation
from .moves import NOTATIONS, RECURSIVE, ROW_COL_FROM_ONE, Notation

NOTATIONS_BY_NUMBER = (*NOTATIONS.values(), ROW_COL_FROM_ONE)
NOTATION_NUMBERS = {notation.name: number for number, notation in enumerate(NOTATIONS_BY_NUMBER)}


def accepted_forms(notation: Notation) -> list[list[str]]:
    """The words for each square, its spelling first."""
    forms = [[spelling] for spelling in notation.square_names]
    for form, square in notation.squares_by_text.items():
        forms[square].append(form)
    return forms


for _number, _notation in (*enumerate(NOTATIONS_BY_NUMBER), (RECURSIVE_NOTATION, RECURSIVE)):
    define_notation(_number, accepted_forms(_notation), _notation.levels, _notation.joiner, _notation.numeric)
