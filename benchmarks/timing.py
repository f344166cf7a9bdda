"""Runs whole processes for the benchmarks, and measures their time and memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
DATA = HERE / "data"  # for generated inputs and outputs; git ignores it
LAST_OUTPUT = DATA / "output"  # what the latest process printed
UTTT = str(Path(sys.executable).with_name("uttt"))


class ProcessCost(NamedTuple):
    seconds: float  # by the wall clock
    cpu_seconds: float
    megabytes: float  # the peak memory


def run(command, runs=1, exit_codes=(0,), **popen_options):
    """Run a command `runs` times, and return its best times and its highest peak memory.

    It must end with one of the `exit_codes`. What it printed in the last run is left in LAST_OUTPUT.
    """
    words = [str(word) for word in command]
    costs = [_run_once(words, exit_codes, popen_options) for _ in range(runs)]
    seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
    return ProcessCost(min(seconds), min(cpu_seconds), max(megabytes))


def _run_once(words, exit_codes, popen_options):
    DATA.mkdir(exist_ok=True)
    with LAST_OUTPUT.open("wb") as output:
        start_time = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=output, **popen_options)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start_time
    assert os.waitstatus_to_exitcode(status) in exit_codes, LAST_OUTPUT.read_text()[-2000:]
    return ProcessCost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def compile_package():
    """Compile the package to bytecode, so that a checkout starts as quickly as an installed package does."""
    run([sys.executable, "-m", "compileall", "-q", HERE.parent / "uttt_notation", HERE.parent / "cli"])
