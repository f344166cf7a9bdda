"""Provides four known games, and functions that write them in other layouts, for tests that read them back."""

import json
from itertools import zip_longest

import openpyxl
from support import random_game, write_file

from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import row_column
from uttt_notation.notations.moves import NOTATIONS

NAMES = [("Ada Stone", "Ben Marsh"), ("Cy Lane", "Dee Park"), ("Ben Marsh", "Cy Lane"), ("Dee Park", "Ada Stone")]
RANDOM_GAMES = [random_game(seed=seed) for seed in range(40)]
BY_RESULT = {result: [game for game in RANDOM_GAMES if game.result == result] for result in ("1-0", "0-1", "1/2-1/2")}

# Four finished games that include every result.
GAMES = [BY_RESULT["1-0"][0], BY_RESULT["0-1"][0], BY_RESULT["1/2-1/2"][0], BY_RESULT["0-1"][1]]

GAMES_WITH_NAMES = list(zip(GAMES, NAMES, strict=True))
RESULT_CODES = {"1-0": 1, "0-1": 2, "1/2-1/2": 0}


def square_numbers(game):
    """Return the game's moves as numbers from 0 to 80, counted board by board."""
    return game_to_tree(game).main.squares


def move_texts(game, notation="board-cell"):
    """Return the game's moves as text in a notation."""
    return [NOTATIONS[notation].square_names[square] for square in square_numbers(game)]


def four_coordinates(game, base=0):
    """Return each move as (board row, board column, cell row, cell column), counted from `base`."""
    coordinates = ((*divmod(square // 9, 3), *divmod(square % 9, 3)) for square in square_numbers(game))
    return [tuple(base + number for number in four) for four in coordinates]


def openspiel_actions(game):
    """Return the game as OpenSpiel's actions: a cell for each move, preceded by a board when the choice is free."""
    actions = []
    for state, square in zip(game_to_tree(game).positions(), square_numbers(game), strict=False):
        board, cell = divmod(square, 9)
        actions += [cell] if state.target else [board, cell]
    return actions


def board_snapshots(game, signs=(0, 1, 2), by_rows=True):
    """Return the 81 cells before each move and after the last. `signs` stand for empty, X and O."""
    cells = [signs[0]] * 81
    snapshots = []
    for ply, square in enumerate(square_numbers(game)):
        snapshots.append(list(cells))
        row, column = row_column(square)
        cells[9 * row + column if by_rows else square] = signs[1 + ply % 2]
    return [*snapshots, cells]


def rows_of_nine(cells):
    """Split 81 cells into nine rows."""
    return [cells[start : start + 9] for start in range(0, 81, 9)]


def numbered_grid(game, empty=None, mark=lambda ply: ply):
    """Return the final grid as nine rows, with each move's number in its square."""
    cells = [empty] * 81
    for ply, (row, column) in enumerate(map(row_column, square_numbers(game)), 1):
        cells[9 * row + column] = mark(ply)
    return rows_of_nine(cells)


def write_csv(folder, rows, delimiter=",", name="games.csv"):
    """Write the rows as a CSV file, and return its path."""

    def format_cell(value):
        text = "" if value is None else str(value)
        return f'"{text}"' if delimiter in text else text

    return write_file(folder, "".join(delimiter.join(map(format_cell, row)) + "\n" for row in rows), name)


def write_xlsx(folder, rows):
    """Write the rows as a workbook, and return its path."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([str(cell) if isinstance(cell, tuple) else cell for cell in row])
    book.save(folder / "games.xlsx")
    return folder / "games.xlsx"


def dump_lines(values, dump=json.dumps):
    """Return a text with one value per line, as JSON unless another `dump` function is given."""
    return "".join(dump(value) + "\n" for value in values)


def assert_same_games(games, names=False, expected=GAMES):
    """Assert that the games have the expected moves and results, and the players in NAMES if `names` is true."""
    games = list(games)
    assert [(game.moves, game.result) for game in games] == [(game.moves, game.result) for game in expected]
    if names:
        assert [(game.tags["X"], game.tags["O"]) for game in games] == NAMES[: len(games)]


def from_columns(*columns):
    """Return the rows of a table that has these columns."""
    return list(zip_longest(*columns))


def draw_grid(rows, empty=".", gap=" "):
    """Return nine rows as text, with lines between the small boards."""
    width = max(len(str(cell or empty)) for row in rows for cell in row)
    cells = [[str(cell or empty).rjust(width) for cell in row] for row in rows]
    lines = [" | ".join(gap.join(row[start : start + 3]) for start in (0, 3, 6)) + "\n" for row in cells]
    return "------+-------+------\n".join("".join(lines[start : start + 3]) for start in (0, 3, 6))
