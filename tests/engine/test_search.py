"""Tests of the Monte Carlo tree search, with random playouts and with the network."""

from types import SimpleNamespace

import pytest
from support import endgames, minimax, random_game, slow_except

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import Engine, search_with_playouts
from uttt_notation.kernel.search import SearchResult

# Each way of searching a position, by name.
SEARCHES = {
    "playouts": lambda state: search_with_playouts(state, 5000, 1),
    "network": lambda state: Engine(20_000, 0).estimate(state, 20_000),
    "mirrored": lambda state: Engine(20_000, 0, seed=5).estimate(state, 20_000),
    "with the solver": lambda state: Engine(20_000, 20_000).choose_move(state, 20_000),
}


@pytest.mark.parametrize("rules", ["standard", "most-boards", "lose-turn"])
@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_search_keeps_the_value_of_an_endgame_and_proves_nothing_false(search, rules):
    states = list(endgames(rules, 60, 10))
    for state in states:
        answer = search(state)
        assert minimax(state.play(answer.best)) == minimax(state)
        assert answer.result in (0, minimax(state))
    assert len({minimax(state) for state in states}) == 3


@pytest.mark.parametrize(("solver_seconds", "search_seconds"), [(0.1, 0.9), (0.6, 0.4), (2, 0.05)])
def test_the_search_gets_the_time_that_the_solver_left(monkeypatch, solver_seconds, search_seconds):
    engine = Engine(0, 0)
    search_limits = []
    fake_time = SimpleNamespace(perf_counter=iter([7, 7 + solver_seconds]).__next__)
    monkeypatch.setattr("uttt_notation.engine.engine.time", fake_time)
    monkeypatch.setattr(engine, "prove", lambda *_: SearchResult(0, 0, ()))
    monkeypatch.setattr(engine, "estimate", lambda state, evaluations, seconds: search_limits.append(seconds))
    engine.choose_move(next(endgames("standard", 60, 10)), seconds=1)
    assert search_limits == [pytest.approx(search_seconds)]


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_search_obeys_the_rule_for_the_first_move(search):
    assert search(uttt.Position(rules="centre-start")._state).best == 40


@pytest.mark.parametrize("rules", slow_except(["standard", "most-boards"], ["standard"]))
def test_the_search_and_the_solver_prove_the_same_results_along_a_game(rules):
    """One engine goes through each game, so that its tree is kept from move to move."""
    proved = 0
    for game in uttt.generate(6, rules=rules, players=["engine-300"]):
        engine = Engine(30_000, 1 << 20)
        for state in game_to_tree(game).positions()[:-1]:
            answer = engine.estimate(state, 30_000 if state.playable_count() < 34 else 100)
            if answer.result:
                assert answer.result == engine.prove(state).result == engine.prove(state.play(answer.best)).result
                proved += 1
    assert proved > 30


@pytest.mark.parametrize("rules", ["standard", "open-boards"])
def test_an_excluded_move_is_not_chosen(rules):
    for state in game_to_tree(random_game(rules, 3)).positions()[:-1:4]:
        engine = Engine(500, 0)
        best = engine.estimate(state, 500).best
        if len(state.legal_moves()) > 1:
            assert engine.estimate(state, 500, excluded_move=best).best in set(state.legal_moves()) - {best}


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_engine_beats_playouts_that_take_far_longer(rules):
    table = uttt.standings(list(uttt.generate(30, rules=rules, players=["engine-500", 2000]))).set_index("player")
    assert table.points["engine-500"] > 0.8 * 30
