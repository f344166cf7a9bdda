"""Tests of `uttt replay` and `uttt sheet`, which show a game and make a blank score sheet."""

import re

import pytest
from helpers.example_games import WON_BY_X
from support import SAMPLES, write_file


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
