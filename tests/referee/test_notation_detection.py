"""Tests of how the notation of a game's moves is detected."""

import warnings

import pytest
from support import random_squares, slow_except, write_file

import uttt_notation as uttt
from uttt_notation.notations.moves import NOTATIONS


def random_move_texts(name, seed, plies=None):
    """Return the moves of a random game as text in the named notation."""
    return [NOTATIONS[name].square_names[square] for square in random_squares(seed=seed, plies=plies)[0]]


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize("between", slow_except([" ", ", ", "\n"], [" "]))
def test_detection_survives_a_typo_in_a_single_game(tmp_path, name, between):
    for seed in range(3):
        moves = random_move_texts(name, seed)
        moves[seed] = moves[30]
        frame = uttt.validate(write_file(tmp_path, between.join(moves), "moves.txt"))
        assert list(frame.notation) == [NOTATIONS[name].mirror_of or name]


@pytest.mark.parametrize("name", ["row-col", "board-cell0", "board-cell"])
def test_a_pair_that_lost_a_digit_does_not_change_the_detected_notation(cli, name):
    moves = [move.replace("-", ",") for move in random_move_texts(name, 1)]
    moves[9] = moves[9][0]
    text = " ".join(f"{turn + 1}. {moves[2 * turn]} {moves[2 * turn + 1]}" for turn in range(13))
    [row] = cli("validate", "-", "--json", input=text, code=1).rows
    assert (row["notation"], row["error"]["code"], row["error"]["column"]) == (name, "syntax", text.index(" 6."))


def test_a_notation_with_a_mirror_image_gets_one_note(cli):
    text = "\n".join(" ".join(random_move_texts("row-col", seed)) for seed in range(3))
    assert cli("validate", "-", input=text).stderr.count("col-row") == 2  # named, and again in the flag to use


def test_a_tie_goes_to_grid_only_with_tags_or_numbers(cli):
    assert "--notation" in cli("validate", "-", input="b2", code=2).stderr
    assert cli("validate", "-", "--json", input="1. b2").rows[0]["notation"] == "grid"


def test_the_flag_beats_the_tag_and_the_tag_beats_the_name(tmp_path):
    path = write_file(tmp_path, '[Notation "letter-digit"]\n1. E3 *')
    assert next(uttt.read(path)).moves == ["f6"]
    assert next(uttt.read(path, notation="grid")).moves == ["e3"]


def test_joined_files_may_differ_in_notation():
    text = "".join(f'[X "a"]\n\n{" ".join(random_move_texts(name, 1))} *\n\n' for name in ["grid"] * 8 + ["board-cell"])
    assert len(set(uttt.loads(text))) == 1


def test_only_validate_mentions_that_the_keypad_would_fit_too(cli, tmp_path):
    path = write_file(tmp_path, "5-5 5-1 1-5 5-8 8-2", "games.txt")
    assert "--notation keypad" in cli("validate", path).stderr
    assert cli("convert", path, "--to", "upgn").stderr == ""
    with pytest.warns(uttt.ReadWarning, match="--notation keypad"):
        uttt.validate(path)
    with warnings.catch_warnings(action="error"):
        assert next(uttt.read(path)).moves[:2] == ["e5", "d6"]


def test_every_command_mentions_a_mirror_image_that_is_common(cli):
    assert "--notation col-row" in cli("convert", "-", "--to", "upgn", input="4,4 3,3 1,1 5,4 6,4").stderr
