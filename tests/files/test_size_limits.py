"""Tests that a game or file which is too large is refused before it exhausts the memory."""

import gzip
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.example_games import VALID_GAME
from helpers.processes import linux_only, run_with_limits
from support import error_codes, write_file

import uttt_notation as uttt
from uttt_notation.basics import limits


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: "1. e5 {" + "x" * limits.GAME_BYTES + "} *", marks=pytest.mark.slow),
        pytest.param(lambda: "1. e5 " + "(" * 10**6, marks=pytest.mark.slow),
        pytest.param(lambda: "1. e5 " + "$1 " * limits.GAME_TOKENS + "*", marks=pytest.mark.slow),
        lambda: "1. e5 " + "(1. e5 " * 201 + ")" * 201 + " *",
    ],
)
def test_a_game_over_a_limit_is_invalid_and_the_others_are_read(tmp_path, make):
    assert error_codes(tmp_path, VALID_GAME + '\n[X "b"]\n' + make() + VALID_GAME) == [None, "too-large", None]


def test_json_that_is_nested_too_deeply_is_too_large(tmp_path):
    for depth in (limits.JSON_DEPTH, 100_000):
        text = f'{{"moves": []}}\n{{"moves": [], "a": {"[" * depth}{"]" * depth}}}\n{{"moves": []}}\n'
        assert error_codes(tmp_path, text, "a.jsonl") == [None, "too-large", None]


@linux_only
@pytest.mark.parametrize(
    "filler",
    [
        pytest.param(b"a", marks=pytest.mark.slow),
        pytest.param(b"\n", marks=pytest.mark.release),
        pytest.param(b"e5 ", marks=pytest.mark.release),
    ],
)
@pytest.mark.parametrize("start", [b'[X "a"]\n1. ', b'{"moves": ["', b"X,moves\n", b"1. e5 d6 "])
def test_an_archive_that_expands_to_gigabytes_is_refused(tmp_path, start, filler):
    path = write_file(tmp_path, gzip.compress(start) + gzip.compress(filler * (1 << 22)) * 1000, "bomb.gz")
    done = run_with_limits(["validate", path])
    assert done.returncode == 2
    assert "too large" in done.stderr or "cannot be read past" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("member", "limit"), [("xl/sharedStrings.xml", limits.WORKBOOK_BYTES), ("moves.npy", limits.NPZ_BYTES)]
)
def test_a_zip_that_expands_too_far_is_refused(tmp_path, member, limit):
    with (
        zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w") as file,
    ):
        for _ in range(limit // limits.MIB + 1):
            file.write(bytes(limits.MIB))
    with pytest.raises(uttt.ReadError, match="too large"):
        list(uttt.read(tmp_path / "bomb"))


def repeated_text(text, times):
    """Return an Arrow column that stores the text once and repeats it."""
    return pa.DictionaryArray.from_arrays(pa.array([0] * times, pa.int32()), [text])


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize(
    "make",
    [
        lambda: {"X": repeated_text("a" * 10**6, 9000), "moves": ["e5"] * 9000},
        lambda: {"moves": pa.ListArray.from_arrays([0, 0, 9000], repeated_text("a" * 10**6, 9000))},
        lambda: {"moves": pa.ListArray.from_arrays([0, 10**6], repeated_text("e5", 10**6))},
    ],
)
def test_a_small_parquet_file_that_expands_too_far_is_refused(tmp_path, make):
    pq.write_table(pa.table(make()), tmp_path / "bomb.parquet", store_schema=False, dictionary_pagesize_limit=1 << 24)
    done = run_with_limits(["validate", tmp_path / "bomb.parquet"])
    assert done.returncode == 2
    assert "too large" in done.stderr
    assert "memory" not in done.stderr
