"""Measures whether `uttt tune` finds an optimum that has been planted, and whether it ever claims a false gain.

    python benchmarks/tuning.py [--games 4000] [--seeds 5]

The bot takes a board if it can, and otherwise tries to give none away. But it plays at random on a share of its moves,
and that share grows with the square of each constant's distance from its planted value. The *steepness* says how fast.
With a steepness of 0 the constants do nothing.
"""

import argparse
import random
from functools import cache, partial

from markdown_table import print_heading, print_row

import uttt_notation as uttt
from uttt_notation.game.squares import ALL_NINE, HAS_LINE
from uttt_notation.notations.moves import GRID

# Each parameter's start, lowest and highest value. The first is a fraction, and the second is whole.
PARAMETERS = {"a": (0.2, 0.0, 1.0), "b": (80, 0, 100)}
START = {name: start for name, (start, _, _) in PARAMETERS.items()}
OPTIMUM = {"a": 0.7, "b": 25}
STEEPNESSES = 1.0, 0.3, 0.0
TARGET_ERROR = 0.15


def errors(values):
    """Return each value's distance from the optimum, as a share of its range."""
    return [abs(values[name] - OPTIMUM[name]) / (high - low) for name, (_, low, high) in PARAMETERS.items()]


@cache
def can_take_board(own_cells, other_cells):
    return any(HAS_LINE[own_cells | 1 << cell] for cell in range(9) if not other_cells >> cell & 1)


def rate_move(state, square):
    board, cell = divmod(square, 9)
    own_marks = state.marks(state.turn) | 1 << square
    other_marks = state.marks(1 - state.turn)
    takes_board = HAS_LINE[own_marks >> 9 * board & ALL_NINE]
    gives_free_choice = state.closed >> 1 + cell & 1
    gives_board = can_take_board(other_marks >> 9 * cell & ALL_NINE, own_marks >> 9 * cell & ALL_NINE)
    return 3 * takes_board - 2 * gives_free_choice - gives_board


def planted_bot(steepness, rng, position, **values):
    state = position._state
    squares = state.legal_moves()
    rng.shuffle(squares)
    plays_at_random = rng.random() < steepness * sum(error**2 for error in errors(values))
    return GRID.square_names[squares[0] if plays_at_random else max(squares, key=partial(rate_move, state))]


def true_gain(steepness, games):
    """Return by how much Elo the optimum beats the start."""
    bot = partial(planted_bot, steepness, random.Random(0))
    played = uttt.match({"optimum": partial(bot, **OPTIMUM), "start": partial(bot, **START)}, games)
    return uttt.compare(played, ("optimum", "start")).elo.item()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()

    headings = "steepness", "the optimum's gain", "runs within 15%", "worst error", "gains found", "gains claimed"
    print_heading(*headings)
    for steepness in STEEPNESSES:
        results = [
            uttt.tune(partial(planted_bot, steepness, random.Random(seed)), PARAMETERS, arguments.games, seed=seed)
            for seed in range(arguments.seeds)
        ]
        worst_errors = [max(errors(result["parameters"])) for result in results]
        hits = sum(error <= TARGET_ERROR for error in worst_errors)
        gains = [result["elo"] for result in results]
        print_row(
            str(steepness),
            f"{true_gain(steepness, arguments.games // 2):+.0f} Elo" if steepness else "none",
            f"{hits} of {len(results)}" if steepness else "",
            f"{max(worst_errors):.1%}" if steepness else "",
            f"{min(gains):+.0f} to {max(gains):+.0f} Elo",
            f"{sum(result['low'] > 0 for result in results)} of {len(results)}",
        )


if __name__ == "__main__":
    main()
