"""How often `uttt repair` finds the original game behind seeded slips.

python benchmarks/repair_accuracy.py GAMES.upgn [--games 1000] [--slips 1 2 3]
"""

import argparse
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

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

KINDS = ("mistyped", "missing", "doubled", "swapped", "reversed")


def slip(squares, kind, chance):
    """Half of the mistyped moves have one wrong character, and half are any other square."""
    place = chance.randrange(len(squares) - (kind == "swapped"))
    square = squares[place]
    if kind == "mistyped":
        row, column = row_column(square)
        near = [square_at(row, n) for n in range(9)] + [square_at(n, column) for n in range(9)]
        squares[place] = chance.choice([other for other in chance.choice([near, range(81)]) if other != square])
    elif kind == "missing":
        del squares[place]
    elif kind == "doubled":
        squares.insert(place, square)
    elif kind == "swapped":
        squares[place : place + 2] = squares[place + 1], square
    else:
        squares[place] = reversed_square(square)


def trial(number, original, result, slips):
    chance, squares = random.Random(f"{slips}/{number}"), list(original)
    for kind in [KINDS[number % 5], *chance.choices(KINDS, k=slips - 1)]:
        slip(squares, kind, chance)
    written = RawGame(moves=" ".join([*(GRID.square_names[square] for square in squares), result]), syntax=Syntax.UPGN)
    problems = ValidationResult(
        RawBatch.from_games([written]), [Origin("trial", format="upgn")], ReadSettings(notation="grid")
    ).problems
    if not problems:
        return Counter()
    started = time.process_time()
    best = find_repairs(problems[0])[:1]
    right = bool(best) and best[0].tree.main.squares == original and best[0].tree.rules == problems[0].rules
    applied = bool(best) and best[0].sure
    seconds = time.process_time() - started
    return Counter(invalid=1, right=int(right), applied=int(applied), wrong=int(applied and not right), seconds=seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--slips", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    games = [(game_to_tree(game).main.squares, game.result) for game in uttt.read(arguments.file, on_illegal="skip")]
    games = random.Random(1).sample(games, min(arguments.games, len(games)))
    print(
        "| slips | invalid records | first repair is the original | applied by `-o` | applied and wrong | mean time |"
    )
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for slips in arguments.slips:
            total = sum(pool.map(trial, range(len(games)), *zip(*games, strict=True), [slips] * len(games)), Counter())
            shares = " | ".join(f"{total[key] / total['invalid']:.1%}" for key in ("right", "applied", "wrong"))
            print(
                f"| {slips} | {total['invalid']} | {shares} | {total['seconds'] / total['invalid']:.2f} s |", flush=True
            )


if __name__ == "__main__":
    main()
