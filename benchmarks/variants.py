"""The table of variants in docs/rules.md. Each row is `uttt generate ... --rules WORD | uttt stats - --json`.

python benchmarks/variants.py [--players 200] [--games 4000]
"""

import argparse

import uttt_notation as uttt
from uttt_notation.game.rules import VARIANTS
from uttt_notation.render.words import between, percent
from uttt_notation.stats.intervals import rate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--players", default="200")
parser.add_argument("--games", type=int, default=4000)
arguments = parser.parse_args()

print("| rules | first player's score | draws | mean plies |\n|---|---|---|---|")
for rules in ["standard", *(word for word in VARIANTS if word != "recursive")]:
    games = uttt.games(uttt.generate(arguments.games, seed=1, rules=rules, players=[arguments.players]))
    first, length = (uttt.table(games, name).iloc[0] for name in ("first-player", "lengths"))
    draws, low, high = map(float, rate(first.draws, first.games))
    cells = [
        f"{percent(first.score)} ({between(first.low, first.high)})",
        f"{percent(draws)} ({between(low, high)})",
        f"{length.mean_plies:.1f} ({length.low:.1f}–{length.high:.1f})",
    ]
    print(f"| `{rules}` | {' | '.join(cells)} |", flush=True)
