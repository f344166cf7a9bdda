"""Runs import-linter on the package as it is installed, with cli/ inside it. An editable install hides that folder."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import copytree

ROOT = Path(__file__).parents[1]

with tempfile.TemporaryDirectory() as folder:
    package = copytree(ROOT / "uttt_notation", Path(folder, "uttt_notation"))
    for name in ("cli", "grammars"):
        copytree(ROOT / name, package / name)
    linter = [Path(sys.executable).with_name("lint-imports"), ROOT / "pyproject.toml", "--no-cache"]
    sys.exit(subprocess.run(linter, cwd=folder, env=os.environ | {"PYTHONPATH": folder}, check=False).returncode)
