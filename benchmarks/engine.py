"""The engine's strength and the solver's speed, each on one core.

    python benchmarks/engine.py match [OPPONENT ...] [--games 200] [--move-time 90] [--keep FOLDER]
    python benchmarks/engine.py solver PYTHON [--playable 44] [--positions 40] [--seconds 20]
    python benchmarks/engine.py calibration [--games 1000]

An OPPONENT is as for `uttt match`: NAME=COMMAND, or by default the built-in search by playouts. PYTHON is an
interpreter that has another release of this package.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import geometric_mean, median

import pandas as pd
from timing import UTTT

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.render.text_format import format_interval, format_percent
from uttt_notation.stats import intervals

# Reads positions, and prints the value of each and the CPU seconds that it took. It runs under every release.
SOLVE_EACH = """
import json, sys, time, uttt_notation as uttt
uttt.solve(uttt.Position(), seconds=0.01)
for line in sys.stdin:
    started = time.process_time()
    value = uttt.solve(line.strip(), seconds=float(sys.argv[1])).value
    print(json.dumps([value, time.process_time() - started]))
"""


def match(opponents, games, move_time, keep):
    """From the empty board, since contest bots take no openings. The margin is for their long first moves."""
    print("| opponent | won, drawn, lost | score | different games | forfeits |\n|---|---|---|---|---|")
    for opponent in opponents:
        name = opponent.partition("=")[0]
        with tempfile.TemporaryDirectory() as folder:
            output = Path(keep or folder, f"{name}.upgn")
            words = f"--rules most-boards --games {games} --move-time {move_time} --margin 200 -j 1 --resume -o"
            subprocess.run([UTTT, "match", "engine", opponent, *words.split(), output], capture_output=True, check=True)
            played, ours = list(uttt.read(output)), uttt.standings(output).set_index("player").loc["engine"]
        score, low, high = map(float, intervals.score(ours.wins, ours.draws, ours.losses))
        cells = [
            f"{ours.wins}, {ours.draws}, {ours.losses}",
            f"{format_percent(score)} ({format_interval(low, high)})",
            len({tuple(game.moves) for game in played}),
            sum(not game.finished for game in played),
        ]
        print(f"| {name} | {' | '.join(map(str, cells))} |", flush=True)


def strong_games(count, evaluations, rules="standard", plies=4):
    """The engine against itself, after random openings."""
    openings = [uttt.Game(game.moves[:plies], rules=rules) for game in uttt.generate(count, seed=1)]
    players = dict.fromkeys("ab", f"engine-{evaluations}")
    return uttt.match(players, 2 * count, rules=rules, openings=openings)[::2]


def solver(python, playable, positions, seconds):
    games = strong_games(4 * positions, 3000)
    plies = ((game, ply) for game in games for ply in range(len(game.moves)))
    found = (
        game.position(ply) for game, ply in plies if game_to_tree(game).positions()[ply].playable_count() == playable
    )
    text = "".join(f"{position.text()}\n" for position in islice(found, positions))

    def solved_by(interpreter):
        command = [interpreter, "-P", "-c", SOLVE_EACH, str(seconds)]
        lines = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.splitlines()
        return zip(*map(json.loads, lines), strict=True)

    (their_values, theirs), (our_values, ours) = solved_by(python), solved_by(sys.executable)
    both = [place for place, values in enumerate(zip(their_values, our_values, strict=True)) if all(values)]
    assert all(their_values[place] == our_values[place] for place in both), "the two solvers disagree"
    print(f"{len(ours)} positions with {playable} playable squares, within {seconds} s each")
    for name, values, times in (("the other release", their_values, theirs), ("this one", our_values, ours)):
        print(f"{name} proves {sum(map(bool, values))}, in a median of {median(times):.2f} s")
    print(f"The ratio of the medians is {median(theirs) / median(ours):.1f}.")
    ratios = [theirs[place] / ours[place] for place in both]
    print(f"Where both succeed, the geometric mean of the ratios is {geometric_mean(ratios):.1f}")
    print(f"and the ratio of the totals {sum(theirs[i] for i in both) / sum(ours[i] for i in both):.1f}.")


def calibration(games):
    """Each side's own estimates against the points that it went on to get."""
    print("| rules | eval | positions | points expected | points got |\n|---|---|---|---|---|")
    for rules in ("standard", "most-boards"):
        rows = []
        for game in strong_games(games, 10_000, rules, plies=6):
            points = {"1-0": 1, "0-1": 0}.get(game.result, 0.5)
            values = [ply.figures.get("eval") for ply in game.plies]
            estimates = [value for value in values if isinstance(value, float) and 0 < abs(value) < 1]
            rows += [(abs(value), points if value > 0 else 1 - points) for value in estimates]
        frame = pd.DataFrame(rows, columns=["value", "points"])
        for near, some in frame.groupby((frame.value * 5).round() / 5):
            expected = (1 + some.value.mean()) / 2
            print(f"| `{rules}` | {near:.1f} | {len(some)} | {expected:.0%} | {some.points.mean():.0%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = parser.add_subparsers(required=True)
    for part, positional, options in (
        (match, {"opponents": {"nargs": "*", "default": ["search"]}}, {"games": 200, "move-time": 90, "keep": ""}),
        (solver, {"python": {}}, {"playable": 44, "positions": 40, "seconds": 20}),
        (calibration, {}, {"games": 1000}),
    ):
        words = parts.add_parser(part.__name__)
        words.set_defaults(part=part)
        for name, details in positional.items():
            words.add_argument(name, **details)
        for name, default in options.items():
            words.add_argument(f"--{name}", type=type(default), default=default)
    arguments = vars(parser.parse_args())
    arguments.pop("part")(**arguments)
