"""Tests of reading games and positions from drawn grids and from sequences of boards."""

import pytest
from helpers.known_games import (
    GAMES,
    GAMES_WITH_NAMES,
    board_snapshots,
    draw_grid,
    dump_lines,
    numbered_grid,
    rows_of_nine,
    write_xlsx,
)
from support import error_codes, write_file

import uttt_notation as uttt


def test_a_first_board_with_marks_is_a_start_position():
    [game] = uttt.loads(dump_lines(board_snapshots(GAMES[0])[21:]))
    assert (game.moves, game.position(1)) == (GAMES[0].moves[21:], GAMES[0].position(22))


def test_two_marks_in_a_row_by_one_side_are_an_error(tmp_path):
    states = board_snapshots(GAMES[0])[:12]
    states[-1] = [cell or 2 * bool(new) for cell, new in zip(states[-2], states[-1], strict=True)]
    assert error_codes(tmp_path, dump_lines(states), "a.jsonl") == ["bad-position"]


@pytest.mark.parametrize(("game", "names"), GAMES_WITH_NAMES)
def test_a_plain_grid_gives_a_position_and_its_result(tmp_path, game, names):
    rows = rows_of_nine(board_snapshots(game, (None, "X", "O"))[-1])
    sources = [
        write_file(tmp_path, f"{' v '.join(names)}\n{draw_grid(rows, '_', '')}", "a.txt"),
        write_xlsx(tmp_path, [("Player X", names[0]), ("Player O", names[1]), *rows]),
    ]
    for [game_read] in map(uttt.read, sources):
        assert (game_read.moves, game_read.result, game_read.tags["X"]) == ([], game.result, names[0])
        assert game_read.position().text().split()[:2] == game.position().text().split()[:2]


def test_a_drawing_is_a_position():
    for ply in (2, 41):
        position = GAMES[2].position(ply)
        assert uttt.Position(str(position)).text() == f"{position.text()[:-1]}0"
        assert (
            uttt.Position(f"{draw_grid(rows_of_nine(board_snapshots(GAMES[2], '.XO')[ply]))}{position.text()[-3:]}")
            == position
        )


def test_a_misnumbered_grid_is_reported_with_the_wrong_number(tmp_path):
    rows = numbered_grid(GAMES[0], mark=lambda ply: 22 if ply == 23 else ply)
    for source in (write_file(tmp_path, draw_grid(rows), "a.txt"), write_xlsx(tmp_path, rows)):
        with pytest.raises(uttt.InvalidGame, match="22 is there twice and 23 is missing"):
            list(uttt.read(source))
