"""Reads back the errors that a review has marked in a game, and the values that it gave to the moves."""

from typing import NamedTuple

from .eval_comments import is_engine_eval_comment, parse_eval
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
    errors = {ply: _read_error(move) for ply, move in enumerate(_played_moves(game), 1)}
    return {ply: error for ply, error in errors.items() if error}


def review_evaluations(game: GameTree) -> list[tuple[int, float] | None]:
    """Return a review's evaluation of each ply, in the form of `parse_eval`, or None where it gave none."""
    return [parse_eval(filter(is_engine_eval_comment, move.comments)) for move in _played_moves(game)]


def _played_moves(game: GameTree) -> list[MoveNode]:
    """Return the moves of the main line, without lost turns."""
    return [move for move in game.main.moves if move.square != PASS]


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
