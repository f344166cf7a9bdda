"""`validate --strict`: where the text of a valid game differs from what an export would write."""

from itertools import takewhile, zip_longest
from operator import eq

from ...records.raw_games import GameError, RawGame

NOT_CANONICAL = "not-canonical"


def first_difference(written: RawGame, canonical: str) -> GameError | None:
    lines = zip_longest(written.text.rstrip("\n").split("\n"), canonical.rstrip("\n").split("\n"))
    for offset, (found, wanted) in enumerate(lines):
        if found != wanted:
            same = sum(takewhile(bool, map(eq, found or "", wanted or "")))
            column = same + 1 + (0 if offset else written.indent)
            message = f"not canonical: an export has {_expected(wanted, same)} here"
            return GameError(NOT_CANONICAL, message, (written.line or 1) + offset, column)
    return None


def _expected(line: str | None, place: int) -> str:
    if not line:
        return "a blank line"
    if place == len(line):
        return "the end of the line"
    word_start = line.rfind(" ", 0, place) + 1
    return repr(line[word_start : word_start + 40])
