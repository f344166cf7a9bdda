"""Tests of the notations for positions."""

import pytest
from helpers.known_games import GAMES
from hypothesis import given
from hypothesis import strategies as st
from support import ALL_RULES, FLAT_RULES, random_game, random_squares

import uttt_notation as uttt

# The position after e5 d6 in each notation for positions.
AFTER_E5_D6 = {
    "ufen": "9/9/9/3O5/4X4/9/9/9/9 X 7",
    "utn": "........./........./........./........./o...x..../........./........./........./......... x 1",
    "board-fen": "9/9/9/9/o3x4/9/9/9/9 x 0",
    "ultimattt": "X;@........;" + "........./" * 4 + "O...X...." + "/........." * 4,
    "utttai": "0" * 36 + "200010000" + "0" * 45 + "100",
}


@pytest.mark.parametrize("name", AFTER_E5_D6)
def test_each_notation_reads_and_writes_a_position(name):
    position = uttt.Game("e5 d6").position()
    assert position.text(name) == AFTER_E5_D6[name]
    assert uttt.Position(AFTER_E5_D6[name]) == position


@given(st.sampled_from(ALL_RULES), st.integers(), st.integers(0, 700))
def test_every_position_round_trips_through_ufen(rules, seed, plies):
    state = random_squares(rules, seed, plies if "recursive" in rules else plies % 82)[1]
    assert uttt.Position(uttt.Position._from_state(state).text(), rules=rules)._state[:8] == state[:8]


@given(
    st.sampled_from([rules for rules in FLAT_RULES if "open" not in rules]),
    st.integers(),
    st.integers(0, 70),
    st.sampled_from(list(AFTER_E5_D6)),
)
def test_other_position_notations_round_trip(rules, seed, plies, name):
    position = random_game(rules, seed, plies).position()
    assert uttt.Position(position.text(name), rules=rules) == position


def test_who_won_a_contested_board_is_never_guessed():
    position = random_game("open-boards", 1).position()
    *fields, winners = position.text().split()
    assert "=" in winners
    with pytest.raises(uttt.UtttError, match="who won it first"):
        uttt.Position(" ".join(fields), rules="open-boards")
    with pytest.raises(uttt.UtttError, match="ufen can"):
        position.text("utn")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9/9/9/9/4X3/9/9/9/9 O 5", "8 squares"),
        ("XXX6/9/9/9/OO7/9/9/9/9 O 7", "closed"),
        ("XX7/9/9/9/9/9/9/9/9 O 1", "lose-turn"),
        ("hello", "not a position"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(uttt.UtttError, match=cause):
        uttt.Position(text)


@pytest.mark.parametrize("ply", [0, 7, 40, 45, 50])
def test_the_last_move_in_a_position_gives_the_target_board(ply):
    position = GAMES[2].position(ply)
    text = f"{position.text()[:-2].lower()} {ply // 2} {['0000', *GAMES[2].moves][ply]}"
    assert uttt.Position(text) == position == uttt.loads(f"position fen {text}\n")[0].position()
