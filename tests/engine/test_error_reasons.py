"""Tests that each reason for an error is true, and is a difference between the two moves, by the Python rules."""

import random
import re
from functools import cache

import pytest
from helpers.tactics import boards_won, is_won_by, takes_board, winning_cells
from support import SOME_RULES, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.error_reasons import explain_error
from uttt_notation.engine.move_facts import move_facts
from uttt_notation.game.squares import BOARD_NAMES, LINE_NAMES, LINES
from uttt_notation.kernel.search import SearchResult
from uttt_notation.notations.moves import default_square_names
from uttt_notation.records.review_comments import ERROR_KINDS

SQUARE_NAMES = default_square_names()


def wins_game(state, square):
    return state.play(square).result == state.turn + 1


def blocks(state, square):
    return square % 9 in winning_cells(state, 1 - state.turn, square // 9)


def makes_two_in_a_row(state, square):
    owners = [state.owner(10 + square // 9 * 9 + cell) for cell in range(9)]
    lines = (sorted(owners[cell] for cell in line) for line in LINES if square % 9 in line)
    return not state.owner(1 + square // 9) and not takes_board(state, square) and [0, 0, state.turn + 1] in lines


def replies(state, square):
    after = state.play(square)
    return after.legal_moves() if after.turn != state.turn else []


def allows(test, state, square):
    return any(test(state.play(square), reply) for reply in replies(state, square))


def gives_free_choice(state, square):
    return len({reply // 9 for reply in replies(state, square)}) > 1


def is_safe(state, square):
    return not gives_free_choice(state, square) and not allows(takes_board, state, square)


def traps(state, square):
    return bool(replies(state, square)) and not allows(is_safe, state, square)


def keeps_turn(state, square):
    return state.play(square).turn == state.turn and not state.play(square).result


def loses_at_once(state, square):
    return state.play(square).result == 2 - state.turn or allows(wins_game, state, square)


# For each kind, what the move played must do, and the better move must not.
ONLY_PLAYED = {
    "allowed-win": loses_at_once,
    "free-choice": gives_free_choice,
    "gave-board": lambda state, square: allows(takes_board, state, square),
    "hasty-board": takes_board,
    "trapped": lambda state, square: allows(traps, state, square),
    "allowed-block": lambda state, square: allows(blocks, state, square),
    "allowed-threat": lambda state, square: allows(makes_two_in_a_row, state, square),
}
ONLY_BETTER = {
    "missed-win": wins_game,
    "missed-extra-move": keeps_turn,
    "missed-board": takes_board,
    "missed-trap": traps,
    "missed-block": blocks,
    "missed-threat": makes_two_in_a_row,
}


@cache
def explained_errors():
    """Explain any three moves, good or not, so that the tests hold whatever the engine chooses."""
    rng, errors = random.Random(1), []
    for seed, rules in enumerate([rules for rules in SOME_RULES if "recursive" not in rules] * 6):
        for state in game_to_tree(random_game(rules, seed)).positions()[:-1]:
            if len(state.legal_moves()) < 2:
                continue
            played, better = rng.sample(state.legal_moves(), 2)
            next_moves = state.play(played).legal_moves()
            if not wins_game(state, played):
                before = SearchResult(rng.choice([0, state.turn + 1]), 0, (better,))
                line = (rng.choice(next_moves),) if next_moves else ()
                after = SearchResult(rng.choice([0, 2 - state.turn]), 0, line)
                kind, text = explain_error(state, played, before, after, ("X", "O"), SQUARE_NAMES)
                errors.append((kind, text, state, played, better, after))
    return errors


def test_every_kind_occurs_and_names_both_moves():
    assert {kind for kind, *_ in explained_errors()} == {*ERROR_KINDS, None}
    for _, text, _, played, better, _ in explained_errors():
        assert {SQUARE_NAMES[played], SQUARE_NAMES[better]} <= set(re.findall(r"\w+", text)), text


def test_the_better_move_never_has_the_fault_that_is_named():
    for kind, text, state, played, better, after in explained_errors():
        if kind in ONLY_PLAYED:
            assert (ONLY_PLAYED[kind](state, played), ONLY_PLAYED[kind](state, better)) == (True, False), text
        elif kind in ONLY_BETTER:
            assert (ONLY_BETTER[kind](state, played), ONLY_BETTER[kind](state, better)) == (False, True), text
        elif kind == "gave-key-board":
            after_better = state.play(better)
            boards = {reply // 9 for reply in replies(state, better) if takes_board(after_better, reply)}
            assert takes_board(state.play(played), after.best), text
            assert after.best // 9 not in boards, text


def test_each_board_that_a_move_is_said_to_take_or_send_to_is_right():
    checked = 0
    for _, text, state, *_ in explained_errors():
        for name, verb, board in re.findall(r"([a-i][1-9]) (sends [XO] to|takes) the (\S+) board", text):
            square = SQUARE_NAMES.index(name)
            if verb == "takes":
                assert (takes_board(state, square), BOARD_NAMES[square // 9]) == (True, board), text
            else:
                assert {BOARD_NAMES[reply // 9] for reply in replies(state, square)} == {board}, text
            checked += 1
    assert checked > 1000


def test_what_is_said_to_be_at_stake_is_right():
    checked = 0
    for kind, text, state, played, better, after in explained_errors():
        if stake := re.search(r"which (?:([XO]) needs for|gives ([XO]) two boards in) the (\w+ \w+)", text):
            is_own_move = kind in ("wrong-board", "missed-board")
            position, square = (state, better) if is_own_move else (state.play(played), after.best)
            line = set(LINES[LINE_NAMES.index(stake[3])])
            owned = boards_won(position, "XO".index(stake[1] or stake[2]))
            assert (square // 9 in line, len(line & owned)) == (True, 2 if stake[1] else 1), text
            checked += 1
        if kind == "missed-win":
            assert is_won_by(state.play(better), state.turn, re.search(r" can (.+?) at once", text)[1]), text
    assert checked > 30


def test_a_forced_loss_is_shown_with_a_legal_line():
    lines = 0
    for game in uttt.generate(4, seed=3, players=["random", 60]):
        for ply, comments in uttt.analyse(game, nodes=30_000, simulations=100).comments.items():
            if line := re.search(r"One line starts (.+)\.", comments[-1]):
                assert comments[0].endswith("proved")
                lines += len(uttt.Game([*game.moves[:ply], *line[1].split()]).moves) > ply
    assert lines > 0


@pytest.mark.parametrize("flags", [["--notation", "board-cell"], ["--to-notation", "board-cell"]])
def test_reasons_are_in_the_notation_of_the_review(flags, cli):
    [game] = uttt.generate(1, seed=3, players=["random", 60])
    text = game.upgn("board-cell" if flags[0] == "--notation" else "grid")
    review = cli("analyse", "-", "--nodes", 1000, "--simulations", 50, *flags, input=text).stdout
    assert re.search(r"(?:inaccuracy|mistake|blunder|point)\.\s+\d-\d", review)
    assert not re.search(r"\b[a-i][1-9]\b", review)


def test_a_first_move_away_from_the_centre_is_explained_by_the_lines_through_its_board():
    start = game_to_tree(uttt.Game()).start
    played, better, reply = map(SQUARE_NAMES.index, ("d9", "e5", "a9"))
    searches = SearchResult(0, 0.3, (better,)), SearchResult(0, -0.2, (reply,))
    assert explain_error(start, played, *searches, ("Ada", "Ben"), SQUARE_NAMES) == (
        "weaker-board",
        "d9 is in the top-centre board, which lies in two lines of boards that Ada can complete. "
        "e5 is in the middle-centre board, which lies in four lines.",
    )


def test_the_facts_for_puzzles_and_the_coach_agree_with_the_python_rules():
    own_tests = wins_game, takes_board, keeps_turn, gives_free_choice, blocks, makes_two_in_a_row
    reply_tests = wins_game, takes_board, blocks, makes_two_in_a_row
    for _, _, state, square, *_ in explained_errors()[::3]:
        expected = [test(state, square) for test in own_tests] + [allows(test, state, square) for test in reply_tests]
        assert list(move_facts(state)[square]) == expected
