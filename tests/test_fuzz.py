import os
import shutil
import subprocess

import pytest
from fuzzing import PIECES, archive_case, check_reader, differential_case, outcome, reader_case, some_games, written
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from uttt_notation.kernel.network import packed_shipped_weights
from uttt_notation.referee.read_settings import ReadSettings


@pytest.mark.parametrize("first", [0, 60])
def test_grammar_and_tokeniser_agree_on_valid_mutated_and_messy_games(first):
    assert sum(map(differential_case, range(first, first + 60))) > 150


@pytest.mark.parametrize("format", ["upgn", "text", "json", "csv"])
def test_a_block_may_end_at_any_byte(format):
    games = [some_games()[number] for number in (4, 8, 20)]
    text = written(games, format).decode().replace("\n", "\r\n").replace(games[1].moves[2], games[1].moves[1], 1)
    whole = outcome(text, ReadSettings())
    assert [row["valid"] for row in whole["verdicts"]].count(False) >= 1 < len(whole["verdicts"])
    assert [size for size in range(4, 150) if outcome(text, ReadSettings(), size) != whole] == []


def test_any_file_is_read_or_refused_and_what_is_read_round_trips():
    assert sum(map(bool, map(reader_case, range(200)))) > 60


@pytest.mark.release
def test_many_more_files():
    assert sum(map(differential_case, range(1000, 1500))) > 1200
    assert sum(map(bool, map(reader_case, range(1000, 2000)))) > 300


def test_any_workbook_or_npz_is_read_or_refused():
    assert sum(map(bool, map(archive_case, range(300)))) > 50


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_run_of_awkward_pieces(data):
    assert check_reader(data) <= len(data)


@pytest.mark.release
def test_the_kernel_stays_inside_its_buffers(tmp_path):
    program, kernel = tmp_path / "fuzz", ROOT / "uttt_notation/kernel/src"
    (tmp_path / "kernel.c").write_text("".join(f'#include "{path.name}"\n' for path in sorted(kernel.glob("*.c"))))
    flags = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", f"-I{kernel}"]
    (tmp_path / "probe.c").write_text("int main(void) { return 0; }")
    if (
        not shutil.which("cc")
        or subprocess.run(["cc", *flags, tmp_path / "probe.c", "-o", program], check=False).returncode
    ):
        pytest.skip("this needs a C compiler with AddressSanitizer")
    subprocess.run(["cc", *flags, f"-I{tmp_path}", ROOT / "tests/kernel_fuzz.c", "-lm", "-o", program], check=True)
    text = b"".join(written(some_games(), format) for format in ("upgn", "upgn", "text", "ugn", "jsonl", "csv"))
    packed_shipped_weights().tofile(weights := tmp_path / "weights")
    rounds = os.environ.get("KERNEL_FUZZ_ROUNDS", "60000")
    done = subprocess.run([program, rounds, weights], input=text, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    print(done.stdout.decode())
    assert int(done.stdout.split()[0]) > 1000
