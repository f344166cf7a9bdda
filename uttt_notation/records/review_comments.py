"""Writes and recognises the comments that a review adds to a game, apart from its evaluations.

Each starts with a command for programs, and goes on in words for people:

    [%error blunder,free-choice,turning] Proved blunder, and the turning point. g4 gives Ada a free choice...
    [%accuracy 81,64] ...

The better move is given as a variation that starts with the comment "better".
"""

import re

from .eval_comments import is_engine_eval_comment
from .game_tree import GLYPHS, Variation

# The glyph that marks each grade of error.
ERROR_GLYPHS = {"inaccuracy": GLYPHS["?!"], "mistake": GLYPHS["?"], "blunder": GLYPHS["??"]}
# The kinds of error that a review can name, with the words for each. An error that fits none has NO_KIND.
NO_KIND = "none"
ERROR_KINDS = {
    "missed-win": "missing a win in one move",
    "allowed-win": "allowing a win in one move",
    "missed-extra-move": "missing an extra move",
    "wrong-board": "taking the wrong board",
    "free-choice": "giving a free choice",
    "gave-board": "giving a board away",
    "missed-board": "not taking a board",
    "gave-key-board": "giving away the wrong board",
    "hasty-board": "taking a board too soon",
    "trapped": "being left with no safe move",
    "missed-trap": "leaving the opponent a safe move",
    "missed-block": "not blocking two in a row",
    "allowed-block": "getting two in a row blocked",
    "allowed-threat": "allowing two in a row",
    "missed-threat": "not making two in a row",
    "missed-forced-win": "missing a forced win",
    "forced-loss": "allowing a forced win",
    "weaker-board": "choosing a less useful board",
}
BETTER = "better"
ERROR_COMMAND = re.compile(
    rf"^\[%error (?P<judgement>{'|'.join(ERROR_GLYPHS)}),(?P<kind>[a-z-]+)(?P<turning>,turning|)\] "
)
ACCURACY_COMMAND = re.compile(r"^\[%accuracy (?P<X>[0-9]{1,3}|-),(?P<O>[0-9]{1,3}|-)\] ")


def is_from_a_review(comment: str) -> bool:
    return bool(is_engine_eval_comment(comment) or ERROR_COMMAND.match(comment) or ACCURACY_COMMAND.match(comment))


def strip_review_commands(comment: str) -> str:
    """Return a comment without what a review writes for programs. Of an evaluation, nothing is left."""
    if is_engine_eval_comment(comment):
        return ""
    return ACCURACY_COMMAND.sub("", ERROR_COMMAND.sub("", comment))


def is_a_better_line(line: Variation) -> bool:
    """Return whether a variation was added by a review, and not by a person who also wrote "better"."""
    return line.comments == [BETTER] and bool(line.moves) and any(map(is_engine_eval_comment, line.moves[0].comments))
