"""Reads from the comments of a batch what the players reported about each move, and apart from that what a review says.

Both can use `[%eval]`. A review's evaluation is always for X and from -1 to 1. A bot's own is in whatever form its
author chose.
"""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..kernel.library import Array
from .arrow import from_strings, to_mask
from .batch import Batch
from .eval_comments import ENGINE_EVAL_COMMENT, ESTIMATE
from .metric_columns import EMPTY_COLUMN, SparseColumn, eval_columns, metric_columns

# The metrics in which bots say how good they think their move is. If a move has several, the last of these counts.
_SCORE_METRICS = ("value", "score", "eval")
# Scores are rounded, which limits how many different ones a statistic must count.
SCORE_DECIMALS = 3


class MoveMetrics:
    """Has arrays with one item for each ply of a batch. A number is NaN where the move's comments do not give it."""

    def __init__(self, batch: Batch) -> None:
        self._ply_count = len(batch.squares)
        comments = batch.comments
        game_starts = np.repeat(batch.offsets[:-1], np.diff(comments.offsets))
        follows_a_move = comments.plies > 0
        # For each comment, this is the index of its ply in the batch.
        self._comment_plies = (game_starts + comments.plies - 1)[follows_a_move]
        self._texts = from_strings(comments.texts).filter(follows_a_move)
        self._is_review_eval = to_mask(pc.match_substring_regex(self._texts, f"^{ENGINE_EVAL_COMMENT.pattern}$"))

    def own_numbers(self, name: str) -> Array:
        """Return a metric that the players reported, such as `time_ms`. A value that is no number counts as missing."""
        column = self._own_metrics.get(name, EMPTY_COLUMN).extract(ESTIMATE + "$")
        numbers = np.full(self._ply_count, np.nan)
        numbers[column.plies] = column.values.cast("float64").to_numpy()
        return numbers

    @cached_property
    def own_scores(self) -> Array:
        """The score that the player reported with each move. A UGI bot's `mate` is an infinite score."""
        scores = np.full(self._ply_count, np.nan)
        for name in _SCORE_METRICS:
            numbers = self.own_numbers(name)
            scores = np.where(np.isnan(numbers), scores, numbers)
        mates = self.own_numbers("mate")
        scores[mates > 0] = np.inf
        scores[mates < 0] = -np.inf
        return scores.round(SCORE_DECIMALS)

    @cached_property
    def review_values(self) -> Array:
        """A review's value for X of the position after each move. Only a proved win is exactly 1 or -1."""
        evals = self._metrics_of(self._is_review_eval).get("eval", EMPTY_COLUMN)
        _, values = eval_columns(evals, self._ply_count)
        return np.asarray(values.to_numpy(zero_copy_only=False))

    @cached_property
    def is_proved(self) -> Array:
        """A mask of the plies whose review value is proved."""
        return self._plies_with(self._is_review_eval & to_mask(pc.ends_with(self._texts, "proved")))

    @cached_property
    def is_marked_error(self) -> Array:
        """A mask of the plies that a review has marked as errors."""
        return self._plies_with(to_mask(pc.starts_with(self._texts, "[%error ")))

    @cached_property
    def _own_metrics(self) -> dict[str, SparseColumn]:
        return self._metrics_of(~self._is_review_eval)

    def _metrics_of(self, comments: Array) -> dict[str, SparseColumn]:
        """Return the metrics in the comments that a mask chooses."""
        plies = self._comment_plies[comments]
        columns = metric_columns(self._texts.filter(comments))
        return {name: SparseColumn(plies[column.plies], column.values) for name, column in columns.items()}

    def _plies_with(self, comments: Array) -> Array:
        mask = np.zeros(self._ply_count, bool)
        mask[self._comment_plies[comments]] = True
        return mask
