"""Tests of reading folders of files, and of splitting games into a folder."""

import json

from helpers.example_games import games_by_players
from helpers.one_game import GAME
from helpers.untidy_text import move_texts
from support import random_game, write_file

import uttt_notation as uttt


def test_a_folder_is_read_and_its_paths_give_tags(cli, tmp_path):
    (tmp_path / "runs/new-vs-old").mkdir(parents=True)
    write_file(tmp_path, " ".join(GAME.moves), "runs/new-vs-old/1.txt")
    write_file(tmp_path, "These are the runs.", "runs/notes.txt")
    text = cli("convert", "runs", "--tags-from-path", "{X}-vs-{O}/*", "--tag", "Event=Test", "--to", "jsonl").stdout
    assert json.loads(text)["tags"] == {"Event": "Test", "X": "new", "O": "old", "Result": GAME.result}


def test_small_files_that_share_a_chunk_keep_their_own_notations_and_errors(cli, tmp_path):
    game = random_game()
    write_file(tmp_path, " ".join(move_texts(game, "index")), "a.txt")
    write_file(tmp_path, b"\x89PNG\r\n\x1a\n" + bytes(99), "b.txt")
    write_file(tmp_path, " ".join(move_texts(game, "compass")), "c.txt")
    write_file(tmp_path, "\n\n1. e5 a1 *", "d.upgn")
    result = cli("validate", ".", "--json", code=2)
    assert [(row["file"], row["game"], row["notation"], row["valid"]) for row in result.rows] == [
        ("a.txt", 1, "index", True),
        ("c.txt", 1, "compass", True),
        ("d.upgn", 1, "grid", False),
    ]
    assert "b.txt: this is not a file of games" in result.stderr


def test_splitting_stays_in_its_folder_and_loses_nothing(cli, tmp_path):
    games = games_by_players("../../evil", "/etc/x", "a", "A", "a?", "", "..", "nul", "x" * 999)
    uttt.write(games, "games.upgn")
    cli("select", "games.upgn", "--split", "X", "-o", "out/deep")
    assert {path.parent for path in tmp_path.rglob("*.upgn")} == {tmp_path, tmp_path / "out/deep"}
    assert len({path.name.lower() for path in (tmp_path / "out/deep").iterdir()}) == len(games)
    assert set(uttt.read("out/deep")) == set(games)
