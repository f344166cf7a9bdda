import random
from functools import reduce
from itertools import islice
from types import SimpleNamespace

import pytest
from support import FLAT_RULES, SAMPLES, SOME_RULES, endgames, minimax, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import Engine, search_with_playouts
from uttt_notation.kernel.search import SearchResult

SOLVED_RULES = [rules for rules in FLAT_RULES if "start" not in rules and "half-points most-boards" not in rules]


@pytest.mark.parametrize("rules", [rules for rules in SOLVED_RULES if "first-board" not in rules])
def test_the_solver_agrees_with_minimax(rules):
    solver, states = Engine(0, 1 << 12), list(islice(endgames(rules, 400, 8 if "anywhere" in rules else 10), 20))
    for state in states:
        found = solver.prove(state)
        assert found.result == minimax(state) == minimax(state.play(found.best))
    assert len(states) > 10


@pytest.mark.parametrize("rules", [rules for rules in SOLVED_RULES if "first-board" in rules][::3])
def test_the_solver_agrees_with_minimax_when_the_first_board_wins(rules):
    """Real games end long before minimax can see to the end, so all boards but three are filled and drawn."""
    chance, solved = random.Random(1), set()
    for _ in range(150):
        boards = [list(chance.choice(["xoxxoooxx", "oxooxxxoo"])) for _ in range(9)]
        unfilled = chance.sample(range(9), 3)
        for board in unfilled:
            for cell in chance.sample(range(9), chance.choice((3, 4))):
                boards[board][cell] = "."
        text = "/".join(map("".join, boards))
        if (lead := text.count("x") - text.count("o")) in (0, 1):
            state = uttt.Position(f"{text} {'xo'[lead]} {unfilled[0] + 1}", rules=rules)._state
            found = Engine(0, 1 << 12).prove(state)
            assert found.result == minimax(state) == minimax(state.play(found.best))
            solved.add(found.result)
    assert len(solved) > 1


@pytest.mark.parametrize("rules", [rules for rules in SOME_RULES[:12] if rules != "first-board"])
def test_deeper_values_are_consistent_with_their_successors(rules):
    for seed in range(3):
        states = game_to_tree(random_game(rules, seed)).positions()
        state = next((state for state in states[:-1] if state.playable_count() <= 26), states[-2])
        found = Engine(0, 1 << 16).prove(state)
        after = {square: Engine(0, 1 << 16).prove(state.play(square)).result for square in state.legal_moves()}
        assert found.result == after[found.best] != 0
        assert found.result == next(
            result for result in (state.turn + 1, 3, 2 - state.turn) if result in after.values()
        )


def test_unknown_when_the_time_runs_out(cli):
    text = f"{uttt.Position().text()}\nnonsense\n{random_game(seed=1).position().text()}\n"
    result = cli("solve", "-", "--seconds", 0.05, "--json", input=text, code=1)
    assert [(row["value"], row["best"]) for row in result.rows] == [(None, None), (random_game(seed=1).result, None)]
    assert "<stdin>:2:" in result.stderr


def test_recursive_games_are_refused_clearly(cli):
    assert "not searched" in cli("solve", "-", "--rules", "recursive", input="", code=2).stderr
    assert "not searched" in cli("analyse", SAMPLES / "variants/recursive.upgn", code=1).stderr
    assert "not searched" in cli("generate", "--rules", "recursive", "--players", 10, code=2).stderr


SEARCHES = {
    "playouts": lambda state: search_with_playouts(state, 5000, 1),
    "network": lambda state: Engine(20_000, 0).estimate(state, 20_000),
    "mirrored": lambda state: Engine(20_000, 0, seed=5).estimate(state, 20_000),
    "with the solver": lambda state: Engine(20_000, 20_000).choose(state, 20_000),
}


@pytest.mark.parametrize("rules", ["standard", "most-boards", "lose-turn"])
@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_search_keeps_the_value_of_an_endgame_and_proves_nothing_false(search, rules):
    states = list(endgames(rules, 60, 10))
    for state in states:
        found = search(state)
        assert minimax(state.play(found.best)) == minimax(state)
        assert found.result in (0, minimax(state))
    assert len({minimax(state) for state in states}) == 3


