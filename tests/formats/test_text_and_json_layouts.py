"""Tests that known games are recovered from text and JSON in layouts that no format describes."""

import numpy as np
import pytest
from helpers.known_games import (
    GAMES,
    GAMES_WITH_NAMES,
    RESULT_CODES,
    assert_same_games,
    board_snapshots,
    draw_grid,
    dump_lines,
    four_coordinates,
    move_texts,
    numbered_grid,
    openspiel_actions,
    rows_of_nine,
    square_numbers,
)

import uttt_notation as uttt
from uttt_notation.game.squares import row_column

# Functions that write one game and the names of its players, by layout.
TEXTS_WITH_NAMES = {
    "versus": lambda game, x, o: f"{x} v {o}\n{' '.join(move_texts(game))}\n\n",
    "versus, reversed": lambda game, x, o: f"Round 2: {o} (O) vs. {x} (X)\n{' '.join(game.moves)}\n",
    "sides and a dash": lambda game, x, o: f"{x} (X) - {o} (O)\n" + "\n".join(game.moves) + "\n\n",
    "on the same line": lambda game, x, o: f"{x} versus {o}: {' '.join(move_texts(game))}\n",
    "player 1": lambda game, x, o: (
        f"Player 1: {x}, Player 2: {o}\nWho went first: {x.split()[0]}\n{' '.join(game.moves)}\n"
    ),
    "remarks": lambda game, x, o: f"X: {x}\nO: {o}\n" + " (oops) ".join(move_texts(game)) + " [the end]\n\n",
    "remarks by the line": lambda game, x, o: f"X: {x}\nO: {o}\n" + " (not e5, I think)\n".join(game.moves) + "\n\n",
    "a numbered grid": lambda game, x, o: f"{x} v {o}\n{draw_grid(numbered_grid(game))}\n",
    "a grid with zeros": lambda game, x, o: (
        f"X: {x}\nO: {o}\n{draw_grid(numbered_grid(game), '0')}Result: {game.result}\n\n"
    ),
    "boxes": lambda game, x, o: (
        f"{x} v {o}\n" + "".join(f"|{'|'.join(f'{cell:>3}' for cell in row)}|\n" for row in numbered_grid(game, ""))
    ),
    "a board after each move": lambda game, x, o: (
        f"{x} v {o}\n"
        + "".join(
            f"Move {ply}\n{draw_grid(rows_of_nine(board))}\n" for ply, board in enumerate(board_snapshots(game, ".xo"))
        )
    ),
    "unknown keys": lambda game, x, o: dump_lines([{"player1": x, "player2": o, "seq": square_numbers(game)}]),
    "player keys": lambda game, x, o: dump_lines([{"players": {"p1": x, "p2": o}, "moves": game.moves}]),
    "a printed dict": lambda game, x, o: dump_lines(
        [{"X": x, "O": o, "moves": four_coordinates(game), "done": True}], repr
    ),
    "continued": lambda game, x, o: dump_lines(
        [{"X": x, "O": o, "moves": game.moves[:9], "moves_continued": game.moves[9:]}]
    ),
    "turns": lambda game, x, o: dump_lines(
        [
            {
                "turns": [
                    {"by": (x, o)[ply % 2], "to": {"i": square // 9, "j": square % 9}}
                    for ply, square in enumerate(square_numbers(game))
                ]
            }
        ]
    ),
}

TEXTS_WITHOUT_NAMES = {
    "codes after a colon": lambda game: (
        f"{''.join(move_texts(game, 'board-cell0')).replace(',', '')}:{RESULT_CODES[game.result]}\n"
    ),
    "codes after a space": lambda game: f"{' '.join(move_texts(game))} {RESULT_CODES[game.result]}\n",
    "codes before a tab": lambda game: f"{RESULT_CODES[game.result]}\t{' '.join(game.moves)}\n",
    "numbered games": lambda game: f"{GAMES.index(game) + 1}. {' '.join(game.moves)}\n",
    "counted games": lambda game: f"{GAMES.index(game)} {' '.join(map(str, square_numbers(game)))}\n",
    "printed four coordinates": lambda game: f"{four_coordinates(game)}\n",
    "assigned four coordinates": lambda game: f"moves = {four_coordinates(game, 1)}\n",
    "four coordinates per line": lambda game: (
        "".join(" ".join(map(str, four)) + "\n" for four in four_coordinates(game)) + "\n"
    ),
    "four coordinates in JSON": lambda game: dump_lines([four_coordinates(game)]),
    "four keys": lambda game: dump_lines(
        [{"moves": [dict(zip(("bigY", "bigX", "y", "x"), four, strict=True)) for four in four_coordinates(game)]}]
    ),
    "four odd keys": lambda game: dump_lines(
        [{"moves": [dict(zip("ABab", four, strict=True)) for four in four_coordinates(game, 1)]}]
    ),
    "printed NumPy": lambda game: f"{list(np.array(square_numbers(game)))}\n",
    "printed objects": lambda game: (
        f"{[dict(zip(('row', 'col'), row_column(square), strict=True)) for square in square_numbers(game)]}\n"
    ),
    "actions": lambda game: f"{openspiel_actions(game)}\n",
    "actions with spaces": lambda game: " ".join(map(str, openspiel_actions(game))) + "\n",
    "links": lambda game: (
        "https://uttt.ai/?actions="
        + "".join(f"{'XO'[ply % 2]}{square}" for ply, square in enumerate(square_numbers(game)))
        + "\n"
    ),
    "one move per line": lambda game: dump_lines(
        {"gid": str(game)[-30:], "ply": ply, "action": square} for ply, square in enumerate(square_numbers(game))
    ),
    "pairs and an end": lambda game: dump_lines(
        [
            *({"game": GAMES.index(game), "at": row_column(square)} for square in square_numbers(game)),
            {"game": GAMES.index(game), "winner": RESULT_CODES[game.result]},
        ]
    ),
    "nested boards": lambda game: dump_lines(
        [{"history": [rows_of_nine(board) for board in board_snapshots(game, (None, "X", "O"))]}]
    ),
    "one board per line": lambda game: dump_lines(board_snapshots(game, (0, 1, -1))),
    "boards by board": lambda game: dump_lines(
        {"board": rows_of_nine(board), "ms": 3} for board in board_snapshots(game, by_rows=False)
    ),
    "boards as text": lambda game: dump_lines(board_snapshots(game, "-XO"), "".join),
    "boards from the view of the side to move": lambda game: dump_lines(
        [
            {
                "states": [
                    [cell * (-1) ** ply for cell in board]
                    for ply, board in enumerate(board_snapshots(game, (0, 1, -1)))
                ]
            }
        ]
    ),
    "printed arrays": lambda game: "".join(
        f"{np.array(rows_of_nine(board))}\n" for board in board_snapshots(game, (0, 1, -1))
    ),
}


@pytest.mark.parametrize("layout", TEXTS_WITH_NAMES)
def test_games_and_names_are_found_in_text_and_json(layout):
    assert_same_games(
        uttt.loads("".join(TEXTS_WITH_NAMES[layout](game, *names) for game, names in GAMES_WITH_NAMES)), True
    )


@pytest.mark.parametrize("layout", TEXTS_WITHOUT_NAMES)
def test_games_are_found_in_text_and_json(layout):
    assert_same_games(uttt.loads("".join(map(TEXTS_WITHOUT_NAMES[layout], GAMES))))
