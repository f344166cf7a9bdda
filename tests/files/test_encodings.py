"""Tests of how the text encoding of a file is detected or chosen."""

import pytest
from helpers.untidy_text import CLEAN_GAMES
from support import write_file

import uttt_notation as uttt
from uttt_notation.files import text_stream as text_files


@pytest.mark.parametrize("name", ["MCTSα", "a→b", "±∓", "½", "Kɔfi", "Guǒ", "JOSÉ’S"])
def test_utf_8_is_never_taken_for_western_text(tmp_path, name):
    assert next(uttt.read(write_file(tmp_path, f'[X "{name}"]\n\n1. e5 *\n'))).tags["X"] == name


@pytest.mark.parametrize("name", ["JOSÉ’S", "Zoë", "Åsa – Ørn", "“Søren”"])
@pytest.mark.parametrize("before", [0, 400])
def test_western_text_is_read_with_a_note(tmp_path, monkeypatch, name, before):
    monkeypatch.setattr(text_files, "BLOCK_BYTES", 1 << 16)
    text = f"{CLEAN_GAMES[0].with_tags(X='a')}\n" * before + f'[X "{name}"]\n\n1. e5 *\n'
    with pytest.warns(uttt.ReadWarning, match="not UTF-8"):
        assert list(uttt.read(write_file(tmp_path, text.encode("cp1252"))))[-1].tags["X"] == name


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Борис"), ("shift-jis", "太郎"), ("cp437", "Zoë")])
def test_the_encoding_can_be_named_with_a_flag(cli, tmp_path, encoding, name):
    path = write_file(tmp_path, f'[X "{name}"]\n\n1. e5 *\n'.encode(encoding))
    assert name in cli("convert", path, "--encoding", encoding, "--to", "upgn").stdout


def test_text_that_does_not_decode_names_its_line_and_the_flag(cli, tmp_path):
    path = write_file(tmp_path, b'[X "a"]\n\n1. e5 *\n\n[X "\xff"]\n\n1. e5 *\n')
    result = cli("validate", path, "--encoding", "utf-8", code=2)
    assert "games.upgn:5: " in result.stderr
    assert "--encoding" in result.stderr
    assert "unknown encoding" in cli("validate", path, "--encoding", "klingon", code=2).stderr
