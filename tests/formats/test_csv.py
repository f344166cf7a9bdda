"""Tests of reading and writing games in CSV and TSV files."""

import csv
import io

import pytest
from helpers.example_games import games_by_players
from helpers.one_game import GAME, ROWS_AND_COLUMNS, SQUARES, WINNER
from helpers.untidy_text import CLEAN_GAMES
from support import error_codes

import uttt_notation as uttt
from uttt_notation.files import text_stream

PAIRS = [[*GAME.moves, ""][ply : ply + 2] for ply in range(0, len(SQUARES), 2)]
SCORE_SHEET_ROWS = "".join(f"{number},{x},{o}\n" for number, (x, o) in enumerate(PAIRS, 1))


def table_rows(games, row_unit):
    """Return a table of the games, with one row per "game" or per "move"."""
    rows = [["game", "X", "eval", "moves" if row_unit == "game" else "move"]]
    for number, game in enumerate(games):
        cells = [" ".join(game.moves)] if row_unit == "game" else game.moves
        rows += [[number, "Zoë, Z\u00a0", "", cell] for cell in cells]
    return rows


@pytest.mark.parametrize(
    "text",
    [
        f"White,Black,Winner,Moves\nAda,Ben,{WINNER},{' '.join(GAME.moves)}\n",
        f"sep=;\nOur club;;\n\nPlayer X;Player O;moves\nAda;Ben;{', '.join(GAME.moves)}\n",
        f"X,O,moves\nAda,Ben,{','.join(GAME.moves)}\n",
        "game\tX\tO\tmove\n" + "".join(f"7\tAda\tBen\t{move}\n" for move in GAME.moves),
        "game,move,row,col,X,O\n"
        + "".join(f"1,{ply},{row},{col},Ada,Ben\n" for ply, (row, col) in reversed(list(enumerate(ROWS_AND_COLUMNS)))),
        f"X,Ada\nO,Ben\nNo.,X,O\n{SCORE_SHEET_ROWS}Winner,{WINNER}\n",
        "X,Ada\nO,Ben\nRemarks,O,X,No.\n" + "".join(f"ok,{o},{x},{number}\n" for number, (x, o) in enumerate(PAIRS, 1)),
        "X,O,row,col\n" + "".join(f"Ada,Ben,{row}.0,{col}.0\n" for row, col in ROWS_AND_COLUMNS),
        f"X: Ada,,\nO: Ben,,\nMove,X,O\n{SCORE_SHEET_ROWS}",
    ],
)
def test_common_table_layouts_are_read(text):
    assert [(game.moves, game.tags["X"], game.tags["O"]) for game in uttt.loads(text)] == [(GAME.moves, "Ada", "Ben")]


def test_interleaved_rows_of_two_games_are_separated():
    rows = "".join(f"{game},{move}\n" for move in GAME.moves for game in "ab")
    assert [game.moves for game in uttt.loads("game,move\n" + rows)] == [GAME.moves] * 2


def test_score_sheets_may_follow_each_other_and_o_may_start():
    shifted = ["", *GAME.moves, ""]
    second = "".join(f"{ply // 2 + 1},{shifted[ply]},{shifted[ply + 1]}\n" for ply in range(0, len(shifted) - 1, 2))
    assert [game.tags.get("First") for game in uttt.loads(f"No.,X,O\n{SCORE_SHEET_ROWS}{second}")] == [None, "O"]


def test_an_unclosed_quote_invalidates_only_one_row(tmp_path):
    row = f"Ada,{' '.join(GAME.moves)}\n"
    assert error_codes(tmp_path, f'X,moves\n{row}"{row}{row}', "a.csv") == [None, "syntax", None]


@pytest.mark.parametrize("row_unit", ["game", "move"])
def test_odd_rows_in_a_long_table_lose_no_other_game(tmp_path, monkeypatch, row_unit):
    games = list(uttt.generate(3000 if row_unit == "game" else 150))
    rows = table_rows(games, row_unit)
    rows[2500:2500] = [rows[0], [], ["---"] * 4]
    rows[-1][-1] += "x"
    with (tmp_path / "log.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    monkeypatch.setattr(text_stream, "BLOCK_BYTES", 1 << 16)
    games_read = list(uttt.read(tmp_path / "log.csv", on_illegal="skip"))
    assert [(game.tags["X"], game.moves) for game in games_read] == [("Zoë, Z", game.moves) for game in games[:-1]]
    assert uttt.validate(tmp_path / "log.csv").line.iloc[-1] == len(rows)


@pytest.mark.parametrize("arguments", [["convert"], ["convert", "--to", "plies"], ["select"]])
def test_tsv_has_tabs(cli, tmp_path, arguments):
    uttt.write(CLEAN_GAMES, "games.upgn")
    cli(*arguments, "games.upgn", "-o", "out.tsv")
    assert "X" in next(csv.reader((tmp_path / "out.tsv").read_text("utf-8-sig").splitlines(), delimiter="\t"))
    assert [game.moves for game in uttt.read("out.tsv")] == [game.moves for game in CLEAN_GAMES]


def test_no_cell_of_a_written_csv_is_a_formula(cli):
    games = games_by_players("=1+1", "+1", "-1", "@x", "'=1", "'", "a")
    uttt.write(games, "games.csv")
    assert list(uttt.read("games.csv")) == games
    for arguments in (["convert", "--to", "csv"], ["convert", "--to", "plies"], ["stats", "--by", "X", "--csv"]):
        assert not [
            cell
            for row in csv.reader(io.StringIO(cli(*arguments, "games.csv").stdout))
            for cell in row
            if cell[:1] in tuple("=+-@")
        ]
