"""Tests of the error codes and hints that invalid games get."""

import pytest
from helpers.example_games import CENTRE_WON
from support import error_codes, random_game, random_moves

import uttt_notation as uttt


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1. e5 a1 *", "wrong-board"),
        ("1. e5 e5 *", "square-taken"),
        (f"1. {CENTRE_WON} d6 *", "board-closed"),
        ('[Variant "centre-start"] 1. a1 *', "bad-opening"),
        (f'[Variant "first-board"] 1. {CENTRE_WON} *', "game-over"),
        ("1. e5 -- *", "bad-pass"),
        (f'[Variant "lose-turn"] 1. {CENTRE_WON} -- a9 *', None),
        (f'[Variant "lose-turn"] 1. {CENTRE_WON} -- -- a9 *', "bad-pass"),
        ('[Result "1-0"] 1. e5 0-1', "result-mismatch"),
        ('[Result "1-0"] 1. e5 *', None),
        ("1. e5 a1 2. k9 *", "syntax"),
        ("1. e5 d6 (1... a1) *", "wrong-board"),
        ('[Variant "gravity"] 1. e5 *', "bad-tag"),
        ('[First "Z"] 1. e5 *', "bad-tag"),
        ('[FEN "9/9/9/9/4X4/9/9/9/9 X 5"] *', "bad-position"),
        ('[First "X"] [FEN "9/9/9/9/4X4/9/9/9/9 O 5"] [Variant "corner-start"] 1. d6 *', None),
    ],
)
def test_each_kind_of_error_has_its_code(tmp_path, text, code):
    assert error_codes(tmp_path, text) == [code]


def test_hints_name_each_variant_that_would_fit():
    # Where a won board binds a player under open-boards, free-anywhere allows the same move.
    for fitting in (("open-boards", "free-anywhere"), ("free-anywhere",), ("recursive",)):
        with pytest.raises(uttt.InvalidGame) as caught:
            uttt.loads(" ".join(random_moves(fitting[0], 3)))
        assert caught.value.legal_under == fitting
    game = random_game(seed=1, first="O")
    with pytest.raises(uttt.InvalidGame, match="if O had started"):
        uttt.Game(game.moves, result=game.result)
