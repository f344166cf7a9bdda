"""The tables of variants and of first moves in docs/rules.md.

python benchmarks/variants.py [--players engine-2000] [--games 1000] [--evaluations 5000000]
"""

import argparse

import uttt_notation as uttt
from uttt_notation.engine.engine import Engine
from uttt_notation.game.rules import VARIANTS, parse_rules
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID
from uttt_notation.render.text_format import format_interval, format_percent
from uttt_notation.stats.intervals import rate
from uttt_notation.stats.mirror_images import FIRST_MOVE_NAMES

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--players", default="engine-2000")
parser.add_argument("--games", type=int, default=1000)
parser.add_argument("--evaluations", type=int, default=5_000_000)
arguments = parser.parse_args()

print("| rules | first player's score | draws | mean plies |\n|---|---|---|---|")
for rules in ["standard", *(word for word in VARIANTS if word != "recursive")]:
    games = uttt.games(uttt.generate(arguments.games, seed=1, rules=rules, players=[arguments.players]))
    first, length = (uttt.table(games, name).iloc[0] for name in ("first-player", "lengths"))
    draws, low, high = map(float, rate(first.draws, first.games))
    cells = [
        f"{format_percent(first.score)} ({format_interval(first.low, first.high)})",
        f"{format_percent(draws)} ({format_interval(low, high)})",
        f"{length.mean_plies:.1f} ({length.low:.1f}–{length.high:.1f})",
    ]
    print(f"| `{rules}` | {' | '.join(cells)} |", flush=True)

print("\n| first move | | `standard` | `most-boards` |\n|---|---|---|---|")
for move, name in FIRST_MOVE_NAMES.items():
    positions = (State(parse_rules(rules)).play(GRID.parse(move)) for rules in ("standard", "most-boards"))
    values = (Engine(arguments.evaluations).estimate(state, arguments.evaluations).value for state in positions)
    print(f"| {move} | {name} | {' | '.join(format_percent((1 + value) / 2, 0) for value in values)} |", flush=True)
