"""Tells whether a game already has a review that the coach can use, and reads the accuracy from it."""

from itertools import pairwise

from ..engine.engine import value_for_side
from ..game.state import SIDES
from ..records.game_tree import GameTree
from ..records.imposed_openings import count_imposed_plies
from ..records.marked_errors import marked_errors, review_evaluations
from ..records.review_comments import ACCURACY_COMMAND

# A review marks every move of its players that gives away this much value, whatever the rounding.
_CERTAIN_ERROR = 0.32


def stored_accuracy(game: GameTree, side: int) -> int | None:
    """Return the accuracy that the review gave to one side, or None if it gave none."""
    for comment in game.main.comments:
        if match := ACCURACY_COMMAND.match(comment):
            accuracy = match[SIDES[side]]
            return None if accuracy == "-" else min(int(accuracy), 100)
    return None


def has_review_for(game: GameTree, side: int) -> bool:
    """Return whether a review has judged all the moves of one side.

    That is not so if moves were added after the review, or if it marked only the errors of the other player.
    """
    evaluations = review_evaluations(game)
    values = [value_for_side(side, evaluation[1]) for evaluation in evaluations if evaluation]
    if len(values) < len(evaluations) or stored_accuracy(game, side) is None:
        return False
    states = game.positions()
    errors = marked_errors(game)
    imposed_plies = count_imposed_plies(game)
    return all(
        ply in errors
        for ply, (before, after) in enumerate(pairwise(values), 2)
        if ply > imposed_plies and states[ply - 1].turn == side and before - after >= _CERTAIN_ERROR
    )
