"""What the match runner adds to a move, beside a bare loop that plays the same bots and keeps nothing.

    python benchmarks/match.py [--games 200] [--runs 3] [--bot COMMAND]

The bot speaks CodinGame's protocol, and should answer at once. By default it is examples/bot.py.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules
from uttt_notation.game.squares import row_column
from uttt_notation.game.state import State

EXAMPLE = shlex.join([sys.executable, "-S", str(Path(__file__).parents[1] / "examples/bot.py")])
TEXTS = ["{} {}".format(*row_column(square)) for square in range(81)]
SQUARES = {text: square for square, text in enumerate(TEXTS)}


def bare_game(command):
    bots = [subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in "XO"]
    state, last, plies = State(parse_rules("most-boards")), "-1 -1", 0
    while not state.result:
        legal, bot = [TEXTS[square] for square in state.legal_moves()], bots[state.turn]
        bot.stdin.write("\n".join([last, str(len(legal)), *legal, ""]).encode())
        bot.stdin.flush()
        last = bot.stdout.readline().decode()[:3]
        state, plies = state.play(SQUARES[last]), plies + 1
    for bot in bots:
        bot.kill()
        bot.communicate()
    return plies


def bare(command, games):
    return sum(bare_game(command) for _ in range(games))


def ours(command, games):
    with tempfile.TemporaryDirectory() as folder:
        played = uttt.match({"a": command, "b": command}, games, move_time=5000, output=Path(folder, "games.upgn"))
    assert all(game.finished for game in played)
    return sum(len(game.moves) for game in played)


def milliseconds_a_move(play, command, games):
    """By the wall clock, and of this process's own CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    plies = play(command, games)
    return 1000 * (time.perf_counter() - wall) / plies, 1000 * (time.process_time() - cpu) / plies


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--bot", default=EXAMPLE)
    arguments = parser.parse_args()
    ours(arguments.bot, 2)
    runs = [
        [milliseconds_a_move(play, arguments.bot, arguments.games) for play in (bare, ours)]
        for _ in range(arguments.runs)
    ]
    (bare_wall, bare_cpu), (wall, cpu) = map(min, zip(*runs, strict=True))
    print("| ms a move | bare loop | `match` | added | times the bare loop |\n|---|---|---|---|---|")
    for name, peer, own in (("by the clock", bare_wall, wall), ("the runner's own CPU time", bare_cpu, cpu)):
        print(f"| {name} | {peer:.2f} | {own:.2f} | {own - peer:.2f} | {own / peer:.1f} |")
