"""Tests of merging the different ways in which one player's name was typed."""

import shlex

import pandas as pd
import pytest
from helpers.example_games import games_frame
from support import simulated_league

import uttt_notation as uttt
from uttt_notation.pipeline import chunks
from uttt_notation.stats import similar_names


@pytest.fixture(scope="module")
def league_root(tmp_path_factory):
    """A folder with one league in two subfolders: "clean", and "messy" with two names typed in many ways."""
    root = tmp_path_factory.mktemp("league")
    names = {"p0": "Zoë O'Neil", "p1": "Ben Marsh"}
    misspellings = {"Zoë O'Neil": ["ZOË O’NEIL", "Zoe\u0308 O'Neil"], "Ben Marsh": ["ben  marsh", "Ben\xa0Marsh"]}
    clean = simulated_league(1, 120, players=4).replace(names)
    messy = clean.copy()
    for row in range(40, 120, 3):
        messy.loc[row, "X"] = misspellings.get(clean.X[row], [clean.X[row]] * 2)[row % 2]
    for name, games in (("clean", clean), ("messy", messy)):
        (root / name).mkdir()
        for start in range(0, 120, 20):
            uttt.write(games[start : start + 20], root / name / f"{start:03}.upgn")
    return root


@pytest.fixture
def league_folders(cli, league_root, monkeypatch):
    """Runs the command in `league_root`, with small batches so that the spellings of a name arrive separately."""
    monkeypatch.chdir(league_root)
    monkeypatch.setattr(chunks, "CHUNK_GAMES", 16)


@pytest.mark.parametrize(
    "arguments",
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
def test_names_typed_in_different_ways_are_one_player(cli, league_folders, arguments):
    clean, messy = (cli(arguments[0], folder, *arguments[1:]) for folder in ("clean", "messy"))
    assert messy.stdout == clean.stdout != ""
    assert ("as 'Ben Marsh'" in messy.stderr, "as one player" in clean.stderr) == (True, False)


def test_select_keeps_the_order_and_the_spelling(cli, league_folders):
    chosen = uttt.loads(cli("select", "messy", "--player", "Ben Marsh").stdout)
    assert chosen == [game for game in uttt.read("messy") if "marsh" in (game.tags["X"] + game.tags["O"]).lower()]


def test_names_that_ever_play_each_other_are_never_merged(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_GAMES", 2)
    (tmp_path / "games").mkdir()
    games = [("bot", "Z", "1-0"), ("Bot", "Z", "0-1"), ("Z", "bot", "0-1"), ("Y", "Z", "1-0"), ("Bot", "bot", "1-0")]
    for number, game in enumerate(games):
        uttt.write(games_frame(game, Date=f"2026.01.0{number + 1}"), f"games/{number}.upgn")
    result = cli("standings", "games", "--until", "2026-01-04", "--json")
    assert {row["player"]: row["points"] for row in result.rows} == {"bot": 2, "Y": 1, "Z": 1, "Bot": 0}
    assert "kept apart" in result.stderr
    assert [game.tags["Date"][-1] for game in uttt.select("games", player="Bot")] == ["2", "5"]
    assert uttt.compare("games", ("Bot", "bot")).wins[0] == 1
    assert set(uttt.standings("games", aliases={"Bot": "new"}).player) >= {"new", "Y"}


def test_aliases_apply_to_every_command_and_source(cli):
    games = games_frame(("Cy", "Ada", "1-0"), ("Ada", "cy", "0-1"), ("C", "Ada", "1-0"), ("Cy Lane", "Ada", "1-0"))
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


def likely_duplicates(one, other, *pairings):
    """Return the likely duplicates among two names that play a third player, and any other pairings given."""
    games = pd.DataFrame([(one, "zz", 1), (other, "zz", 2), *pairings], columns=["starter", "second", "n"])
    return similar_names.find_similar_names(games)


@pytest.mark.parametrize(
    "names",
    ["Dev|Dev Patel", "Patel|Dev Patel", "Dev P.|Dev Patel", "D. Patel|Dev Patel", "Patel, Dev|Dev Patel", "Jose|José",
     "Ben Marhs|Ben Marsh", "Jon Li|John Li", "Alex|Alexandra", "DevPatel|Dev Patel", "Cy|Cy Lane"],
)  # fmt: skip
def test_similar_names_are_likely_duplicates(names):
    one, other = names.split("|")
    assert likely_duplicates(one, other) == [(one, other)]
    assert likely_duplicates(one, other, (other, one, 1)) == []


@pytest.mark.parametrize(
    "names",
    ["v12|v13", "search-100|search-1000", "Anna K|Anna M", "Eve Featherstone|Kai Featherstone", "A|Ada", "Mia|Nia"],
)
def test_names_of_different_players_are_not_likely_duplicates(names):
    assert likely_duplicates(*names.split("|")) == []


@pytest.mark.parametrize("name", ["Dev", "Dev $(x) `y`", 'Dev "D"'])
def test_a_likely_duplicate_is_not_merged_but_gets_a_working_alias_flag(cli, name):
    uttt.write(games_frame((name, "Ada", "1-0"), (f"{name} Patel", "Ada", "1-0")), "games.upgn")
    for command in ("ratings", "report", "standings"):
        result = cli(command, "games.upgn")
        flag = result.stderr.partition("merge them with ")[2].splitlines()[0]
        assert flag.startswith('--alias "' if name == "Dev" else "--alias '")
    assert len(cli("standings", "games.upgn", "--json").rows) == 3
    assert len(cli("standings", "games.upgn", *shlex.split(flag), "--json").rows) == 2
