"""What a bot author takes from games: figures, keys, books, suites and training data."""

import copy
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from support import LEAGUE, SOME_RULES, random_game, saved

import uttt_notation as uttt
from uttt_notation.game.squares import symmetries
from uttt_notation.notations.moves import GRID, NOTATIONS

FLAT = [random_game(rules, seed, first="XO"[seed % 2]) for seed, rules in enumerate(SOME_RULES[:12] * 2)]
FROM_A_POSITION = uttt.Game(FLAT[0].moves[9:], position=FLAT[0].position(9).text())
MOVES = ["e5", "d6", "b8", "e4"]
SCORES, TIMES = [10, -20, None, 40], [90.5, 91, 92, 93]
COMMENTS = ["[%score 10] [%time_ms 90.5]", "[%score -20] [%time_ms 91]", "[%time_ms 92]", "[%score 40] [%time_ms 93]"]
ROWS = [
    {"ply": ply, "player": "XO"[1 - ply % 2], "move": move, "score": score, "time (ms)": time}
    for ply, move, score, time in zip(range(1, 5), MOVES, SCORES, TIMES, strict=True)
]
LOGS = {
    "objects.json": json.dumps({"moves": ROWS}),
    "uneven.json": json.dumps({"moves": [{k: v for k, v in row.items() if v is not None} for row in ROWS]}),
    "arrays.json": json.dumps({"moves": MOVES, "score": SCORES, "time_ms": TIMES}),
    "rows.jsonl": "".join(json.dumps({"game": 1} | row) + "\n" for row in ROWS),
    "rows.csv": pd.DataFrame(ROWS, dtype=object).assign(game=1, run="a").to_csv(),
}


def mirrored(game, symmetry):
    moves = [GRID.square_names[symmetries()[symmetry][GRID.parse(move)]] for move in game.moves]
    return uttt.Game(moves, rules=game.rules, first=game.tags.get("First"))


@pytest.mark.parametrize("name", LOGS)
def test_a_logs_figures_stay_with_their_moves(tmp_path, name):
    [game] = uttt.read(saved(tmp_path, LOGS[name], name))
    assert game.comments == {ply: [comment] for ply, comment in enumerate(COMMENTS, 1)}


@pytest.mark.parametrize("format", ["upgn", "utn", "json", "csv", "parquet", "plies"])
def test_figures_survive_and_are_typed_columns(tmp_path, format):
    uttt.write(uttt.loads(LOGS["objects.json"]), tmp_path / "out", to=format)
    plies = uttt.plies(tmp_path / "out")
    assert plies.comment.tolist() == COMMENTS
    assert (str(plies.score.dtype), plies.score.sum(), plies.time_ms.tolist()) == ("Int64", 30, TIMES)


def test_a_saved_frame_of_plies_repeats_no_figure():
    games = uttt.loads(LOGS["objects.json"])
    assert uttt.loads(uttt.plies(games, positions=True).to_csv())[0].comments == games[0].comments


def test_a_column_that_is_constant_in_one_game_is_still_a_figure():
    games = uttt.loads("game,move,depth\n1,e5,3\n1,d6,3\n2,e5,4\n2,d6,5\n")
    assert uttt.plies(games).depth.tolist() == [3, 3, 4, 5]


def test_plies_has_the_mover_the_value_and_the_glyphs():
    text = "1. e5! $14 {[%eval 0.25,9] [%ply 007] [%book true]} d6 {[%eval 0-1] [%pv [a1, b2]]} 0-1"
    plies = uttt.plies(uttt.Game(text, tags={"X": "Ada", "O": "Ben"}, first="O"))
    plies = plies[["player", "points", "glyphs", "value", "eval", "figure:ply", "book", "pv"]]
    assert plies.astype(object).where(plies.notna(), None).to_numpy().tolist() == [
        ["Ben", 1, "! $14", None, 0.25, "007", True, None],
        ["Ada", 0, None, "0-1", -1, None, None, "[a1, b2]"],
    ]


def test_positions_are_those_of_the_python_rules():
    games = [*FLAT, FROM_A_POSITION]
    expected = [game.position(ply).text() for game in games for ply in range(len(game.moves))]
    assert uttt.plies(games, positions=True).position.tolist() == expected
    assert uttt.plies(random_game("recursive", plies=3), positions=True)[["position", "key"]].isna().all(axis=None)


def test_keys_are_equal_just_for_mirror_images():
    games = [random_game(seed=seed, plies=6) for seed in range(300)]
    keys = uttt.plies(games, positions=True).key
    classes = [min(game.position(ply)._state.image_keys()) for game in games for ply in range(6)]
    assert len(set(keys)) == len(set(classes)) == len(set(zip(keys, classes, strict=True)))
    for game in FLAT[:12]:
        images = uttt.plies([mirrored(game, symmetry) for symmetry in range(8)], positions=True)
        assert (images.groupby("ply").key.nunique() == 1).all()


def test_keys_never_change():
    assert uttt.plies(uttt.Game("g6 b7 f1"), positions=True).key[2] == 5718525129587884458


