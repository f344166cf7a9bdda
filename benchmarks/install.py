"""Time `make demo` on a fresh clone of the last commit, beside a plain pip install of our six largest dependencies.

    python benchmarks/install.py [--runs N]

Both sides start with no virtual environment, with empty caches for pip, uv, zig and matplotlib, and with no C
compiler. Both download their packages, so run this on a quiet machine with a steady connection.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import HERE, run

PACKAGES = "lark pandas matplotlib typer pyarrow scipy"
CACHE_VARIABLES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR", "MPLCONFIGDIR")
COMMANDS = {
    "plain pip install": f'"$PYTHON" -m venv .venv && .venv/bin/python -m pip install --quiet {PACKAGES}',
    "make demo": "make demo",
}


def time_in_fresh_clone(shell_command):
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", HERE.parent, clone], check=True)
        empty_caches = {variable: str(Path(scratch, variable)) for variable in CACHE_VARIABLES}
        environment = os.environ | empty_caches | {"PYTHON": sys.executable, "CC": "false", "CXX": "false"}
        return run(["sh", "-c", shell_command], cwd=clone, env=environment)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1, help="how many times to run each side; the fastest run counts")
    runs = parser.parse_args().runs

    fastest = []
    for name, shell_command in COMMANDS.items():
        timing = min(time_in_fresh_clone(shell_command) for _ in range(runs))
        print(f"{name}: {timing.seconds:.1f} s, with {timing.cpu_seconds:.1f} s of CPU time", flush=True)
        fastest.append(timing)
    plain, demo = fastest
    print(f"ratio: {demo.seconds / plain.seconds:.2f}, and {demo.cpu_seconds / plain.cpu_seconds:.2f} in CPU time")


if __name__ == "__main__":
    main()
