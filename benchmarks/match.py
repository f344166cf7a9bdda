"""Measures the time that the match runner adds to each move.

    python benchmarks/match.py [--games 200] [--runs 3] [--bot COMMAND]

A bot plays itself under `uttt.match`, and again under a bare loop that checks nothing and keeps nothing. The bot must
speak CodinGame's protocol, and should answer at once. By default it is examples/bot.py.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from markdown_table import print_heading, print_row

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules
from uttt_notation.game.squares import row_column
from uttt_notation.game.state import State

EXAMPLE_BOT = shlex.join([sys.executable, "-S", str(Path(__file__).parents[1] / "examples/bot.py")])
MOVE_TEXTS = ["{} {}".format(*row_column(square)) for square in range(81)]
SQUARES_BY_TEXT = {text: square for square, text in enumerate(MOVE_TEXTS)}


def play_bare_game(command):
    """Play one game with the least work that the protocol allows, and return its number of plies."""
    bots = [subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in "XO"]
    state = State(parse_rules("most-boards"))
    last_move = "-1 -1"
    plies = 0
    while not state.result:
        bot = bots[state.turn]
        legal_moves = [MOVE_TEXTS[square] for square in state.legal_moves()]
        bot.stdin.write("\n".join([last_move, str(len(legal_moves)), *legal_moves, ""]).encode())
        bot.stdin.flush()
        last_move = bot.stdout.readline().decode()[: len("4 4")]
        state = state.play(SQUARES_BY_TEXT[last_move])
        plies += 1
    for bot in bots:
        bot.kill()
        bot.communicate()
    return plies


def play_with_bare_loop(command, games):
    return sum(play_bare_game(command) for _ in range(games))


def play_with_runner(command, games):
    with tempfile.TemporaryDirectory() as folder:
        played = uttt.match({"a": command, "b": command}, games, move_time=5000, output=Path(folder, "games.upgn"))
    assert all(game.finished for game in played)
    return sum(len(game.moves) for game in played)


def milliseconds_per_move(play, command, games):
    """Return the time per move by the wall clock, and in this process's own CPU time."""
    wall_start = time.perf_counter()
    cpu_start = time.process_time()
    plies = play(command, games)
    return 1000 * (time.perf_counter() - wall_start) / plies, 1000 * (time.process_time() - cpu_start) / plies


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--bot", default=EXAMPLE_BOT)
    arguments = parser.parse_args()

    play_with_runner(arguments.bot, 2)  # loads the runner's modules, which must not be timed
    bare_times = []
    runner_times = []
    for _ in range(arguments.runs):
        bare_times.append(milliseconds_per_move(play_with_bare_loop, arguments.bot, arguments.games))
        runner_times.append(milliseconds_per_move(play_with_runner, arguments.bot, arguments.games))

    print_heading("ms per move", "bare loop", "`match`", "added", "times the bare loop")
    row_names = "by the clock", "the runner's own CPU time"
    for name, bare, runner in zip(row_names, min(bare_times), min(runner_times), strict=True):
        print_row(name, f"{bare:.2f}", f"{runner:.2f}", f"{runner - bare:.2f}", f"{runner / bare:.1f}")


if __name__ == "__main__":
    main()
