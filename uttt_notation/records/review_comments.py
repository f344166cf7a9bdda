"""What a review writes into a game besides values: a comment on each error, a better line, and a summary."""

import re
from collections.abc import Sequence

from .eval_comments import is_engine_eval_comment
from .game_tree import GLYPHS, Variation

ERROR_GLYPHS = {"inaccuracy": GLYPHS["?!"], "mistake": GLYPHS["?"], "blunder": GLYPHS["??"]}
NO_KIND = "none"
ERROR_KINDS = {
    "missed-win": "missing a win in one move",
    "allowed-win": "allowing a win in one move",
    "missed-extra-move": "missing an extra move",
    "wrong-board": "taking the wrong board",
    "free-choice": "giving a free choice",
    "gave-board": "giving a board away",
    "missed-board": "not taking a board",
    "hasty-board": "taking a board too soon",
    "trapped": "being left with no safe move",
    "missed-block": "not blocking two in a row",
    "allowed-block": "getting two in a row blocked",
    "allowed-threat": "allowing two in a row",
}
BETTER = "better"

ERROR_COMMAND = re.compile(
    rf"^\[%error (?P<judgement>{'|'.join(ERROR_GLYPHS)}),(?P<kind>[a-z-]+)(?P<turning>,turning|)\] "
)
ACCURACY_COMMAND = re.compile(r"^\[%accuracy (?P<X>[0-9]{1,3}|-),(?P<O>[0-9]{1,3}|-)\] ")


def error_comment(judgement: str, kind: str | None, is_turning: bool, is_proved: bool, why: str) -> str:
    command = f"[%error {judgement},{kind or NO_KIND}{',turning' * is_turning}]"
    return (
        f"{command} {'Proved' if is_proved else 'Estimated'} {judgement}{', and the turning point' * is_turning}. {why}"
    )


def summary_comment(accuracies: Sequence[int | None], words: str) -> str:
    x, o = ("-" if accuracy is None else accuracy for accuracy in accuracies)
    return f"[%accuracy {x},{o}] {words}"


def is_from_a_review(comment: str) -> bool:
    return bool(is_engine_eval_comment(comment) or ERROR_COMMAND.match(comment) or ACCURACY_COMMAND.match(comment))


def strip_review_commands(comment: str) -> str:
    """Without what a review writes for programs. Any other comment stays as it is."""
    return "" if is_engine_eval_comment(comment) else ACCURACY_COMMAND.sub("", ERROR_COMMAND.sub("", comment))


def is_a_better_line(line: Variation) -> bool:
    return line.comments == [BETTER] and bool(line.moves) and any(map(is_engine_eval_comment, line.moves[0].comments))
