"""Reviews a game: it judges each move by how much value the move gave away, and writes that into the game as comments.

The kernel does the grading and the wording, for the board page too. See kernel/src/review.h.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..game.state import SIDES, State
from ..kernel.review import THRESHOLDS, can_use_names, eval_comment
from ..kernel.search import SearchResult
from ..records.game_tree import PASS, GameTree, MoveNode, Variation
from ..records.review_comments import BETTER, NO_KIND, is_a_better_line, is_from_a_review
from .engine import NEVER_STOP
from .error_reasons import explain_error
from .game_values import ReviewBudget, search_game


@dataclass(frozen=True)
class Thresholds:
    """The numbers by which moves are judged, on the scale of values from -1 to 1.

    kernel/src/review.c sets them, and explains each.
    """

    good: float = THRESHOLDS.good
    inaccuracy: float = THRESHOLDS.inaccuracy
    mistake: float = THRESHOLDS.mistake
    hopeless: float = THRESHOLDS.hopeless
    lost: float = THRESHOLDS.lost
    holding: float = THRESHOLDS.holding
    halving: float = THRESHOLDS.halving
    line_plies: int = THRESHOLDS.line_plies


class MoveAssessment(NamedTuple):
    """The review's verdict on one move."""

    side: int
    square: int
    before: SearchResult  # the value and best line of the position before the move
    after: SearchResult  # the same for the position after it
    value_lost: float  # what the move gave away, from 0 to 2
    judgement: str  # "best" or "good"; or for an error, "inaccuracy", "mistake" or "blunder"
    error_kind: str | None = None  # such as "gave-board"; some errors are of no known kind
    explanation: str | None = None  # every error has one, and no other move does

    @property
    def is_proved(self) -> bool:
        return bool(self.before.result and self.after.result)


def _names_for_comments(game: GameTree) -> tuple[str, str]:
    """Return the names of X's and O's players if both are plain and they differ. Otherwise return "X" and "O"."""
    x_name, o_name = (game.tags.get(side, "") for side in SIDES)
    return (x_name, o_name) if can_use_names(x_name, o_name) else SIDES


def _better_line(best: SearchResult) -> Variation:
    """Return the variation that should have been played instead of an error."""
    line = Variation([MoveNode(square) for square in best.line], [BETTER])
    line.moves[0].comments.append(eval_comment(best.result, best.value))
    return line


class GameReview:
    """The review of one game's main line. The constructor does the searching. Raises UtttError for a recursive game.

    Attributes, in which plies count from 1:
        moves: a MoveAssessment for each ply.
        deciding_ply: the last move that is proved to have changed the result, or None.
        turning_ply: the loser's worst error since they were last still in the game, or None.
        accuracies: those of X and O, from 0 to 100. One is None if that side never had a choice that mattered.
    """

    def __init__(self, game: GameTree, budget: ReviewBudget, stop: bytes | bytearray = NEVER_STOP) -> None:
        self._game = game
        self._names = _names_for_comments(game)
        self._review = search_game(game, budget, stop)
        states = game.positions()
        squares = game.main.squares
        self.moves = [self._assess_move(ply, states[ply - 1], square) for ply, square in enumerate(squares, 1)]
        self.accuracies, self.deciding_ply, self.turning_ply = self._review.summary()

    def _assess_move(self, ply: int, state: State, square: int) -> MoveAssessment:
        before, after, value_lost, judgement, error_glyph = self._review.grade(ply)
        if not error_glyph:
            return MoveAssessment(state.turn, square, before, after, value_lost, judgement)
        square_names = self._game.move_notation.square_names
        kind, explanation = explain_error(state, square, before, after, self._names, square_names)
        return MoveAssessment(state.turn, square, before, after, value_lost, judgement, kind, explanation)

    def annotated_tree(self) -> GameTree:
        """Return the game with a value on every move, and a glyph, a reason and a better line on every error.

        The annotations of an earlier review are replaced. All others are kept.
        """
        moves = []
        ply = 0
        for move in self._game.main.moves:
            if move.square == PASS:
                moves.append(move)
            else:
                ply += 1
                moves.append(self._annotate_move(move, ply))
        comments = [comment for comment in self._game.main.comments if not is_from_a_review(comment)]
        if summary := self._review.summary_comment(self._names):
            comments.append(summary)
        return replace(self._game, main=Variation(moves, comments))

    def _annotate_move(self, move: MoveNode, ply: int) -> MoveNode:
        variations = [line for line in move.variations if not is_a_better_line(line)]
        was_marked_as_error = len(variations) < len(move.variations)
        glyphs = move.glyphs[1:] if was_marked_as_error else list(move.glyphs)  # a review puts its glyph first
        comments = [comment for comment in move.comments if not is_from_a_review(comment)]

        assessment = self.moves[ply - 1]
        comments.append(eval_comment(assessment.after.result, assessment.after.value))
        if explanation := assessment.explanation:
            comments.append(self._review.error_comment(ply, assessment.error_kind or NO_KIND, explanation))
            glyphs.insert(0, self._review.grade(ply).glyph)
            variations.append(_better_line(assessment.before))
        return replace(move, comments=comments, glyphs=glyphs, variations=variations)
