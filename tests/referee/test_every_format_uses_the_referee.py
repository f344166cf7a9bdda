"""Tests that every game is checked by the kernel's referee, whatever its format and however untidy it is."""

import pytest
from helpers.untidy_text import CLEAN_GAMES, GAME_WRITERS, TEXT_LAYOUTS, UNTIDY_UPGN, move_texts
from support import READ_WRITE_FORMATS, write_file

import uttt_notation as uttt
from uttt_notation.kernel import reading as kernel


@pytest.fixture
def break_referee(monkeypatch):
    """A function that makes the kernel's referee raise RuntimeError from then on, whenever it is given moves."""
    real = kernel.referee_games

    def referee(games, on_illegal=0):
        if len(games) and games.move_texts.sizes.any():
            raise RuntimeError("the referee was asked")
        return real(games, on_illegal)

    return lambda: monkeypatch.setattr(kernel, "referee_games", referee)


MESSY_TEXTS = {
    **UNTIDY_UPGN,
    **{
        f"text, {name}": "".join(layout(move_texts(game)) for game in CLEAN_GAMES)
        for name, layout in TEXT_LAYOUTS.items()
    },
    **{f"typed, {name}": "".join(map(writer, CLEAN_GAMES)) for name, writer in GAME_WRITERS.items()},
    "an illegal move": "1. e5 a1 *",
    "a syntax error": "1. e5 { d6 *",
    "a bad position": '[FEN "9/9"] 1. e5 *',
}


@pytest.mark.parametrize("name", MESSY_TEXTS)
def test_messy_and_invalid_text_reaches_the_referee(tmp_path, break_referee, name):
    break_referee()
    with pytest.raises(RuntimeError, match="was asked"):
        uttt.validate(write_file(tmp_path, MESSY_TEXTS[name], "games"))


@pytest.mark.parametrize("format", READ_WRITE_FORMATS)
def test_every_format_reaches_the_referee(tmp_path, break_referee, format):
    uttt.write(CLEAN_GAMES, tmp_path / "games", to=format)
    break_referee()
    with pytest.raises(RuntimeError, match="was asked"):
        uttt.validate(tmp_path / "games")
