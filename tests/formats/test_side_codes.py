"""Tests of the numbers that stand for sides and results in tables and JSON."""

import pytest

from uttt_notation.formats.side_codes import NUMERIC_RESULT_CODES, starting_side


@pytest.mark.parametrize(("x", "o"), [("X", "O"), ("x", "o"), ("1", "2"), ("0", "1"), ("1", "-1"), ("1.0", "2.0")])
def test_two_movers_show_who_started(x, o):
    assert (starting_side(x, o), starting_side(o, x)) == ("X", "O")


def test_a_lone_mover_is_read_by_the_commonest_convention():
    assert [starting_side(mover, "") for mover in ("0", "1", "2", "-1")] == ["X", "X", "O", "O"]


@pytest.mark.parametrize(("first", "second"), [("Ada", "Ben"), ("a", "b"), ("0", "2"), ("3", ""), ("", "")])
def test_other_movers_are_not_sides(first, second):
    assert starting_side(first, second) == ""


def test_only_numbers_can_be_result_codes_at_the_end_of_a_row():
    assert sorted(NUMERIC_RESULT_CODES) == ["-1", "0", "0.5", "1", "2", "3"]
