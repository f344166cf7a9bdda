"""Tells a line of moves from a title or a remark."""

import re
from functools import cache, lru_cache

from ..notations.moves import is_move_in_any_notation
from ..notations.parsers import terminal_pattern
from ..records.move_resolution import RUN_TOGETHER

_MOVE_SHAPED = re.compile(
    r"[A-Za-z][0-9]{1,2}|[0-9][-,/][0-9]|[-/0-9]{1,5}(,[-/0-9]{1,5})+|[A-Za-z][0-9]([-/][A-Za-z][0-9])+"
    rf"|{RUN_TOGETHER.pattern}"
)
_LEADING_NUMBER = re.compile(r"\s*(?i:move\s*|\((?=[0-9]+\) ))?([0-9]{1,3})(?: ?(\.\s?\.|…)|\s?[.):]|\s+(?=[^\W0-9]))")
# For a move number such as "1...", which cannot start a game.
LATER_NUMBER = -1


@cache
def _not_words() -> re.Pattern[str]:
    number, result, side, remark = (
        terminal_pattern("text", name).pattern for name in ("NUMBER", "RESULT", "SIDE", "REMARK")
    )
    comment = rf"\{{[^}}]*+\}}?|(?<=.)(?:{remark})"
    return re.compile(rf"{comment}|{result}|(?<![\w,/-])(?:{number}|[0-9]+\)[ \t]|{side})|\$[0-9]+")


def words(line: str) -> tuple[str, ...]:
    """The first words of a line that are meant as moves: not its numbers, comments or result."""
    return _words(line[:1000])


@lru_cache(4096)
def _words(line: str) -> tuple[str, ...]:
    return tuple(match[0] for match in terminal_pattern("text", "MOVE").finditer(_not_words().sub(" ", line)))


def leading_number(line: str) -> int | None:
    """The move number that a line starts with."""
    match = _LEADING_NUMBER.match(line)
    if match is None:
        return None
    return LATER_NUMBER if match[2] else int(match[1])


def is_move_shaped(word: str) -> bool:
    return is_move_in_any_notation(word) or _MOVE_SHAPED.fullmatch(word) is not None


def looks_like_moves(line: str) -> bool:
    """Whether a line outside any game starts one, or is a title."""
    found = words(line)
    moves = sum(map(is_move_shaped, found))
    if 2 * moves > len(found):
        return True
    if " / " in line and (joined := words(line.replace(" / ", "/"))) and all(map(is_move_in_any_notation, joined)):
        return True
    result = terminal_pattern("text", "RESULT")
    if leading_number(line) is not None:
        return moves > 0 or result.search(line[-20:]) is not None or " 2." in line
    if not found:
        return result.fullmatch(line.strip()) is not None
    return len(found) > 5 and 2 * sum(not word.isalpha() for word in found) > len(found)
