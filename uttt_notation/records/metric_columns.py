"""The figures and evaluations in a batch's comments, as Arrow columns with an item a ply."""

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
    """One figure: the plies that have it, in order, and its text at each."""

    plies: Array
    texts: Any

    def to_dense(self, size: int) -> Any:
        """Where a ply has it twice, the last stands."""
        rows = np.full(size, -1)
        rows[self.plies] = np.arange(len(self.plies))
        return self.texts.take(pa.array(rows, mask=rows < 0))

    def with_inferred_type(self) -> "SparseColumn":
        """As whole numbers, numbers or truth values, if all of them are."""
        for pattern, kind in ((WHOLE_NUMBER, pa.int64()), (NUMBER, pa.float64()), (BOOLEAN, pa.bool_())):
            if pc.all(pc.match_substring_regex(self.texts, f"^({pattern})$")).as_py():
                return SparseColumn(self.plies, self.texts.cast(kind))
        return self

    def extract(self, pattern: str) -> "SparseColumn":
        """Those that start so, cut down to the pattern's group `value`."""
        found = pc.extract_regex(self.texts, f"^{pattern}")
        is_found = pc.is_valid(found)
        return SparseColumn(self.plies[is_found.to_numpy(zero_copy_only=False)], found.filter(is_found).field("value"))


EMPTY_COLUMN = SparseColumn(np.zeros(0, np.intp), pa.array([], pa.large_string()))


def metric_columns(comments: Any) -> dict[str, SparseColumn]:
    """By name, in the order that they first appear."""
    parts = pc.list_slice(pc.split_pattern(comments.cast(pa.large_string()), COMMAND_START), 1)
    found = pc.extract_regex(pc.list_flatten(parts), f"^{METRIC}")
    is_found = pc.is_valid(found)
    plies, found = pc.list_parent_indices(parts).filter(is_found).to_numpy(), found.filter(is_found)
    return {
        name: SparseColumn(plies[at], found.field("value").take(at))
        for name, at in indexes_by_value(found.field("name"))
    }


def eval_columns(said: SparseColumn, size: int) -> tuple[Any, Any]:
    """From the figure `eval`: each ply's proved result, and its value for X, proved or not."""
    last = said.to_dense(size)
    results = pc.index_in(last, pa.array(RESULTS[1:], pa.large_string()))
    estimates = SparseColumn(np.arange(size), last).extract(ESTIMATE + "$").to_dense(size).cast(pa.float64())
    return pa.array(RESULTS[1:]).take(results), pc.coalesce(pa.array(RESULT_VALUES_FOR_X[1:]).take(results), estimates)
