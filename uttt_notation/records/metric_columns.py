"""Extracts the metrics and evaluations in the comments of many plies at once, as Arrow columns."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..game.state import RESULTS
from ..kernel.library import Array
from .batch import indexes_by_value
from .eval_comments import ESTIMATE, RESULT_VALUES_FOR_X
from .metrics import BOOLEAN, COMMAND_START, METRIC, NUMBER, WHOLE_NUMBER


class SparseColumn(NamedTuple):
    """One metric: the indexes of the plies that have it, in order, and an Arrow array of its value at each."""

    plies: Array
    values: Any

    def to_dense(self, ply_count: int) -> Any:
        """Return an Arrow array with an item for every ply, null where there is none. Of two values, the last wins."""
        value_indexes = np.full(ply_count, -1)
        value_indexes[self.plies] = np.arange(len(self.plies))
        return self.values.take(pa.array(value_indexes, mask=value_indexes < 0))

    def with_inferred_type(self) -> "SparseColumn":
        """Return the column as integers, floats or booleans if all its values are such, and otherwise as it is."""
        for pattern, arrow_type in ((WHOLE_NUMBER, pa.int64()), (NUMBER, pa.float64()), (BOOLEAN, pa.bool_())):
            if pc.all(pc.match_substring_regex(self.values, f"^({pattern})$")).as_py():
                return SparseColumn(self.plies, self.values.cast(arrow_type))
        return self

    def extract(self, pattern: str) -> "SparseColumn":
        """Return only the values that start with a regular expression, each reduced to its group named `value`."""
        matches = pc.extract_regex(self.values, f"^{pattern}")
        is_match = pc.is_valid(matches)
        plies = self.plies[is_match.to_numpy(zero_copy_only=False)]
        return SparseColumn(plies, matches.filter(is_match).field("value"))


EMPTY_COLUMN = SparseColumn(np.zeros(0, np.intp), pa.array([], pa.large_string()))


def metric_columns(comments: Any) -> dict[str, SparseColumn]:
    """Return each metric in an Arrow array of one comment per ply, by name and in order of first appearance."""
    pieces = pc.split_pattern(comments.cast(pa.large_string()), COMMAND_START)
    commands_by_ply = pc.list_slice(pieces, 1)
    matches = pc.extract_regex(pc.list_flatten(commands_by_ply), f"^{METRIC}")
    is_match = pc.is_valid(matches)
    plies = pc.list_parent_indices(commands_by_ply).filter(is_match).to_numpy()
    matches = matches.filter(is_match)
    return {
        name: SparseColumn(plies[indexes], matches.field("value").take(indexes))
        for name, indexes in indexes_by_value(matches.field("name"))
    }


def eval_columns(evals: SparseColumn, ply_count: int) -> tuple[Any, Any]:
    """Interpret the metric `eval`. Returns each ply's proved result as text, and its value for X, proved or not."""
    texts = evals.to_dense(ply_count)
    result_indexes = pc.index_in(texts, pa.array(RESULTS[1:], pa.large_string()))
    proved_results = pa.array(RESULTS[1:]).take(result_indexes)
    proved_values = pa.array(RESULT_VALUES_FOR_X[1:]).take(result_indexes)
    estimates = SparseColumn(np.arange(ply_count), texts).extract(ESTIMATE + "$").to_dense(ply_count)
    return proved_results, pc.coalesce(proved_values, estimates.cast(pa.float64()))
