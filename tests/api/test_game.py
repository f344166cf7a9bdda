"""Tests of the `Game` class: annotating a game, saving it, and showing it in a notebook."""

import copy
import pickle

import pytest
from helpers.example_games import FLAT_GAMES, FROM_A_POSITION, MOVES
from support import random_game

import uttt_notation as uttt


@pytest.mark.parametrize("game", [*FLAT_GAMES[:12], FROM_A_POSITION, random_game("recursive", plies=9)], ids=repr)
def test_annotations_added_to_a_game_are_found_in_its_plies(game):
    ply = len(game.moves) - 1
    other = game.position(ply - 1).legal_moves[-1]
    noted = game.with_note(ply, "hm }", glyph="?!", variation=[other], figures={"depth": 3}).with_note(0, "intro")
    [again] = uttt.loads(str(noted))
    annotated_ply = again.plies[ply - 1]
    assert (annotated_ply.comments, annotated_ply.glyphs, annotated_ply.figures) == (
        ("[%depth 3]", "hm }"),
        ("?!",),
        {"depth": 3},
    )
    assert (annotated_ply.variations[0].moves, annotated_ply.variations[0].position(0)) == (
        [other],
        game.position(ply - 1),
    )
    assert [(entry.move, entry.position) for entry in again.plies] == [
        (move, game.position(number)) for number, move in enumerate(game.moves, 1)
    ]
    assert (again.tags, again.comments[0], game.comments) == (game.tags, ["intro"], {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"ply": 9}, "no ply 9"), ({"ply": 1, "glyph": "wow"}, "a glyph is"), ({"ply": 2, "variation": "a1"}, "a1 is in")],
)
def test_a_bad_note_is_refused(arguments, cause):
    with pytest.raises(uttt.UtttError, match=cause):
        uttt.Game(MOVES).with_note(**arguments)


def test_assigning_to_the_comments_gives_a_warning():
    comments = uttt.Game("e5 {hi}").comments
    assert pickle.loads(pickle.dumps(comments)) == copy.deepcopy(comments) == {1: ["hi"]}
    with pytest.warns(UserWarning, match="with_note"):
        comments[1] = ["changed"]


def test_a_game_saves_itself_as_a_record(tmp_path):
    FLAT_GAMES[1].save(tmp_path / "game.upgn")
    assert list(uttt.read(tmp_path / "game.upgn")) == [FLAT_GAMES[1]]


def test_games_and_positions_draw_themselves_in_a_notebook():
    game = random_game()
    assert game.position(9)._repr_svg_().startswith("<svg")
    assert game._repr_html_().startswith("<iframe")
    assert uttt.figure([game], "x-squares")._repr_png_().startswith(b"\x89PNG")
