"""Reads back the errors that a review has marked in a game."""

from typing import NamedTuple

from .game_tree import PASS, GameTree, MoveNode
from .review_comments import ERROR_COMMAND, ERROR_GLYPHS, NO_KIND, is_a_better_line

_JUDGEMENT_BY_GLYPH = {glyph: judgement for judgement, glyph in ERROR_GLYPHS.items()}


class MarkedError(NamedTuple):
    """What a review says about one error. Reviews by the first release have no kind, reason or turning point."""

    move: MoveNode
    better: MoveNode  # the move that should have been played
    judgement: str
    kind: str | None = None
    why: str = ""
    is_turning_point: bool = False


def marked_errors(game: GameTree) -> dict[int, MarkedError]:
    """Return the errors of both sides by ply, which counts from 1."""
    marks = (move for move in game.main.moves if move.square != PASS)
    errors = {ply: _read_error(move) for ply, move in enumerate(marks, 1)}
    return {ply: error for ply, error in errors.items() if error}


def _read_error(move: MoveNode) -> MarkedError | None:
    """A move is marked as an error if it has both an error's glyph and a variation with a better move."""
    better = next((line.moves[0] for line in move.variations if is_a_better_line(line)), None)
    judgement = next((_JUDGEMENT_BY_GLYPH[glyph] for glyph in move.glyphs if glyph in _JUDGEMENT_BY_GLYPH), None)
    if better is None or better.square == PASS or judgement is None:
        return None
    for comment in move.comments:
        if match := ERROR_COMMAND.match(comment):
            # The first sentence only repeats the judgement.
            _, _, why = comment.partition(". ")
            kind = None if match["kind"] == NO_KIND else match["kind"]
            return MarkedError(move, better, judgement, kind, why, bool(match["turning"]))
    return MarkedError(move, better, judgement)
