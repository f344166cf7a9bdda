"""Tests of counting the games that repeat an earlier game."""

from pathlib import Path

import numpy as np
import pytest
from helpers.example_games import game_between
from support import random_game

import uttt_notation as uttt
from uttt_notation.stats import repeated_games


def test_ratings_and_the_report_warn_of_repeats(cli):
    games = [game_between("a", "b", None, random_game(seed=seed % 7).moves) for seed in range(12)]
    games += [
        game_between("b", "a", None, games[0].moves),
        game_between("a", "b", "1-0"),
        game_between("a", "b", "1-0"),
    ]
    uttt.write(games, "games.upgn")
    for arguments in (["ratings"], ["report"], ["compare"]):
        assert "5 of 15 games repeat" in cli(*arguments, "games.upgn").stderr
    assert "5 of 15 games repeat" in Path("report.html").read_text("utf-8")
    assert "repeat" not in cli("ratings", "games.upgn", "--unique").stderr


@pytest.mark.parametrize("copies", [0, 2])
def test_repeats_among_very_many_games_are_estimated_in_bounded_memory(random_batch, monkeypatch, copies):
    monkeypatch.setattr(repeated_games, "MAX_KEYS", 2000)
    total, *others = (
        repeated_games.RepeatedGames(random_batch.take(rows)) for rows in np.split(np.arange(4000), 20) * (1 + copies)
    )
    for other in others:
        total.add(other)
    assert total.count() == pytest.approx(4000 * copies, rel=0.1)
    assert total._key_count <= 2000
