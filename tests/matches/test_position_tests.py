"""Tests of `test`, which asks players for moves in set positions, and of `analyse --errors`, which makes those."""

import pytest
from helpers.bots import AMPLE_TIME, faulty_bot_command, play_first_legal_move, scripted_bot_command, search_bot_command

import uttt_notation as uttt

FAST = "--move-time", AMPLE_TIME, "--solver-nodes", 100_000


@pytest.fixture(scope="module")
def games():
    return uttt.match({"first": play_first_legal_move, "other": "search-20"}, 4, rules="most-boards")


@pytest.fixture
def errors(cli, games):
    """The positions before the proved errors of the player named first, which are also in errors.upgn."""
    uttt.write(games, "games.upgn")
    cli("analyse", "games.upgn", "--player", "First", "--errors", "--nodes", 20_000, "-o", "errors.upgn")
    return list(uttt.read("errors.upgn"))


def proved_value(game, *moves):
    return uttt.solve(uttt.Game([*game.moves, *moves], rules=game.rules).position()).value


def test_each_error_is_the_players_own_and_changed_the_result(errors):
    assert len(errors) >= 2
    for game in errors:
        position = game.position()
        assert game.tags[position.turn] == "first"
        assert proved_value(game) != proved_value(game, position.legal_moves[0])


def test_the_proofs_of_a_review_are_used(cli, errors):
    cli("analyse", "games.upgn", "--nodes", 20_000, "--evaluations", 1, "-o", "reviewed.upgn")
    cli("analyse", "reviewed.upgn", "--player", "first", "--errors", "--nodes", 0, "-o", "again.upgn")
    assert {str(game) for game in uttt.read("again.upgn")} >= set(map(str, errors))


def test_a_repeated_position_is_written_once(cli, games, errors):
    uttt.write([*games, *games], "games.upgn")
    outcome = cli("analyse", "games.upgn", "--player", "first", "--errors", "--nodes", 20_000)
    assert uttt.loads(outcome.stdout) == errors


def test_an_answer_is_right_if_it_keeps_the_proved_value(errors):
    results = uttt.test({"a": "random", "b": "search-5"}, errors, solver_nodes=100_000)
    for result in results.itertuples():
        game = errors[result.number - 1]
        assert (result.outcome == "solved") == (proved_value(game) == proved_value(game, result.move))
    assert set(results.outcome) == {"solved", "failed"}


def test_without_a_proof_an_answer_may_give_away_less_than_an_inaccuracy():
    players = {move: lambda position, move=move: move for move in ("e5", "d6", "e8")}
    results = uttt.test(players, [uttt.Game(rules="most-boards")], solver_nodes=0)
    assert results.outcome.tolist()[::2] == ["solved", "failed"]
    assert results.reason[2].startswith("played e8, estimated at")


def test_each_version_is_compared_with_the_one_before(cli, errors):
    numbers = list(range(1, len(errors) + 1))
    failing = f"ugi:{scripted_bot_command({'ugi': 'ugiok', 'isready': 'readyok', 'go': 'bestmove z0'})}"
    players = f"v1={failing}", "v2=engine-100000", f"v3={failing}"
    rows = cli("test", *players, "--positions", "errors.upgn", *FAST, "--json").rows
    assert [(row["solved"], row["failed"], row["fixed"], row["broken"]) for row in rows] == [
        (0, numbers, [], []),
        (len(errors), [], numbers, []),
        (0, numbers, [], numbers),
    ]


def test_a_codingame_bot_is_led_to_the_position(cli):
    won_games = [game for game in uttt.generate(4, seed=1, rules="most-boards") if game.result != "1/2-1/2"]
    positions = [uttt.Game(game.moves[:-1], rules="most-boards") for game in won_games]
    results = uttt.test({"mine": search_bot_command()}, positions, move_time=AMPLE_TIME, solver_nodes=1000)
    assert results.outcome.tolist() == ["solved"] * len(positions) != []


def test_a_bot_that_cannot_be_led_there_is_not_wrong(cli):
    positions = [uttt.Game("a9 b8"), uttt.Game("e5 d6"), uttt.Game(position="9/9/9/9/4X4/9/9/9/9 O 5")]
    uttt.write(positions, "positions.upgn")
    outcome = cli("test", f"a={faulty_bot_command('centre')}", "--positions", "positions.upgn", *FAST, "--json")
    [row] = outcome.rows
    assert (row["unreached"], row["solved"] + len(row["failed"])) == ([1, 3], 1)
    assert "played e5 at move 1 (X), where only a9 was listed" in outcome.stderr
    assert "cannot express a start position" in outcome.stderr


def test_a_crash_is_a_failure_only_in_the_position_itself():
    positions = [uttt.Game("e5 d6"), uttt.Game("e5 d6 b8 e4")]
    results = uttt.test({"a": faulty_bot_command("crash")}, positions, move_time=AMPLE_TIME)
    assert results.outcome.tolist() == ["failed", "unreached"]
    assert "its last line on standard error was: ideas" in results.reason[0]


def test_a_puzzle_is_tested_at_its_start(games):
    puzzles = list(filter(None, (uttt.puzzle(game, nodes=20_000) for game in games)))
    results = uttt.test({"a": "engine-100000"}, puzzles, solver_nodes=100_000)
    assert results.move.tolist() == [puzzle.moves[0] for puzzle in puzzles] != []


def test_a_finished_game_sets_no_position(cli, games, errors):
    assert "analyse --errors" in cli("test", "random", "--positions", "games.upgn", code=2).stderr
    uttt.write([games[0], errors[0]], "mixed.upgn")
    outcome = cli("test", f"a={faulty_bot_command('centre')}", "--positions", "mixed.upgn", *FAST, "--json", code=1)
    assert ("game 1 is over" in outcome.stderr, outcome.rows[0]["positions"]) == (True, 1)
