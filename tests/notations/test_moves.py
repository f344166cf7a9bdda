"""Tests of the notations for moves."""

import pytest

import uttt_notation as uttt
from uttt_notation.notations.moves import NOTATIONS

# Ways to write the square f6 in each notation. The first is the way that it is written out.
EXAMPLES = {
    "grid": ["f6", "F6"], "board-cell": ["5-3", "53", "5,3", "5/3", "(5,3)", "5–3"], "letter-digit": ["E3"],
    "letters": ["ec"], "nested": ["B2c1"], "nested-up": ["B2c3"], "row-col": ["3,5", "3 5", "(3, 5)", "[3,5]"],
    "col-row": ["5,3"], "board-cell0": ["4,2"], "index": ["38"], "grid-index": ["32"], "keypad": ["5-9"],
    "compass": ["C/NE", "c / ne"], "words": ["middle-centre/top-right", "center/top-right"],
}  # fmt: skip


@pytest.mark.parametrize("name", NOTATIONS)
def test_each_notation_reads_and_writes_a_square(name):
    assert NOTATIONS[name].square_names[38] == EXAMPLES[name][0]
    for text in EXAMPLES[name]:
        assert uttt.Game(f"1. {text}", notation=name).moves == ["f6"]
