"""Tests that known games are recovered from text and JSON in shapes that no format describes."""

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

# Functions that write one game and the names of its players, by shape.
TEXTS_WITH_NAMES = {
    "versus": lambda g, x, o: f"{x} v {o}\n{' '.join(move_texts(g))}\n\n",
    "versus, reversed": lambda g, x, o: f"Round 2: {o} (O) vs. {x} (X)\n{' '.join(g.moves)}\n",
    "sides and a dash": lambda g, x, o: f"{x} (X) - {o} (O)\n" + "\n".join(g.moves) + "\n\n",
    "on the same line": lambda g, x, o: f"{x} versus {o}: {' '.join(move_texts(g))}\n",
    "player 1": lambda g, x, o: f"Player 1: {x}, Player 2: {o}\nWho went first: {x.split()[0]}\n{' '.join(g.moves)}\n",
    "remarks": lambda g, x, o: f"X: {x}\nO: {o}\n" + " (oops) ".join(move_texts(g)) + " [the end]\n\n",
    "remarks by the line": lambda g, x, o: f"X: {x}\nO: {o}\n" + " (not e5, I think)\n".join(g.moves) + "\n\n",
    "a numbered grid": lambda g, x, o: f"{x} v {o}\n{draw_grid(numbered_grid(g))}\n",
    "a grid with zeros": lambda g, x, o: f"X: {x}\nO: {o}\n{draw_grid(numbered_grid(g), '0')}Result: {g.result}\n\n",
    "boxes": lambda g, x, o: (
        f"{x} v {o}\n" + "".join(f"|{'|'.join(f'{c:>3}' for c in r)}|\n" for r in numbered_grid(g, ""))
    ),
    "a board after each move": lambda g, x, o: (
        f"{x} v {o}\n"
        + "".join(
            f"Move {ply}\n{draw_grid(rows_of_nine(board))}\n" for ply, board in enumerate(board_snapshots(g, ".xo"))
        )
    ),
    "keys of its own": lambda g, x, o: dump_lines([{"player1": x, "player2": o, "seq": square_numbers(g)}]),
    "player keys": lambda g, x, o: dump_lines([{"players": {"p1": x, "p2": o}, "moves": g.moves}]),
    "a printed dict": lambda g, x, o: dump_lines([{"X": x, "O": o, "moves": four_coordinates(g), "done": True}], repr),
    "continued": lambda g, x, o: dump_lines([{"X": x, "O": o, "moves": g.moves[:9], "moves_continued": g.moves[9:]}]),
    "turns": lambda g, x, o: dump_lines(
        [{"turns": [{"by": (x, o)[n % 2], "to": {"i": s // 9, "j": s % 9}} for n, s in enumerate(square_numbers(g))]}]
    ),
}

TEXTS_WITHOUT_NAMES = {
    "codes after a colon": lambda g: (
        f"{''.join(move_texts(g, 'board-cell0')).replace(',', '')}:{RESULT_CODES[g.result]}\n"
    ),
    "codes after a space": lambda g: f"{' '.join(move_texts(g))} {RESULT_CODES[g.result]}\n",
    "codes before a tab": lambda g: f"{RESULT_CODES[g.result]}\t{' '.join(g.moves)}\n",
    "numbered games": lambda g: f"{GAMES.index(g) + 1}. {' '.join(g.moves)}\n",
    "counted games": lambda g: f"{GAMES.index(g)} {' '.join(map(str, square_numbers(g)))}\n",
    "printed fours": lambda g: f"{four_coordinates(g)}\n",
    "assigned fours": lambda g: f"moves = {four_coordinates(g, 1)}\n",
    "four to a line": lambda g: "".join(" ".join(map(str, four)) + "\n" for four in four_coordinates(g)) + "\n",
    "fours in JSON": lambda g: dump_lines([four_coordinates(g)]),
    "four keys": lambda g: dump_lines(
        [{"moves": [dict(zip(("bigY", "bigX", "y", "x"), f, strict=True)) for f in four_coordinates(g)]}]
    ),
    "four odd keys": lambda g: dump_lines(
        [{"moves": [dict(zip("ABab", f, strict=True)) for f in four_coordinates(g, 1)]}]
    ),
    "printed NumPy": lambda g: f"{list(np.array(square_numbers(g)))}\n",
    "printed objects": lambda g: (
        f"{[dict(zip(('row', 'col'), row_column(s), strict=True)) for s in square_numbers(g)]}\n"
    ),
    "actions": lambda g: f"{openspiel_actions(g)}\n",
    "actions with spaces": lambda g: " ".join(map(str, openspiel_actions(g))) + "\n",
    "links": lambda g: (
        "https://uttt.ai/?actions=" + "".join(f"{'XO'[n % 2]}{s}" for n, s in enumerate(square_numbers(g))) + "\n"
    ),
    "a move a line": lambda g: dump_lines(
        {"gid": str(g)[-30:], "ply": n, "action": s} for n, s in enumerate(square_numbers(g))
    ),
    "pairs and an end": lambda g: dump_lines(
        [
            *({"game": GAMES.index(g), "at": row_column(s)} for s in square_numbers(g)),
            {"game": GAMES.index(g), "winner": RESULT_CODES[g.result]},
        ]
    ),
    "nested boards": lambda g: dump_lines(
        [{"history": [rows_of_nine(board) for board in board_snapshots(g, (None, "X", "O"))]}]
    ),
    "a board a line": lambda g: dump_lines(board_snapshots(g, (0, 1, -1))),
    "boards by board": lambda g: dump_lines(
        {"board": rows_of_nine(board), "ms": 3} for board in board_snapshots(g, by_rows=False)
    ),
    "boards as text": lambda g: dump_lines(board_snapshots(g, "-XO"), "".join),
    "boards of the mover": lambda g: dump_lines(
        [
            {
                "states": [
                    [cell * (-1) ** ply for cell in board] for ply, board in enumerate(board_snapshots(g, (0, 1, -1)))
                ]
            }
        ]
    ),
    "printed arrays": lambda g: "".join(
        f"{np.array(rows_of_nine(board))}\n" for board in board_snapshots(g, (0, 1, -1))
    ),
}


@pytest.mark.parametrize("way", TEXTS_WITH_NAMES)
def test_games_and_names_are_found_in_text_and_json(way):
    assert_same_games(
        uttt.loads("".join(TEXTS_WITH_NAMES[way](game, *names) for game, names in GAMES_WITH_NAMES)), True
    )


@pytest.mark.parametrize("way", TEXTS_WITHOUT_NAMES)
def test_games_are_found_in_text_and_json(way):
    assert_same_games(uttt.loads("".join(map(TEXTS_WITHOUT_NAMES[way], GAMES))))
