"""Times whole `uttt` processes on a large file, beside a Rust chess reader and grep in the same run.

    python benchmarks/reading.py [--games 2000000] [--runs 3] [--only WORD]

The inputs are made once, in benchmarks/data (about 3 GB for two million games).
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
UTTT = str(Path(sys.executable).with_name("uttt"))


def run(command, runs, allowed=(0,)):
    """The best wall time in seconds, and the peak memory in MB."""
    times, peak = [], 0
    for _ in range(runs):
        with (HERE / "data" / "output").open("wb") as sink:
            started = time.perf_counter()
            process = subprocess.Popen([str(word) for word in command], stdout=sink, stderr=sink)
            _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - started)
        assert os.waitstatus_to_exitcode(status) in allowed, (HERE / "data" / "output").read_text()[-2000:]
        peak = max(peak, usage.ru_maxrss / 1000)
    return min(times), peak


def each_game(path):
    with path.open("rb") as file:
        lines = []
        for line in file:
            if line.startswith(b"[Event ") and lines:
                yield b"".join(lines)
                lines = []
            lines.append(line)
        yield b"".join(lines)


def make_inputs(folder, games):
    """Random games with seven tags; the same with 1% bad; the first half; and an eighth with a clock on each move."""
    if (folder / "done").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    uttt = partial(run, runs=1)
    uttt([UTTT, "generate", "--games", games, "--seed", 1, "-o", folder / "bare.upgn"])
    tags = ["--tag", "Site=local", "--tag", "Date=2026.01.01"]
    uttt([UTTT, "convert", folder / "bare.upgn", *tags, "-o", folder / "games.upgn"])
    (folder / "bare.upgn").unlink()
    for name in ("games.txt", "games.parquet"):
        uttt([UTTT, "convert", folder / "games.upgn", "-o", folder / name])
    chance = random.Random(1)
    with (
        (folder / "bad.upgn").open("wb") as bad,
        (folder / "half.upgn").open("wb") as half,
        (folder / "clocks.upgn").open("wb") as clocks,
    ):
        for number, game in enumerate(each_game(folder / "games.upgn")):
            bad.write(re.sub(rb"( 12\. )(..) (..)", rb"\1\3 \3", game) if number % 100 == 0 else game)
            if number < games // 2:
                x, o = chance.sample(range(20), 2)
                half.write(game.replace(b'X "random', b'X "bot-%d' % x).replace(b'O "random', b'O "bot-%d' % o))
            if number < games // 8:
                clocks.write(re.sub(rb"\b([a-i][1-9])\b", rb"\1 {[%clk 0:02:58]}", game))
            if number == 0:
                (folder / "one.upgn").write_bytes(game)
    (folder / "done").touch()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="time only the rows that match this, and no peer")
    arguments = parser.parse_args()
    games, folder = arguments.games, HERE / "data" / str(arguments.games)
    # An installed package has its bytecode; a checkout may not.
    subprocess.run(
        [sys.executable, "-m", "compileall", "-q", HERE.parent / "uttt_notation", HERE.parent / "cli"], check=True
    )
    make_inputs(folder, games)
    big, half, out = folder / "games.upgn", folder / "half.upgn", folder / "out"
    peers = [sys.executable, HERE / "peers.py"]
    plies = int(subprocess.check_output([*peers, "plies", folder / "games.parquet"]))
    print(f"{games:,} games, {plies:,} plies, {big.stat().st_size / 1e6:.0f} MB, {os.cpu_count()} cores\n")

    rust = float("nan")
    if not arguments.only:
        subprocess.run([*peers, "prepare", folder], check=True)
        seconds = run([*peers, "rust", folder, games], 1)[0]
        rust = int((HERE / "data" / "output").read_text()) / seconds
        print(f"Rust chess reader: {rust / 1e6:.1f} million plies a second\n")
    jobs = {
        "validate": [big],
        "validate, 1% bad": [folder / "bad.upgn"],
        "validate, bare text": [folder / "games.txt"],
        "validate, Parquet": [folder / "games.parquet"],
        "stats": [big],
        "convert, to UPGN": [big, "--to", "upgn", "-o", out],
        "convert, to text": [big, "--to", "text", "-o", out],
        "convert, to Parquet": [big, "--to", "parquet", "-o", out],
        "report": [big, "-o", out],
    }
    print("| command | seconds | million plies a second | times the Rust reader | peak MB |\n|---|---|---|---|---|")
    took = {}
    for name, words in jobs.items():
        if re.search(arguments.only, name):
            took[name], peak = run(
                [UTTT, name.split(",")[0], *words], 1 if name == "report" else arguments.runs, (0, 1)
            )
            rate = plies / took[name]
            print(f"| {name} | {took[name]:.2f} | {rate / 1e6:.0f} | {rate / rust:.1f} | {peak:.0f} |", flush=True)

    if "validate" in took:
        start = run([UTTT, "validate", folder / "one.upgn"], 10)[0]
        grep = run(["grep", "-F", "-c", "[Event ", big], arguments.runs)[0]
        print(
            f"\ngrep -F -c: {grep:.2f} s; "
            f"validate net of start-up takes {(took['validate'] - start) / grep:.1f} times that"
        )
        clocks = folder / "clocks.upgn"
        share = (
            clocks.stat().st_size
            / run([UTTT, "validate", clocks], arguments.runs)[0]
            * took["validate"]
            / big.stat().st_size
        )
        print(f"With a clock on every move, validate keeps {share:.0%} of its bytes a second")
        pandas = run([sys.executable, "-c", "import pandas"], 10)[0]
        for name, seconds in (("uttt --help", run([UTTT, "--help"], 10)[0]), ("validate, one game", start)):
            print(f"{name}: {seconds:.2f} s, {seconds / pandas:.2f} of importing pandas")
        print(f"A cached numba function that does nothing: {run([*peers, 'numba'], 3)[0]:.2f} s")

    if re.search(arguments.only, "explore"):
        print(f"\n| on {games // 2:,} games of 20 players | seconds | times stats | peak MB |\n|---|---|---|---|")
        base = None
        for words in (
            ["stats"],
            ["explore", "--moves", "e5 d6"],
            ["ratings"],
            ["select", "--player", "bot-1", "-o", out],
            ["select", "--unique", "-o", out],
        ):
            seconds, peak = run([UTTT, words[0], half, *words[1:]], arguments.runs)
            base = base or seconds
            print(
                f"| {' '.join(word for word in words if word not in ('-o', out))} "
                f"| {seconds:.2f} | {seconds / base:.1f} | {peak:.0f} |",
                flush=True,
            )

    if re.search(arguments.only, "memory"):
        print(f"\nPeak MB on {10 * games:,} games, piped in:")
        for words in ("validate -", "stats -", "convert - --to parquet -o /dev/null"):
            pipe = f"cat {shlex.join([str(big)] * 10)} | {shlex.quote(UTTT)} {words}"
            print(f"  {words}: {run(['sh', '-c', pipe], 1)[1]:.0f}", flush=True)
    out.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
