"""Mutates valid files at random, and checks the properties that must be true of any input at all.

formats/test_fuzzing.py runs the checks briefly. To run them for longer:

    python tests/fuzzing.py SECONDS [SEED]
"""

import io
import os
import random
import re
import sys
import tempfile
import time
import warnings
import zipfile
from dataclasses import asdict, replace
from datetime import date
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import openpyxl
from support import SOME_RULES, random_game

import uttt_notation as uttt
from uttt_notation.api.game import games_to_batch
from uttt_notation.basics.notes import Notes
from uttt_notation.files import input_file, text_stream
from uttt_notation.formats import FORMATS
from uttt_notation.formats.source import Source, text_input
from uttt_notation.notations.moves import NOTATIONS
from uttt_notation.pipeline.chunks import source_chunks
from uttt_notation.pipeline.validation import detach_batch, validate_chunks
from uttt_notation.pipeline.verdicts import verdict_rows
from uttt_notation.pipeline.writer import GameWriter
from uttt_notation.referee.read_settings import ReadSettings
from uttt_notation.referee.validation_result import ValidationSummary

# Bytes that mean something in some format. Mutations insert them.
PIECES = [
    *(bytes([byte]) for byte in b'{}()[]"\\;%*#+!?$,.:-/ \t\r\n\0\x1a\xff\xc3X019e'),
    b"\n\n", b"\r\n", b"--", b" -- ", b" 1-0 ", b" 0-1", b"1/2-1/2", b" 1. ", b"1...", b" e5 ", b" 5-3 ", b" 4,4 ",
    b" {c} ", b"{a\nb}", b'\n[X "a"]\n', b'\n\n[Event "e"]\n', b'[Variant "lose-turn"]\n', b'[First "O"]\n',
    b'[Result "1-0"]\n', b'[Winner "O"]\n', b'[Date "2024-01-31"]\n', b'[Notation "index"]\n', b'[x "b"]\n',
    b"\nRound 2\n", b"\nX: Ada\n", b"\nWinner: O\n", b"null", b"1e999", b'"moves":', b"99999999999999999999",
    b" X wins", b"\nDraw\n", b" (1-0)", b"(2) ", b"1.) ", b"\n0: ", b"\n[X 'a']\n", b'[Date: "?"]\n', b"===", b" Xe5",
    b"!", b"?!", b" $3 ", b" (e5) ", b" (1. a1 (1. e5 d6) a3) ", b" ; c\n", b'[FEN "9/9/9/9/4X4/9/9/9/9 O 5"]\n',
    b" 0-0", b" (oops) ", b" +- ", b"|", b" . ", b" X12 ", b"'", b"True", b"03-May", b"Ada v Ben\n", b"\n---+---\n",
    "±".encode(), "½-½".encode(), "é“–\ufeff\u00a0".encode(), "²".encode(), "\u2028".encode(), "\ufeff".encode(),
]  # fmt: skip

# Values that replace one value in a workbook's XML or in an array's header.
VALUES = [
    b"", b"0", b"1", b"2", b"-1", b"81", b"1e999", b"nan", b"99999999999", b"1048576", b"XFD1", b"A1048576", b"b", b"d",
    b"e", b"n", b"s", b"u1", b"f2", b"f8", b"u8", b"5-3", b"e5", b"moves", b"1-0", b"{", b"&#10;", b"\x7f", b"\xff",
]  # fmt: skip

COMMENTS = [" {[%clk 0:02:58]}", " {}", " {é " + "long [x] %y " * 9 + "} {two}", "!? $14"]


def mutate(data, rng, changes):
    """Return the bytes with that many random insertions, deletions and replacements."""
    data = bytearray(data)
    for _ in range(changes):
        offset = rng.randrange(len(data) + 1)
        copy_from = rng.randrange(len(data) + 1)
        if rng.random() < 0.5:  # move to the edge of a word or a line, where most bugs are
            offset = data.find(rng.choice([b" ", b"\n", b"\n["]), offset) + rng.randrange(2)
        offset = max(offset, 0)
        choices = [rng.choice(PIECES), rng.choice(PIECES), b"", data[copy_from : copy_from + rng.randrange(12)]]
        replacement = rng.choice(choices)
        data[offset : offset + rng.choice([0, 0, 1, 3])] = replacement
    return bytes(data)


