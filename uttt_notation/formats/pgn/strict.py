"""Finds where the text of a valid game differs from its canonical UPGN, for `uttt validate --strict`."""

from itertools import zip_longest

from ...records.raw_games import GameError, RawGame

NOT_CANONICAL = "not-canonical"


def first_difference(game: RawGame, canonical: str) -> GameError | None:
    """Return an error at the first character where the game's text differs from `canonical`, or None."""
    actual_lines = game.text.rstrip("\n").split("\n")
    expected_lines = canonical.rstrip("\n").split("\n")
    for index, (actual, expected) in enumerate(zip_longest(actual_lines, expected_lines)):
        if actual != expected:
            offset = _common_prefix_length(actual or "", expected or "")
            indent = game.indent if index == 0 else 0
            message = f"not canonical: `uttt convert` would write {_describe_expected(expected, offset)} here"
            return GameError(NOT_CANONICAL, message, (game.line or 1) + index, indent + offset + 1)
    return None


def _common_prefix_length(first: str, second: str) -> int:
    length = min(len(first), len(second))
    return next((offset for offset in range(length) if first[offset] != second[offset]), length)


def _describe_expected(line: str | None, offset: int) -> str:
    if not line:
        return "a blank line"
    if offset == len(line):
        return "the end of the line"
    word_start = line.rfind(" ", 0, offset) + 1
    return repr(line[word_start : word_start + 40])
