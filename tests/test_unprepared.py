"""Files that nobody prepared for us. Each is made from known games, which must come back."""

import datetime
import json
import re
from itertools import zip_longest

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import random_game, random_moves, saved, verdicts

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.basics import limits
from uttt_notation.game.squares import row_column
from uttt_notation.notations.moves import NOTATIONS

NAMES = [("Ada Stone", "Ben Marsh"), ("Cy Lane", "Dee Park"), ("Ben Marsh", "Cy Lane"), ("Dee Park", "Ada Stone")]
ALL = [random_game(seed=seed) for seed in range(40)]
BY_RESULT = {result: [game for game in ALL if game.result == result] for result in ("1-0", "0-1", "1/2-1/2")}
GAMES = [BY_RESULT["1-0"][0], BY_RESULT["0-1"][0], BY_RESULT["1/2-1/2"][0], BY_RESULT["0-1"][1]]
PLAYED = list(zip(GAMES, NAMES, strict=True))
CODES = {"1-0": 1, "0-1": 2, "1/2-1/2": 0}


def squares(game):
    return game_to_tree(game).main.squares


def spelled(game, notation="board-cell"):
    return [NOTATIONS[notation].square_names[square] for square in squares(game)]


def fours(game, base=0):
    return [tuple(base + n for n in (*divmod(square // 9, 3), *divmod(square % 9, 3))) for square in squares(game)]


def actions(game):
    states = game_to_tree(game).positions()
    pairs = zip(states, squares(game), strict=False)
    return [n for state, square in pairs for n in divmod(square, 9)[bool(state.target) :]]


def boards(game, signs=(0, 1, 2), by_rows=True):
    cells, found = [signs[0]] * 81, []
    for ply, square in enumerate(squares(game)):
        found.append(list(cells))
        row, column = row_column(square)
        cells[9 * row + column if by_rows else square] = signs[1 + ply % 2]
    return [*found, cells]


def nine(cells):
    return [cells[start : start + 9] for start in range(0, 81, 9)]


def numbered(game, empty=None, mark=lambda ply: ply):
    cells = [empty] * 81
    for ply, (row, column) in enumerate(map(row_column, squares(game)), 1):
        cells[9 * row + column] = mark(ply)
    return nine(cells)


def padded_frame(rows):
    return pd.DataFrame(zip(*zip_longest(*rows), strict=True))


def as_csv(folder, rows, delimiter=",", name="games.csv"):
    def cell(value):
        text = "" if value is None else str(value)
        return f'"{text}"' if delimiter in text else text

    return saved(folder, "".join(delimiter.join(map(cell, row)) + "\n" for row in rows), name)


def as_xlsx(folder, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([str(cell) if isinstance(cell, tuple) else cell for cell in row])
    book.save(folder / "games.xlsx")
    return folder / "games.xlsx"


def as_lines(values, dump=json.dumps):
    return "".join(dump(value) + "\n" for value in values)


def check(games, names=False, expected=GAMES):
    games = list(games)
    assert [(game.moves, game.result) for game in games] == [(game.moves, game.result) for game in expected]
    if names:
        assert [(game.tags["X"], game.tags["O"]) for game in games] == NAMES[: len(games)]


def plies(cells_of, games=GAMES):
    """A row a move, from the game's number, the ply from 0, the square and the mover's name."""
    return [
        cells_of(number, ply, square, NAMES[number][ply % 2])
        for number, game in enumerate(games)
        for ply, square in enumerate(squares(game))
    ]


def columns(*lists):
    return list(zip_longest(*lists))


def as_date(move, order=1):
    return datetime.datetime(2026, *list(map(int, move.split("-")))[::order])


WITH_NAMES = {
    "unknown heading": [("X", "O", "Verlauf"), *((*names, " ".join(spelled(game))) for game, names in PLAYED)],
    "player 1 and 2": [("Player 1", "Player 2", "Moves"), *((*n, " ".join(g.moves)) for g, n in PLAYED)],
    "first and second": [("First player", "Second player", "Moves"), *((*n, " ".join(g.moves)) for g, n in PLAYED)],
    "from p0": [("p0", "p1", "log"), *((*names, " ".join(game.moves)) for game, names in PLAYED)],
    "versus": [("Match", "Moves"), *((" v ".join(names), " ".join(game.moves)) for game, names in PLAYED)],
    "no headings": [(*names, game.result, " ".join(spelled(game))) for game, names in PLAYED],
    "no headings, across": [(*names, *game.moves) for game, names in PLAYED],
    "counting headings": [("Round", "X", "O", *range(1, 82)), *((1, *n, *spelled(g)) for g, n in PLAYED)],
    "X1 O1": [("X", "O", *(f"{s}{n}" for n in range(1, 42) for s in "XO")), *((*n, *g.moves) for g, n in PLAYED)],
    "one heading over many": [("X", "O", "Moves"), *((*names, *game.moves) for game, names in PLAYED)],
    "continued": [
        ("X", "O", "Moves", "Moves continued", "Notes"),
        *((*n, " ".join(g.moves[:20]), " ".join(g.moves[20:]), "fun") for g, n in PLAYED),
    ],
    "in three parts": [
        ("X", "O", "Moves", "Page two", "Page three"),
        *((*n, *(" ".join(spelled(g)[at : at + 25]) for at in (0, 25, 50))) for g, n in PLAYED),
    ],
    "a side a cell": [
        ("X", "O", "X moves", "O moves"),
        *((*n, " ".join(g.moves[::2]), " ".join(g.moves[1::2])) for g, n in PLAYED),
    ],
    "a game a column": columns(("X", "O", *range(1, 82)), *((*n, *spelled(g)) for g, n in PLAYED)),
    "a game a column, titled": columns(
        ("", "Player X", "Player O", "Winner", *(f"Move {n}" for n in range(1, 82))),
        *((f"Game {at}", *n, g.result, *g.moves) for at, (g, n) in enumerate(PLAYED, 1)),
    ),
    "big and small": [
        ("Game", "Move", "Player", "Big square", "Small square"),
        *plies(lambda game, ply, square, name: (game + 1, ply + 1, name, square // 9 + 1, square % 9 + 1)),
    ],
    "small and big": [
        ("Partie", "Wer", "Player", "Feld", "Brett"),
        *plies(lambda game, ply, square, name: (game, "XO"[ply % 2], name, square % 9 + 1, square // 9 + 1)),
    ],
    "a title above": [
        ("Our club",),
        (),
        ("Crosses", "Noughts", "What they played"),
        *((*names, " ".join(game.moves)) for game, names in PLAYED),
    ],
    "actions": [("X", "O", "history"), *((*names, str(actions(game))) for game, names in PLAYED)],
    "printed fours": [("X", "O", "moves"), *((*names, str(fours(game))) for game, names in PLAYED)],
    "boards with names": [
        ("x", "o", "state"),
        *((*n, "".join(board)) for g, n in PLAYED for board in boards(g, ".XO")),
    ],
    "numbered grids": [row for game, (x, o) in PLAYED for row in (("X", x), ("O", o), *numbered(game), ())],
    "grids with axes": [
        row
        for game, names in PLAYED
        for row in ((" v ".join(names),), ("", *"abcdefghi"), *((9 - n, *r) for n, r in enumerate(numbered(game))))
    ],
}
WITHOUT_NAMES = {
    "row numbers": [(13 + number, *map(row_column, squares(game))) for number, game in enumerate(GAMES)],
    "row numbers like moves": [(number, *squares(game)) for number, game in enumerate(GAMES)],
    "ids": [(1000 + 7 * number, *squares(game)) for number, game in enumerate(GAMES)],
    "a code first": [(CODES[game.result], *squares(game)) for game in GAMES],
    "a code last": [(*squares(game), CODES[game.result]) for game in GAMES],
    "padded, then a code": [(*(squares(game) + [-1] * 81)[:81], CODES[game.result]) for game in GAMES],
    "pairs across": [(n, *(part for s in squares(g) for part in row_column(s))) for n, g in enumerate(GAMES, 10)],
    "columns alone": columns(*([f"Game {n}", *game.moves] for n, game in enumerate(GAMES, 1))),
    "x and y": [("episode", "t", "x", "y"), *plies(lambda game, ply, s, _: (game, ply, *row_column(s)[::-1]))],
    "no headings, down": plies(lambda game, ply, square, _: (game, ply, *row_column(square))),
    "only a counter": [("k", "wo"), *plies(lambda _, ply, square, __: (ply + 1, square))],
    "only a seed": [("seed", "ms", "wo"), *plies(lambda game, ply, s, _: (9000 - game, ply * 37 % 100, s))],
    "row ids": [("id", "ply", "move"), *((n, *row) for n, row in enumerate(plies(lambda _, ply, s, __: (ply, s))))],
    "four columns": [
        ("game", "a", "b", "c", "d"),
        *((number, *four) for number, game in enumerate(GAMES) for four in fours(game, 1)),
    ],
    "boards": [board for game in GAMES for board in boards(game)],
    "boards beside numbers": [
        ("game", "turn", *(f"c{n}" for n in range(81)), "z"),
        *((0, ply % 2, *b, 1) for game in GAMES for ply, b in enumerate(boards(game, (0, 1, -1), False))),
    ],
    "marked grids with gaps": [
        (None, *row[:3], None, *row[3:6], None, *row[6:]) if row else ()
        for game in GAMES
        for rows in [numbered(game, mark=lambda ply: f"{'OX'[ply % 2]}{ply}")]
        for row in (*rows[:3], (), *rows[3:6], (), *rows[6:], (), ())
    ],
}


@pytest.mark.parametrize("layout", [*WITH_NAMES, *WITHOUT_NAMES])
@pytest.mark.parametrize("holder", [",", ";", "xlsx"])
def test_the_rules_tell_a_tables_layout(tmp_path, layout, holder):
    rows = (WITH_NAMES | WITHOUT_NAMES)[layout]
    check(
        uttt.read(as_xlsx(tmp_path, rows) if holder == "xlsx" else as_csv(tmp_path, rows, holder)), layout in WITH_NAMES
    )


@pytest.mark.parametrize("moves", [squares, spelled, lambda game: [divmod(square, 9) for square in squares(game)]])
@pytest.mark.parametrize("options", [{}, {"index": False}, {"header": False}, {"sep": "\t"}])
@pytest.mark.parametrize("count", [2, 40])
def test_a_frame_with_a_move_a_cell(tmp_path, moves, options, count):
    games = ALL[:count] * (1 + count // 3)
    padded_frame(map(moves, games)).to_csv(tmp_path / "frame.csv", **options)
    check(uttt.read(tmp_path / "frame.csv"), expected=games)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("form", [None, "%d-%b", "%b-%d", "%d/%m/%Y", "%Y-%m-%d", "%d.%m.%Y", "number"])
def test_moves_that_became_dates(tmp_path, order, form):
    days = [as_date(move, order) for move in spelled(GAMES[0])]
    numbers = [(day - datetime.datetime(1899, 12, 30)).days for day in days]
    cells = numbers if form == "number" else [day.strftime(form) for day in days] if form else days
    paper = [("No.", "X", "O"), *columns(range(1, (len(cells) + 3) // 2), cells[::2], cells[1::2])]
    for rows in (paper, [("X", "O", *range(1, 82)), (*NAMES[0], *cells)], [("Move",), *zip(cells)]):
        with pytest.warns(uttt.ReadWarning, match="turned into dates"):
            check(uttt.read(as_csv(tmp_path, rows) if form else as_xlsx(tmp_path, rows)), expected=GAMES[:1])


def test_names_may_head_a_score_sheet(tmp_path):
    moves = GAMES[0].moves
    rows = [("No.", *NAMES[0]), *columns(range(1, 50), moves[::2], moves[1::2])]
    check(uttt.read(as_csv(tmp_path, rows)), True, GAMES[:1])


def test_a_slip_in_one_first_move_costs_no_other_game_its_own(tmp_path):
    rows = [squares(game) for game in GAMES]
    rows[0] = [80 - rows[0][0], *rows[0][1:]]
    found = uttt.read(as_csv(tmp_path, rows), on_illegal="skip")
    check(found, expected=GAMES[1:])


def test_a_line_that_might_follow_is_not_played(tmp_path):
    rows = [("moves", "best line"), *((" ".join(game.moves[:20]), " ".join(game.moves[20:])) for game in GAMES)]
    assert {len(game.moves) for game in uttt.read(as_csv(tmp_path, rows))} == {20}


def drawn(rows, empty=".", gap=" "):
    width = max(len(str(cell or empty)) for row in rows for cell in row)
    cells = [[str(cell or empty).rjust(width) for cell in row] for row in rows]
    lines = [" | ".join(gap.join(row[at : at + 3]) for at in (0, 3, 6)) + "\n" for row in cells]
    return "------+-------+------\n".join("".join(lines[at : at + 3]) for at in (0, 3, 6))


TEXTS_WITH_NAMES = {
    "versus": lambda g, x, o: f"{x} v {o}\n{' '.join(spelled(g))}\n\n",
    "versus, reversed": lambda g, x, o: f"Round 2: {o} (O) vs. {x} (X)\n{' '.join(g.moves)}\n",
    "sides and a dash": lambda g, x, o: f"{x} (X) - {o} (O)\n" + "\n".join(g.moves) + "\n\n",
    "on the same line": lambda g, x, o: f"{x} versus {o}: {' '.join(spelled(g))}\n",
    "player 1": lambda g, x, o: f"Player 1: {x}, Player 2: {o}\nWho went first: {x.split()[0]}\n{' '.join(g.moves)}\n",
    "remarks": lambda g, x, o: f"X: {x}\nO: {o}\n" + " (oops) ".join(spelled(g)) + " [the end]\n\n",
    "remarks by the line": lambda g, x, o: f"X: {x}\nO: {o}\n" + " (not e5, I think)\n".join(g.moves) + "\n\n",
    "a numbered grid": lambda g, x, o: f"{x} v {o}\n{drawn(numbered(g))}\n",
    "a grid with zeros": lambda g, x, o: f"X: {x}\nO: {o}\n{drawn(numbered(g), '0')}Result: {g.result}\n\n",
    "boxes": lambda g, x, o: f"{x} v {o}\n" + "".join(f"|{'|'.join(f'{c:>3}' for c in r)}|\n" for r in numbered(g, "")),
    "a board after each move": lambda g, x, o: (
        f"{x} v {o}\n" + "".join(f"Move {ply}\n{drawn(nine(board))}\n" for ply, board in enumerate(boards(g, ".xo")))
    ),
    "keys of its own": lambda g, x, o: as_lines([{"player1": x, "player2": o, "seq": squares(g)}]),
    "player keys": lambda g, x, o: as_lines([{"players": {"p1": x, "p2": o}, "moves": g.moves}]),
    "a printed dict": lambda g, x, o: as_lines([{"X": x, "O": o, "moves": fours(g), "done": True}], repr),
    "continued": lambda g, x, o: as_lines([{"X": x, "O": o, "moves": g.moves[:9], "moves_continued": g.moves[9:]}]),
    "turns": lambda g, x, o: as_lines(
        [{"turns": [{"by": (x, o)[n % 2], "to": {"i": s // 9, "j": s % 9}} for n, s in enumerate(squares(g))]}]
    ),
}
TEXTS = {
    "codes after a colon": lambda g: f"{''.join(spelled(g, 'board-cell0')).replace(',', '')}:{CODES[g.result]}\n",
    "codes after a space": lambda g: f"{' '.join(spelled(g))} {CODES[g.result]}\n",
    "codes before a tab": lambda g: f"{CODES[g.result]}\t{' '.join(g.moves)}\n",
    "numbered games": lambda g: f"{GAMES.index(g) + 1}. {' '.join(g.moves)}\n",
    "counted games": lambda g: f"{GAMES.index(g)} {' '.join(map(str, squares(g)))}\n",
    "printed fours": lambda g: f"{fours(g)}\n",
    "assigned fours": lambda g: f"moves = {fours(g, 1)}\n",
    "four to a line": lambda g: "".join(" ".join(map(str, four)) + "\n" for four in fours(g)) + "\n",
    "fours in JSON": lambda g: as_lines([fours(g)]),
    "four keys": lambda g: as_lines(
        [{"moves": [dict(zip(("bigY", "bigX", "y", "x"), f, strict=True)) for f in fours(g)]}]
    ),
    "four odd keys": lambda g: as_lines([{"moves": [dict(zip("ABab", f, strict=True)) for f in fours(g, 1)]}]),
    "printed NumPy": lambda g: f"{list(np.array(squares(g)))}\n",
    "printed objects": lambda g: f"{[dict(zip(('row', 'col'), row_column(s), strict=True)) for s in squares(g)]}\n",
    "actions": lambda g: f"{actions(g)}\n",
    "actions with spaces": lambda g: " ".join(map(str, actions(g))) + "\n",
    "links": lambda g: (
        "https://uttt.ai/?actions=" + "".join(f"{'XO'[n % 2]}{s}" for n, s in enumerate(squares(g))) + "\n"
    ),
    "a move a line": lambda g: as_lines({"gid": str(g)[-30:], "ply": n, "action": s} for n, s in enumerate(squares(g))),
    "pairs and an end": lambda g: as_lines(
        [
            *({"game": GAMES.index(g), "at": row_column(s)} for s in squares(g)),
            {"game": GAMES.index(g), "winner": CODES[g.result]},
        ]
    ),
    "nested boards": lambda g: as_lines([{"history": [nine(board) for board in boards(g, (None, "X", "O"))]}]),
    "a board a line": lambda g: as_lines(boards(g, (0, 1, -1))),
    "boards by board": lambda g: as_lines({"board": nine(board), "ms": 3} for board in boards(g, by_rows=False)),
    "boards as text": lambda g: as_lines(boards(g, "-XO"), "".join),
    "boards of the mover": lambda g: as_lines(
        [{"states": [[cell * (-1) ** ply for cell in board] for ply, board in enumerate(boards(g, (0, 1, -1)))]}]
    ),
    "printed arrays": lambda g: "".join(f"{np.array(nine(board))}\n" for board in boards(g, (0, 1, -1))),
}


@pytest.mark.parametrize("way", TEXTS_WITH_NAMES)
def test_text_and_json_with_names(way):
    check(uttt.loads("".join(TEXTS_WITH_NAMES[way](game, *names) for game, names in PLAYED)), True)


@pytest.mark.parametrize("way", TEXTS)
def test_text_and_json(way):
    check(uttt.loads("".join(map(TEXTS[way], GAMES))))


def test_a_first_board_with_marks_is_a_start_position():
    [game] = uttt.loads(as_lines(boards(GAMES[0])[21:]))
    assert (game.moves, game.position(1)) == (GAMES[0].moves[21:], GAMES[0].position(22))


def test_two_marks_in_a_row_by_one_side_are_an_error(tmp_path):
    states = boards(GAMES[0])[:12]
    states[-1] = [cell or 2 * bool(new) for cell, new in zip(states[-2], states[-1], strict=True)]
    assert verdicts(tmp_path, as_lines(states), "a.jsonl") == ["bad-position"]


@pytest.mark.parametrize(("game", "names"), PLAYED)
def test_a_plain_grid_gives_a_position_and_its_result(tmp_path, game, names):
    rows = nine(boards(game, (None, "X", "O"))[-1])
    sources = [
        saved(tmp_path, f"{' v '.join(names)}\n{drawn(rows, '_', '')}", "a.txt"),
        as_xlsx(tmp_path, [("Player X", names[0]), ("Player O", names[1]), *rows]),
    ]
    for [found] in map(uttt.read, sources):
        assert (found.moves, found.result, found.tags["X"]) == ([], game.result, names[0])
        assert found.position().text().split()[:2] == game.position().text().split()[:2]


def test_a_drawing_is_a_position():
    for ply in (2, 41):
        position = GAMES[2].position(ply)
        assert uttt.Position(str(position)).text() == f"{position.text()[:-1]}0"
        assert uttt.Position(f"{drawn(nine(boards(GAMES[2], '.XO')[ply]))}{position.text()[-3:]}") == position


def test_a_misnumbered_grid_says_which_number(tmp_path):
    rows = numbered(GAMES[0], mark=lambda ply: 22 if ply == 23 else ply)
    for source in (saved(tmp_path, drawn(rows), "a.txt"), as_xlsx(tmp_path, rows)):
        with pytest.raises(uttt.InvalidGame, match="22 is there twice and 23 is missing"):
            list(uttt.read(source))


def test_the_workbook_takes_a_grid_and_a_round(cli):
    cli("sheet", "-o", "class.xlsx", "--notation", "board-cell", "--games", 3)
    book = openpyxl.load_workbook("class.xlsx")
    for sheet, rows in zip(
        book.worksheets[1:], (numbered(GAMES[0]), nine(boards(GAMES[1], (None, *"xo"))[-1])), strict=False
    ):
        sheet["B1"], sheet["B2"], sheet["B6"] = "Ada", "Ben", 2
        for row, cells in enumerate(rows, 10):
            for column, cell in enumerate(cells, 5):
                sheet.cell(row, column, cell)
    book.save("class.xlsx")
    found = [(game.moves, game.result, game.tags["Round"], game.tags["O"]) for game in uttt.read("class.xlsx")]
    assert found == [(GAMES[0].moves, "1-0", "2", "Ben"), ([], "0-1", "2", "Ben")]


@pytest.mark.parametrize("codes", [(1, 2, 0), (0, 1, -1), (1, -1, 0), (2, 0, 1), (1.0, 0.0, 0.5), ("A", "B", "D")])
def test_finished_games_show_what_codes_mean(tmp_path, codes):
    code_of = dict(zip(CODES, codes, strict=True))
    rows = [{"moves": game.moves[:cut], "winner": code_of[game.result]} for cut in (81, 9) for game in GAMES]
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv")
    for source in (saved(tmp_path, as_lines(rows), "a.jsonl"), tmp_path / "a.csv"):
        with pytest.warns(uttt.ReadWarning, match="for 'X won'"):
            assert [game.result for game in uttt.read(source)] == [game.result for game in GAMES] * 2


def test_codes_hold_for_a_whole_large_file():
    rows = [{"moves": game.moves, "result": CODES[game.result] * 2 % 3} for game in GAMES]
    assert uttt.loads(as_lines(rows) + as_lines([{"moves": ["e5"], "result": 2}]) * 20_000)[-1].result == "1-0"


@pytest.mark.parametrize(("above", "below"), [("# Exported today\n# by a script\n", ""), ("```csv\n", "```\n")])
def test_a_row_number_is_no_move_under_titles_either(tmp_path, above, below):
    frame = padded_frame(spelled(game, "index") for game in GAMES)
    games = uttt.read(saved(tmp_path, above + frame.to_csv() + below, "games.csv"))
    assert [game.moves for game in games] == [game.moves for game in GAMES]


def test_one_dirty_first_move_costs_no_other_game_its_own(tmp_path):
    rows = [spelled(game, "index") for game in GAMES]
    rows[0][0] += " or 12"
    games = uttt.read(saved(tmp_path, padded_frame(rows).to_csv(), "games.csv"), on_illegal="skip")
    assert [game.moves for game in games] == [game.moves for game in GAMES[1:]]


def test_a_title_over_games_in_columns_is_no_player(tmp_path):
    rows = [["Spring term"], [f"Game {n}" for n in range(4)], *zip_longest(*map(spelled, GAMES))]
    assert [game.tags.get("X") for game in uttt.read(as_csv(tmp_path, rows))] == [None] * 4


def test_a_broken_row_does_not_stop_codes_being_learnt(tmp_path):
    rows = [f"{CODES[game.result]},{' '.join(game.moves)}" for game in GAMES]
    assert verdicts(tmp_path, "\n".join(["winner,moves", *rows, '1,"e5']), "games.csv") == [None] * 4 + ["syntax"]


def test_a_code_that_is_wrong_or_unknown_is_an_error(tmp_path):
    rows = [{"moves": game.moves, "winner": CODES[game.result]} for game in ALL[:12]]
    rows[0]["winner"] = (rows[0]["winner"] + 1) % 3
    assert verdicts(tmp_path, as_lines(rows), "a.jsonl") == ["result-mismatch", *[None] * 11]
    assert verdicts(tmp_path, as_lines([{"moves": ["e5"], "winner": 1}]), "a.jsonl") == ["bad-tag"]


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
    for source in (as_csv(tmp_path, [rows[0], *map(dict.values, rows)]), saved(tmp_path, as_lines(rows), "a.jsonl")):
        assert [game.result for game in uttt.read(source)] == ["1-0", "0-1"]


def test_the_first_mover_of_a_move_a_row_starts():
    moves = [{"player": 2 - ply % 2, "move": move} for ply, move in enumerate(GAMES[0].moves)]
    assert [uttt.loads(text)[0].result for text in (as_lines(moves), json.dumps({"moves": moves}))] == ["0-1"] * 2


def test_a_field_that_may_decide_a_game_is_understood_or_an_error(tmp_path):
    moves = " ".join(GAMES[0].moves)
    text = f"X,O,Anfänger,Moves\nAda,Ben,Ben,{moves}\n"
    with pytest.raises(uttt.ReadError, match="--columns 'First=Anfänger' or"):
        uttt.loads(text)
    assert uttt.loads(text, columns="First=Anfänger")[0].result == "0-1"
    assert uttt.loads(text, columns={"Note": "Anfänger"})[0].result == "1-0"
    text = f"X,O,Winner,Went first,Moves\nBen Ash,Ben Elm,Ben,,e5\nAda,Ben,Cy,,{moves}\nAda,Ben,,Cy,{moves}\n"
    assert verdicts(tmp_path, text, "a.csv") == ["bad-tag"] * 3


@pytest.mark.parametrize("format", ["upgn", "csv", "jsonl", "parquet"])
def test_tags_in_our_own_files_stay_tags(tmp_path, format):
    game = GAMES[0].with_tags(X="Ada", O="Ben", Who_went_first="Ben", Moves_continued="e5", Player_1="Cy")
    uttt.write([game], tmp_path / f"a.{format}")
    with pytest.warns(uttt.ReadWarning, match="Who_went_first is only kept"):
        assert list(uttt.read(tmp_path / f"a.{format}")) == [game]


@pytest.mark.parametrize(
    "headings", [("X", "O", "Result"), ("Player 1", "Player 2", "Winner"), ("White", "Black", "Won by")]
)
def test_a_table_of_results_alone(tmp_path, headings):
    rows = [("Date", *headings), (46095, *NAMES[0], "Ben"), (46096, *NAMES[1], "draw"), (46096, *NAMES[2], "0-0")]
    found = [(game.tags["Date"], game.result) for game in uttt.read(as_xlsx(tmp_path, rows))]
    assert found == [("2026.03.14", "0-1"), ("2026.03.15", "1/2-1/2"), ("2026.03.15", "*")]


@pytest.mark.parametrize(("verdict", "result"), [("Ben won", "0-1"), ("Won by Ada.", "1-0"), ("Ben resigned", "1-0")])
def test_a_verdict_in_words_names_a_player(verdict, result):
    assert [game.result for game in uttt.loads(f"Ada Stone v Ben Marsh\ne5 d6 b8\n{verdict}\n" * 2)] == [result] * 2


def test_columns_name_headings_and_nested_keys(tmp_path):
    rows = [
        ("Kreuz", "Kreis", "moves", "A", "B"),
        *((*n, 7, " ".join(g.moves[:3]), " ".join(g.moves[3:])) for g, n in PLAYED),
    ]
    check(uttt.read(as_csv(tmp_path, rows, ";"), columns="X=Kreuz,O=kreis,moves=A+B"), True)
    for moves in (squares, lambda game: [{"r": row, "c": column} for row, column in map(row_column, squares(game))]):
        values = ({"who": {"one": x, "two": o}, "log": {"moves": moves(game)}} for game, (x, o) in PLAYED)
        check(uttt.loads(as_lines(values), columns="X=who.one,O=who.two,moves=log.moves"), True)
    with pytest.raises(uttt.ReadError, match="names 'Zug', but the fields here are 'Kreuz', 'Kreis'"):
        list(uttt.read(as_csv(tmp_path, rows), columns="X=Kreuz,moves=Zug"))


LOG_LINES = {
    r"match (?P<game>\d+)|chose (?P<move>\d+)": lambda n, g: [
        f"match {n}",
        *(f"12:00 chose {s} in 3 ms" for s in squares(g)),
    ],
    r"(?P<game>new game)|-> (?P<move>\d \d)": lambda n, g: [
        "new game",
        *("-> {} {}".format(*row_column(s)) for s in squares(g)),
    ],
    r"g(?P<game>\d):(?P<move>\w+)": lambda n, g: [" ".join(f"g{n}:{move}" for move in g.moves)],
    r"(?P<move>[a-i]\d)$": lambda n, g: [f"bot plays {move}" for move in g.moves] * (n == 0),
}


@pytest.mark.parametrize("pattern", LOG_LINES)
def test_a_pattern_reads_any_log(pattern):
    text = "".join(f"{line}\n" for number, game in enumerate(GAMES) for line in LOG_LINES[pattern](number, game))
    check(uttt.loads(text, pattern=pattern), expected=GAMES if "game" in pattern else GAMES[:1])


def test_other_groups_of_a_pattern_are_tags_and_games_may_be_mixed():
    lines = [f"[{n}] {move}" for turn in zip_longest(*(g.moves[:9] for g in GAMES)) for n, move in enumerate(turn)]
    found = uttt.loads(
        "\n".join([*lines, "[2] won by O"]), pattern=r"\[(?P<game>\d)\] (won by (?P<result>.)|(?P<move>..))"
    )
    assert [(game.moves, game.result) for game in found] == [
        (g.moves[:9], "0-1" if n == 2 else "*") for n, g in enumerate(GAMES)
    ]


def test_a_bad_or_slow_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    for pattern, cause in {
        "(": "no regular",
        "x": "needs a group",
        "(?P<move>z)": "none of",
        r"(?P<move>(a|aa)+)+\d": "takes over",
    }.items():
        with pytest.raises(uttt.UtttError, match=cause):
            uttt.loads("a" * 70 + "!1\n", pattern=pattern)


def test_a_python_literal_is_never_run(tmp_path):
    text = f"{{'moves': ['e5']}}\n{{'moves': open('{tmp_path}/ran', 'w').name}}\n{{'moves': {'(' * 5000}}}\n"
    assert verdicts(tmp_path, text, "a.txt") == [None, "syntax", "syntax"]
    assert not (tmp_path / "ran").exists()


NUMBERS = np.random.default_rng(1).integers(10, 80, (150, 4))
FLOWERS = pd.DataFrame(NUMBERS / 10, columns=["sepal", "petal", "stem", "leaf"]).assign(kind="iris")


@pytest.mark.parametrize(
    ("name", "text", "offer"),
    [
        ("a.csv", FLOWERS.to_csv(), "--columns X=sepal,O=petal,moves=kind"),
        ("a.csv", pd.DataFrame(NUMBERS).to_csv(), "--columns"),
        ("a.csv", "name,age\nAda,41\nBen,17\n", "'name', 'age'"),
        ("a.json", FLOWERS.to_json(orient="records"), "'sepal', 'petal'"),
        ("a.txt", pd.DataFrame(NUMBERS).to_string(), "--pattern"),
        ("a.log", "".join(f"12:00:{n % 60:02} INFO took {n} ms\n" for n in range(150)), "--pattern"),
    ],
)
def test_a_file_with_no_games_gets_one_refusal(cli, tmp_path, name, text, offer):
    result = cli("validate", saved(tmp_path, text, name), code=2)
    assert (result.stdout, result.stderr.count("error:")) == ("", 1)
    assert offer in result.stderr


def local_log(outputs, scores):
    seats = {
        str(seat): [None, *(text if ply % 2 == seat else None for ply, text in enumerate(outputs))] for seat in (0, 1)
    }
    return json.dumps({"errors": {"0": [], "1": []}, "outputs": seats, "scores": dict(zip("01", scores, strict=True))})


@pytest.mark.parametrize(
    ("last", "termination"), [(["0 0\n"], "illegal move"), ([""], "time forfeit"), ([], "time forfeit")]
)
def test_codingames_local_log_tells_timeouts_from_illegal_moves(last, termination):
    [game] = uttt.loads(local_log(["4 4\n", "3 5\n", *last], (-1, 0)))
    assert (game.moves, game.result, game.tags["Termination"]) == (["e5", "f6"], "0-1", termination)


def test_codingames_wood_league_is_refused_as_that():
    with pytest.raises(uttt.InvalidGame, match="wood league"):
        uttt.loads(local_log(["1 1", "0 0", "0 1", "2 2", "2 1"], (1, 0)))


def test_the_riddles_wrappers_result_has_the_whole_game():
    states = [
        {"field": ",".join(str(cell + extra) for cell in board)} for board in boards(GAMES[1]) for extra in (16, 8)
    ]
    game = {"winner": 1, "settings": {"players": {"names": NAMES[0]}}, "states": states}
    check(uttt.loads(json.dumps({"details": "{}", "game": json.dumps(game)})), True, GAMES[1:2])


def test_a_bots_own_log_may_start_late_and_is_said_to_lack_its_losses():
    fields = [",".join(board) for board in boards(GAMES[0], ".01")[10:15:2]]
    target = game_to_tree(GAMES[0]).positions()[10].target
    macroboard = ",".join("-1" if board == target else "." for board in range(1, 10))
    with pytest.warns(uttt.ReadWarning, match="games that it lost"):
        [game] = uttt.loads(
            "".join(f"update game field {field}\nupdate game macroboard {macroboard}\n" for field in fields)
        )
    assert (game.position(0), game.moves) == (GAMES[0].position(10), GAMES[0].moves[10:14])


@pytest.mark.parametrize("ply", [0, 7, 40, 45, 50])
def test_ranks_with_the_last_move_give_the_target(ply):
    position = GAMES[2].position(ply)
    text = f"{position.text()[:-2].lower()} {ply // 2} {['0000', *GAMES[2].moves][ply]}"
    assert uttt.Position(text) == position == uttt.loads(f"position fen {text}\n")[0].position()


@pytest.mark.parametrize(("rules", "count"), [("shared-draws", 150), ("free-anywhere", 15)])
def test_legal_games_of_an_unnamed_variant_get_no_sure_repair_of_their_moves(tmp_path, rules, count):
    games = [uttt.Game(random_moves(rules, seed), rules=rules) for seed in range(count)]
    found = uttt.repair(saved(tmp_path, "".join(re.sub(r"\[Variant.*\n", "", str(game)) for game in games)))
    assert len(found) > 1
    for number, repairs in found.items():
        assert rules in [repair.game.rules for repair in repairs]
        assert repairs[0].game.moves == games[number - 1].moves or not repairs[0].sure
