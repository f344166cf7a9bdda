"""Tests the second promise of DEVELOPERS.md: whatever a user stored with a release opens whole in every later one.

tests/stored/README.md says which release wrote each file.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers.board_page import Board
from support import ROOT

import uttt_notation as uttt
from uttt_notation.formats import FORMATS

STORED = ROOT / "tests/stored"
RELEASE = STORED / "1adb2d5"
BROWSER = json.loads((RELEASE / "browser.json").read_text("utf-8"))


def upgn_text(games):
    return "".join(f"{game}\n" for game in games)


@pytest.mark.parametrize("path", sorted(STORED.glob("*/games.*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_stored_games_open_whole(path):
    expected = path.with_name(f"expected{path.suffix}.upgn")
    if not expected.exists():
        expected = path.with_name("games.upgn")
    assert upgn_text(uttt.read(path)) == expected.read_text("utf-8")


def test_every_format_that_is_written_and_read_has_a_stored_file():
    both_ways = {name for name, format in FORMATS.items() if format.read and format.write}
    assert both_ways <= {path.suffix[1:] for path in STORED.glob("*/games.*")}


def test_a_stored_review_keeps_its_text_and_its_errors():
    path = RELEASE / "reviewed.upgn"
    expected = pd.read_csv(RELEASE / "mistakes.csv").fillna("")
    errors = uttt.table(path, "mistakes")[expected.columns].fillna("")
    assert upgn_text(uttt.read(path)) == path.read_text("utf-8")
    assert errors.values.tolist() == expected.values.tolist()


def test_a_stored_books_keys_still_name_the_same_positions():
    stored = pd.read_csv(RELEASE / "book.csv", keep_default_na=False)
    book = uttt.book(RELEASE / "games.upgn", depth=4, min_games=1)
    assert book[stored.columns].values.tolist() == stored.values.tolist()


@pytest.mark.parametrize("name", ["match.upgn", "match.jsonl", "match.parquet.unfinished.upgn"])
def test_an_unfinished_match_resumes(cli, name):
    shutil.copy(RELEASE / name, name)
    output = name.removesuffix(".unfinished.upgn")
    cli("match", "a=random", "b=search-10", "--games", 4, "--seed", 1, "-o", output, "--resume")
    games = list(uttt.read(output))
    assert len(games) == 4
    assert games[:3] == list(uttt.read(RELEASE / name))


def stored_game_texts(storage):
    return [text for key, text in sorted(storage.items()) if "/game/" in key]


def open_board(visit, games, storage):
    """Open a new board with these games, in a browser whose storage is as an earlier release left it."""
    uttt.board(games, "board.html")
    page = visit(Path("board.html"))
    page.evaluate("(items) => { localStorage.clear(); Object.assign(localStorage, items); }", storage)
    page.evaluate("history.replaceState(null, '', location.pathname)")
    board = Board(page)
    board.reload()
    return board


def test_the_board_opens_a_stored_link(visit):
    uttt.board(None, "board.html")
    board = Board(visit(Path("board.html"), BROWSER["link"]))
    linked_game = stored_game_texts(BROWSER["storage of the empty board"])[0]
    assert board.squares("last move") == ["d6"]
    assert board.download().read_text("utf-8") == linked_game


def test_the_board_opens_the_games_that_a_browser_kept(visit):
    storage = BROWSER["storage of the empty board"]
    board = open_board(visit, None, storage)
    assert board.squares("last move") == ["b2"]
    assert board.download().read_text("utf-8") == "".join(stored_game_texts(storage))


def test_a_board_made_again_from_the_same_games_finds_the_changes_that_a_browser_kept(visit):
    storage = BROWSER["storage of the board of games.upgn"]
    board = open_board(visit, RELEASE / "games.upgn", storage)
    assert board.download().read_text("utf-8") == "".join(stored_game_texts(storage))
