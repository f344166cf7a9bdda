"""Tests of reading moves from plain text, in the many ways that people and programs lay them out."""

import re

import pytest
from helpers.untidy_text import CLEAN_GAMES, GAME_WRITERS, TEXT_LAYOUTS, move_texts
from support import error_codes, slow_except

import uttt_notation as uttt


@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
@pytest.mark.parametrize("notation", slow_except(["grid", "board-cell", "row-col", "index"], ["grid", "row-col"]))
def test_each_text_layout_is_read(layout, notation):
    text = "".join(TEXT_LAYOUTS[layout](move_texts(game, notation)) for game in CLEAN_GAMES)
    assert [game.moves for game in uttt.loads(text)] == [game.moves for game in CLEAN_GAMES]


@pytest.mark.parametrize("writer", GAME_WRITERS)
def test_other_ways_to_write_moves_are_read(writer):
    assert [game.moves for game in uttt.loads("".join(map(GAME_WRITERS[writer], CLEAN_GAMES)))] == [
        game.moves for game in CLEAN_GAMES
    ]


@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
@pytest.mark.parametrize(
    ("notation", "separator"),
    [
        ("board-cell", "."),
        pytest.param("board-cell", ":", marks=pytest.mark.slow),
        pytest.param("row-col", ".", marks=pytest.mark.slow),
    ],
)
def test_moves_that_look_like_move_numbers_are_read_as_moves(layout, notation, separator):
    text = "".join(
        TEXT_LAYOUTS[layout]([re.sub("[-,]", separator, move) for move in move_texts(game, notation)])
        for game in CLEAN_GAMES
    )
    assert [game.moves for game in uttt.loads(text)] == [game.moves for game in CLEAN_GAMES]


def test_dots_stay_in_tags_comments_and_true_move_numbers():
    (game,) = uttt.loads("Round: 1.2\n5.5 {worth 0.3} 5.3 3.5 5.9\n")
    assert game.moves == ["e5", "f6", "h8", "f4"]
    assert '[Round "1.2"]' in str(game)
    assert "{worth 0.3}" in str(game)
    numbered = "".join(
        " ".join(f"{n}.{move}" for n, move in enumerate(move_texts(game, "row-col"), 1)) + "\n" for game in CLEAN_GAMES
    )
    assert [game.moves for game in uttt.loads(numbered)] == [game.moves for game in CLEAN_GAMES]


@pytest.mark.parametrize("tags", ["", '[X "Ada"]\n'])
def test_a_result_may_be_given_in_words(tmp_path, tags):
    endings = {"X wins": "1-0", "o won!": "0-1", "Draw": "1/2-1/2", "(O wins)": "0-1", "1-0 X wins": "1-0"}
    games = uttt.loads("".join(f"{tags}1. e5 d6 2. b8 {ending}\n\n" for ending in endings))
    assert [game.result for game in games] == list(endings.values())
    assert error_codes(tmp_path, f"{tags}1. e5 d6 2. b8 1-0 O wins") == ["result-mismatch"]


@pytest.mark.parametrize(
    "template",
    ["X: Ada\nO: Ed\nWinner: {}\n{}\n\n", "X: Ada, O: Ed\n{1}\nWinner: {0}\n", "X = Ada\nO = Ed\n\n{1}\n{0} wins\n\n"],
)
def test_labels_around_typed_games_become_tags(template):
    text = "".join(
        template.format(winner, " ".join(game.moves[:20])) for winner, game in zip("XOX", CLEAN_GAMES, strict=True)
    )
    assert [(game.tags["X"], game.tags["O"], game.result) for game in uttt.loads(text)] == [
        ("Ada", "Ed", result) for result in ("1-0", "0-1", "1-0")
    ]


def test_a_typo_on_its_own_line_is_not_taken_for_a_title(tmp_path):
    for index in (0, 5, -1):
        moves = list(CLEAN_GAMES[0].moves)
        moves[index] = "k4"
        assert error_codes(tmp_path, "\n".join(moves), "a.txt") == ["syntax"]


@pytest.mark.parametrize(("phrase", "result"), [("Ben won", "0-1"), ("Won by Ada.", "1-0"), ("Ben resigned", "1-0")])
def test_a_result_in_words_may_name_a_player(phrase, result):
    assert [game.result for game in uttt.loads(f"Ada Stone v Ben Marsh\ne5 d6 b8\n{phrase}\n" * 2)] == [result] * 2
