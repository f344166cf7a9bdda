"""Files as other programs write them, and tables as people lay them out."""

import datetime
import json

import numpy as np
import openpyxl
import pytest
from support import random_game, saved, verdicts

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import row_column
from uttt_notation.notations.moves import NOTATIONS

GAME = random_game(seed=1)
SQUARES = game_to_tree(GAME).main.squares
PLACES = [row_column(square) for square in SQUARES]
WINNER = {"1-0": "Ada", "0-1": "Ben"}[GAME.result]
PAIRS = [[*GAME.moves, ""][ply : ply + 2] for ply in range(0, len(SQUARES), 2)]
PAPER = "".join(f"{number},{x},{o}\n" for number, (x, o) in enumerate(PAIRS, 1))


@pytest.mark.parametrize(
    "value",
    [
        SQUARES,
        [SQUARES],
        PLACES,
        [PLACES],
        {"moves": " ".join(GAME.moves)},
        {"games": [{"history": GAME.moves}]},
        [{"row": row, "col": column} for row, column in PLACES],
        {"moves": [{"row": row + 1, "col": column + 1} for row, column in PLACES]},
        {"moves": [{"board": square // 9 + 1, "cell": square % 9 + 1} for square in SQUARES]},
        {"players": ["Ada", "Ben"], "winner": WINNER, "moves": [{"move": move} for move in GAME.moves]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_dumps(value, indent):
    assert [(game.moves, game.result) for game in uttt.loads(json.dumps(value, indent=indent))] == [
        (GAME.moves, GAME.result)
    ]


def test_a_broken_json_line_costs_one_game(tmp_path):
    line = json.dumps({"moves": GAME.moves})
    assert verdicts(tmp_path, f"{line}\n{line[:-9]}\n{line}\n{{}}\n", "a.jsonl") == [None, "syntax", None, "syntax"]


def test_an_error_in_json_points_at_its_move():
    with pytest.raises(uttt.InvalidGame) as caught:
        uttt.loads('{"X": "a",\n "moves": ["e5", "a1"]}')
    assert (caught.value.line, caught.value.column) == (2, 19)


def test_fields_that_are_not_read_are_named():
    with pytest.warns(uttt.ReadWarning, match="policy"):
        uttt.loads(json.dumps({"moves": GAME.moves, "policy": [1, 2]}))


@pytest.mark.parametrize(
    "text",
    [
        f"White,Black,Winner,Moves\nAda,Ben,{WINNER},{' '.join(GAME.moves)}\n",
        f"sep=;\nOur club;;\n\nPlayer X;Player O;moves\nAda;Ben;{', '.join(GAME.moves)}\n",
        f"X,O,moves\nAda,Ben,{','.join(GAME.moves)}\n",
        "game\tX\tO\tmove\n" + "".join(f"7\tAda\tBen\t{move}\n" for move in GAME.moves),
        "game,move,row,col,X,O\n"
        + "".join(f"1,{ply},{row},{col},Ada,Ben\n" for ply, (row, col) in reversed(list(enumerate(PLACES)))),
        f"X,Ada\nO,Ben\nNo.,X,O\n{PAPER}Winner,{WINNER}\n",
        "X,Ada\nO,Ben\nRemarks,O,X,No.\n" + "".join(f"ok,{o},{x},{n}\n" for n, (x, o) in enumerate(PAIRS, 1)),
        "X,O,row,col\n" + "".join(f"Ada,Ben,{row}.0,{col}.0\n" for row, col in PLACES),
        f"X: Ada,,\nO: Ben,,\nMove,X,O\n{PAPER}",
    ],
)
def test_table_layouts(text):
    assert [(game.moves, game.tags["X"], game.tags["O"]) for game in uttt.loads(text)] == [(GAME.moves, "Ada", "Ben")]


def test_games_logged_side_by_side():
    rows = "".join(f"{game},{move}\n" for move in GAME.moves for game in "ab")
    assert [game.moves for game in uttt.loads("game,move\n" + rows)] == [GAME.moves] * 2


def test_paper_games_one_below_another_and_o_starting():
    shifted = ["", *GAME.moves, ""]
    second = "".join(f"{n // 2 + 1},{shifted[n]},{shifted[n + 1]}\n" for n in range(0, len(shifted) - 1, 2))
    assert [game.tags.get("First") for game in uttt.loads(f"No.,X,O\n{PAPER}{second}")] == [None, "O"]


def test_an_unclosed_quote_costs_one_row(tmp_path):
    row = f"Ada,{' '.join(GAME.moves)}\n"
    assert verdicts(tmp_path, f'X,moves\n{row}"{row}{row}', "a.csv") == [None, "syntax", None]


@pytest.mark.parametrize("notation", ["grid", "board-cell", "keypad"])
def test_the_workbook_reads_back_what_is_typed_into_it(cli, tmp_path, notation):
    cli("sheet", "-o", "class.xlsx", "--notation", notation, "--games", 3)
    book = openpyxl.load_workbook("class.xlsx")
    sheet = book["Game 2"]
    sheet["B1"], sheet["B2"], sheet["B4"] = "Ada", "Ben", "O"
    for place, square in enumerate(SQUARES, 1):
        cell = sheet.cell(10 + place // 2, 2 + place % 2, NOTATIONS[notation].square_names[square])
        assert cell.number_format == "@"
    book.save("class.xlsx")
    assert list(uttt.read("class.xlsx")) == [uttt.Game(GAME.moves, first="O", tags={"X": "Ada", "O": "Ben"})]
    assert "exists" in cli("sheet", "-o", "class.xlsx", code=2).stderr


def test_a_date_that_no_move_can_have_become_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["No.", "X", "O"], [1, "5-5", datetime.datetime(2026, 5, 13)]):
        book.active.append(row)
    book.save(path := tmp_path / "a.xlsx")
    for source in (path, saved(tmp_path, "No.;X;O\n1;15-May;13.05.2026\n", "a.csv")):
        with pytest.raises(uttt.InvalidGame, match=r":2:.*turns entries such as 5-3 into dates"):
            list(uttt.read(source))


def test_npz(tmp_path):
    np.savez(
        path := tmp_path / "one.npz",
        moves=[divmod(square, 9) for square in SQUARES[:9]],
        result=3,
        evals=np.arange(9) / 8,
    )
    [game] = uttt.read(path)
    assert (game.moves, game.result, game.comments[2]) == (GAME.moves[:9], "1/2-1/2", ["[%eval 0.125]"])
    np.savez(path, moves=[SQUARES, SQUARES[:5] + [-1] * (len(SQUARES) - 5)])
    assert [game.moves for game in uttt.read(path)] == [GAME.moves, GAME.moves[:5]]
    np.savez(path, moves=np.array([{}], object))
    with pytest.raises(uttt.ReadError, match="never loaded"):
        list(uttt.read(path))


@pytest.mark.parametrize("last", ["9 9", "oops", "", "{} {}".format(*PLACES[0])])
def test_a_codingame_forfeit(last):
    outputs = [f"{row} {column} hello\n" for row, column in PLACES[:4]] + [last]
    frames = [{"agentId": -1}] + [{"agentId": ply % 2, "stdout": text} for ply, text in enumerate(outputs)]
    [game] = uttt.loads(json.dumps({"frames": frames, "scores": [-1, 0]}))
    assert (game.moves, game.result, game.rules, game.comments[1]) == (GAME.moves[:4], "0-1", "most-boards", ["hello"])


@pytest.mark.parametrize("symbols", ["012", ".01"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_riddles_log(symbols, side):
    field, lines = [symbols[0]] * 81, ["settings player_names Ada,Ben"]
    for ply, (row, column) in enumerate(PLACES[: 21 + side]):
        if ply % 2 == side:
            lines += [f"update game field {','.join(field)}", f'Output from your bot: "place_move {column} {row}"']
        field[9 * row + column] = symbols[1 + ply % 2]
    assert uttt.loads("\n".join(lines * 2)) == [uttt.Game(GAME.moves[: 21 + side], tags={"X": "Ada", "O": "Ben"})] * 2


def test_openspiel_reads_what_we_write_and_we_what_it_writes(tmp_path):
    pyspiel = pytest.importorskip("pyspiel", reason="open_spiel comes with the dev extra")
    uttt.write(GAME, path := tmp_path / "state", to="openspiel")
    game, state = pyspiel.deserialize_game_and_state(path.read_text())
    assert state.is_terminal()
    assert uttt.loads(pyspiel.serialize_game_and_state(game, state)) == [GAME]


def test_positions_in_a_log_and_one_that_does_not_follow():
    lines = [f"thinking...\n\x1b[1m{GAME.position(ply).text('ultimattt')}\x1b[0m" for ply in (0, 1, 2, 9, 10)]
    first, second = uttt.loads("\n".join(lines))
    assert (first.moves, second.moves, second.position(0)) == (GAME.moves[:2], GAME.moves[9:10], GAME.position(9))


def test_positions_under_an_unnamed_variant_are_not_misread(tmp_path):
    uttt.write(random_game("lose-turn", 1), path := tmp_path / "list", to="positions")
    assert uttt.validate(path).legal_under[0] == ["lose-turn"]


def test_folders_and_tags_from_paths(cli, tmp_path):
    (tmp_path / "runs/new-vs-old").mkdir(parents=True)
    saved(tmp_path, " ".join(GAME.moves), "runs/new-vs-old/1.txt")
    saved(tmp_path, "These are the runs.", "runs/notes.txt")
    text = cli("convert", "runs", "--tags-from-path", "{X}-vs-{O}/*", "--tag", "Event=Test", "--to", "jsonl").stdout
    assert json.loads(text)["tags"] == {"Event": "Test", "X": "new", "O": "old", "Result": GAME.result}
