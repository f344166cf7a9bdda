"""Tests of the opening explorer and the opening book."""

import io
from collections import Counter
from functools import reduce

import pandas as pd
import pytest
from helpers.dated_games import DATED_GAMES, make_tallies, mirror_with_result, outcome_for_side
from support import LEAGUE, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import symmetries
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID


@pytest.fixture(scope="module")
def explored_games():
    """DATED_GAMES with all the mirror images of one of them, as games and as records."""
    games = DATED_GAMES + [mirror_with_result(DATED_GAMES[1], symmetry) for symmetry in range(8)]
    return games, [game_to_tree(game) for game in games]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("ply", [0, 1, 2, 30])
def test_explore_matches_a_count_by_hand(explored_games, ply, exact):
    games, trees = explored_games
    target = DATED_GAMES[1].position(ply)._state
    counts = Counter()
    for game, tree in zip(games, trees, strict=True):
        if len(game.moves) > ply:
            state = reduce(State.play, tree.main.squares[:ply], tree.start)
            same = state.with_sides_swapped() if tree.start.turn else state
            square = tree.main.squares[ply]
            images = [
                symmetries()[n][square] for n in range(1 if exact else 8) if same.mirror_image(n).key() == target.key()
            ]
            counts.update([(GRID.square_names[min(images)], outcome_for_side(game, state.turn))] if images else [])
    table = uttt.explore(games, DATED_GAMES[1].position(ply), exact=exact).set_index("move")
    assert table[["games", "wins", "draws", "losses"]].to_dict("index") == make_tallies(counts)


def test_explore_merges_move_orders_but_not_other_targets():
    games = [uttt.Game(moves) for moves in ("d2 b4 f2 h4 d3", "f2 h4 d2 b4 d3")]
    games.append(uttt.Game("d3", position=games[0].position(4).text()))
    assert list(uttt.explore(games, "f2 h4 d2 b4").games) == [3]
    assert uttt.explore(games, games[0].position(4).text()[:-1] + "0").empty
    with pytest.raises(uttt.UtttError, match="a1 is in the bottom-left board"):
        uttt.explore(games, "e5 a1")


def test_the_fifteen_first_moves_have_names():
    assert uttt.explore([uttt.Game([square], notation="index") for square in range(81)]).name.nunique() == 15


def test_the_book_agrees_with_explore():
    games = [*uttt.read(LEAGUE), *(random_game(seed=seed, first="O") for seed in range(100))]
    book, counts = uttt.book(games, 4, min_games=1), ["games", "wins", "draws", "losses"]
    assert book.groupby("ply").games.sum().tolist() == [700] * 4
    for position in book.groupby("ply").position.first():
        explored = uttt.explore(games, position).set_index("move")[counts]
        assert book[book.position == position].set_index("move")[counts].sort_index().equals(explored.sort_index())
    assert set(book.key) == set(uttt.plies(games, positions=True).query("ply <= 4").key)
    assert book.adjusted.between(0, 1).any()


def test_the_book_is_written_as_csv_and_gives_advice_when_empty(cli):
    table = pd.read_csv(io.StringIO(cli("book", LEAGUE, "--csv", "--min-games", 50).stdout))
    assert table.move.tolist() == ["c8", "c9", "d9", "b9", "d8"]
    assert "try a lower --min-games" in cli("book", LEAGUE, "--min-games", 5000).stderr
