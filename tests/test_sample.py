"""The sample of games that a page carries."""

import numpy as np
import pytest

import uttt_notation as uttt
from uttt_notation.api.game import games_to_batch
from uttt_notation.stats import page_sample
from uttt_notation.stats.page_sample import PageSample


def sampled(batch, pieces):
    total, *others = (PageSample(batch.take(rows)) for rows in np.array_split(np.arange(len(batch)), pieces))
    for other in others:
        total.add(other)
    return total.games()["game"].tolist()


@pytest.mark.parametrize("is_one_game_repeated", [False, True])
def test_it_is_spread_evenly_keeps_the_order_and_does_not_depend_on_batches(monkeypatch, is_one_game_repeated):
    monkeypatch.setattr(page_sample, "_MOST_BYTES", 15_000)
    games = list(uttt.generate(1)) * 4000 if is_one_game_repeated else list(uttt.generate(4000))
    batch = games_to_batch(games).with_game_numbers(np.arange(4000))
    kept = sampled(batch, 1)
    assert kept == sorted(kept) == sampled(batch, 40)
    assert np.bincount(np.array(kept) // 1000) == pytest.approx([100] * 4, abs=30)
