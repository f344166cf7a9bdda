"""Tests of reading and writing compressed files."""

import gzip
import lzma
import struct
import sys

import pytest
from helpers.untidy_text import CLEAN_GAMES
from support import random_game, write_file

import uttt_notation as uttt

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_the_file_name_chooses_the_compression(tmp_path, suffix):
    games = [random_game(seed=seed) for seed in range(5)]
    uttt.write(games, path := tmp_path / f"games.upgn{suffix}")
    assert not path.read_bytes().startswith(b"[")
    assert list(uttt.read(path)) == games


def test_a_compressed_file_may_have_several_frames(tmp_path):
    texts = [f"{game}\n".encode() for game in CLEAN_GAMES]
    frames = map(zstd.compress, texts)
    as_pzstd_writes = b"".join(struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame for frame in frames)
    assert list(uttt.read(write_file(tmp_path, as_pzstd_writes, "a.upgn.zst"))) == CLEAN_GAMES
    assert list(uttt.read(write_file(tmp_path, b"".join(map(lzma.compress, texts)), "unnamed"))) == CLEAN_GAMES


@pytest.mark.parametrize("count", [40, 400])
def test_a_cut_off_archive_gives_the_whole_games_before_the_cut(cli, tmp_path, count):
    games = list(uttt.generate(count))
    data = gzip.compress("\n".join(map(str, games)).encode())
    result = cli("convert", write_file(tmp_path, data[: len(data) * 4 // 5], "a.upgn.gz"), "--to", "upgn", code=2)
    recovered = uttt.loads(result.stdout)
    assert "cut off" in result.stderr
    assert len(recovered) > count // 2
    assert recovered == games[: len(recovered)]
