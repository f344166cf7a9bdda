"""Makes two tables for docs/rules.md: how each variant of the rules plays, and how good each first move is.

    python benchmarks/variants.py [--players engine-2000] [--games 1000] [--evaluations 5000000]

The first table comes from games of `--players` against itself. The second comes from one search of each first move.
"""

import argparse

from markdown_table import print_heading, print_row

import uttt_notation as uttt
from uttt_notation.engine.engine import Engine
from uttt_notation.game.rules import VARIANTS, parse_rules
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID
from uttt_notation.render.text_format import format_interval, format_percent
from uttt_notation.stats.intervals import rate
from uttt_notation.stats.mirror_images import FIRST_MOVE_NAMES


def print_variants_table(player, game_count):
    print_heading("rules", "first player's score", "draws", "mean plies")
    for rules in ["standard", *(variant for variant in VARIANTS if variant != "recursive")]:
        games = uttt.games(uttt.generate(game_count, seed=1, rules=rules, players=[player]))
        starter = uttt.table(games, "first-player").iloc[0]
        lengths = uttt.table(games, "lengths").iloc[0]
        draw_rate, draws_low, draws_high = map(float, rate(starter.draws, starter.games))
        print_row(
            f"`{rules}`",
            f"{format_percent(starter.score)} ({format_interval(starter.low, starter.high)})",
            f"{format_percent(draw_rate)} ({format_interval(draws_low, draws_high)})",
            f"{lengths.mean_plies:.1f} ({lengths.low:.1f}–{lengths.high:.1f})",
        )


def expected_score(first_move, rules, evaluations):
    """Return the share of the points that the engine expects X to get after this first move."""
    state = State(parse_rules(rules)).play(GRID.parse(first_move))
    value = Engine(evaluations).estimate(state, evaluations).value
    return (1 + value) / 2


def print_first_moves_table(evaluations):
    print_heading("first move", "", "`standard`", "`most-boards`")
    for move, description in FIRST_MOVE_NAMES.items():
        scores = [expected_score(move, rules, evaluations) for rules in ("standard", "most-boards")]
        print_row(move, description, *(format_percent(score, 0) for score in scores))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--players", default="engine-2000")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--evaluations", type=int, default=5_000_000)
    arguments = parser.parse_args()

    print_variants_table(arguments.players, arguments.games)
    print()
    print_first_moves_table(arguments.evaluations)


if __name__ == "__main__":
    main()
