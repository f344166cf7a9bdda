"""Tests of selecting and sampling games."""

import numpy as np
import pytest
from helpers.dated_games import DATED_GAMES, mirror_with_result

import uttt_notation as uttt
from uttt_notation.api.game import games_to_batch
from uttt_notation.stats import page_sample
from uttt_notation.stats.page_sample import PageSample


def sampled_game_numbers(batch, batch_count):
    """Sample the batch in that many parts, merge the samples, and return the numbers of the games kept."""
    total, *others = (PageSample(batch.take(rows)) for rows in np.array_split(np.arange(len(batch)), batch_count))
    for other in others:
        total.add(other)
    return total.games()["game"].tolist()


@pytest.mark.parametrize(
    ("filters", "test"),
    [
        ({"player": "p1"}, lambda game: game.tags["X"] == "p1"),
        ({"player": ["p*", "q0"]}, lambda game: game.tags["O"] == "q0"),
        ({"player": "q1", "side": "first"}, lambda game: game.tags["O"] == "q1" and "First" in game.tags),
        ({"player": "q1", "result": "win"}, lambda game: game.tags["O"] == "q1" and game.result == "0-1"),
        ({"result": "draw", "min_plies": 60}, lambda game: game.result == "1/2-1/2" and len(game.moves) >= 60),
        ({"since": "2026-03", "until": "15 April 2026"}, lambda game: game.tags["Date"][6] in "34"),
        ({"where": {"date": "*.09.*"}, "variant": "standard"}, lambda game: game.tags["Date"][6] == "9"),
        ({"opening": "i1"}, lambda game: game.moves[:1] in (["a1"], ["a9"], ["i1"], ["i9"])),
        ({"reached": DATED_GAMES[2].position(20).text()}, lambda game: game == DATED_GAMES[2]),
    ],
)
def test_each_filter_selects_the_matching_games(games_file, filters, test):
    assert list(uttt.select(games_file, **filters)) == list(filter(test, DATED_GAMES)) != []


def test_unique_drops_mirror_images_and_a_seed_repeats_a_sample(games_file):
    images = [mirror_with_result(DATED_GAMES[1], symmetry) for symmetry in range(8)]
    assert list(uttt.select([*images, DATED_GAMES[2], uttt.Game(DATED_GAMES[1].moves[:-1])], unique=True))[:2] == [
        images[0],
        DATED_GAMES[2],
    ]
    sample = list(uttt.select(games_file, sample=10, seed=4))
    assert (
        sample == [game for game in DATED_GAMES if game in sample] == list(uttt.select(DATED_GAMES, sample=10, seed=4))
    )
    assert len(sample) == 10
    assert sample != list(uttt.select(games_file, sample=10, seed=5))


@pytest.mark.parametrize("is_one_game_repeated", [False, True])
def test_the_sample_for_a_page_is_even_ordered_and_independent_of_batches(monkeypatch, is_one_game_repeated):
    monkeypatch.setattr(page_sample, "_MAX_BYTES", 15_000)
    games = list(uttt.generate(1)) * 4000 if is_one_game_repeated else list(uttt.generate(4000))
    batch = games_to_batch(games).with_game_numbers(np.arange(4000))
    kept = sampled_game_numbers(batch, 1)
    assert kept == sorted(kept) == sampled_game_numbers(batch, 40)
    assert np.bincount(np.array(kept) // 1000) == pytest.approx([100] * 4, abs=30)
