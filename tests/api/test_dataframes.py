"""Tests of the DataFrames that the library takes and returns, as a researcher uses them in a notebook."""

import warnings

import pandas as pd
import pytest
from helpers.dated_games import DATED_GAMES
from helpers.example_games import ONE_GAME
from support import LEAGUE, SAMPLES, random_game, results_frame

import uttt_notation as uttt


def test_a_table_can_be_grouped_by_several_tags(cli):
    games = uttt.games(LEAGUE)
    table = uttt.table(LEAGUE, "lengths", by=["X", "O"]).set_index(["X", "O"]).sort_index()
    assert table.mean_plies.tolist() == pytest.approx(games.groupby(["X", "O"]).plies.mean().tolist())
    assert cli("stats", LEAGUE, "--by", "X", "--by", "O", "--json").rows[0]["by"] == {"X": "random", "O": "search-100"}
    with pytest.warns(uttt.ReadWarning, match="no game has the tag 'Evnet'"):
        uttt.table(LEAGUE, "results", by=["X", "Evnet"])


def test_tags_come_as_numbers_only_on_request():
    tags = {
        "Depth": ["3", "?", "10"],
        "Heat": ["0.5", "1e-2", None],
        "Id": ["007", "8", "9"],
        "Note": ["1", "two", "3"],
    }
    games = list(uttt.read(results_frame("1", "2", "1-0", **tags)))
    assert uttt.games(games).Depth.tolist() == tags["Depth"]
    frame = uttt.games(games, numbers=True)
    assert {name: str(kind) for name, kind in frame.dtypes.items() if str(kind)[0] in "IF"} == {
        "Depth": "Int64",
        "Heat": "Float64",
    }
    assert (frame.Depth.sum(), frame.Depth.isna().sum(), frame.Heat.sum()) == (13, 1, 0.51)
    assert uttt.games(games, numbers="Id").Id.tolist() == [7, 8, 9]
    assert uttt.table(frame, "lengths", by="Depth", numbers=True).Depth.max() == 10
    with pytest.raises(uttt.UtttError, match="Note cannot be read as numbers: it has the value 'two'"):
        uttt.games(games, numbers=["Note"])


@pytest.mark.parametrize(
    ("call", "why", "column"),
    [
        (lambda games: uttt.table(games, "thrown-wins"), "`analyse`", "thrown_wins"),
        (lambda games: uttt.openings(games, 3), "has 3 marks", "adjusted"),
        (lambda games: uttt.explore(games, "a1"), "no game went on", "adjusted"),
        (uttt.ratings, "named players", "elo"),
        (uttt.cross_table, "named players", "score"),
        (uttt.standings, "named player", "points"),
    ],
)
def test_an_empty_table_says_why_and_keeps_its_columns(call, why, column):
    for games, reason in ((ONE_GAME, why), (uttt.games(ONE_GAME), why), ([], "there are no games")):
        with pytest.warns(uttt.ReadWarning, match=f"the table is empty: .*{reason}"):
            table = call(games)
        assert (len(table), column in table) == (0, True)


def test_the_command_says_why_a_table_is_empty(cli):
    assert "`analyse`" in cli("stats", LEAGUE, "--table", "thrown-wins").stderr


def test_a_frame_keeps_annotations_unless_its_moves_were_edited(tmp_path):
    deep = random_game("recursive", plies=3).moves
    games = [
        *uttt.read(SAMPLES / "annotated.upgn"),
        uttt.Game("e5 d6"),
        uttt.Game(f"{deep[0]}! {{a}} {deep[1]}", rules="recursive"),
        uttt.Game("d6 ; a } b\n", position="9/9/9/9/4X4/9/9/9/9 O 5"),
    ]
    frame = uttt.games(games)
    frame.to_csv(tmp_path / "frame.csv", index=False)
    with warnings.catch_warnings(action="error"):
        assert list(uttt.read(frame)) == list(uttt.read(pd.read_csv(tmp_path / "frame.csv", dtype=str))) == games
    frame.loc[0, "moves"] = "a1"
    with pytest.warns(uttt.ReadWarning, match="edited"):
        edited = list(uttt.read(frame))
    assert (edited[0].moves, edited[0].comments, edited[1:]) == (["a1"], {}, games[1:])
    with pytest.warns(uttt.ReadWarning, match="has no column"):
        uttt.table(frame.drop(columns="annotated moves"), "results")


def test_frames_keep_everything_a_statistic_needs(tmp_path):
    games = [
        *DATED_GAMES[:8],
        random_game("recursive"),
        uttt.Game("d6", position="9/9/9/9/4X4/9/9/9/9 O 5", tags={"moves": "1"}),
    ]
    uttt.games(games).to_csv(tmp_path / "frame.csv", index=False)
    assert list(uttt.read(pd.read_csv(tmp_path / "frame.csv", dtype=str))) == games
    plies = uttt.plies(games)
    assert list(plies.move) == [move for game in games for move in game.moves]
    frame = uttt.games(DATED_GAMES)
    assert set(uttt.table(frame.assign(long=frame.plies > 55), "lengths", by="long").long) == {"True", "False"}


def test_a_frame_with_datetimes_is_selected_by_date():
    frame = uttt.games([uttt.Game("e5", tags={"Date": date}) for date in ("2024.01.31", "2025.06.01")])
    frame["Date"] = pd.to_datetime(frame.Date)
    assert [game.tags["Date"] for game in uttt.select(frame, since="2025")] == ["2025.06.01"]
