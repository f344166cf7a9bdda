"""Tests of `uttt replay` and `uttt sheet`, which show a game and make a blank score sheet."""

import re

import pytest
from helpers.example_games import WON_BY_X
from support import SAMPLES, write_file

import uttt_notation as uttt


def test_replay_shows_a_position_as_json_or_text(cli):
    [row] = cli("replay", "-", "--ply", 2, "--json", input="1. e5 d6 2. b8").rows
    assert row == {
        "position": "9/9/9/3O5/4X4/9/9/9/9 X 7",
        "turn": "X",
        "legal": ["a9", "b9", "c9", "a8", "b8", "c8", "a7", "b7", "c7"],
        "result": "*",
        "score": {"x": 0, "o": 0},
    }
    assert " 6 | .  .  . |[O] .  . |" in cli("replay", "-", input="1. e5 d6").stdout
    assert "tiny board" in cli("replay", SAMPLES / "variants/recursive.upgn", "--ply", 5).stdout


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.gif", b"GIF8"), ("a.html", b"<!doctype")]
)
def test_replay_writes_the_type_of_file_that_the_output_name_asks_for(cli, tmp_path, name, start):
    cli("replay", "-", "-o", name, input="1. e5 d6")
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--paper", "letter", "--notation", "words", "--rules", "lose-turn"]])
def test_a_score_sheet_has_the_paper_size_asked_for(cli, tmp_path, flags):
    cli("sheet", "-o", "sheet.pdf", *flags)
    assert (b"/MediaBox [ 0 0 612" in (tmp_path / "sheet.pdf").read_bytes()) == bool(flags)


@pytest.mark.parametrize("command", [["replay"], ["analyse", "--simulations", "20"]])
def test_moves_are_shown_in_the_notation_of_the_input(cli, tmp_path, command):
    typed = cli("convert", write_file(tmp_path, str(WON_BY_X)), "--to", "utn").stdout
    shown = cli(command[0], write_file(tmp_path, typed, "class.utn"), *command[1:]).stdout
    assert re.search(r"\b[2-9]-[2-9]\b", shown)
    assert not re.search(r"\b[a-i][1-9]\b", shown)


REVIEWED = """{[%accuracy 90,40] X played better.} 1. e5 {[%eval 0.24] estimated} {my favourite}
1... d6?? {[%eval 1-0] proved}
{[%error blunder,gave-board,turning] Proved blunder, and the turning point. It lost a board.}
({better} 1... f4 {[%eval 1/2-1/2] proved}) *"""


@pytest.mark.parametrize(
    ("ply", "expected_lines"),
    [
        (0, ["X played better."]),
        (1, ["From here, X can expect 62% of the points (estimated).", "{my favourite}"]),
        (
            2,
            [
                "With best play from here, X wins (proved).",
                "Proved blunder, and the turning point. It lost a board.",
                "A better move was f4.",
            ],
        ),
    ],
)
def test_replay_shows_a_review_in_words(cli, ply, expected_lines):
    output = cli("replay", "-", "--from", "upgn", "--ply", ply, input=REVIEWED).stdout
    assert "[%" not in output
    assert output.splitlines()[-1 - len(expected_lines) : -1] == expected_lines


def test_replay_gives_no_value_for_a_finished_game(cli):
    path = SAMPLES / "annotated.upgn"
    last_ply = len(next(uttt.read(path)).moves)
    assert "With best play" in cli("replay", path, "--ply", last_ply - 1).stdout
    assert "With best play" not in cli("replay", path, "--ply", last_ply).stdout


def test_replay_numbers_moves_as_the_record_does_when_turns_are_lost(cli):
    path = SAMPLES / "variants/lose-turn.upgn"
    game = next(uttt.read(path))
    movetext = str(game).split("\n\n")[1]
    assert "--" in movetext
    last_number = re.findall(r"(\d+)\.", movetext)[-1]
    assert f"After move {last_number} ({game.plies[-1].side}): {game.moves[-1]}" in cli("replay", path).stdout
