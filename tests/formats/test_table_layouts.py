"""Tests that the layout of an unfamiliar table is detected. Each table is made from known games."""

from itertools import zip_longest

import pandas as pd
import pytest
from helpers.known_games import (
    GAMES,
    GAMES_WITH_NAMES,
    NAMES,
    RANDOM_GAMES,
    RESULT_CODES,
    assert_same_games,
    board_snapshots,
    dump_lines,
    four_coordinates,
    from_columns,
    move_texts,
    numbered_grid,
    openspiel_actions,
    square_numbers,
    write_csv,
    write_xlsx,
)
from support import slow_except, write_file

import uttt_notation as uttt
from uttt_notation.game.squares import row_column


def padded_frame(rows):
    """Return a DataFrame of rows of different lengths, padded with missing values."""
    return pd.DataFrame(zip(*zip_longest(*rows), strict=True))


def move_rows(make_row, games=GAMES):
    """Return one row per move. `make_row` gets the game's index, the ply from 0, the square and the mover's name."""
    return [
        make_row(number, ply, square, NAMES[number][ply % 2])
        for number, game in enumerate(games)
        for ply, square in enumerate(square_numbers(game))
    ]


# The rows of tables that contain the known games and their players, by layout.
TABLES_WITH_NAMES = {
    "unknown heading": [
        ("X", "O", "Verlauf"),
        *((*names, " ".join(move_texts(game))) for game, names in GAMES_WITH_NAMES),
    ],
    "player 1 and 2": [
        ("Player 1", "Player 2", "Moves"),
        *((*names, " ".join(game.moves)) for game, names in GAMES_WITH_NAMES),
    ],
    "first and second": [
        ("First player", "Second player", "Moves"),
        *((*names, " ".join(game.moves)) for game, names in GAMES_WITH_NAMES),
    ],
    "players numbered from 0": [
        ("p0", "p1", "log"),
        *((*names, " ".join(game.moves)) for game, names in GAMES_WITH_NAMES),
    ],
    "versus": [("Match", "Moves"), *((" v ".join(names), " ".join(game.moves)) for game, names in GAMES_WITH_NAMES)],
    "no headings": [(*names, game.result, " ".join(move_texts(game))) for game, names in GAMES_WITH_NAMES],
    "no headings, one move per cell": [(*names, *game.moves) for game, names in GAMES_WITH_NAMES],
    "counting headings": [
        ("Round", "X", "O", *range(1, 82)),
        *((1, *names, *move_texts(game)) for game, names in GAMES_WITH_NAMES),
    ],
    "X1 O1": [
        ("X", "O", *(f"{side}{number}" for number in range(1, 42) for side in "XO")),
        *((*names, *game.moves) for game, names in GAMES_WITH_NAMES),
    ],
    "one heading over many": [("X", "O", "Moves"), *((*names, *game.moves) for game, names in GAMES_WITH_NAMES)],
    "continued": [
        ("X", "O", "Moves", "Moves continued", "Notes"),
        *((*names, " ".join(game.moves[:20]), " ".join(game.moves[20:]), "fun") for game, names in GAMES_WITH_NAMES),
    ],
    "in three parts": [
        ("X", "O", "Moves", "Page two", "Page three"),
        *(
            (*names, *(" ".join(move_texts(game)[start : start + 25]) for start in (0, 25, 50)))
            for game, names in GAMES_WITH_NAMES
        ),
    ],
    "one cell per side": [
        ("X", "O", "X moves", "O moves"),
        *((*names, " ".join(game.moves[::2]), " ".join(game.moves[1::2])) for game, names in GAMES_WITH_NAMES),
    ],
    "one game per column": from_columns(
        ("X", "O", *range(1, 82)), *((*names, *move_texts(game)) for game, names in GAMES_WITH_NAMES)
    ),
    "one game per column, titled": from_columns(
        ("", "Player X", "Player O", "Winner", *(f"Move {number}" for number in range(1, 82))),
        *(
            (f"Game {number}", *names, game.result, *game.moves)
            for number, (game, names) in enumerate(GAMES_WITH_NAMES, 1)
        ),
    ),
    "big and small": [
        ("Game", "Move", "Player", "Big square", "Small square"),
        *move_rows(lambda game, ply, square, name: (game + 1, ply + 1, name, square // 9 + 1, square % 9 + 1)),
    ],
    "small and big": [
        ("Partie", "Wer", "Player", "Feld", "Brett"),
        *move_rows(lambda game, ply, square, name: (game, "XO"[ply % 2], name, square % 9 + 1, square // 9 + 1)),
    ],
    "a title above": [
        ("Our club",),
        (),
        ("Crosses", "Noughts", "What they played"),
        *((*names, " ".join(game.moves)) for game, names in GAMES_WITH_NAMES),
    ],
    "actions": [("X", "O", "history"), *((*names, str(openspiel_actions(game))) for game, names in GAMES_WITH_NAMES)],
    "printed four coordinates": [
        ("X", "O", "moves"),
        *((*names, str(four_coordinates(game))) for game, names in GAMES_WITH_NAMES),
    ],
    "boards with names": [
        ("x", "o", "state"),
        *((*names, "".join(board)) for game, names in GAMES_WITH_NAMES for board in board_snapshots(game, ".XO")),
    ],
    "numbered grids": [
        row for game, (x, o) in GAMES_WITH_NAMES for row in (("X", x), ("O", o), *numbered_grid(game), ())
    ],
    "grids with axes": [
        row
        for game, names in GAMES_WITH_NAMES
        for row in (
            (" v ".join(names),),
            ("", *"abcdefghi"),
            *((9 - number, *cells) for number, cells in enumerate(numbered_grid(game))),
        )
    ],
}

TABLES_WITHOUT_NAMES = {
    "row numbers": [(13 + number, *map(row_column, square_numbers(game))) for number, game in enumerate(GAMES)],
    "row numbers like moves": [(number, *square_numbers(game)) for number, game in enumerate(GAMES)],
    "ids": [(1000 + 7 * number, *square_numbers(game)) for number, game in enumerate(GAMES)],
    "a result code first": [(RESULT_CODES[game.result], *square_numbers(game)) for game in GAMES],
    "a result code last": [(*square_numbers(game), RESULT_CODES[game.result]) for game in GAMES],
    "padded, then a result code": [
        (*(square_numbers(game) + [-1] * 81)[:81], RESULT_CODES[game.result]) for game in GAMES
    ],
    "row and column in adjacent cells": [
        (number, *(part for square in square_numbers(game) for part in row_column(square)))
        for number, game in enumerate(GAMES, 10)
    ],
    "one game per column, without labels": from_columns(
        *([f"Game {number}", *game.moves] for number, game in enumerate(GAMES, 1))
    ),
    "x and y": [
        ("episode", "t", "x", "y"),
        *move_rows(lambda game, ply, square, _: (game, ply, *row_column(square)[::-1])),
    ],
    "no headings, one move per row": move_rows(lambda game, ply, square, _: (game, ply, *row_column(square))),
    "only a counter": [("k", "wo"), *move_rows(lambda _, ply, square, __: (ply + 1, square))],
    "only a seed": [
        ("seed", "ms", "wo"),
        *move_rows(lambda game, ply, square, _: (9000 - game, ply * 37 % 100, square)),
    ],
    "row ids": [
        ("id", "ply", "move"),
        *((number, *row) for number, row in enumerate(move_rows(lambda _, ply, square, __: (ply, square)))),
    ],
    "four columns": [
        ("game", "a", "b", "c", "d"),
        *((number, *four) for number, game in enumerate(GAMES) for four in four_coordinates(game, 1)),
    ],
    "boards": [board for game in GAMES for board in board_snapshots(game)],
    "boards beside numbers": [
        ("game", "turn", *(f"c{number}" for number in range(81)), "z"),
        *(
            (0, ply % 2, *board, 1)
            for game in GAMES
            for ply, board in enumerate(board_snapshots(game, (0, 1, -1), False))
        ),
    ],
    "marked grids with gaps": [
        (None, *row[:3], None, *row[3:6], None, *row[6:]) if row else ()
        for game in GAMES
        for rows in [numbered_grid(game, mark=lambda ply: f"{'OX'[ply % 2]}{ply}")]
        for row in (*rows[:3], (), *rows[3:6], (), *rows[6:], (), ())
    ],
}


LAYOUTS = [*TABLES_WITH_NAMES, *TABLES_WITHOUT_NAMES]
# A table with a whole board in each row is by far the slowest to detect.
QUICK_LAYOUTS = [layout for layout in LAYOUTS if not layout.startswith("boards")]


@pytest.mark.parametrize("layout", slow_except(LAYOUTS, QUICK_LAYOUTS))
@pytest.mark.parametrize("container", slow_except([",", ";", "xlsx"], [","]))
def test_the_layout_of_a_table_is_detected(tmp_path, layout, container):
    rows = (TABLES_WITH_NAMES | TABLES_WITHOUT_NAMES)[layout]
    assert_same_games(
        uttt.read(write_xlsx(tmp_path, rows) if container == "xlsx" else write_csv(tmp_path, rows, container)),
        layout in TABLES_WITH_NAMES,
    )


@pytest.mark.parametrize(
    "moves", [square_numbers, move_texts, lambda game: [divmod(square, 9) for square in square_numbers(game)]]
)
@pytest.mark.parametrize("options", [{}, {"index": False}, {"header": False}, {"sep": "\t"}])
@pytest.mark.parametrize("count", slow_except([2, 40], [2]))
def test_a_dataframe_with_one_move_per_cell_is_read(tmp_path, moves, options, count):
    games = RANDOM_GAMES[:count] * (1 + count // 3)
    padded_frame(map(moves, games)).to_csv(tmp_path / "frame.csv", **options)
    assert_same_games(uttt.read(tmp_path / "frame.csv"), expected=games)


def test_names_may_head_a_score_sheet(tmp_path):
    moves = GAMES[0].moves
    rows = [("No.", *NAMES[0]), *from_columns(range(1, 50), moves[::2], moves[1::2])]
    assert_same_games(uttt.read(write_csv(tmp_path, rows)), True, GAMES[:1])


def test_a_wrong_first_move_does_not_make_other_games_lose_theirs(tmp_path):
    rows = [square_numbers(game) for game in GAMES]
    rows[0] = [80 - rows[0][0], *rows[0][1:]]
    games = uttt.read(write_csv(tmp_path, rows), on_illegal="skip")
    assert_same_games(games, expected=GAMES[1:])


def test_a_column_of_suggested_moves_is_not_played(tmp_path):
    rows = [("moves", "best line"), *((" ".join(game.moves[:20]), " ".join(game.moves[20:])) for game in GAMES)]
    assert {len(game.moves) for game in uttt.read(write_csv(tmp_path, rows))} == {20}


@pytest.mark.parametrize(("above", "below"), [("# Exported today\n# by a script\n", ""), ("```csv\n", "```\n")])
def test_a_row_number_is_not_read_as_a_move_below_title_lines(tmp_path, above, below):
    frame = padded_frame(move_texts(game, "index") for game in GAMES)
    games = uttt.read(write_file(tmp_path, above + frame.to_csv() + below, "games.csv"))
    assert [game.moves for game in games] == [game.moves for game in GAMES]


def test_an_unreadable_first_move_does_not_make_other_games_lose_theirs(tmp_path):
    rows = [move_texts(game, "index") for game in GAMES]
    rows[0][0] += " or 12"
    games = uttt.read(write_file(tmp_path, padded_frame(rows).to_csv(), "games.csv"), on_illegal="skip")
    assert [game.moves for game in games] == [game.moves for game in GAMES[1:]]


def test_a_title_over_games_in_columns_is_not_a_player(tmp_path):
    rows = [["Spring term"], [f"Game {number}" for number in range(4)], *zip_longest(*map(move_texts, GAMES))]
    assert [game.tags.get("X") for game in uttt.read(write_csv(tmp_path, rows))] == [None] * 4


@pytest.mark.parametrize(
    "headings", [("X", "O", "Result"), ("Player 1", "Player 2", "Winner"), ("White", "Black", "Won by")]
)
def test_a_table_of_results_without_moves_is_read(tmp_path, headings):
    rows = [("Date", *headings), (46095, *NAMES[0], "Ben"), (46096, *NAMES[1], "draw"), (46096, *NAMES[2], "0-0")]
    games = [(game.tags["Date"], game.result) for game in uttt.read(write_xlsx(tmp_path, rows))]
    assert games == [("2026.03.14", "0-1"), ("2026.03.15", "1/2-1/2"), ("2026.03.15", "*")]


def test_the_columns_option_names_headings_and_nested_keys(tmp_path):
    rows = [
        ("Kreuz", "Kreis", "moves", "A", "B"),
        *((*names, 7, " ".join(game.moves[:3]), " ".join(game.moves[3:])) for game, names in GAMES_WITH_NAMES),
    ]
    assert_same_games(uttt.read(write_csv(tmp_path, rows, ";"), columns="X=Kreuz,O=kreis,moves=A+B"), True)
    for moves in (
        square_numbers,
        lambda game: [{"r": row, "c": column} for row, column in map(row_column, square_numbers(game))],
    ):
        values = ({"who": {"one": x, "two": o}, "log": {"moves": moves(game)}} for game, (x, o) in GAMES_WITH_NAMES)
        assert_same_games(uttt.loads(dump_lines(values), columns="X=who.one,O=who.two,moves=log.moves"), True)
    with pytest.raises(uttt.ReadError, match="names 'Zug', but the fields here are 'Kreuz', 'Kreis'"):
        list(uttt.read(write_csv(tmp_path, rows), columns="X=Kreuz,moves=Zug"))


@pytest.mark.parametrize(
    ("layout", "note"),
    [
        ("unknown heading", "the moves were taken from 'Verlauf', with one game per row"),
        ("one game per column", "each column was read as one game"),
        ("a result code last", "each row was read as the moves of one game followed by its result"),
        ("big and small", "from 'Big square' and 'Small square', with one move per row"),
        ("player 1 and 2", "'Player 1' was read as player X, and 'Player 2' was read as player O"),
        ("versus", "'Match' was read as player X and player O"),
    ],
)
def test_a_note_says_how_the_table_was_read(cli, tmp_path, layout, note):
    rows = (TABLES_WITH_NAMES | TABLES_WITHOUT_NAMES)[layout]
    assert note in cli("convert", write_csv(tmp_path, rows), "--to", "upgn").stderr
