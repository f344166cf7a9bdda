"""Tests that the public functions refuse a bad argument with a clear message."""

import pytest
from helpers.example_games import ONE_GAME

import uttt_notation as uttt


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: uttt.select(ONE_GAME, sample=-1), "sample must be a whole number"),
        (lambda: uttt.select(ONE_GAME, sample=0.5), "sample must be a whole number"),
        (lambda: uttt.select(ONE_GAME, sample=1, seed=-1), "seed must be"),
        (lambda: uttt.select(ONE_GAME, min_plies=9, max_plies=3), "at least 9 marks and at most 3"),
        (lambda: uttt.select(ONE_GAME, where="X=Ada"), "where takes a dict"),
        (lambda: uttt.openings(ONE_GAME, 0), "depth must be"),
        (lambda: uttt.openings(ONE_GAME, "2"), "depth must be"),
        (lambda: uttt.table(ONE_GAME, "results", by=5), "by takes"),
        (lambda: uttt.games(ONE_GAME, numbers=["Depth"]), "no tag 'Depth'"),
        (lambda: uttt.compare(ONE_GAME, "new"), "two players"),
        (lambda: uttt.compare(ONE_GAME, sprt=5), "two Elo differences"),
        (lambda: uttt.standings(ONE_GAME, aliases="Cy=Cy Lane"), "aliases takes a dict"),
        (lambda: uttt.generate(-1), "games must be"),
        (lambda: uttt.analyse(ONE_GAME[0], nodes=-5), "nodes must be"),
    ],
)
def test_a_bad_argument_is_a_clear_error_at_once(call, message):
    with pytest.raises(uttt.UtttError, match=message):
        call()
