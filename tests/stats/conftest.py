"""Fixtures that the tests of statistics share."""

import pytest
from helpers.dated_games import DATED_GAMES

import uttt_notation as uttt
from uttt_notation.api.game import games_to_batch


@pytest.fixture(scope="session")
def random_batch():
    """A batch of 4,000 random games."""
    return games_to_batch(list(uttt.generate(4000, seed=1)))


@pytest.fixture(scope="session")
def games_file(tmp_path_factory):
    """The path of a file that contains DATED_GAMES."""
    path = tmp_path_factory.mktemp("dated") / "games.upgn"
    uttt.write(DATED_GAMES, path)
    return path
