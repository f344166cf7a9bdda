"""The `[%eval]` comment: the value of the position after a move. A result is proved; a number is an estimate for X."""

import re
from collections.abc import Iterable

from ..game.state import RESULTS

PROVED = re.compile(r"\[%eval (?P<result>1-0|0-1|1/2-1/2)\]")
# Engines put the depth after a comma.
ESTIMATE = r"(?P<value>[-+]?[0-9]*\.?[0-9]+(?:e-?[0-9]+)?)(?:, ?[0-9]+)?"
_ESTIMATED = re.compile(rf"\[%eval {ESTIMATE}\]")
_ANY = re.compile(r"(\[%eval\s)(1-0|0-1|1/2|[-+]?(?=[0-9.]))")
_OUR_OWN = re.compile(r"\[%eval \S+\] (proved|estimated)")
RESULT_VALUES_FOR_X = (0.0, 1.0, -1.0, 0.0)


def eval_comment(result: int, estimate: float = 0.0) -> str:
    return f"[%eval {RESULTS[result]}] proved" if result else f"[%eval {estimate:.2f}] estimated"


def negate_evals(movetext: str) -> str:
    """With every evaluation as it would be if X and O were exchanged."""
    others = {"1-0": "0-1", "0-1": "1-0", "1/2": "1/2", "-": "", "+": "-", "": "-"}
    return _ANY.sub(lambda match: match[1] + others[match[2]], movetext)


def is_engine_eval_comment(comment: str) -> bool:
    return _OUR_OWN.fullmatch(comment) is not None


def parse_eval(comments: Iterable[str]) -> tuple[int, float] | None:
    """The last evaluation in these comments: its proved result or 0, and its value for X from -1 to 1."""
    found = None
    for comment in comments:
        if match := PROVED.search(comment):
            found = RESULTS.index(match[1]), RESULT_VALUES_FOR_X[RESULTS.index(match[1])]
        elif match := _ESTIMATED.search(comment):
            found = 0, max(-1.0, min(1.0, float(match[1])))
    return found
