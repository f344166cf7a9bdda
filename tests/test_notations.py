import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ALL_RULES, FLAT_RULES, random_game, random_squares, saved

import uttt_notation as uttt
from uttt_notation.notations.moves import NOTATIONS

EXAMPLES = {
    "grid": ["f6", "F6"], "board-cell": ["5-3", "53", "5,3", "5/3", "(5,3)", "5–3"], "letter-digit": ["E3"],
    "letters": ["ec"], "nested": ["B2c1"], "nested-up": ["B2c3"], "row-col": ["3,5", "3 5", "(3, 5)", "[3,5]"],
    "col-row": ["5,3"], "board-cell0": ["4,2"], "index": ["38"], "grid-index": ["32"], "keypad": ["5-9"],
    "compass": ["C/NE", "c / ne"], "words": ["middle-centre/top-right", "center/top-right"],
}  # fmt: skip
AFTER_TWO = {
    "ufen": "9/9/9/3O5/4X4/9/9/9/9 X 7",
    "utn": "........./........./........./........./o...x..../........./........./........./......... x 1",
    "board-fen": "9/9/9/9/o3x4/9/9/9/9 x 0",
    "ultimattt": "X;@........;" + "........./" * 4 + "O...X...." + "/........." * 4,
    "utttai": "0" * 36 + "200010000" + "0" * 45 + "100",
}


@pytest.mark.parametrize("name", NOTATIONS)
def test_each_spelling_of_one_square(name):
    assert NOTATIONS[name].square_names[38] == EXAMPLES[name][0]
    for text in EXAMPLES[name]:
        assert uttt.Game(f"1. {text}", notation=name).moves == ["f6"]


@pytest.mark.parametrize("name", AFTER_TWO)
def test_each_spelling_of_one_position(name):
    position = uttt.Game("e5 d6").position()
    assert position.text(name) == AFTER_TWO[name]
    assert uttt.Position(AFTER_TWO[name]) == position


@given(st.sampled_from(ALL_RULES), st.integers(), st.integers(0, 700))
def test_ufen_holds_every_position(rules, seed, plies):
    state = random_squares(rules, seed, plies if "recursive" in rules else plies % 82)[1]
    assert uttt.Position(uttt.Position._from_state(state).text(), rules=rules)._state[:8] == state[:8]


@given(
    st.sampled_from([rules for rules in FLAT_RULES if "open" not in rules]),
    st.integers(),
    st.integers(0, 70),
    st.sampled_from(list(AFTER_TWO)),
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
def test_bad_positions(text, cause):
    with pytest.raises(uttt.UtttError, match=cause):
        uttt.Position(text)


def spelled(name, seed, plies=None):
    return [NOTATIONS[name].square_names[square] for square in random_squares(seed=seed, plies=plies)[0]]


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize("between", [" ", ", ", "\n"])
def test_detection_survives_a_typo_in_a_single_game(tmp_path, name, between):
    for seed in range(3):
        moves = spelled(name, seed)
        moves[seed] = moves[30]
        frame = uttt.validate(saved(tmp_path, between.join(moves), "moves.txt"))
        assert list(frame.notation) == [NOTATIONS[name].mirror_of or name]


@pytest.mark.parametrize("name", ["row-col", "board-cell0", "board-cell"])
def test_a_pair_that_lost_a_digit_does_not_make_indexes_of_the_rest(cli, name):
    moves = [move.replace("-", ",") for move in spelled(name, 1)]
    moves[9] = moves[9][0]
    text = " ".join(f"{turn + 1}. {moves[2 * turn]} {moves[2 * turn + 1]}" for turn in range(13))
    [row] = cli("validate", "-", "--json", input=text, code=1).rows
    assert (row["notation"], row["error"]["code"], row["error"]["column"]) == (name, "syntax", text.index(" 6."))


def test_a_mirror_image_is_said_once(cli):
    text = "\n".join(" ".join(spelled("row-col", seed)) for seed in range(3))
    assert cli("validate", "-", input=text).stderr.count("col-row") == 2  # named, and again in the flag to use


def test_a_tie_goes_to_grid_only_with_tags_or_numbers(cli):
    assert "--notation" in cli("validate", "-", input="b2", code=2).stderr
    assert cli("validate", "-", "--json", input="1. b2").rows[0]["notation"] == "grid"


def test_the_flag_beats_the_tag_and_the_tag_beats_the_name(tmp_path):
    path = saved(tmp_path, '[Notation "letter-digit"]\n1. E3 *')
    assert next(uttt.read(path)).moves == ["f6"]
    assert next(uttt.read(path, notation="grid")).moves == ["e3"]


def test_joined_files_may_differ_in_notation():
    text = "".join(f'[X "a"]\n\n{" ".join(spelled(name, 1))} *\n\n' for name in ["grid"] * 8 + ["board-cell"])
    assert len(set(uttt.loads(text))) == 1