def test_training_planes_show_the_position_from_the_movers_side():
    games = [*FLAT, FROM_A_POSITION]
    [arrays] = uttt.training_data(games)
    place_of = {
        name: int(NOTATIONS["grid-index"].square_names[square]) for square, name in enumerate(GRID.square_names)
    }
    rows = [(game, ply) for game in games for ply in range(len(game.moves))]
    for row, (game, ply) in enumerate(rows):
        position, planes = game.position(ply), arrays["planes"][row]
        sides = [position.turn, "O" if position.turn == "X" else "X"]
        cells = np.array([mark for sign in position.text().split()[0] if sign != "/" for mark in expanded(sign)])
        assert [plane.ravel().tolist() for plane in planes[:2]] == [(cells == side).tolist() for side in sides]
        boards = np.array(list(position.boards.values()))
        assert [plane[::3, 2::3].ravel().tolist() for plane in planes[2:5]] == [
            (boards == owner).tolist() for owner in (*sides, "drawn")
        ]
        assert np.flatnonzero(arrays["legal_mask"][row]).tolist() == sorted(map(place_of.get, position.legal_moves))
        assert arrays["move_target"][row] == place_of[game.moves[ply]]
        for_x = {"1-0": 1, "0-1": -1}.get(game.result, 0)
        assert arrays["value_target"][row] == (for_x if position.turn == "X" else -for_x)


def expanded(sign):
    return "." * int(sign) if sign.isdigit() else sign


def test_symmetries_give_the_mirrored_games():
    [together] = uttt.training_data(FLAT[1], symmetries=True)
    for symmetry in range(8):
        [alone] = uttt.training_data(mirrored(FLAT[1], symmetry))
        assert [name for name in alone if not np.array_equal(alone[name], together[name][symmetry::8])] == []


def test_values_are_proved_or_estimated_where_the_game_has_them():
    games = [uttt.Game(f"e5 {{[%eval {value}]}} d6 {{[%eval 1-0]}} b8 e4", result="0-1") for value in (0.5, 350)]
    [arrays] = uttt.training_data(games)
    assert arrays["value_target"].tolist() == [-1, -0.5, 1, 1, -1, 1, 1, 1]
    assert arrays["value_kind"].tolist() == [0, 1, 2, 0, 0, 0, 2, 0]


def test_no_test_position_is_trained_on(cli):
    cli("training", LEAGUE, "--sample", 100, "--symmetries", "--test", 0.25, "-o", "data.npz")
    with np.load("data.npz") as data:
        planes, is_test = data["planes"], data["is_test"]
    assert {row.tobytes() for row in planes[is_test]}.isdisjoint(row.tobytes() for row in planes[~is_test])
    assert 0.2 < is_test.mean() < 0.3


def test_the_book_agrees_with_explore():
    games = [*uttt.read(LEAGUE), *(random_game(seed=seed, first="O") for seed in range(100))]
    book, counts = uttt.book(games, 4, min_games=1), ["games", "wins", "draws", "losses"]
    assert book.groupby("ply").games.sum().tolist() == [700] * 4
    for position in book.groupby("ply").position.first():
        explored = uttt.explore(games, position).set_index("move")[counts]
        assert book[book.position == position].set_index("move")[counts].sort_index().equals(explored.sort_index())
    assert set(book.key) == set(uttt.plies(games, positions=True).query("ply <= 4").key)
    assert book.adjusted.between(0, 1).any()


def test_the_book_as_csv_or_empty(cli):
    table = pd.read_csv(io.StringIO(cli("book", LEAGUE, "--csv", "--min-games", 50).stdout))
    assert table.move.tolist() == ["c8", "c9", "d9", "b9", "d8"]
    assert "try --min-games" in cli("book", LEAGUE, "--min-games", 5000).stderr


def test_a_suite_has_no_mirror_twins_and_says_when_it_runs_out():
    with pytest.warns(uttt.ReadWarning, match="only"):
        games = uttt.suite(200, plies=2)
    assert 5 < len(games) == len({min(game.position()._state.image_keys()) for game in games})
    assert all(abs(game.plies[-1].figures["eval"]) <= 0.07 for game in games)


def test_only_the_last_positions(cli, tmp_path):
    saved(tmp_path, f"{FLAT[0]}\n{uttt.Game('e5 d6')}")
    lines = cli("convert", "games.upgn", "--to", "last-positions").stdout.splitlines()
    assert lines == [FLAT[0].position().text(), "9/9/9/3O5/4X4/9/9/9/9 X 7"]


@pytest.mark.parametrize("game", [*FLAT[:12], FROM_A_POSITION, random_game("recursive", plies=9)], ids=repr)
def test_what_is_added_to_a_game_is_found_by_walking_it(game):
    ply = len(game.moves) - 1
    other = game.position(ply - 1).legal_moves[-1]
    noted = game.with_note(ply, "hm }", glyph="?!", variation=[other], figures={"depth": 3}).with_note(0, "intro")
    [again] = uttt.loads(str(noted))
    found = again.plies[ply - 1]
    assert (found.comments, found.glyphs, found.figures) == (("[%depth 3]", "hm }"), ("?!",), {"depth": 3})
    assert (found.variations[0].moves, found.variations[0].position(0)) == ([other], game.position(ply - 1))
    assert [(each.move, each.position) for each in again.plies] == [
        (move, game.position(number)) for number, move in enumerate(game.moves, 1)
    ]
    assert (again.tags, again.comments[0], game.comments) == (game.tags, ["intro"], {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"ply": 9}, "no ply 9"), ({"ply": 1, "glyph": "wow"}, "a glyph is"), ({"ply": 2, "variation": "a1"}, "a1 is in")],
)
def test_a_bad_note_is_refused(arguments, cause):
    with pytest.raises(uttt.UtttError, match=cause):
        uttt.Game(MOVES).with_note(**arguments)


def test_setting_a_comment_is_not_silent():
    comments = uttt.Game("e5 {hi}").comments
    assert pickle.loads(pickle.dumps(comments)) == copy.deepcopy(comments) == {1: ["hi"]}
    with pytest.warns(UserWarning, match="with_note"):
        comments[1] = ["changed"]


def test_a_game_saves_itself_as_a_record(tmp_path):
    FLAT[1].save(tmp_path / "game.upgn")
    assert list(uttt.read(tmp_path / "game.upgn")) == [FLAT[1]]
