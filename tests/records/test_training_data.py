"""Tests of the arrays that `training_data` makes for training a network."""

import numpy as np
import pytest
from helpers.example_games import FLAT_GAMES, FROM_A_POSITION, mirror_with_starter
from support import LEAGUE

import uttt_notation as uttt
from uttt_notation.notations.moves import GRID, NOTATIONS


def test_training_planes_show_the_position_from_the_movers_side():
    games = [*FLAT_GAMES, FROM_A_POSITION]
    [arrays] = uttt.training_data(games)
    index_by_move = {
        name: int(NOTATIONS["grid-index"].square_names[square]) for square, name in enumerate(GRID.square_names)
    }
    rows = [(game, ply) for game in games for ply in range(len(game.moves))]
    for row, (game, ply) in enumerate(rows):
        position, planes = game.position(ply), arrays["planes"][row]
        sides = [position.turn, "O" if position.turn == "X" else "X"]
        cells = np.array([mark for sign in position.text().split()[0] if sign != "/" for mark in expand_digit(sign)])
        assert [plane.ravel().tolist() for plane in planes[:2]] == [(cells == side).tolist() for side in sides]
        boards = np.array(list(position.boards.values()))
        assert [plane[::3, 2::3].ravel().tolist() for plane in planes[2:5]] == [
            (boards == owner).tolist() for owner in (*sides, "drawn")
        ]
        assert np.flatnonzero(arrays["legal_mask"][row]).tolist() == sorted(
            map(index_by_move.get, position.legal_moves)
        )
        assert arrays["move_target"][row] == index_by_move[game.moves[ply]]
        for_x = {"1-0": 1, "0-1": -1}.get(game.result, 0)
        assert arrays["value_target"][row] == (for_x if position.turn == "X" else -for_x)


def expand_digit(sign):
    """Return a character of a position's text, with a digit replaced by that many empty cells."""
    return "." * int(sign) if sign.isdigit() else sign


def test_symmetries_give_the_mirrored_games():
    [together] = uttt.training_data(FLAT_GAMES[1], symmetries=True)
    for symmetry in range(8):
        [alone] = uttt.training_data(mirror_with_starter(FLAT_GAMES[1], symmetry))
        assert [name for name in alone if not np.array_equal(alone[name], together[name][symmetry::8])] == []


def test_values_are_proved_or_estimated_where_the_game_has_them():
    games = [uttt.Game(f"e5 {{[%eval {value}]}} d6 {{[%eval 1-0]}} b8 e4", result="0-1") for value in (0.5, 350)]
    [arrays] = uttt.training_data(games)
    assert arrays["value_target"].tolist() == [-1, -0.5, 1, 1, -1, 1, 1, 1]
    assert arrays["value_kind"].tolist() == [0, 1, 2, 0, 0, 0, 2, 0]


def test_no_test_position_is_trained_on(cli):
    cli("training", LEAGUE, "--sample", 100, "--symmetries", "--test", 0.25, "-o", "data.npz")
    with np.load("data.npz") as data:
        planes, is_test = data["planes"], data["is_test"]
    assert {row.tobytes() for row in planes[is_test]}.isdisjoint(row.tobytes() for row in planes[~is_test])
    assert 0.2 < is_test.mean() < 0.3


def evaluated_games(conversions):
    """Return games in which each player's evaluations point to the result. A conversion takes a value for X."""
    games = []
    for game in uttt.generate(40, seed=2, players=["random", 3]):
        value = {"1-0": 0.5, "0-1": -0.5}.get(game.result, 0)
        names = [game.tags["X"], game.tags["O"]]
        evals = [conversions[name](value, sign) for name, sign in zip(names, (1, -1), strict=True)]
        moves = " ".join(f"{move} {{[%eval {evals[ply % 2]}]}}" for ply, move in enumerate(game.moves))
        games.append(uttt.Game(moves, tags={"X": names[0], "O": names[1]}))
    return games


def test_each_bots_side_is_told_from_its_results():
    games = evaluated_games({"random": lambda value, sign: value * sign, "search-3": lambda value, sign: value})
    with pytest.warns(uttt.ReadWarning) as notes:
        [arrays] = uttt.training_data(games)
    is_estimate = arrays["value_kind"] == 1
    assert is_estimate.sum() == len(is_estimate) - 40
    assert (2 * arrays["value_target"] == arrays["outcome_target"])[is_estimate].all()
    assert sorted(str(note.message).partition(",")[0] for note in notes) == [
        "random's evaluations are taken to be for the side that moves",
        "search-3's evaluations are taken to be for X",
    ]


@pytest.mark.parametrize(("side", "target"), [("X", 0.5), ("mover", -0.5)])
def test_a_stated_side_is_used_but_never_for_a_review(side, target):
    game = uttt.Game("e5 d6 {[%eval 0.5]} b8 e4 {[%eval 0.1]} {[%eval 0.25] estimated} e2")
    [arrays] = uttt.training_data(game, eval_side=side)
    assert arrays["value_target"][[2, 4]].tolist() == [target, 0.25]


def test_a_win_rate_is_not_taken_for_a_value():
    games = evaluated_games(dict.fromkeys(["random", "search-3"], lambda value, sign: 0.5 + value * sign))
    with pytest.warns(uttt.ReadWarning, match="never negative"):
        [arrays] = uttt.training_data(games)
    assert not arrays["value_kind"].any()


def test_imposed_moves_are_no_targets():
    games = [
        uttt.Game("e5 d6 b8", tags={"Opening": opening}) for opening in ("e5 d6", "e5 e6", "Centre", "e5 d6 b8 e4")
    ]
    with pytest.warns(uttt.ReadWarning, match="imposed"):
        [arrays] = uttt.training_data(games, symmetries=True)
    assert arrays["ply"][::8].tolist() == [3, *[1, 2, 3] * 3]
