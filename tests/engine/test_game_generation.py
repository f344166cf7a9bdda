"""Tests of `generate`, which plays games, and of `suite`, which makes a set of openings."""

from itertools import islice

import pytest
from support import SAMPLES, SOME_RULES

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules
from uttt_notation.theory.opening_theory import load_theory, parse_opening


@pytest.mark.parametrize("rules", SOME_RULES)
def test_a_seed_gives_the_same_random_games(rules):
    games = list(uttt.generate(4, seed=9, rules=rules, first="O"))
    assert games == list(uttt.generate(4, seed=9, rules=rules, first="O"))
    assert games[0].moves != next(uttt.generate(1, seed=10, rules=rules, first="O")).moves
    assert len({game.moves[5] for game in games}) > 1
    assert all(game.finished for game in games)


def test_stronger_searches_win_and_threads_change_nothing(monkeypatch):
    games = list(uttt.generate(90, players=["random", 30, 500]))
    assert list(uttt.ratings(games).player) == ["search-500", "search-30", "random"]
    monkeypatch.setenv("UTTT_THREADS", "1")
    assert list(uttt.generate(20, players=["random", 30, 500])) == games[:20]


def test_the_engines_games_differ_and_a_seed_repeats_them(monkeypatch):
    games = list(uttt.generate(12, players=["engine-200"]))
    assert len({tuple(game.moves) for game in games}) == 12
    monkeypatch.setenv("UTTT_THREADS", "1")
    assert list(uttt.generate(5, players=["engine-200"])) == games[:5]


def test_the_numbered_players_play_the_games_of_the_first_release():
    stored = [game.moves for game in islice(uttt.read(SAMPLES / "league.upgn"), 20)]
    assert [game.moves for game in uttt.generate(20, seed=1, players=["random", 30, 100, 300, 1000])] == stored


def test_a_suite_has_no_mirror_images_and_warns_when_it_runs_out():
    with pytest.warns(uttt.ReadWarning, match="only"):
        games = uttt.suite(200, plies=2)
    assert 5 < len(games) == len({min(game.position()._state.image_keys()) for game in games})


def test_a_suite_favours_strong_first_moves_and_adds_to_no_advantage():
    games = uttt.suite(40, rules="most-boards")
    theory = load_theory(parse_rules("most-boards"))
    for game in games:
        first_move_value = theory.best_line(parse_opening(game.moves[0])).value
        assert -0.07 <= game.plies[-1].figures["eval"] <= max(first_move_value, 0) + 0.075
    assert 8 <= sum(game.moves[0] == "e5" for game in games) <= 24


def test_a_suite_exists_under_rules_where_every_opening_is_decided():
    assert len(uttt.suite(3, rules="lose-turn")) == 3
