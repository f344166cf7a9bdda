"""Standings, and names as people type them."""

import io
import shlex
from collections import Counter

import pandas as pd
import pytest
from support import LEAGUE, results_frame, simulated_league

import uttt_notation as uttt
from uttt_notation.pipeline import chunks
from uttt_notation.stats import similar_names


def played(*games, **tags):
    return results_frame(*zip(*games, strict=True), "e5", **tags)


@pytest.mark.parametrize("seed", range(4))
def test_points_and_tie_breaks_against_a_count_by_hand(seed):
    games = simulated_league(seed, 20, players=7).assign(Round=lambda games: games.index // 3 + 1)
    games["first"] = ["X", "O"] * 10
    sides = [
        (player, opponent, {win: 1, "1/2-1/2": 0.5}.get(game.result, 0), game.Round)
        for game in games.itertuples()
        for player, opponent, win in ((game.X, game.O, "1-0"), (game.O, game.X, "0-1"))
    ]
    points, by_round, berger, buchholz = Counter(), Counter(), Counter(), Counter()
    for player, _, score, round in sides:
        points[player] += score
        by_round[player, round] += score
    for player, opponent, score, _ in sides:
        berger[player] += score * points[opponent]
        buchholz[player] += points[opponent]
    table = uttt.standings(games).set_index("player")
    found = table[["points", "sonneborn_berger", "buchholz"]].to_numpy().tolist()
    assert found == [[points[name], berger[name], buchholz[name]] for name in table.index] == sorted(found)[::-1]
    assert table.filter(like="round").stack().dropna().to_dict() == {
        (player, f"round {round}"): score for (player, round), score in by_round.items()
    }


def test_byes_unfinished_games_and_shared_places(cli):
    games = [("A", "B", "1/2-1/2"), ("C", "BYE", "1-0"), ("A", "B", "*"), ("C", "C", "1-0")]
    uttt.write(played(*games, Round=["1.1", "Round 01", "10", "2"]), "games.upgn")
    result = cli("standings", "games.upgn", "--json")
    assert [(row["rank"], row["player"], row["points"], row["games"]) for row in result.rows] == [
        (1, "C", 1, 1),
        (2, "A", 0.5, 2),
        (2, "B", 0.5, 2),
    ]
    assert list(result.rows[1]["rounds"].items()) == [("1", 0.5), ("2", None), ("10", None)]
    assert "1 game with no result" in result.stderr
    assert "1 game without two different players" in result.stderr


def test_a_round_that_only_numbers_the_games_is_none():
    for games in (LEAGUE, uttt.games(LEAGUE).head(12)):
        assert uttt.standings(games).filter(like="round").columns.empty


def test_a_name_is_never_a_formula(cli):
    uttt.write(played(("=1+1", "B", "1-0"), Round="=2"), "games.upgn")
    assert pd.read_csv(io.StringIO(cli("standings", "games.upgn", "--csv").stdout)).player[0] == "'=1+1"


@pytest.fixture
def typed(tmp_path, monkeypatch):
    """A league with two names typed in many ways, and the same league typed well. Batches are small."""
    monkeypatch.setattr(chunks, "CHUNK_GAMES", 16)
    names = {"p0": "Zoë O'Neil", "p1": "Ben Marsh"}
    slips = {"Zoë O'Neil": ["ZOË O’NEIL", "Zoe\u0308 O'Neil"], "Ben Marsh": ["ben  marsh", "Ben\xa0Marsh"]}
    clean = simulated_league(1, 120, players=4).replace(names)
    messy = clean.copy()
    for row in range(40, 120, 3):
        messy.loc[row, "X"] = slips.get(clean.X[row], [clean.X[row]] * 2)[row % 2]
    for name, games in (("clean", clean), ("messy", messy)):
        (tmp_path / name).mkdir()
        for start in range(0, 120, 20):
            uttt.write(games[start : start + 20], tmp_path / name / f"{start:03}.upgn")


@pytest.mark.parametrize(
    "words",
    [
        ["standings"],
        ["ratings"],
        ["stats", "--by", "X", "--by", "O"],
        ["stats", "--by", "X", "--table", "lengths"],
        ["stats", "--table", "advice"],
        ["stats", "--player", "ben marsh"],
        ["stats", "--where", "X=zoë*", "--sample", 9],
        ["explore", "--player", "Ben Marsh", "--side", "X"],
        ["compare", "--players", "BEN MARSH", "Zoë O'Neil"],
    ],
)
def test_names_typed_in_different_ways_are_one_player(cli, typed, words):
    clean, messy = (cli(words[0], folder, *words[1:]) for folder in ("clean", "messy"))
    assert messy.stdout == clean.stdout != ""
    assert ("as 'Ben Marsh'" in messy.stderr, "as one player" in clean.stderr) == (True, False)


def test_select_keeps_the_order_and_the_spelling(cli, typed):
    chosen = uttt.loads(cli("select", "messy", "--player", "Ben Marsh").stdout)
    assert chosen == [game for game in uttt.read("messy") if "marsh" in (game.tags["X"] + game.tags["O"]).lower()]


def test_names_that_ever_play_each_other_are_never_merged(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_GAMES", 2)
    (tmp_path / "games").mkdir()
    games = [("bot", "Z", "1-0"), ("Bot", "Z", "0-1"), ("Z", "bot", "0-1"), ("Y", "Z", "1-0"), ("Bot", "bot", "1-0")]
    for number, game in enumerate(games):
        uttt.write(played(game, Date=f"2026.01.0{number + 1}"), f"games/{number}.upgn")
    result = cli("standings", "games", "--until", "2026-01-04", "--json")
    assert {row["player"]: row["points"] for row in result.rows} == {"bot": 2, "Y": 1, "Z": 1, "Bot": 0}
    assert "kept apart" in result.stderr
    assert [game.tags["Date"][-1] for game in uttt.select("games", player="Bot")] == ["2", "5"]
    assert uttt.compare("games", ("Bot", "bot")).wins[0] == 1
    assert set(uttt.standings("games", aliases={"Bot": "new"}).player) >= {"new", "Y"}


def test_aliases_serve_every_command_and_source(cli):
    games = played(("Cy", "Ada", "1-0"), ("Ada", "cy", "0-1"), ("C", "Ada", "1-0"), ("Cy Lane", "Ada", "1-0"))
    aliases = {"C": "Cy", "Cy": "Cy Lane"}
    uttt.write(games, "games.upgn")
    for source in (games, "games.upgn", list(uttt.read(games))):
        assert uttt.standings(source, aliases=aliases).set_index("player").points.to_dict() == {"Cy Lane": 4, "Ada": 0}
    result = cli("convert", "games.upgn", "--to", "upgn", "--alias", "Cy=Cy Lane", "--alias", "Dave=Dev")
    assert result.stdout.count('"Cy Lane"') == 3
    assert "no player is called 'Dave'" in result.stderr
    assert "play each other" in cli("standings", "games.upgn", "--alias", "C=Ada").stderr
    assert "circle" in cli("standings", "games.upgn", "--alias", "C=Cy", "--alias", "Cy=C", code=2).stderr
    assert "two names" in cli("standings", "games.upgn", "--alias", "C=", code=2).stderr
    assert "did you mean 'Cy Lane'" in cli("stats", "games.upgn", "--player", "Lane").stderr


def test_an_offender_has_the_merged_name(cli):
    text = '[X "a"] [O "Bee"] 1. e5 a1 *\n[X "Ben"] [O "a"] 1. e5 1-0\n[X "a"] [O "BEN"] 1. e5 a1 *'
    rows = cli("ratings", "-", "--alias", "Bee=Ben", "--json", input=text, code=1).rows
    assert {row["player"]: row["illegal"] for row in rows} == {"Ben": 2, "a": 0}


def doubles_among(one, other, *more):
    games = pd.DataFrame([(one, "zz", 1), (other, "zz", 2), *more], columns=["starter", "second", "n"])
    return similar_names.find_similar_names(games)


@pytest.mark.parametrize(
    "names",
    ["Dev|Dev Patel", "Patel|Dev Patel", "Dev P.|Dev Patel", "D. Patel|Dev Patel", "Patel, Dev|Dev Patel", "Jose|José",
     "Ben Marhs|Ben Marsh", "Jon Li|John Li", "Alex|Alexandra", "DevPatel|Dev Patel", "Cy|Cy Lane"],
)  # fmt: skip
def test_likely_doubles(names):
    one, other = names.split("|")
    assert doubles_among(one, other) == [(one, other)]
    assert doubles_among(one, other, (other, one, 1)) == []


@pytest.mark.parametrize(
    "names",
    ["v12|v13", "search-100|search-1000", "Anna K|Anna M", "Eve Featherstone|Kai Featherstone", "A|Ada", "Mia|Nia"],
)
def test_unlikely_doubles(names):
    assert doubles_among(*names.split("|")) == []


@pytest.mark.parametrize("name", ["Dev", "Dev $(x) `y`", 'Dev "D"'])
def test_a_double_is_pointed_out_with_a_flag_that_works_and_is_never_merged(cli, name):
    uttt.write(played((name, "Ada", "1-0"), (f"{name} Patel", "Ada", "1-0")), "games.upgn")
    for command in ("ratings", "report", "standings"):
        result = cli(command, "games.upgn")
        flag = result.stderr.partition("merge them with ")[2].splitlines()[0]
        assert flag.startswith('--alias "' if name == "Dev" else "--alias '")
    assert len(cli("standings", "games.upgn", "--json").rows) == 3
    assert len(cli("standings", "games.upgn", *shlex.split(flag), "--json").rows) == 2
