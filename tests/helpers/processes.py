"""Runs the installed command under resource limits."""

import subprocess
import sys

import pytest
from support import UTTT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="resource limits differ between systems")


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
