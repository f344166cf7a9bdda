"""Checks the two claims of docs/limits.md, with `uttt` limited to 1 GB of memory.

    python benchmarks/limits.py [refusals] [growth]

refusals: hostile input is refused quickly, with a message.
growth:   below the limits, time and memory grow no faster than the input does.

A child's peak memory starts from its parent's. So this process stays small: it makes inputs only when they are needed,
and makes the costly ones in other processes.
"""

import gzip
import io
import resource
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from markdown_table import print_heading, print_row
from timing import LAST_OUTPUT, UTTT, run

MIB = 1 << 20
MEMORY_LIMIT = 10**9
FAST_FORMATS = ("upgn", "utn", "ugn", "text", "jsonl", "json", "csv", "parquet")


def run_with_memory_limit(*words, exit_codes=(0,)):
    limit_memory = partial(resource.setrlimit, resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    return run([UTTT, *words], exit_codes=exit_codes, preexec_fn=limit_memory)


def gzip_bomb(start, filler):
    """Return a small gzip file that unpacks to `start`, followed by about 4 GB of `filler`."""
    return gzip.compress(start) + gzip.compress(filler * (4 * MIB // len(filler))) * 1000


def zip_bomb(member_name):
    """Return a small zip file whose one member unpacks to about 1 GB of zeros."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member_name, "w") as member,
    ):
        for _ in range(1000):
            member.write(bytes(MIB))
    return stream.getvalue()


def parquet_bomb():
    """Return a small Parquet file in which 9,000 games share one name of a megabyte."""
    script = """
import sys, pyarrow as pa, pyarrow.parquet as pq
names = pa.DictionaryArray.from_arrays(pa.array([0] * 9000), ["a" * 10**6])
pq.write_table(pa.table({"X": names, "moves": ["e5"] * 9000}), sys.stdout.buffer, dictionary_pagesize_limit=1 << 24)
"""
    return subprocess.check_output([sys.executable, "-c", script])


# For each hostile input, a function that returns its bytes.
HOSTILE_INPUTS = {
    "an endless line (4 GB, gzip)": lambda: gzip_bomb(b'[X "a"]\n1. ', b"a"),
    "an endless line of moves": lambda: gzip_bomb(b"", b"e5 "),
    "an endless comment": lambda: gzip_bomb(b'[X "a"]\n1. e5 {', b"word\n"),
    "4 GB of blank lines": lambda: gzip_bomb(b"", b"\n"),
    "4 GB of prose": lambda: gzip_bomb(b"", b"no game here\n"),
    "4 GB of one game's moves": lambda: gzip_bomb(b'[X "a"]\n', b"e5 d6\n"),
    "4 GB of one move per line": lambda: gzip_bomb(b"", b"e5\n"),
    "4 GB of one game's CSV rows": lambda: gzip_bomb(b"game,move\n", b"1,e5\n"),
    "4 GB of one board": lambda: gzip_bomb(b"", b"X" + b"." * 80 + b"\n"),
    "4 GB of one drawn grid": lambda: gzip_bomb(b"", b"X . . . . . . . .\n" + b". . . . . . . . .\n" * 8 + b"\n"),
    "4 GB of one game's JSON rows": lambda: gzip_bomb(b"", b'{"game": 1, "move": "e5"}\n'),
    "a Python literal of 15 MiB": lambda: b"{'moves': [" + b"(4, 4), " * 2 * MIB + b"]}",
    "a Python literal a million deep": lambda: b"{'moves': " + b"(" * 10**6 + b"}",
    "an endless JSON string": lambda: gzip_bomb(b'{"moves": ["', b"a"),
    "an endless CSV row": lambda: gzip_bomb(b"X,moves\n", b","),
    "a million `(`": lambda: b'[X "a"]\n1. e5 ' + b"(" * 10**6,
    "15 MiB of `(`": lambda: b'[X "a"]\n1. e5 ' + b"(" * 15 * MIB,
    "a million nested variations": lambda: b'[X "a"]\n1. e5 ' + b"(e5 " * 10**6,
    "a million `[` in JSON": lambda: b"[" * 10**6,
    "15 MiB of empty JSON arrays": lambda: b'{"moves": [' + b"[]," * 5 * MIB + b"[]]}",
    "a workbook that unpacks to 1 GB": lambda: zip_bomb("xl/sharedStrings.xml"),
    "an npz that unpacks to 1 GB": lambda: zip_bomb("moves.npy"),
    "a Parquet file that repeats a 1 MB name": parquet_bomb,
    "a pattern that backtracks exponentially": lambda: b"played " + b"e" * 5000 + b"!",
    "4 GB of one game's pattern matches": lambda: gzip_bomb(b"", b"played e5\n"),
}
# The hostile inputs that are read with --pattern.
HOSTILE_PATTERNS = {
    "a pattern that backtracks exponentially": r"played (?P<move>(e|ee)+)$",
    "4 GB of one game's pattern matches": r"played (?P<move>\S+)",
}


def measure_refusals(path):
    print_heading("input", "seconds", "peak MB", "message")
    for name, make_input in HOSTILE_INPUTS.items():
        path.write_bytes(make_input())
        flags = ["--pattern", HOSTILE_PATTERNS[name]] if name in HOSTILE_PATTERNS else []
        cost = run_with_memory_limit("validate", path, *flags, exit_codes=(1, 2))
        output_lines = LAST_OUTPUT.read_text(errors="replace").splitlines()
        error_line = next(line for line in output_lines if not line.startswith("note"))
        _, _, message = error_line.partition(path.name)
        print_row(name, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}", message[:90])


# Each of the next three functions returns an "input writer": a function that takes a path and a size.


def generated_games(format_name):
    return lambda path, size: run_with_memory_limit("generate", "--games", size, "--to", format_name, "-o", path)


def text_input(make_text):
    return lambda path, size: path.write_text(make_text(size))


def scripted_input(script):
    """The script runs in a process of its own, and must write `games` to `file`."""
    preamble = """
import sys, uttt_notation as uttt
file = open(sys.argv[1], "wb")
games = list(uttt.generate(int(sys.argv[2])))
"""
    return lambda path, size: subprocess.run([sys.executable, "-c", preamble + script, path, str(size)], check=True)


XLSX_SCRIPT = """
import openpyxl
book = openpyxl.Workbook()
book.active.append(["moves"])
for game in games:
    book.active.append([" ".join(game.moves)])
book.save(file)
"""
NPZ_SCRIPT = """
import numpy
rows = uttt.plies(games).pivot(index="game", columns="ply", values="index")
numpy.savez(file, moves=rows.fillna(-1).to_numpy(int))
"""
CODINGAME_REPLAY = '{"frames": [{"agentId": 0, "stdout": "4 4"}, {"agentId": 1, "stdout": "3 3"}], "scores": [1, 0]}\n'
RIDDLES_LOG = f"settings player_names a,b\nupdate game field {','.join('0' * 81)}\nplace_move 4 4\n"


def games_among_players(player_count):
    """Return UPGN in which each player has three games as X, against opponents that are spread over the field."""
    games = []
    for x_player in range(player_count):
        for step in (1, 7, 31):
            o_player = (x_player * step + 1) % player_count
            result = ("1-0", "0-1", "1/2-1/2")[(x_player + o_player) % 3]
            games.append(f'[X "p{x_player}"]\n[O "p{o_player}"]\n\n1. e5 {result}\n\n')
    return "".join(games)


# For each input: its smaller size, its writer, and the command that reads it.
GROWING_INPUTS = {
    **{f"{name} games": (20_000, generated_games(name), "validate") for name in FAST_FORMATS},
    "openspiel games": (300, generated_games("openspiel"), "validate"),
    "games as positions": (50, generated_games("positions"), "validate"),
    "xlsx games": (300, scripted_input(XLSX_SCRIPT), "validate"),
    "npz games": (300, scripted_input(NPZ_SCRIPT), "validate"),
    "codingame replays": (1000, text_input(lambda size: CODINGAME_REPLAY * size), "validate"),
    "riddles logs": (300, text_input(lambda size: RIDDLES_LOG * size), "validate"),
    "tiny games on one line": (3000, text_input(lambda size: '[X "a"] 1. e5 * ' * size), "validate"),
    "words in one comment": (300_000, text_input(lambda size: '[X "a"]\n1. e5 {' + "word " * size + "} *"), "select"),
    "tags in one game": (5000, text_input(lambda size: "".join(f'[T{n} "v"]\n' for n in range(size))), "select"),
    "players, for `ratings`": (10_000, text_input(games_among_players), "ratings"),
    "players, for `report`": (10_000, text_input(games_among_players), "report"),
}


def measure_growth(path):
    print_heading("input", "size", "seconds", "peak MB", "seconds at ten times the size", "peak MB")
    for name, (size, write_input, command) in GROWING_INPUTS.items():
        flags = ["-o", f"{path}.html"] if command == "report" else []
        cells = []
        for factor in (1, 10):
            write_input(path, size * factor)
            cost = run_with_memory_limit(command, path, *flags)
            cells += [f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"]
        print_row(name, f"{size:,}", *cells)


def main():
    benchmarks = {"growth": measure_growth, "refusals": measure_refusals}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or benchmarks:
            benchmarks[name](Path(folder, "input"))


if __name__ == "__main__":
    main()
