"""Tests that each sentence which explains an error is true. The tests parse it and try it on the board."""

import random
import re

from helpers.tactics import gives_board_or_free_choice, is_won_by, takes_board, winning_cells
from support import SOME_RULES, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.error_reasons import ErrorContext, explain_error
from uttt_notation.game.squares import BOARD_NAMES
from uttt_notation.records.review_comments import ERROR_KINDS


def move_achieves(state, square, phrase):
    """Return whether playing this square does what the phrase says, such as "take the top-left board"."""
    phrase, _, named = re.sub(r" (?:in )?the ([a-z]+-[a-z]+) board$", r"@\1", phrase).partition("@")
    board, side, after = square // 9, state.turn, state.play(square)
    if named and BOARD_NAMES[board] != named:
        return False
    if phrase in ("take", "take that board"):
        return takes_board(state, square)
    if phrase == f"block {'OX'[side]}'s two in a row":
        return square % 9 in winning_cells(state, 1 - side, board)
    if phrase == "make two in a row":
        return bool(winning_cells(after, side, board) - winning_cells(state, side, board))
    if phrase == f"leave {'OX'[side]} only moves that give away a board or a free choice":
        return (
            after.turn != side
            and not after.result
            and all(gives_board_or_free_choice(after, move) for move in after.legal_moves())
        )
    return is_won_by(after, side, phrase)


def can_achieve(state, phrase):
    """Return whether some legal move does what the phrase says."""
    return any(move_achieves(state, square, phrase) for square in state.legal_moves())


def is_confirmed(sentence, before, played):  # noqa: C901 (one branch per sentence)
    """Return whether a sentence about the move `played` from the state `before` is true by the Python rules."""
    after, side = before.play(played), before.turn

    def match_sentence(pattern):
        return re.fullmatch(pattern.format(me="XO"[side], you="OX"[side]) + r"\.", sentence)

    def sent_to(where):
        if after.turn == side:
            return False
        if where == "a finished board":
            return bool(after.owner(1 + played % 9)) and not after.target
        return {f"the {BOARD_NAMES[square // 9]} board" for square in after.legal_moves()} == {where}

    if match := match_sentence("This sent {you} to (.+), (?:where {you} could|so {you} could go anywhere and) (.+)"):
        return sent_to(match[1]) and can_achieve(after, match[2])
    if match_sentence("This sent {you} to a finished board, so {you} could go anywhere"):
        return sent_to("a finished board")
    if match := match_sentence("{me} missed a chance to (.+) and win the game at once"):
        return can_achieve(before, match[1]) and after.result != side + 1
    if match := match_sentence("This ended the game, and let {you} (.+)"):
        return is_won_by(after, 1 - side, match[1])
    if match_sentence("{me} could have sent {you} to a finished board, and so played again"):
        return any(before.play(square).turn == side for square in before.legal_moves())
    if match := match_sentence("{me} took (.+), but could have taken (.+)"):
        return move_achieves(before, played, f"take {match[1]}") and can_achieve(before, f"take {match[2]}")
    if match := match_sentence("{me} could have taken (.+)"):
        return can_achieve(before, f"take {match[1]}") and not takes_board(before, played)
    if match := match_sentence("{me} did not have to take (.+), and doing so sent {you} to (.+)"):
        had_a_choice = not all(takes_board(before, square) for square in before.legal_moves())
        return had_a_choice and move_achieves(before, played, f"take {match[1]}") and sent_to(match[2])
    if match := match_sentence("{me} could have blocked (.+)"):
        return can_achieve(before, f"block {match[1]}")
    return bool(match_sentence("{me} had a better move, for a reason that shows only later in the game"))


def test_every_sentence_is_confirmed_by_the_rules():
    """For any three moves, good or not, so that it holds whatever the engine chooses."""
    rng, kinds = random.Random(1), set()
    for seed, rules in enumerate([rules for rules in SOME_RULES if "recursive" not in rules] * 6):
        for before in game_to_tree(random_game(rules, seed)).positions()[:-1]:
            if len(before.legal_moves()) < 2:
                continue
            played, better = rng.sample(before.legal_moves(), 2)
            after = before.play(played)
            if after.result != before.turn + 1:
                reply = None if after.result else rng.choice(after.legal_moves())
                kind, sentence = explain_error(ErrorContext(before, played, better, reply, ("X", "O")))
                assert is_confirmed(sentence, before, played), (rules, seed, sentence)
                kinds.add(kind)
    assert kinds == {*ERROR_KINDS, None}


def test_a_false_sentence_is_not_confirmed():
    before = uttt.Position().play("e5")._state
    assert is_confirmed("O had a better move, for a reason that shows only later in the game.", before, 36)
    assert not is_confirmed("This sent X to the top-left board, where X could take that board.", before, 36)
    assert not is_confirmed("This sent X to a finished board, so X could go anywhere.", before, 36)
