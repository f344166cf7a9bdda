"""Tests of how a game's result and starter are derived from the fields of a file."""

import json

import pandas as pd
import pytest
from helpers.known_games import GAMES, RANDOM_GAMES, RESULT_CODES, dump_lines, write_csv
from support import error_codes, write_file

import uttt_notation as uttt


@pytest.mark.parametrize("codes", [(1, 2, 0), (0, 1, -1), (1, -1, 0), (2, 0, 1), (1.0, 0.0, 0.5), ("A", "B", "D")])
def test_result_codes_are_inferred_from_finished_games(tmp_path, codes):
    code_by_result = dict(zip(RESULT_CODES, codes, strict=True))
    rows = [{"moves": game.moves[:cut], "winner": code_by_result[game.result]} for cut in (81, 9) for game in GAMES]
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv")
    for source in (write_file(tmp_path, dump_lines(rows), "a.jsonl"), tmp_path / "a.csv"):
        with pytest.warns(uttt.ReadWarning, match="for 'X won'"):
            assert [game.result for game in uttt.read(source)] == [game.result for game in GAMES] * 2


def test_inferred_result_codes_apply_to_the_whole_of_a_large_file():
    rows = [{"moves": game.moves, "result": RESULT_CODES[game.result] * 2 % 3} for game in GAMES]
    assert uttt.loads(dump_lines(rows) + dump_lines([{"moves": ["e5"], "result": 2}]) * 20_000)[-1].result == "1-0"


def test_a_broken_row_does_not_stop_result_codes_being_inferred(tmp_path):
    rows = [f"{RESULT_CODES[game.result]},{' '.join(game.moves)}" for game in GAMES]
    assert error_codes(tmp_path, "\n".join(["winner,moves", *rows, '1,"e5']), "games.csv") == [None] * 4 + ["syntax"]


def test_a_code_that_is_wrong_or_unknown_is_an_error(tmp_path):
    rows = [{"moves": game.moves, "winner": RESULT_CODES[game.result]} for game in RANDOM_GAMES[:12]]
    rows[0]["winner"] = (rows[0]["winner"] + 1) % 3
    assert error_codes(tmp_path, dump_lines(rows), "a.jsonl") == ["result-mismatch", *[None] * 11]
    assert error_codes(tmp_path, dump_lines([{"moves": ["e5"], "winner": 1}]), "a.jsonl") == ["bad-tag"]


@pytest.mark.parametrize(
    ("field", "x", "o"),
    [
        ("Who went first?", "Ada Stone", "ben"),
        ("Starts", "X", "O"),
        ("First to move", "Stone", "B. Marsh"),
        ("Opening move by", "Ada", "Ben"),
        ("first_player", 1, 2),
        ("starter", 0, 1),
        ("x_starts", True, False),
    ],
)
def test_the_starter_is_understood(tmp_path, field, x, o):
    rows = [{"X": "Ada Stone", "O": "Ben Marsh", field: value, "Moves": " ".join(GAMES[0].moves)} for value in (x, o)]
    for source in (
        write_csv(tmp_path, [rows[0], *map(dict.values, rows)]),
        write_file(tmp_path, dump_lines(rows), "a.jsonl"),
    ):
        assert [game.result for game in uttt.read(source)] == ["1-0", "0-1"]


def test_a_field_that_may_decide_a_game_is_understood_or_an_error(tmp_path):
    moves = " ".join(GAMES[0].moves)
    text = f"X,O,Anfänger,Moves\nAda,Ben,Ben,{moves}\n"
    with pytest.raises(uttt.ReadError, match="--columns 'First=Anfänger' or"):
        uttt.loads(text)
    assert uttt.loads(text, columns="First=Anfänger")[0].result == "0-1"
    assert uttt.loads(text, columns={"Note": "Anfänger"})[0].result == "1-0"
    text = f"X,O,Winner,Went first,Moves\nBen Ash,Ben Elm,Ben,,e5\nAda,Ben,Cy,,{moves}\nAda,Ben,,Cy,{moves}\n"
    assert error_codes(tmp_path, text, "a.csv") == ["bad-tag"] * 3


@pytest.mark.parametrize(("x", "o"), [("Ada", "White"), ("Black", "Ben"), ("Black", "White")])
def test_a_player_called_like_a_side_is_that_player(x, o):
    results = [uttt.loads(json.dumps({"X": x, "O": o, "winner": who, "moves": ["e5"]}))[0].result for who in (x, o)]
    assert results == ["1-0", "0-1"]
