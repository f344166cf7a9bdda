"""Tests of what `read` does when it meets an invalid game."""

import pytest
from support import write_file

import uttt_notation as uttt


def test_read_yields_the_games_before_an_invalid_one_and_then_raises(tmp_path):
    games = uttt.read(write_file(tmp_path, "1. a1 *\n1. e5 a1 *\n1. a1 *"))
    assert next(games).moves == ["a1"]
    with pytest.raises(uttt.InvalidGame, match=r"games.upgn:2:7: game 2"):
        next(games)
