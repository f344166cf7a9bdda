"""A game with every move judged by what it gave away."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..game.state import O_WINS, SIDES, X_WINS, O, X
from ..kernel.search import SearchResult
from ..records.eval_comments import eval_comment
from ..records.game_tree import PASS, GameTree, MoveNode, Variation
from ..records.review_comments import (
    BETTER,
    ERROR_GLYPHS,
    error_comment,
    is_a_better_line,
    is_from_a_review,
    summary_comment,
)
from .engine import NEVER, Engine, require_searchable, value_for_side
from .error_reasons import ErrorContext, explain_error
from .game_values import ReviewBudget, game_values
from .move_facts import winning_move

# Anything else might be taken for a command in a comment, or make a poor sentence.
_PLAIN_NAME = re.compile(r"\w[\w .'’-]{0,29}")


@dataclass(frozen=True)
class Thresholds:
    """Values run from -1 to 1. The board's review is given these too."""

    # What a move must give away to be no longer the best, to be an inaccuracy, and to be a mistake.
    good: float = 0.03
    inaccuracy: float = 0.3
    mistake: float = 0.8
    # A mistake is a blunder if it leaves the mover's value at this or less.
    lost: float = -0.6
    # The turning point is sought from the last position in which the loser's value was this or more.
    holding: float = -0.3
    # Accuracy halves with every so much given away a move.
    halving: float = 0.2
    line_plies: int = 6


class MoveAssessment(NamedTuple):
    """One move. `lost` is what it gave away, and only an error has a `why`."""

    side: int
    square: int
    before: SearchResult
    after: SearchResult
    lost: float
    judgement: str
    kind: str | None = None
    why: str | None = None

    @property
    def is_proved(self) -> bool:
        return bool(self.before.result and self.after.result)


def names_in_sentences(record: GameTree) -> tuple[str, str]:
    x, o = (record.tags.get(side, "") for side in SIDES)
    return (x, o) if x != o and _PLAIN_NAME.fullmatch(x) and _PLAIN_NAME.fullmatch(o) else SIDES


class GameReview:
    """`moves` has an item for each ply of the main line. Plies are counted from 1."""

    def __init__(self, record: GameTree, budget: ReviewBudget, stop: bytes | bytearray = NEVER) -> None:
        require_searchable(record.rules)
        self._record, self._states, self._names = record, record.positions(), names_in_sentences(record)
        squares = record.main.squares
        self._engine = Engine(budget.for_the_search(len(squares)), budget.nodes, budget.seed, stop)
        self._values = game_values(self._engine, self._states, squares, budget)
        self.moves = [self._judged(ply, square) for ply, square in enumerate(squares, 1)]
        self.deciding_ply = max((ply for ply, move in self._plies() if move.is_proved and move.lost), default=None)
        self.turning_ply = self._turning_ply()
        self.accuracies = self._accuracy(X), self._accuracy(O)

    def _plies(self) -> list[tuple[int, MoveAssessment]]:
        return list(enumerate(self.moves, 1))

    def _judged(self, ply: int, square: int) -> MoveAssessment:
        state, before, after = self._states[ply - 1], self._values[ply - 1], self._values[ply]
        lost = max(round(value_for_side(state.turn, before.value - after.value), 2), 0)
        # No estimate is a whole point from both a win and a loss, so proofs are judged by the same measure.
        if lost >= Thresholds.mistake:
            judgement = "blunder" if value_for_side(state.turn, after.value) <= Thresholds.lost else "mistake"
        elif lost >= Thresholds.inaccuracy:
            judgement = "inaccuracy"
        else:
            delays_a_win = not self._states[ply].result and winning_move(state) is not None
            return MoveAssessment(
                state.turn, square, before, after, lost, "good" if lost >= Thresholds.good or delays_a_win else "best"
            )
        kind, why = explain_error(ErrorContext(state, square, before.line[0], after.best, self._names))
        return MoveAssessment(state.turn, square, before, after, lost, judgement, kind, why)

    def _accuracy(self, side: int) -> int | None:
        """From 0 to 100. Forced moves do not count, nor do those in a position that is proved lost."""
        losses = [
            move.lost
            for move, state in zip(self.moves, self._states, strict=False)
            if move.side == side and len(state.legal_moves()) > 1 and value_for_side(side, move.before.value) > -1
        ]
        return round(100 * 0.5 ** (sum(losses) / len(losses) / Thresholds.halving)) if losses else None

    def _turning_ply(self) -> int | None:
        """The loser's greatest error since they last held their own."""
        if self._record.result not in (X_WINS, O_WINS):
            return None
        loser = O if self._record.result == X_WINS else X
        held = max(
            (ply for ply, found in enumerate(self._values) if value_for_side(loser, found.value) >= Thresholds.holding),
            default=0,
        )
        errors = [(move.lost, ply) for ply, move in self._plies()[held:] if move.side == loser and move.why]
        return max(errors)[1] if errors else None

    def annotated_tree(self) -> GameTree:
        """The record with values, glyphs, reasons and better lines. Those of an earlier review are replaced."""
        plies = iter(self._plies())
        moves = [move if move.square == PASS else self._noted(move, *next(plies)) for move in self._record.main.moves]
        comments = [text for text in self._record.main.comments if not is_from_a_review(text)]
        return replace(self._record, main=Variation(moves, [*comments, *self._summary()]))

    def _noted(self, move: MoveNode, ply: int, judged: MoveAssessment) -> MoveNode:
        variations = [line for line in move.variations if not is_a_better_line(line)]
        glyphs = move.glyphs[1:] if len(variations) < len(move.variations) else list(move.glyphs)
        comments = [text for text in move.comments if not is_from_a_review(text)]
        comments.append(eval_comment(judged.after.result, judged.after.value))
        if judged.why:
            is_turning = ply == self.turning_ply
            comments.append(error_comment(judged.judgement, judged.kind, is_turning, judged.is_proved, judged.why))
            glyphs.insert(0, ERROR_GLYPHS[judged.judgement])
            variations.append(self._better_line(ply, judged.before))
        return replace(move, comments=comments, glyphs=glyphs, variations=variations)

    def _better_line(self, ply: int, found: SearchResult) -> Variation:
        squares = found.line[: Thresholds.line_plies]
        if found.result and len(squares) == 1:
            squares += self._engine.proved_line(self._states[ply - 1].play(squares[0]), Thresholds.line_plies - 1)
        line = Variation([MoveNode(square) for square in squares], [BETTER])
        line.moves[0].comments.append(eval_comment(found.result, found.value))
        return line

    def _summary(self) -> list[str]:
        scores = [
            f"{name} {score}%" for name, score in zip(self._names, self.accuracies, strict=True) if score is not None
        ]
        if not scores:
            return []
        words = f"Accuracy: {', '.join(scores)}."
        if self.turning_ply:
            words += f" The game turned at ply {self.turning_ply}."
        elif self._record.result in (X_WINS, O_WINS):
            words += " No turning point was found."
        return [summary_comment(self.accuracies, words)]
