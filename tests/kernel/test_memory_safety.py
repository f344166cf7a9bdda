"""Builds tests/kernel_fuzz.c with AddressSanitizer and runs it, to find invalid memory accesses."""

import os
import shutil
import subprocess

import pytest
from fuzzing import (
    export_games,
    seed_games,
)
from support import ROOT

from uttt_notation.kernel.network import packed_shipped_weights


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
    text = b"".join(export_games(seed_games(), format) for format in ("upgn", "upgn", "text", "ugn", "jsonl", "csv"))
    packed_shipped_weights().tofile(weights := tmp_path / "weights")
    rounds = os.environ.get("KERNEL_FUZZ_ROUNDS", "60000")
    done = subprocess.run([program, rounds, weights], input=text, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    print(done.stdout.decode())
    assert int(done.stdout.split()[0]) > 1000
