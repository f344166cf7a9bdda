"""What a game costs to read and write in each format: CPU time net of start-up, beside tidy UPGN in the same run.

    python benchmarks/formats.py [--games 200000] [--runs 3] [--only PATTERN] [--against OTHER_UTTT]

The inputs are made once, in benchmarks/data (about 2 GB for 200,000 games).
"""

import argparse
import re
import sys
from concurrent.futures import ProcessPoolExecutor

from same_games import FEW_GAMES, write_all
from timing import DATA, UTTT, compile_package, run

READ = {
    "tidy UPGN": ["games.upgn"],
    "`White` and `Black` tags": ["white.pgn"],
    "glyphs": ["glyphs.upgn"],
    "variations": ["variations.upgn"],
    "start positions": ["starts.upgn"],
    "the output of `analyse`": ["analysed.upgn"],
    "UTN": ["games.utn"],
    "UGN": ["games.ugn"],
    "text, a game a line": ["games.txt"],
    "text, a move a line": ["lines.txt"],
    "JSON Lines": ["games.jsonl"],
    "JSON Lines, moves as `[row, col]`": ["pairs.jsonl"],
    "JSON": ["games.json"],
    "CSV, a game a row": ["games.csv"],
    "CSV, a move a row": ["moves.csv"],
    "npz": ["games.npz"],
    "Parquet": ["games.parquet"],
    "Parquet with `--tag`": ["games.parquet", "--tag", "Arena=north"],
    "a folder of one-game files": ["files"],
    "every game kept by `--on-illegal forfeit`": ["illegal.upgn", "--on-illegal", "forfeit"],
}
WRITTEN = ("upgn", "utn", "jsonl", "csv", "parquet")
COUNT_GAMES = "import sys, uttt_notation as uttt; print(sum(1 for _ in uttt.read(sys.argv[1])))"


class Costs:
    def __init__(self, games, runs):
        self.games, self.runs, self.folder = games, runs, DATA / f"formats-{games}"
        self._starts = {}

    def of(self, before, name, *after):
        """Microseconds of CPU a game, less what the same command takes on a few games, and the peak memory."""
        if before not in self._starts:
            self._starts[before] = run([*before, self.folder / "start.upgn", *after], 2 * self.runs).cpu_seconds
        took = run([*before, self.folder / name, *after], self.runs, allowed=(0, 1))
        games = min(self.games, FEW_GAMES) if name in ("files", "illegal.upgn") else self.games
        return 1e6 * (took.cpu_seconds - self._starts[before]) / games, took.megabytes


def print_table(heading, rows, only):
    """Each row is a function that gives a cost. The first is what the others are measured by."""
    print(f"\n| {heading} | µs a game | times the first row | peak MB |\n|---|---|---|---|")
    base = None
    for name, measure in rows.items():
        if base is None or re.search(only, f"{heading} {name}"):
            cost, megabytes = measure()
            base = base or cost
            print(f"| {name} | {cost:.1f} | {cost / base:.1f} | {megabytes:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="time only the rows that match this")
    parser.add_argument("--against", help="another release's uttt command, to time on tidy UPGN")
    arguments = parser.parse_args()
    costs = Costs(arguments.games, arguments.runs)
    compile_package()
    with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from its parent's
        pool.submit(write_all, costs.folder, arguments.games).result()

    reading = {name: lambda words=words: costs.of((UTTT, "stats"), *words) for name, words in READ.items()}
    reading["tidy UPGN through `uttt.read`"] = lambda: costs.of((sys.executable, "-c", COUNT_GAMES), "games.upgn")
    if arguments.against:
        reading["tidy UPGN, the other release"] = lambda: costs.of((arguments.against, "stats"), "games.upgn")
    print_table("`stats` on", reading, arguments.only)

    def converting(format):
        return lambda: costs.of((UTTT, "convert", "--to", format, "-o", DATA / "out"), "games.upgn")

    print_table("`convert` to", {format: converting(format) for format in WRITTEN}, arguments.only)


if __name__ == "__main__":
    main()
