"""Tests of a bot's metrics, such as `[%depth 9]`, which are stored in the comments on its moves."""

import json

import pandas as pd
import pytest
from helpers.example_games import MOVES
from support import write_file

import uttt_notation as uttt
from uttt_notation.records.eval_comments import parse_eval

SCORES, TIMES = [10, -20, None, 40], [90.5, 91, 92, 93]
COMMENTS = ["[%score 10] [%time_ms 90.5]", "[%score -20] [%time_ms 91]", "[%time_ms 92]", "[%score 40] [%time_ms 93]"]

ROWS = [
    {"ply": ply, "player": "XO"[1 - ply % 2], "move": move, "score": score, "time (ms)": time}
    for ply, move, score, time in zip(range(1, 5), MOVES, SCORES, TIMES, strict=True)
]

# One game with a score and a time for each move, as five different programs might log it.
LOGS = {
    "objects.json": json.dumps({"moves": ROWS}),
    "uneven.json": json.dumps({"moves": [{k: v for k, v in row.items() if v is not None} for row in ROWS]}),
    "arrays.json": json.dumps({"moves": MOVES, "score": SCORES, "time_ms": TIMES}),
    "rows.jsonl": "".join(json.dumps({"game": 1} | row) + "\n" for row in ROWS),
    "rows.csv": pd.DataFrame(ROWS, dtype=object).assign(game=1, run="a").to_csv(),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_logs_metrics_stay_with_their_moves(tmp_path, name):
    [game] = uttt.read(write_file(tmp_path, LOGS[name], name))
    assert game.comments == {ply: [comment] for ply, comment in enumerate(COMMENTS, 1)}


@pytest.mark.parametrize("format", ["upgn", "utn", "json", "csv", "parquet", "plies"])
def test_metrics_survive_each_format_and_become_typed_columns(tmp_path, format):
    uttt.write(uttt.loads(LOGS["objects.json"]), tmp_path / "out", to=format)
    plies = uttt.plies(tmp_path / "out")
    assert plies.comment.tolist() == COMMENTS
    assert (str(plies.score.dtype), plies.score.sum(), plies.time_ms.tolist()) == ("Int64", 30, TIMES)


def test_a_saved_table_of_plies_repeats_no_metric():
    games = uttt.loads(LOGS["objects.json"])
    assert uttt.loads(uttt.plies(games, positions=True).to_csv())[0].comments == games[0].comments


def test_a_column_that_is_constant_in_one_game_is_still_a_metric():
    games = uttt.loads("game,move,depth\n1,e5,3\n1,d6,3\n2,e5,4\n2,d6,5\n")
    assert uttt.plies(games).depth.tolist() == [3, 3, 4, 5]


def test_an_evaluation_may_have_a_depth():
    assert parse_eval(["[%eval 0.12,20]"]) == (0, 0.12)
