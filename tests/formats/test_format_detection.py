"""Tests of how a file's format is detected, and of the refusal of files that contain no games."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from support import write_file

import uttt_notation as uttt

NUMBERS = np.random.default_rng(1).integers(10, 80, (150, 4))
FLOWERS = pd.DataFrame(NUMBERS / 10, columns=["sepal", "petal", "stem", "leaf"]).assign(kind="iris")


@pytest.mark.parametrize("quoted", ["[State]", '[PlayerX "a"]', "update game field 0,0", "X,O,moves"])
def test_a_comment_cannot_change_the_format(cli, quoted):
    [row] = cli("validate", "-", "--json", input=f'[X "a"]\n\n1. e5 {{see\n{quoted}\nbelow}} d6 *\n').rows
    assert (row["format"], row["valid"], row["plies"]) == ("upgn", True, 2)


def test_text_in_braces_is_not_an_empty_game():
    with pytest.raises(uttt.ReadError, match="no games"):
        uttt.loads("{moves: e5 d6}")


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(99), b"Dear Ada,\nno games today.\n", b"PK\x03\x04junk", b"PAR1junk"]
)
def test_other_files_are_refused(cli, tmp_path, content):
    assert "games.upgn" in cli("validate", write_file(tmp_path, content), code=2).stderr


def test_an_opendocument_spreadsheet_is_refused_with_advice(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    assert "saved as .xlsx" in cli("validate", "class.ods", code=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "offer"),
    [
        ("a.csv", FLOWERS.to_csv(), "'sepal', 'petal', 'stem', 'leaf', 'kind'"),
        ("a.csv", pd.DataFrame(NUMBERS).to_csv(), "--columns"),
        ("a.csv", "name,age\nAda,41\nBen,17\n", "'name', 'age'"),
        ("a.json", FLOWERS.to_json(orient="records"), "'sepal', 'petal'"),
        ("a.txt", pd.DataFrame(NUMBERS).to_string(), "--pattern"),
        ("a.log", "".join(f"12:00:{n % 60:02} INFO took {n} ms\n" for n in range(150)), "--pattern"),
    ],
)
def test_a_file_with_no_games_gets_one_refusal(cli, tmp_path, name, text, offer):
    result = cli("validate", write_file(tmp_path, text, name), code=2)
    assert (result.stdout, result.stderr.count("error:")) == ("", 1)
    assert offer in result.stderr


@pytest.mark.parametrize("result", ["(0-1)", "0-1", "O wins"])
def test_a_result_after_moves_with_commas_does_not_cost_the_last_move(tmp_path, result):
    path = tmp_path / "game.txt"
    path.write_text(f"74,26,73,13,42,57,30,32,53,76,44,72 {result}\n")
    [game] = uttt.read(path)
    assert (len(game.moves), game.result) == (12, "0-1")
