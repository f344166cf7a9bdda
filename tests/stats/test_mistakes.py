"""Tests of the table `mistakes`, which lists the errors that a review has marked."""

import pytest
from support import random_game

import uttt_notation as uttt


def score_sheet_numbers(game):
    """Return the move number of each ply, by writing every turn on a score sheet, including the lost ones."""
    numbers = []
    turns_written = 0
    for ply in range(len(game.moves)):
        if ply and game.position(ply).turn == game.position(ply - 1).turn:
            turns_written += 1  # The same side moves again, so the opponent lost a turn.
        numbers.append(turns_written // 2 + 1)
        turns_written += 1
    return numbers


@pytest.mark.parametrize("rules", ["standard", "lose-turn"])
def test_move_number_is_the_number_on_the_score_sheet(rules):
    games = [uttt.analyse(random_game(rules, seed), nodes=20_000, simulations=1) for seed in range(4)]
    is_shifted_by_lost_turns = False
    row_count = 0
    for game in games:
        table = uttt.table([game], "mistakes")
        numbers = score_sheet_numbers(game)
        assert table.move_number.tolist() == [numbers[ply - 1] for ply in table.ply]
        is_shifted_by_lost_turns |= bool((table.move_number != (table.ply + 1) // 2).any())
        row_count += len(table)
    assert row_count > 0
    assert is_shifted_by_lost_turns == (rules == "lose-turn")
