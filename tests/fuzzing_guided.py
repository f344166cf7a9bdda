"""Runs `check_reader` from fuzzing.py on inputs that atheris chooses by code coverage. It takes libFuzzer's flags."""

import sys
import tempfile
from pathlib import Path

import atheris

if __name__ == "__main__":
    with atheris.instrument_imports(include=["uttt_notation"]):
        import fuzzing

    with tempfile.TemporaryDirectory() as corpus:
        for number, data in enumerate(fuzzing.seed_files()):
            Path(corpus, str(number)).write_bytes(data[:600])
        atheris.Setup([*sys.argv, "-seed=1", "-max_len=600", "-timeout=20", corpus], fuzzing.check_reader)
        atheris.Fuzz()
