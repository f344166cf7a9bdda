"""Tests of `plies`, which returns a table with one row per move."""

from helpers.example_games import FLAT_GAMES, FROM_A_POSITION, mirror_with_starter
from support import random_game, random_moves, random_playout

import uttt_notation as uttt


def test_plies_has_the_mover_the_value_and_the_glyphs():
    text = "1. e5! $14 {[%eval 0.25,9] [%ply 007] [%book true]} d6 {[%eval 0-1] [%pv [a1, b2]]} 0-1"
    plies = uttt.plies(uttt.Game(text, tags={"X": "Ada", "O": "Ben"}, first="O"))
    plies = plies[["player", "points", "glyphs", "value", "eval", "figure:ply", "book", "pv"]]
    assert plies.astype(object).where(plies.notna(), None).to_numpy().tolist() == [
        ["Ben", 1, "! $14", None, 0.25, "007", True, None],
        ["Ada", 0, None, "0-1", -1, None, None, "[a1, b2]"],
    ]


def test_positions_are_those_of_the_python_rules():
    games = [*FLAT_GAMES, FROM_A_POSITION]
    expected = [game.position(ply).text() for game in games for ply in range(len(game.moves))]
    assert uttt.plies(games, positions=True).position.tolist() == expected
    assert uttt.plies(random_game("recursive", plies=3), positions=True)[["position", "key"]].isna().all(axis=None)


def test_position_keys_are_equal_only_for_mirror_images():
    games = uttt.loads("".join(f"1. {' '.join(random_moves(seed=seed, plies=6))} *\n" for seed in range(300)))
    keys = uttt.plies(games, positions=True).key
    states = [state for seed in range(300) for state in random_playout("standard", seed, 6)[1][:6]]
    classes = [min(state.image_keys()) for state in states]
    assert len(set(keys)) == len(set(classes)) == len(set(zip(keys, classes, strict=True)))
    for game in FLAT_GAMES[:12]:
        images = uttt.plies([mirror_with_starter(game, symmetry) for symmetry in range(8)], positions=True)
        assert (images.groupby("ply").key.nunique() == 1).all()


def test_position_keys_never_change():
    assert uttt.plies(uttt.Game("g6 b7 f1"), positions=True).key[2] == 5718525129587884458
