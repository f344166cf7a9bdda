"""Tests of reading games from JSON, JSON Lines and printed Python values."""

import json

import pandas as pd
import pytest
from helpers.known_games import GAMES, dump_lines
from helpers.one_game import GAME, ROWS_AND_COLUMNS, SQUARES, WINNER
from helpers.untidy_text import CLEAN_GAMES
from support import error_codes, write_file

import uttt_notation as uttt

JSON_GAMES = {
    "our own format": lambda number, game: {
        "tags": {"X": " a\0", "Round": f"{number}"},
        "moves": game.moves,
        "uttt_format": 1,
    },
    "plain values": lambda number, game: {"id": number, "x": None if number % 3 else 1.0, "moves": game.moves},
    "objects": lambda number, game: {"moves": [{"move": move, "eval": 0.5} for move in game.moves]},
    "sides": lambda number, game: {"moves": [{"move": move, "side": "XO"[number % 2]} for move in game.moves]},
    "players": lambda number, game: {"players": ["a", "b"], "moves": " ".join(game.moves)},
}


@pytest.mark.parametrize(
    "value",
    [
        SQUARES,
        [SQUARES],
        ROWS_AND_COLUMNS,
        [ROWS_AND_COLUMNS],
        {"moves": " ".join(GAME.moves)},
        {"games": [{"history": GAME.moves}]},
        [{"row": row, "col": column} for row, column in ROWS_AND_COLUMNS],
        {"moves": [{"row": row + 1, "col": column + 1} for row, column in ROWS_AND_COLUMNS]},
        {"moves": [{"board": square // 9 + 1, "cell": square % 9 + 1} for square in SQUARES]},
        {"players": ["Ada", "Ben"], "winner": WINNER, "moves": [{"move": move} for move in GAME.moves]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_each_json_shape_is_read(value, indent):
    assert [(game.moves, game.result) for game in uttt.loads(json.dumps(value, indent=indent))] == [
        (GAME.moves, GAME.result)
    ]


def test_a_broken_json_line_invalidates_only_one_game(tmp_path):
    line = json.dumps({"moves": GAME.moves})
    assert error_codes(tmp_path, f"{line}\n{line[:-9]}\n{line}\n{{}}\n", "a.jsonl") == [None, "syntax", None, "syntax"]


def test_an_error_in_json_points_at_its_move():
    with pytest.raises(uttt.InvalidGame) as caught:
        uttt.loads('{"X": "a",\n "moves": ["e5", "a1"]}')
    assert (caught.value.line, caught.value.column) == (2, 19)


def test_fields_that_are_not_read_are_named():
    with pytest.warns(uttt.ReadWarning, match="policy"):
        uttt.loads(json.dumps({"moves": GAME.moves, "policy": [1, 2]}))


@pytest.mark.parametrize("orient", ["columns", "split", "records", "index", "table"])
def test_a_dataframe_saved_as_json_is_read(orient):
    frame = pd.DataFrame({"player_x": "Ada", "moves": [game.moves for game in CLEAN_GAMES]})
    games = uttt.loads(frame.to_json(orient=orient))
    assert [(game.tags["X"], game.moves) for game in games] == [("Ada", game.moves) for game in CLEAN_GAMES]


@pytest.mark.parametrize("cut", [1, 5, 12, 20, 30])
@pytest.mark.parametrize("broken_line", [0, 1, 2])
def test_a_json_line_without_its_start_is_an_invalid_game(tmp_path, cut, broken_line):
    lines = ['{"X": "Ada", "moves": ["e5", "d6", "b8"]}\n'] * 3
    lines[broken_line] = lines[broken_line][cut:]
    assert error_codes(tmp_path, "".join(lines), "a.jsonl") == [
        "syntax" if line == broken_line else None for line in range(3)
    ]


def test_an_empty_array_is_never_lost_silently(cli, tmp_path):
    assert [game.moves for game in uttt.loads('["e5", "d6"]\n[]\n["e5"]\n')] == [["e5", "d6"], [], ["e5"]]
    assert "no games" in cli("validate", write_file(tmp_path, "[]", "a.json"), code=2).stderr


@pytest.mark.parametrize("move", ["[-1, -1]", "[3, -3]", '"3,"', '{"row": 3, "col": null}'])
def test_a_pair_that_is_off_the_board_or_incomplete_is_not_a_move(tmp_path, move):
    assert error_codes(tmp_path, f'{{"moves": [[4, 4], {move}, "3"]}}', "a.jsonl", notation="row-col") == ["syntax"]


@pytest.mark.parametrize("shape", JSON_GAMES)
def test_the_columnar_json_reader_agrees_with_the_plain_one(tmp_path, monkeypatch, shape):
    lines = [json.dumps(JSON_GAMES[shape](*numbered_game)) for numbered_game in enumerate(uttt.generate(60))]
    lines[20], lines[40] = lines[20].replace("5", "4"), lines[40][:-9]
    path = write_file(tmp_path, "\n".join(lines), "a.jsonl")
    games, frame = list(uttt.read(path, on_illegal="skip")), uttt.validate(path)
    monkeypatch.setenv("UTTT_PLAIN", "1")
    assert (len(games), games) == (58, list(uttt.read(path, on_illegal="skip")))
    pd.testing.assert_frame_equal(frame, uttt.validate(path))


def test_the_side_of_the_first_move_is_the_starter():
    moves = [{"player": 2 - ply % 2, "move": move} for ply, move in enumerate(GAMES[0].moves)]
    assert [uttt.loads(text)[0].result for text in (dump_lines(moves), json.dumps({"moves": moves}))] == ["0-1"] * 2


def test_a_python_literal_is_never_run(tmp_path):
    text = f"{{'moves': ['e5']}}\n{{'moves': open('{tmp_path}/ran', 'w').name}}\n{{'moves': {'(' * 5000}}}\n"
    assert error_codes(tmp_path, text, "a.txt") == [None, "syntax", "syntax"]
    assert not (tmp_path / "ran").exists()
