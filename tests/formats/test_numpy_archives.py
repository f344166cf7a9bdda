"""Tests of reading and writing games as NumPy arrays in npz files."""

import numpy as np
import pytest
from helpers.one_game import GAME, SQUARES
from support import SOME_RULES, random_game

import uttt_notation as uttt


def test_npz_files_are_read_and_pickled_objects_are_refused(tmp_path):
    np.savez(
        path := tmp_path / "one.npz",
        moves=[divmod(square, 9) for square in SQUARES[:9]],
        result=3,
        evals=np.arange(9) / 8,
    )
    [game] = uttt.read(path)
    assert (game.moves, game.result, game.comments[2]) == (GAME.moves[:9], "1/2-1/2", ["[%eval 0.125]"])
    np.savez(path, moves=[SQUARES, SQUARES[:5] + [-1] * (len(SQUARES) - 5)])
    assert [game.moves for game in uttt.read(path)] == [GAME.moves, GAME.moves[:5]]
    np.savez(path, moves=np.array([{}], object))
    with pytest.raises(uttt.ReadError, match="never loaded"):
        list(uttt.read(path))


def test_arrays_show_each_position_as_the_python_rules_do(tmp_path):
    games = [random_game(rules, 2) for rules in SOME_RULES if "recursive" not in rules]
    uttt.write(games, tmp_path / "train.npz")
    arrays = dict(np.load(tmp_path / "train.npz"))
    states = [game.position(ply)._state for game in games for ply in range(len(game.moves))]
    assert [np.flatnonzero(row).tolist() for row in arrays["legal"]] == [state.legal_moves() for state in states]
    assert np.hstack([arrays["boards"], arrays["cells"]]).tolist() == [
        [state.owner(node) for node in range(1, 91)] for state in states
    ]
    assert arrays["turn"].tolist() == [state.turn + 1 for state in states]
