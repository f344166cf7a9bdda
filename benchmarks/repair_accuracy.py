"""Measures how often `uttt repair` recovers the original game after recording errors have been put into it.

    python benchmarks/repair_accuracy.py GAMES.upgn [--games 1000] [--slips 1 2 3]

`--slips` lists the numbers of errors per game to try. The errors are random, but the same in every run.
"""

import argparse
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from markdown_table import print_heading, print_row

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import row_column, square_at
from uttt_notation.kernel.reading import Syntax
from uttt_notation.notations.moves import GRID
from uttt_notation.records.raw_games import RawBatch, RawGame
from uttt_notation.referee.origins import Origin
from uttt_notation.referee.read_settings import ReadSettings
from uttt_notation.referee.validation_result import ValidationResult
from uttt_notation.repairs.move_edits import reversed_square
from uttt_notation.repairs.ranking import find_repairs

ERROR_KINDS = ("mistyped", "missing", "doubled", "swapped", "reversed")


def mistype(square, rng):
    """Return a wrong square. Half of the time it has one wrong character, and otherwise it is any other square."""
    row, column = row_column(square)
    same_row_or_column = [square_at(row, n) for n in range(9)] + [square_at(n, column) for n in range(9)]
    candidates = rng.choice([same_row_or_column, range(81)])
    return rng.choice([candidate for candidate in candidates if candidate != square])


def add_error(squares, kind, rng):
    """Change the list of moves in place, at a random ply."""
    index = rng.randrange(len(squares) - 1 if kind == "swapped" else len(squares))
    square = squares[index]
    if kind == "mistyped":
        squares[index] = mistype(square, rng)
    elif kind == "missing":
        del squares[index]
    elif kind == "doubled":
        squares.insert(index, square)
    elif kind == "swapped":
        squares[index : index + 2] = squares[index + 1], square
    else:
        squares[index] = reversed_square(square)


def run_trial(error_count, number, game):
    """Damage one game and repair it. Returns counts to add up, which are empty if the damaged game is still valid."""
    original_squares, result = game
    rng = random.Random(f"{error_count}/{number}")
    squares = list(original_squares)
    first_kind = ERROR_KINDS[number % len(ERROR_KINDS)]
    for kind in [first_kind, *rng.choices(ERROR_KINDS, k=error_count - 1)]:
        add_error(squares, kind, rng)

    move_text = " ".join([*(GRID.square_names[square] for square in squares), result])
    raw_batch = RawBatch.from_games([RawGame(moves=move_text, syntax=Syntax.UPGN)])
    problems = ValidationResult(raw_batch, [Origin("trial", format="upgn")], ReadSettings(notation="grid")).problems
    if not problems:
        return Counter()

    start_time = time.process_time()
    repairs = find_repairs(problems[0])
    counts = Counter(invalid=1)
    if repairs:
        best = repairs[0]
        is_original = best.tree.main.squares == original_squares and best.tree.rules == problems[0].rules
        counts.update(right=int(is_original), applied=int(best.sure), wrong=int(best.sure and not is_original))
    counts["seconds"] = time.process_time() - start_time
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--slips", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()

    games = [(game_to_tree(game).main.squares, game.result) for game in uttt.read(arguments.file, on_illegal="skip")]
    games = random.Random(1).sample(games, min(arguments.games, len(games)))
    print_heading(
        "errors", "invalid records", "first repair is the original", "applied by `-o`", "applied and wrong", "mean time"
    )
    with ProcessPoolExecutor() as pool:
        for error_count in arguments.slips:
            totals = sum(pool.map(partial(run_trial, error_count), range(len(games)), games), Counter())
            invalid = totals["invalid"]
            shares = [f"{totals[key] / invalid:.1%}" for key in ("right", "applied", "wrong")]
            print_row(error_count, invalid, *shares, f"{totals['seconds'] / invalid:.2f} s")


if __name__ == "__main__":
    main()
