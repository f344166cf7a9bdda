import io
import os
import shutil
import subprocess

import pytest
from fuzzing import (
    PIECES,
    archive_case,
    check_both_paths,
    check_reader,
    differential_case,
    reader_case,
    some_games,
    written,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, needs_kernel

from uttt_notation.bulk import pipeline
from uttt_notation.bulk.scan import Dialect
from uttt_notation.formats.text import Layout
from uttt_notation.options import Notes, Options
from uttt_notation.verdicts import Problem


@needs_kernel
def test_the_two_paths_agree_on_valid_mutated_and_messy_games():
    assert sum(map(differential_case, range(100))) > 80


@needs_kernel
@pytest.mark.parametrize("layout", [None, Layout()])
def test_a_chunk_may_end_at_any_byte(monkeypatch, layout):
    format = "text" if layout else "upgn"
    data = (
        written(some_games()[:3], format)
        + b"1. e5 e5 *\r\n"
        + written(some_games()[4:5], format).replace(b"\n", b"\r\n")
    )
    dialect, seen = Dialect("games", format, Options(), "grid", layout, False), set()
    for size in range(1, len(data) + 1):
        monkeypatch.setattr(pipeline, "CHUNK", size)
        parts = list(pipeline.numbered(pipeline.text_parts(io.BytesIO(data), dialect, None, [], 1), False))
        seen.add((sum(part.count for part in parts), *(bad.headline() for part in parts for bad in part.problems)))
    plain = list(dialect.records(io.BytesIO(data), Notes()))
    assert seen == {(len(plain), *(Problem.of(record, record.fault).headline() for record in plain if record.fault))}


@needs_kernel
def test_text_with_no_place_to_cut_is_streamed(monkeypatch):
    monkeypatch.setattr(pipeline, "LONGEST_CHUNK", 2000)
    monkeypatch.setattr(pipeline, "PLAIN_GAMES", 3)
    games = written(some_games(), "upgn")
    assert check_both_paths(games + games.replace(b" 9. ", b" a1 ").replace(b"\n", b"\r"), Options(), 1000)


def test_any_file_is_read_or_refused_and_what_is_read_round_trips():
    assert sum(map(bool, map(reader_case, range(600)))) > 200


def test_any_workbook_or_npz_is_read_or_refused():
    assert sum(map(bool, map(archive_case, range(300)))) > 50


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_run_of_awkward_pieces(data):
    assert check_reader(data) <= len(data)


def test_the_kernel_stays_inside_its_buffers(tmp_path):
    program, kernel = tmp_path / "fuzz", ROOT / "uttt_notation" / "kernel"
    sources = [path for path in kernel.glob("*.c") if path.name != "module.c"]
    flags = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", f"-I{kernel}"]
    (tmp_path / "probe.c").write_text("int main(void) { return 0; }")
    if (
        not shutil.which("cc")
        or subprocess.run(["cc", *flags, tmp_path / "probe.c", "-o", program], check=False).returncode
    ):
        pytest.skip("this needs a C compiler with AddressSanitizer")
    subprocess.run(["cc", *flags, ROOT / "tests" / "kernel_fuzz.c", *sources, "-lm", "-o", program], check=True)
    text = written(some_games(), "upgn") + written(some_games(), "text")
    done = subprocess.run(
        [program, os.environ.get("KERNEL_FUZZ_ROUNDS", "60000")], input=text, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    print(done.stdout.decode())
    assert int(done.stdout.split()[0]) > 5000
