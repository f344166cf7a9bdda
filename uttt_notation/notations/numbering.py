"""Gives each move notation a number, by which the C kernel and a batch's columns refer to it.

Importing this module also sends every notation's spellings to the kernel, which has none built in.
"""

from ..kernel.reading import NO_NOTATION, RECURSIVE_NOTATION, define_notation
from .moves import NOTATIONS, RECURSIVE, ROW_COL_FROM_ONE, Notation

NOTATIONS_BY_NUMBER = (*NOTATIONS.values(), ROW_COL_FROM_ONE)
NOTATION_NUMBERS = {notation.name: number for number, notation in enumerate(NOTATIONS_BY_NUMBER)}


def accepted_forms(notation: Notation) -> list[list[str]]:
    """Return, for each square, every text that is read as that square. The one that is written comes first."""
    forms = [[name] for name in notation.square_names]
    for text, square in notation.squares_by_text.items():
        forms[square].append(text)
    return forms


def notation_number(name: str | None) -> int:
    """Return the number of the notation with this name, or NO_NOTATION for None."""
    return NO_NOTATION if name is None else NOTATION_NUMBERS[name]


def _define_all_notations() -> None:
    for number, notation in (*enumerate(NOTATIONS_BY_NUMBER), (RECURSIVE_NOTATION, RECURSIVE)):
        mirror_of = notation_number(notation.mirror_of)
        define_notation(number, accepted_forms(notation), notation.levels, notation.joiner, notation.numeric, mirror_of)


_define_all_notations()
