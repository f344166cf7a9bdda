"""Times whole `uttt` commands on a large file, and compares them with a Rust chess reader in the same run.

    python benchmarks/reading.py [--games 2000000] [--runs 3] [--only WORD]

It also measures start-up time and the memory for a very long input. `--only start-up` and `--only memory` select those.
The inputs are made once, in benchmarks/data (about 2 GB for two million games).
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys

from markdown_table import print_heading, print_row
from timing import DATA, HERE, LAST_OUTPUT, UTTT, compile_package, run

PEERS = [sys.executable, HERE / "peers.py"]
OUTPUT_FILE = DATA / "out"
PLAYER_COUNT = 20
START_UP_RUNS = 8
MEMORY_TEST_COPIES = 5


def read_game_texts(path):
    """Yield the bytes of each game in a UPGN file, without loading the whole file."""
    with path.open("rb") as file:
        lines = []
        for line in file:
            if line.startswith(b"[Event ") and lines:
                yield b"".join(lines)
                lines = []
            lines.append(line)
        yield b"".join(lines)


def write_inputs(folder, game_count):
    """Write the inputs, unless an earlier run has finished doing so.

    games.upgn and games.parquet have random games with seven tags each. bad.upgn has the same games, with an illegal
    move in 1% of them. one.upgn has a single game.
    """
    if (folder / "done").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    run([UTTT, "generate", "--games", game_count, "--seed", 1, "-o", folder / "bare.upgn"])
    rng = random.Random(1)
    with (folder / "games.upgn").open("wb") as good_file, (folder / "bad.upgn").open("wb") as bad_file:
        for number, game in enumerate(read_game_texts(folder / "bare.upgn")):
            x_player, o_player = rng.sample(range(PLAYER_COUNT), 2)
            game = game.replace(b'X "random', b'X "bot-%d' % x_player).replace(b'O "random', b'O "bot-%d' % o_player)
            game = game.replace(b"[Round", b'[Site "local"]\n[Date "2026.01.01"]\n[Round')
            good_file.write(game)
            # The illegal move is O's 12th, written for X as well.
            bad_file.write(re.sub(rb"( 12\. )(..) (..)", rb"\1\3 \3", game) if number % 100 == 0 else game)
    (folder / "one.upgn").write_bytes(game)
    (folder / "bare.upgn").unlink()
    run([UTTT, "convert", folder / "games.upgn", "-o", folder / "games.parquet"])
    (folder / "done").touch()


def rust_plies_per_second(folder, game_count):
    run([*PEERS, "prepare", folder])
    seconds = run([*PEERS, "rust", folder, game_count]).seconds
    return int(LAST_OUTPUT.read_text()) / seconds


def time_commands(folder, game_count, runs, name_pattern):
    """Time the commands whose names match. `stats` is always timed, because the others are compared with it."""
    games = folder / "games.upgn"
    plies = int(subprocess.check_output([*PEERS, "plies", folder / "games.parquet"]))
    rust_rate = rust_plies_per_second(folder, game_count)
    print(f"{game_count:,} games, {plies:,} plies, {games.stat().st_size / 1e6:.0f} MB, {os.cpu_count()} cores")
    print(f"Rust chess reader: {rust_rate / 1e6:.1f} million plies per second\n")

    commands = {
        "stats": ["stats", games],
        "stats, JSON with no adjusted scores": ["stats", games, "--json"],
        "stats, depth 3": ["stats", games, "--depth", 3],
        "validate": ["validate", games],
        "validate, with 1% of the games invalid": ["validate", folder / "bad.upgn"],
        "validate, Parquet": ["validate", folder / "games.parquet"],
        "explore": ["explore", games, "--moves", "e5 d6"],
        "standings": ["standings", games],
        "ratings": ["ratings", games],
        "select, unique": ["select", games, "--unique", "-o", OUTPUT_FILE],
        "convert, to UPGN": ["convert", games, "--to", "upgn", "-o", OUTPUT_FILE],
        "convert, to Parquet": ["convert", games, "--to", "parquet", "-o", OUTPUT_FILE],
        "report": ["report", games, "-o", OUTPUT_FILE],
    }
    print_heading("command", "seconds", "times as long as `stats`", "times as fast as the Rust reader", "peak MB")
    stats_seconds = None
    for name, words in commands.items():
        if name == "stats" or re.search(name_pattern, name):
            seconds, _, megabytes = run([UTTT, *words], runs, exit_codes=(0, 1))
            stats_seconds = stats_seconds or seconds
            speed_ratio = plies / seconds / rust_rate
            print_row(
                name, f"{seconds:.1f}", f"{seconds / stats_seconds:.1f}", f"{speed_ratio:.1f}", f"{megabytes:.0f}"
            )


def time_start_up(folder):
    pandas_seconds = run([sys.executable, "-c", "import pandas"], START_UP_RUNS).seconds
    for words in (["--help"], ["validate", folder / "one.upgn"]):
        seconds = run([UTTT, *words], START_UP_RUNS).seconds
        print(f"uttt {words[0]}: {seconds:.2f} s, which is {seconds / pandas_seconds:.2f} of the time to import pandas")


def measure_memory(folder, game_count):
    print(f"Peak MB on {MEMORY_TEST_COPIES * game_count:,} games, piped in:")
    files = shlex.join([str(folder / "games.upgn")] * MEMORY_TEST_COPIES)
    for command in ("stats -", "convert - --to parquet -o /dev/null"):
        cost = run(["sh", "-c", f"cat {files} | {shlex.quote(UTTT)} {command}"])
        print(f"  {command}: {cost.megabytes:.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="time only the rows that match this regular expression")
    arguments = parser.parse_args()

    folder = DATA / f"reading-{arguments.games}"
    compile_package()
    write_inputs(folder, arguments.games)
    time_commands(folder, arguments.games, arguments.runs, arguments.only)
    if re.search(arguments.only, "start-up"):
        time_start_up(folder)
    if re.search(arguments.only, "memory"):
        measure_memory(folder, arguments.games)
    OUTPUT_FILE.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
