"""Runs the `uttt` command, either in this process or as a real process with resource limits."""

import json
import subprocess
import sys

import pytest
from support import UTTT
from typer.testing import CliRunner
from uttt_notation.cli.main import build_app

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="resource limits differ between systems")


def run_command(*words, code=0, input=None):
    """Run the command in this process, assert that it exits with `code`, and return Typer's result.

    With --json among the words, the result's `rows` are the parsed lines of standard output.
    """
    result = CliRunner().invoke(build_app(), list(map(str, words)), input=input, catch_exceptions=False)
    assert result.exit_code == code, result.stderr
    result.rows = [json.loads(line) for line in result.stdout.splitlines()] if "--json" in words else None
    return result


def run_with_limits(words, data=1 << 30, file=None, **options):
    """Run the command with limits, in bytes, on its memory (`data`) and on the size of a file that it writes.

    The limit on processor time only stops a hang. benchmarks/limits.py measures the time.
    """
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (data, data))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file or -1, file or -1))

    return subprocess.run(
        [UTTT, *map(str, words)], preexec_fn=cap, capture_output=True, text=True, check=False, **options
    )
