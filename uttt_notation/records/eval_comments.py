"""Reads the `[%eval]` comment, which gives the value of the position after a move.

`[%eval 1-0]` is a proved result. `[%eval 0.25]` is an estimate for X, from -1 (O wins) to 1 (X wins).
"""

import re
from collections.abc import Iterable

from ..game.state import NO_RESULT, RESULTS

PROVED = re.compile(r"\[%eval (?P<result>1-0|0-1|1/2-1/2)\]")
# Some engines put their search depth after a comma.
ESTIMATE = r"(?P<value>[-+]?[0-9]*\.?[0-9]+(?:e-?[0-9]+)?)(?:, ?[0-9]+)?"
_ESTIMATED = re.compile(rf"\[%eval {ESTIMATE}\]")
ENGINE_EVAL_COMMENT = re.compile(r"\[%eval \S+\] (proved|estimated)")
# The part of an evaluation that says which side it favours: a result, or the sign (perhaps empty) before a number.
_DIRECTION = re.compile(r"(\[%eval\s)(1-0|0-1|1/2|[-+]?(?=[0-9.]))")
_OPPOSITE_DIRECTION = {"1-0": "0-1", "0-1": "1-0", "1/2": "1/2", "-": "", "+": "-", "": "-"}
# The value for X of each of the RESULTS.
RESULT_VALUES_FOR_X = (0.0, 1.0, -1.0, 0.0)


def negate_evals(movetext: str) -> str:
    """Return a move text with every evaluation as it would be if X and O were exchanged."""
    return _DIRECTION.sub(lambda match: match[1] + _OPPOSITE_DIRECTION[match[2]], movetext)


def is_engine_eval_comment(comment: str) -> bool:
    """Return whether a comment is exactly what the engine writes."""
    return ENGINE_EVAL_COMMENT.fullmatch(comment) is not None


def parse_eval(comments: Iterable[str]) -> tuple[int, float] | None:
    """Return the last evaluation in some comments, or None if they have none.

    An evaluation is the proved result (NO_RESULT for an estimate), and the value for X, limited to -1 to 1.
    """
    evaluation = None
    for comment in comments:
        if match := PROVED.search(comment):
            result = RESULTS.index(match[1])
            evaluation = result, RESULT_VALUES_FOR_X[result]
        elif match := _ESTIMATED.search(comment):
            evaluation = NO_RESULT, max(-1.0, min(1.0, float(match[1])))
    return evaluation
