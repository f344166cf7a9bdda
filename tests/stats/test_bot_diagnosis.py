"""Tests the tables and the part of the report that say why a bot loses, on bots with planted faults."""

import json
import re
import warnings

import pytest
from helpers.faulty_bots import minimax_bot
from support import LEAGUE, random_moves

import uttt_notation as uttt
from uttt_notation.stats.versions import find_versions


@pytest.fixture(scope="module")
def games():
    bots = {"v2": minimax_bot(has_inverted_tie_break=True), "v10": minimax_bot(), "v1": minimax_bot(crash_rate=0.02)}
    openings = [uttt.Game(random_moves("most-boards", seed, 3), rules="most-boards") for seed in range(17)]
    with warnings.catch_warnings(action="ignore"):
        return list(uttt.match(bots, games=34, rules="most-boards", openings=openings))


@pytest.fixture(scope="module")
def reviewed(games):
    return [uttt.analyse(game, nodes=20_000, simulations=5) for game in games]


@pytest.fixture(scope="module")
def report(reviewed, tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        uttt.report(reviewed, path := tmp_path_factory.mktemp("bots") / "report.html")
    return path


def lost_games(games, player):
    return [game for game in games if game.tags.get({"1-0": "O", "0-1": "X"}.get(game.result)) == player]


def test_only_the_bot_with_an_inverted_tie_break_makes_false_claims(games, reviewed):
    claims = uttt.table(reviewed, "claims").set_index("player")
    plies = uttt.plies(games).query("player == 'v2' and score >= 1000 and points == 0")
    assert claims.index[0] == "v2"
    assert claims.claimed_and_lost["v2"] == plies.game.nunique() > 2
    assert claims.false_claims["v2"] > 2
    assert (claims.claimed_and_lost["v10"], claims.false_claims["v10"], claims.false_claims["v1"]) == (0, 0, 0)
    assert claims.proved_claims["v10"] > 10


def test_losses_are_counted_by_how_they_came_about(games):
    for row in uttt.table(games, "losses").itertuples():
        lost = lost_games(games, row.player)
        crashes = sum("Termination" in game.tags for game in lost)
        # Under the standard rules, a game that was won by the count of boards is a draw.
        by_count = sum(uttt.Game(game.moves).result == "1/2-1/2" for game in lost)
        assert (row.losses, row.by_crash, row.by_board_count) == (len(lost), crashes, by_count)
        assert row.by_line == len(lost) - crashes - by_count
        assert (crashes > 0) == (row.player == "v1")


@pytest.mark.parametrize(
    ("termination", "cause"),
    [
        ("time forfeit", "on_time"),
        ("Timeout", "on_time"),
        ("rules infraction", "by_illegal_move"),
        ("stalled connection", "by_crash"),
        ("resignation", "other"),
    ],
)
def test_other_runners_words_for_a_failure_are_understood(termination, cause):
    game = uttt.Game("e5", result="1-0", tags={"X": "a", "O": "b", "Termination": termination})
    assert uttt.table(game, "losses")[["player", cause]].values.tolist() == [["b", 1]]


def test_a_rare_slow_move_shows_and_first_moves_are_kept_apart():
    def timed_game(time):
        return uttt.Game(f"e5 {{[%time_ms 900]}} d6 b8 {{[%time_ms {time}]}}", tags={"X": "bot"})

    table = uttt.table([timed_game(time) for time in [10] * 197 + [60, 61, 132.5]], "move-times")
    assert table.drop(columns="rules").values.tolist() == [["bot", 400, 10, 60, 132.5, 900]]


@pytest.mark.parametrize(
    ("comment", "side"),
    [
        (lambda value, sign: f"[%score {1000 * value}]", "mover"),
        (lambda value, sign: f"[%eval {value * sign}]", "X"),
        (lambda value, sign: f"[%value {(1 + value) / 2}]", "mover"),
        (lambda value, sign: f"[%score {50 + 50 * value * sign}]", "X"),
        (lambda value, sign: f"[%mate {3 * value}]", "mover"),
    ],
)
def test_claims_are_the_same_on_any_scale_and_for_either_side(comment, side):
    def game(bot_side, value, has_won):
        moves = f"e5 {{{comment(value, 1)}}} d6" if bot_side == "X" else f"e5 d6 {{{comment(value, -1)}}}"
        return uttt.Game(moves, result="1-0" if has_won == (bot_side == "X") else "0-1", tags={bot_side: "bot"})

    honest = [game(bot_side, value, value > 0) for bot_side in "XO" for value in (1, -1)] * 4
    [row] = uttt.table([*honest, game("O", 1, False)], "claims").itertuples()
    assert (row.scores_for, row.claimed_wins, row.claimed_and_lost, row.losses) == (side, 9, 1, 9)


def test_the_report_names_the_faulty_bots_and_not_the_healthy_one(report, reviewed):
    html = report.read_text()
    [claims] = uttt.table(reviewed, "claims").query("player == 'v2'").itertuples()
    assert re.findall(r"(\w+) claimed a win in (\d+) of", html) == [("v2", str(claims.claimed_and_lost))]
    assert re.findall(r"The player (\w+) lost \d+ games by crashing", html) == ["v1"]
    assert "Ratings by version" in html


def test_the_report_does_not_judge_starting_from_imposed_openings(report):
    html = report.read_text()
    assert "<strong>These games cannot show what starting is worth.</strong>" in html
    assert "Starting is worth" not in html
    assert "leave the best line" not in html


def test_a_worst_position_opens_on_the_board(visit, report):
    page = visit(report)
    item = page.locator("h3:text('The worst positions of v2') + ul li").first
    assert "and then lost the game. After that move, the position is a proved loss." in item.inner_text()
    item.get_by_role("link").click()
    marks = sum(map(item.locator("code").inner_text().split()[0].count, "XO"))
    assert page.locator(".board-app .mark:not(.large)").count() == marks


def test_a_report_on_games_without_scores_times_or_failures_has_no_diagnosis(tmp_path):
    uttt.report(list(uttt.read(LEAGUE))[:20], tmp_path / "report.html")
    assert "Why games were lost" not in (tmp_path / "report.html").read_text()


def test_compare_and_ratings_name_failures_in_the_games_that_they_use(cli, games):
    uttt.write(games, "match.upgn")
    crashes = sum("Termination" in game.tags and "v2" in game.tags.values() for game in lost_games(games, "v1"))
    result = cli("compare", "match.upgn", "--players", "v2", "v1", "--json")
    assert f"v1 lost {crashes} games by crashing" in result.stderr
    assert [json.loads(result.stdout)[key] for key in ("failures", "opponent_failures")] == [0, crashes]
    assert "crash" not in cli("compare", "match.upgn", "--players", "v2", "v10").stderr
    assert "v1 lost" in cli("ratings", "match.upgn").stderr


def test_versions_are_ordered_by_their_numbers():
    assert find_versions(["v10", "random", "v2-fix", "search-30", "V1", "v2", "v1.5"]) == [
        "V1",
        "v1.5",
        "v2",
        "v2-fix",
        "v10",
    ]
    assert find_versions(["new", "old", "v1", "v2"]) == []


def test_a_name_that_stands_for_two_programs_is_reported(cli):
    def game(opponent, file_hash):
        return uttt.Game("e5", result="1-0", tags={"X": "new", "O": opponent, "XCommand": "./bot", "XHash": file_hash})

    uttt.write([game("old", "a1"), game("old", "a1"), game("other", "b2")], "runs.upgn")
    for command in ("ratings", "report"):
        assert "the name new stands for 2 different" in cli(command, "runs.upgn").stderr
    assert "stands for" not in cli("compare", "runs.upgn", "--players", "new", "old").stderr