def export_games(games, format, notation=None):
    """Return the bytes of the games in a format."""
    GameWriter(FORMATS[format], notation, Notes()).write([games_to_batch(games)], stream := io.BytesIO())
    return stream.getvalue()


@cache
def seed_games():
    """Return 36 games with a variety of rules, tags, comments and variations."""
    games = []
    for seed in range(36):
        rules = SOME_RULES[seed % 12]
        tags = {"Event": 'Zoë "Z" \\', "X": "?" if seed % 2 else "Ada", "Mood": "fine"}
        game = random_game(rules, seed, None if seed % 4 else seed, first="XO"[seed % 5 == 0], tags=tags)
        text = re.sub(r"( [3-6]\. \S+)", r"\1" + COMMENTS[seed // 3 % 4], str(game), count=seed % 3)
        if seed % 6 == 5:
            text = re.sub(r"\n1\. (\S+)", r"\n1. \1 (1. \1 {same} (1. \1?))", text)
        games += uttt.loads(text if seed % 8 else text.replace("*", "0-1"))
    return games


@cache
def clean_prefix(format, notation=None):
    """Return enough tidy games, as bytes, for a reader to detect their notation."""
    return export_games([random_game(seed=seed) for seed in range(2)], format, notation)


def read_in_blocks(text, options, block):
    """Read the text as a file is read, but `block` bytes at a time. Return the result of each chunk."""
    with (
        patch.object(input_file, "HEAD_BYTES", block),
        patch.multiple(text_stream, HEAD_BYTES=block, BLOCK_BYTES=block),
    ):
        source = Source(text_input(text), replace(options, encoding="utf-8"))
        source.head = re.sub("\r\n?", "\n", text).replace("\0", "\ufffd")
        source.input.head = b"text"
        return list(validate_chunks(source_chunks(source), options, detach_batch))


def reading_outcome(text, options, block=1 << 20):
    """Return everything observable about reading the text: verdicts, errors, notes, counts and exported games."""
    results = read_in_blocks(text, options, block)
    summary = ValidationSummary()
    for result in results:
        summary.add(result.summary)
    batches = [result.value for result in results if result.value is not None]
    GameWriter(FORMATS["upgn"], None, Notes()).write(batches, stream := io.BytesIO())
    problems = [
        (asdict(problem.error) | {"offset": 0}, problem.excerpt(), problem.offender, problem.is_kept)
        for result in results
        for problem in result.problems
    ]
    return {
        "verdicts": [row for result in results for row in verdict_rows(result)],
        "problems": problems,
        "errors": [str(error) for result in results for error in result.errors],
        "notes": {note.key for result in results for note in result.notes},
        "summary": summary,
        "games": stream.getvalue(),
    }


def check_grammar_agrees(data, options, block):
    """Assert that the kernel's tokeniser, at this block size, agrees with the grammar. Count the valid games."""
    text = data.decode(errors="replace")
    with patch.dict(os.environ, UTTT_PLAIN="1"):
        by_grammar = reading_outcome(text, options)
    by_kernel = reading_outcome(text, options, block)
    for key in by_grammar:
        assert by_grammar[key] == by_kernel[key], (key, options, block, data)
    return sum(row["valid"] for row in by_kernel["verdicts"])


def check_round_trip(games):
    """Assert that the games are written the same after being written and read again."""
    for format in ("upgn", "jsonl") if games else ():
        text = export_games(games, format)
        assert export_games(uttt.loads(text.decode(), format=format), format) == text, text


def fuzz_tokeniser(seed):
    """Compare the tokeniser with the grammar on one mutated file. Return how many of its games are valid."""
    rng = random.Random(seed)
    format = rng.choice(["upgn", "upgn", "upgn", "ugn", "text", "text", "csv"])
    notation = rng.choice(["grid"] * 14 + list(NOTATIONS))
    games = rng.sample(seed_games(), 4)
    head, tail = clean_prefix(format, notation), export_games(games, format, notation)
    if format == "text" and rng.random() < 0.5:
        tail = b"".join(
            re.sub(rb"\s+", b" ", export_games([game], "upgn", notation).partition(b"\n\n")[2]) + b"\n"
            for game in games
        )
    elif format == "text" and rng.random() < 0.5:
        head, tail = (lines.replace(b"\n", b"\n\n").replace(b" ", b"\n") for lines in (head, tail))
    elif format == "csv":
        head = b""
    if rng.random() < 0.3:
        tail = tail.replace(b"\n\n", b"\n")
    data = head + mutate(tail, rng, rng.choice([0, 1, 2, 4, 12]))
    options = ReadSettings.from_text(
        rules=rng.choice([None, None, "lose-turn", "open-boards"]),
        first=rng.choice([None, None, "O"]),
        tags=rng.choice([{}, {"X": "given", "Site": "here"}]),
        notation=rng.choice([None, None, notation]),
        on_illegal=rng.choice(["skip", "skip", "forfeit"]),
    )
    return check_grammar_agrees(
        data.replace(b"\n", b"\r\n") if rng.random() < 0.2 else data,
        options,
        rng.choice([40, 333, 1000, 1 << 20]) + seed % 97,
    )


@cache
def seed_files():
    """Return a small valid file, as bytes, for each format and for many detected layouts."""
    games = [*seed_games()[:4], *uttt.loads("1. e5! {a} d6 (1... d5 $9 (1... f5)) 2. b8 ; c\n*")]
    files = [export_games(games, name) for name, format in FORMATS.items() if format.write]
    field = ",".join("1" + "0" * 80)
    game = random_game(seed=3, plies=14)
    pairs = [divmod(int(move), 9) for move in export_games([game], "text", "index").split()[:14]]
    cells = ["."] * 81
    boards = []
    for ply, (board, cell) in enumerate(pairs):
        cells[board // 3 * 27 + cell // 3 * 9 + board % 3 * 3 + cell % 3] = f"{'XO'[ply % 2]}{ply + 1}"
        boards.append("".join(cell[0] for cell in cells))
    rows = [cells[start : start + 9] for start in range(0, 81, 9)]
    detected_layouts = [
        "Ada v Ben\n" + "\n".join(" | ".join(row) for row in rows) + "\nWinner: Ben\n",
        "X,Ada\n" + "\n".join(",".join(row).replace(".", "") for row in rows),
        "\n".join(boards),
        "board,winner\n" + "".join(f"{board},2\n" for board in boards),
        f"{{'p1': 'Ada', 'p2': 'Ben', 'log': {pairs}, 'won': 1, 'ranked': True}}\n" * 3,
        "".join(f'{{"g": 7, "who": {ply % 2}, "a": {9 * a + b}}}\n' for ply, (a, b) in enumerate(pairs)),
        ",0,1,2,3,4,5\n" + "".join(f"{row},{','.join(game.moves[:6])}\n" for row in range(3)),
        "Match;Who went first;Moves;Moves continued\nAda v Ben Marsh;Ben;e5 d6;b8 e4\n",
        ("".join(f"{a + 1}{b + 1}" for a, b in pairs) + " 1\n") * 3,
    ]
    return [
        *files,
        *map(str.encode, detected_layouts),
        f"settings player_names a,b\nupdate game field {field}\nplace_move 1 0\n".encode(),
        b'{"frames": [{"agentId": 0, "stdout": "4 4"}, {"agentId": 1}], "scores": [0, -1], "agents": [{}]}',
        b'[{"players": ["a", "b"], "moves": [{"row": 4, "col": 4, "eval": 1}]}, [[4, 4], [3, 3]]]',
        b"X;Ada\nNo.;X;O\n1;5-5;5-1\n2;1-5;\nWinner;Ada\n",
        b"game,ply,board,cell\n1,1,4,4\n1,2,4,0\n",
        b"X: Ada\nO: Ben\n1) e5 d6\n2) b8\nWinner: O\n\n1) a1\n",
    ]


def fuzz_reader(seed):
    """Run `check_reader` on one mutated seed file, and return its result."""
    rng = random.Random(seed)
    data = mutate(rng.choice(seed_files()), rng, rng.choice([1, 2, 5, 20]))
    return check_reader(data, rng.choice(["skip", "truncate"]))


@cache
def seed_archives():
    """Return some workbooks and npz files, each as a dict of its members' bytes."""
    book, files = openpyxl.Workbook(), [io.BytesIO() for _ in range(3)]
    for row in (["X", "Date", "moves"], ["Ada", date(2024, 1, 31), "e5 d6 b8"], ["=1+1", 1.5, "a1"]):
        book.active.append(row)
    paper = book.create_sheet()
    for row in (["X:", "Ada"], ["No.", "X", "O"], [1, "e5", "d6"], [2, "b8", date(2024, 5, 3)], ["Winner:", "O"]):
        paper.append(row)
    book.save(files[0])
    np.savez(files[1], moves=[[4, 4], [4, 0], [0, 1]], result=1, evals=[0.5, -0.25, np.nan])
    np.savez(files[2], moves=np.array([[40, 36, 1], [0, 1, -1]], np.int8), results=[0, 3])
    archives = map(zipfile.ZipFile, files)
    return [{name: archive.read(name) for name in archive.namelist() if "docProps" not in name} for archive in archives]


def fuzz_archive(seed):
    """Run `check_reader` on one mutated workbook or npz file, and return its result.

    A checksum would reject nearly any change to the whole file, so usually one member is changed and packed again.
    """
    rng = random.Random(seed)
    members = dict(rng.choice(seed_archives()))
    weights = {name: 4 if "sheets/" in name else 1 for name in members if "theme" not in name}
    name = rng.choice([name for name, weight in weights.items() for _ in range(weight)])
    if rng.random() < 0.5:
        members[name] = mutate(members[name], rng, rng.choice([0, 1, 2, 5]))
    else:  # a value alone, which leaves the XML or the array's header well-formed
        values = list(re.finditer(rb'(?<=>)[^<>]+(?=</)|(?<==")[^"]{1,9}(?=")|[iuf][1248]|[0-9]+|\0', members[name]))
        value = rng.choice(values)
        members[name] = members[name][: value.start()] + rng.choice(VALUES) + members[name][value.end() :]
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return check_reader(mutate(stream.getvalue(), rng, rng.choice([0, 0, 0, 0, 1])))


def check_reader(data, on_illegal="skip"):
    """Assert that the bytes are read or refused with a ReadError, and that what is read round-trips.

    Returns the number of games read.
    """
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", uttt.ReadWarning)
        path = Path(folder, "games")
        path.write_bytes(data)
        try:
            games = list(uttt.read(path, on_illegal=on_illegal))
        except uttt.ReadError:
            return 0
        check_round_trip(games)
    return len(games)


if __name__ == "__main__":
    deadline = time.monotonic() + float(sys.argv[1])
    seed = first_seed = int(sys.argv[2]) if sys.argv[2:] else 1_000_000
    failures = 0
    slowest = 0.0
    while time.monotonic() < deadline:
        for case in (fuzz_tokeniser, fuzz_archive, *[fuzz_reader] * 3):
            seed += 1
            started = time.monotonic()
            try:
                case(seed)
            except Exception as error:
                failures += 1
                print(f"{case.__name__}({seed}): {type(error).__name__}: {error!s:.150}", flush=True)
            slowest = max(slowest, time.monotonic() - started)
    print(f"{seed - first_seed:,} inputs, {failures} failures, the slowest {slowest:.1f} s")
    sys.exit(bool(failures))
