"""Tests of how the command starts: what it imports, and how it reads its arguments."""

import os
import subprocess
import sys

import pytest
from support import LEAGUE, random_game, write_file

import uttt_notation as uttt


def modules_loaded_by(*words):
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    code += "from uttt_notation.cli.main import run; run()"
    return set(
        subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, check=True).stdout.split()
    )


@pytest.mark.parametrize("words", [["validate"], ["stats", "--json"], ["replay"]], ids=" ".join)
def test_simple_commands_load_no_heavy_library_for_a_tidy_file(words):
    loaded = modules_loaded_by(*words, LEAGUE)
    assert "uttt_notation.kernel.reading" in loaded
    assert not {"lark", "pandas", "matplotlib", "scipy"} & loaded


def test_the_list_of_commands_loads_none_of_them():
    loaded = modules_loaded_by("--help")
    assert "uttt_notation.cli.main" in loaded
    assert not {"numpy", "uttt_notation.cli.commands"} & loaded


NOT_UTF_8 = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    "words",
    [["select", "--tag"], ["stats", "--player"], ["stats", "--by"], ["stats", "--where"], ["report", "--title"]],
)
def test_an_argument_that_is_not_utf_8_is_named(cli, words):
    assert "is not UTF-8" in cli(*words, f"Site={NOT_UTF_8}", LEAGUE, code=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are always text")
def test_file_names_need_not_be_utf_8(cli, tmp_path):
    path = write_file(tmp_path, str(random_game()), f"{NOT_UTF_8}.upgn")
    cli("convert", path, "-o", f"{NOT_UTF_8}.parquet", "--tags-from-path", "{Site}")
    assert next(uttt.read(f"{NOT_UTF_8}.parquet")).tags["Site"] == "caf\ufffd"


@pytest.mark.slow
def test_a_pattern_is_not_expanded_to_file_names_on_windows(tmp_path):
    write_file(tmp_path, "", "search-notes.txt")
    code = "import os; from uttt_notation.cli.main import run; import uttt_notation.cli.commands.select, typer.core\n"
    code += "typer.core.os = type('os', (), {**vars(os), 'name': 'nt'}); run()"
    words = [sys.executable, "-c", code, "select", LEAGUE, "--player", "search*", "--to", "text"]
    assert subprocess.run(words, capture_output=True, cwd=tmp_path, check=True).stdout.count(b"\n") == 600
