"""Build everything that a release uploads to PyPI: the source distribution, and one wheel for each supported system.

    python tools/build_wheels.py [FOLDER]

`make wheels` runs this with the `wheels` extra installed. The files go into FOLDER, which is dist/ by default. zig
compiles for every system from any machine. Each wheel is built from the source distribution, which shows that the
latter is complete and keeps stray files of the checkout out of the wheels.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# setup.py has the wheel tag for each of these.
TARGETS = (
    "x86_64-linux-gnu.2.17",
    "aarch64-linux-gnu.2.17",
    "x86_64-linux-musl",
    "aarch64-linux-musl",
    "x86_64-macos.11.0",
    "aarch64-macos.11.0",
    "x86_64-windows-gnu",
    "aarch64-windows-gnu",
)


def build_distribution(kind, source, folder, target=""):
    """Build an "sdist" or a "wheel" from the project in `source`, and return the path of the new file in `folder`.

    If the build fails, this prints its log and exits.
    """
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "build", f"--{kind}", "--no-isolation", "--outdir", scratch, source]
        environment = os.environ | {"UTTT_TARGET": target}
        build = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if build.returncode:
            sys.exit(build.stdout + build.stderr)
        [distribution] = Path(scratch).iterdir()
        destination = Path(shutil.move(distribution, folder / distribution.name))
    print(destination, flush=True)
    return destination


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    sdist = build_distribution("sdist", ROOT, folder)
    # Every wheel is built at the same path, so that zig finds the WebAssembly in its cache after the first.
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python before 3.11.4 has no filters.
        for target in TARGETS:
            archive.extractall(scratch)
            [source] = Path(scratch).iterdir()
            build_distribution("wheel", source, folder, target)
            shutil.rmtree(source)


if __name__ == "__main__":
    main()
