"""Tests of `uttt coach`: its JSON, its files, and how it treats a club's folder."""

import re
from pathlib import Path

import numpy as np
import pytest

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.coaching import game_study
from uttt_notation.coaching.game_study import study_game
from uttt_notation.coaching.profile import PlayerProfile
from uttt_notation.engine.game_values import ReviewBudget
from uttt_notation.render.homework_sheet import choose_exercises

QUICK = ("--simulations", 50, "--nodes", 5000)


def write_games(path, *pairs, rules="standard", **tags):
    """Write a game between weak bots for each pair of names, and return the games."""
    games = [
        uttt.Game(" ".join(game.moves), rules=rules, tags={"X": x, "O": o, **tags})
        for game, (x, o) in zip(uttt.generate(len(pairs), seed=3, players=[30], rules=rules), pairs, strict=True)
    ]
    Path(path).parent.mkdir(exist_ok=True)
    uttt.write(games, path)
    return games


@pytest.mark.parametrize("rules", ["standard", "lose-turn"])
def test_exercises_are_the_players_errors_and_accept_exactly_the_moves_that_keep_the_result(cli, rules):
    games = write_games("games.upgn", *[("Ada", "Ben"), ("Ben", "Ada")] * 3, rules=rules)
    rows = cli("coach", "games.upgn", "--player", "ada", "--json", "--simulations", 50, "--nodes", 30_000).rows
    solved_count = 0
    for row in rows:
        game = games[row["game"] - 1]
        position = game.position(row["ply"] - 1)
        assert (position, game.moves[row["ply"] - 1]) == (
            uttt.Position(row["position"], rules=row["rules"]),
            row["played"],
        )
        assert game.tags[position.turn] == "Ada"
        assert set() < set(row["good"]) <= set(position.legal_moves) - {row["played"]}
        assert row["why"]
        if position._state.playable_count() <= 24:
            value = uttt.solve(position).value
            assert row["good"] == [
                move for move in position.legal_moves if uttt.solve(position.play(move)).value == value
            ]
            solved_count += 1
    assert solved_count > 0
    assert {row["defensive"] for row in rows} == {True, False}


def test_a_stored_review_is_reused_even_with_an_unknown_kind(cli, monkeypatch):
    write_games("games.upgn", ("Ada", "Ben"), ("Ben", "Ada"))
    reviewed = cli("analyse", "games.upgn", *QUICK).stdout
    Path("reviewed.upgn").write_text(re.sub(r"(\[%error\s+\w+,)[a-z-]+", r"\1brand-new", reviewed), "utf-8")
    monkeypatch.delattr(game_study, "GameReview")
    rows = cli("coach", "games.upgn", "reviewed.upgn", "--player", "Ada", "--json", "-o", "ada.html", *QUICK).rows
    assert {(row["file"], row["kind"]) for row in rows} == {("reviewed.upgn", "brand-new")}


def test_a_review_that_leaves_out_the_players_errors_is_made_again(cli):
    write_games("games.upgn", ("Ada", "Ben"))
    Path("partial.upgn").write_text(cli("analyse", "games.upgn", *QUICK).stdout.replace("[%error", "[%other"), "utf-8")
    fresh, partial = (cli("coach", name, "--json", *QUICK).rows for name in ("games.upgn", "partial.upgn"))
    assert [row["ply"] for row in partial] == [row["ply"] for row in fresh] != []


def test_a_class_gets_a_private_page_each_in_the_clubs_names_and_notation(cli):
    write_games("club/games.upgn", ("Ada", "../<b>Ben"), ("AP", "Visitor"), Email="secret@school.example")
    Path("club/pupils.txt").write_text("Ada Park\n../<b>Ben\nCy Lane\n")
    Path("club/uttt.toml").write_text('roster = "pupils.txt"\nnotation = "board-cell"\naliases.AP = "Ada Park"\n')
    result = cli("coach", "club", "-o", "pages", *QUICK)
    assert re.search(r"Ada Park +2 ", result.stdout)
    assert "no game with moves: Cy Lane" in result.stderr
    pages = {path.name: path.read_text("utf-8") for path in Path("pages").iterdir()}
    assert set(pages) == {"Ada_Park.html", "b_Ben.html"}
    assert "Visitor" in pages["Ada_Park.html"]
    assert "Visitor" not in pages["b_Ben.html"]
    for page in pages.values():
        assert re.search(r"In the game you played \d-\d\.", page)
        assert not re.search("secret|<b>Ben|games.upgn", page)


def test_homework_has_advice_exercises_and_answers_on_separate_pages(cli):
    write_games("games.upgn", ("Ada $1$", "Ben"), ("Ben", "Ada $1$"))
    cli("coach", "games.upgn", "--player", "Ada*", "-o", "homework/", "--to", "pdf", "--exercises", 2, *QUICK)
    assert len(re.findall(rb"/Type /Page\b", Path("homework/Ada_1.pdf").read_bytes())) == 3


def test_a_player_without_errors_still_gets_advice(cli):
    Path("short.upgn").write_text('[X "Ada"] [O "Ben"] 1. e5 *')
    assert "No kind of error came up twice" in cli("coach", "short.upgn", "--player", "Ben", *QUICK).stdout
    cli("coach", "short.upgn", "-o", "pages", *QUICK)
    assert "nothing to practise" in Path("pages/Ben.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--player", "Eve"], "the players are Ada and Ben"),
        (["--where", "Round=9"], "no game with moves is left"),
        (["-o", "all.html"], "a file is for one player"),
        (["-o", "ada.docx"], "must be an .html file"),
        (["-o", "ada.html", "--to", "pdf"], "does not fit"),
        (["-o", "ada.pdf", "--paper", "A9"], "A4 or Letter"),
        (["-o", "games.upgn/"], "cannot be made"),
    ],
)
def test_a_wrong_request_is_refused(cli, words, message):
    write_games("games.upgn", ("Ada", "Ben"))
    assert message in cli("coach", "games.upgn", *words, code=2).stderr


def test_no_homework_position_follows_another_from_the_same_game():
    [game] = uttt.generate(1, seed=1, players=["random"])
    studies = study_game(game_to_tree(game), [0], ReviewBudget(nodes=20_000, simulations=50))
    profile = PlayerProfile("random", studies)
    all_numbers = sorted(exercise.move_number for exercise in profile.exercises)
    numbers = sorted(exercise.move_number for exercise in choose_exercises(profile, 30))
    assert 1 in np.diff(all_numbers)
    assert np.diff(numbers).min() > 1