@pytest.mark.parametrize(("solving", "searching"), [(0.1, 0.9), (0.6, 0.4), (2, 0.05)])
def test_the_search_has_what_the_solver_left_of_the_time(monkeypatch, solving, searching):
    player, limits = Engine(0, 0), []
    monkeypatch.setattr(
        "uttt_notation.engine.engine.time", SimpleNamespace(perf_counter=iter([7, 7 + solving]).__next__)
    )
    monkeypatch.setattr(player, "prove", lambda *_: SearchResult(0, 0, ()))
    monkeypatch.setattr(player, "estimate", lambda state, evaluations, seconds: limits.append(seconds))
    player.choose(next(endgames("standard", 60, 10)), seconds=1)
    assert limits == [pytest.approx(searching)]


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_search_keeps_to_the_start_rule(search):
    assert search(uttt.Position(rules="centre-start")._state).best == 40


@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_search_proves_what_the_solver_does_along_a_game(rules):
    """One engine goes through each game, so that its tree is kept from move to move."""
    proved = 0
    for game in uttt.generate(6, rules=rules, players=["engine-300"]):
        engine = Engine(30_000, 1 << 20)
        for state in game_to_tree(game).positions()[:-1]:
            found = engine.estimate(state, 30_000 if state.playable_count() < 34 else 100)
            if found.result:
                assert found.result == engine.prove(state).result == engine.prove(state.play(found.best)).result
                proved += 1
    assert proved > 30


@pytest.mark.parametrize("rules", ["standard", "open-boards"])
def test_a_barred_move_is_not_chosen(rules):
    for state in game_to_tree(random_game(rules, 3)).positions()[:-1:4]:
        engine = Engine(500, 0)
        best = engine.estimate(state, 500).best
        if len(state.legal_moves()) > 1:
            assert engine.estimate(state, 500, barred=best).best in set(state.legal_moves()) - {best}


@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_engine_beats_playouts_that_take_far_longer(rules):
    table = uttt.standings(list(uttt.generate(30, rules=rules, players=["engine-500", 2000]))).set_index("player")
    assert table.points["engine-500"] > 0.8 * 30


@pytest.mark.parametrize("rules", ["standard", "lose-turn most-boards"])
def test_evaluate_gives_every_move_its_exact_value_best_first(rules):
    results = ["", "1-0", "0-1", "1/2-1/2"]
    for state in islice(endgames(rules, 100, 10), 12):
        position = uttt.Position._from_state(state)
        found = uttt.evaluate(position)
        assert found.value == results[minimax(state)]
        assert sorted(found.moves) == sorted(position.legal_moves)
        for move, each in found.moves.items():
            end = reduce(uttt.Position.play, each.line, position)
            assert each.line[0] == move
            assert each.value == results[minimax(position.play(move)._state)] == results[minimax(end._state)]
        for_the_mover = [each.eval * (1 if position.turn == "X" else -1) for each in found.moves.values()]
        assert for_the_mover == sorted(for_the_mover, reverse=True)


def test_evaluate_falls_back_to_the_search_and_draws_the_values(cli):
    quickly = "--seconds", 0.05, "--evaluations", 9000
    [row] = cli("evaluate", "--moves", "e5 d6", "--json", *quickly).rows
    assert (row["value"], row["eval"]) == (None, next(iter(row["moves"].values()))["eval"])
    assert row == cli("evaluate", row["position"], "--json", *quickly).rows[0]
    drawn = cli("evaluate", "e5 d6", *quickly).stdout
    for move in ("a9", "b9", "c9"):
        assert f"{round(50 + 50 * row['moves'][move]['eval'])}" in drawn.splitlines()[2]
    assert "Estimated: X can expect" in drawn


def test_evaluate_says_when_there_is_no_network_and_what_is_wrong_with_the_text(cli):
    quickly = "--seconds", 0.05, "--evaluations", 900
    assert "random playouts" in cli("evaluate", "e5", "--rules", "open-boards", *quickly).stderr
    assert not cli("evaluate", "e5", "--rules", "most-boards", *quickly).stderr
    assert "a1" in cli("evaluate", "--moves", "e5 a1", code=2).stderr
    assert "no such file" in cli("solve", "endgames.txt", code=2).stderr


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
