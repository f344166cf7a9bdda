"""Splits a line into the words that may be moves, and tells a line of moves from a title or a remark.

These are quick estimates for detecting a layout. They work before the notation of the file is known.
"""

import re
from functools import cache, lru_cache

from ..notations.moves import is_move_in_any_notation, normalise_move_text
from ..notations.parsers import terminal_pattern
from ..records.move_resolution import RUN_TOGETHER

# `leading_move_number` returns this for a number such as "1...", which continues a game and so cannot start one.
CONTINUATION_NUMBER = -1

# Words that have the shape of a move even if they name no square, such as "j10" or "0-9".
_MOVE_SHAPE = re.compile(
    r"[A-Za-z][0-9]{1,2}|[0-9][-,/][0-9]|[-/0-9]{1,5}(,[-/0-9]{1,5})+|[A-Za-z][0-9]([-/][A-Za-z][0-9])+"
    rf"|{RUN_TOGETHER.pattern}"
)
_MOVE_NUMBER = re.compile(
    r"\s*(?i:move\s*|\((?=[0-9]+\) ))?([0-9]{1,3})(?!:[0-9]{2}\b[^,/-])(?: ?(\.\s?\.|…)|\s?[.):]|\s+(?=[^\W0-9]))"
)
_EXAMINED_LENGTH = 1000  # only this many characters of a line are looked at
_MAX_MOVE_LENGTH = 30


@cache
def _non_move_pattern() -> re.Pattern[str]:
    """Return a pattern for comments, results, move numbers, side labels and numeric glyphs."""
    number, result, side, remark = (
        terminal_pattern("plain_text", name).pattern for name in ("NUMBER", "RESULT", "SIDE", "REMARK")
    )
    comment = rf"\{{[^}}]*+\}}?|(?<=.)(?:{remark})"
    return re.compile(rf"{comment}|{result}|(?<![\w,/-])(?:{number}|[0-9]+\)[ \t]|{side})|\$[0-9]+")


def split_words(line: str) -> tuple[str, ...]:
    """Return the words of a line that stand where moves would. "1. e5 {good} oops 1-0" gives ("e5", "oops")."""
    return _split_words(line[:_EXAMINED_LENGTH])


@lru_cache(4096)
def _split_words(line: str) -> tuple[str, ...]:
    return tuple(all_move_words(line))


def all_move_words(text: str) -> list[str]:
    """Do what `split_words` does, for a text of any length."""
    remainder = _non_move_pattern().sub(" ", text)
    return [match[0] for match in terminal_pattern("plain_text", "MOVE").finditer(remainder)]


@lru_cache(8192)
def normalised_words(text: str) -> tuple[str, ...]:
    """Return the words of a cell or a line in the normal form of moves. A lone move such as "3 5" stays one word."""
    if len(text) < _MAX_MOVE_LENGTH and is_move_in_any_notation(text):
        return (normalise_move_text(text),)
    return tuple(map(normalise_move_text, split_words(text)))


def leading_move_number(line: str) -> int | None:
    """Return the move number that a line starts with, or None if it starts with something else."""
    match = _MOVE_NUMBER.match(line)
    if match is None:
        return None
    return CONTINUATION_NUMBER if match[2] else int(match[1])


def _is_move_shaped(word: str) -> bool:
    return is_move_in_any_notation(word) or _MOVE_SHAPE.fullmatch(word) is not None


def looks_like_moves(line: str) -> bool:
    """Return whether a line seems to be part of a game, perhaps with typos, and not a title or a remark."""
    words = split_words(line)
    move_count = sum(map(_is_move_shaped, words))
    if 2 * move_count > len(words):
        return True
    if " / " in line:  # moves such as "NW / SE"
        joined_words = split_words(line.replace(" / ", "/"))
        if joined_words and all(map(is_move_in_any_notation, joined_words)):
            return True
    result = terminal_pattern("plain_text", "RESULT")
    if leading_move_number(line) is not None:
        return move_count > 0 or result.search(line[-20:]) is not None or " 2." in line
    if not words:
        return result.fullmatch(line.strip()) is not None
    # Many words that mostly contain digits or punctuation are moves in a notation that we do not know.
    return len(words) > 5 and 2 * sum(not word.isalpha() for word in words) > len(words)


@lru_cache(8192)
def is_mostly_moves_text(text: str) -> bool:
    """Return whether most words of a cell are moves. This is stricter than `looks_like_moves` about short words."""
    words = normalised_words(text)
    move_count = sum(is_move_in_any_notation(word) or (len(word) > 3 and _is_move_shaped(word)) for word in words)
    return 2 * move_count > len(words)
