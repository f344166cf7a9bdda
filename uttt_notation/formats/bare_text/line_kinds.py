"""Classifies one line of bare text as blank, tags, moves, a result or prose, and parses the lines of tags."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from ...basics.text import folded_name
from ...notations.moves import is_move_in_any_notation
from ...notations.results import parse_result
from ...records.raw_games import Location, RawTag
from ...referee.tag_names import tag_for_field, tag_for_label
from ..move_words import looks_like_moves, split_words
from ..player_labels import is_winner_phrase, parse_pairing
from ..result_sentences import parse_result_sentence

# A move written as "5.3" or "5:3". The grammar would take that for a move number and a digit.
DOTTED_MOVE = re.compile(r"(?<![\w.:-])([0-9])[.:]([0-9])(?![\w.:-])")
# A label such as "Date:" at the start of a line, perhaps after a bullet, and a further label in the same line.
_FIRST_LABEL = re.compile(r"\s*+(?:[-*•] )?([^\W0-9][\w ?#.-]{0,30}?) ?[:=](?!//)[ \t]*")
_LATER_LABEL = re.compile(r"[,;\s]\s?([A-Za-z]{1,12}|(?i:player) [12XO]) ?:")
# A time of day before a game. Its minutes have two digits, so it is neither a move number nor a move such as "5:3".
_TIME_OF_DAY = re.compile(r"\s*+\[?([0-9]{1,2}:[0-5][0-9](?::[0-5][0-9])?)\]?[\s,;:|-]*[\s,;|]")
_FINAL_VERDICT = re.compile(r"(?i) [XO] (?:wins|won)!?$")
_LABEL_SEARCH_LENGTH = 1000
# Only a line that is shorter than this can be a result. Such lines often recur, so their kinds are cached.
_SHORT_LINE = 40


class LineKind(Enum):
    BLANK = auto()
    TAGS = auto()
    MOVES = auto()
    RESULT = auto()
    PROSE = auto()


def classify_line(line: str, moves_have_sides: bool) -> LineKind:
    """Return the kind of a line. With `moves_have_sides`, "X: e5" is a move and not a player called e5."""
    if len(line) < _SHORT_LINE:
        return _classify_cached(line, moves_have_sides)
    return _classify(line, moves_have_sides)


def _classify(line: str, moves_have_sides: bool) -> LineKind:
    text = line.strip()
    if not text.strip("\x1a\ufeff \t"):
        return LineKind.BLANK
    if text.startswith(("#", "//", "%")):
        return LineKind.PROSE
    may_be_result = len(line) < _SHORT_LINE and len(text) > 1 and not is_move_in_any_notation(text)
    if text == "*" or (may_be_result and parse_result(text)):
        return LineKind.RESULT
    # "b4 X wins" is a move and the result, although it has the same form as "Ada Stone wins".
    verdict = _FINAL_VERDICT.search(text)
    if verdict and _classify(text[: verdict.start()] + " *", moves_have_sides) is LineKind.MOVES:
        return LineKind.MOVES
    if parse_result_sentence(line):
        return LineKind.TAGS
    if (parse_pairing(line)[0] or is_winner_phrase(text)) and not looks_like_moves(text[:20]):
        return LineKind.TAGS
    if _TIME_OF_DAY.match(line) and len(split_words(moves_after_tags(line))) > 2:
        return LineKind.TAGS

    label = _FIRST_LABEL.match(line)
    if label is None or re.fullmatch("move[0-9]+", folded_name(label[1])):
        return LineKind.MOVES if text.startswith("{") or looks_like_moves(line) else LineKind.PROSE
    after_label = line[label.end() :]
    if blank_out_moves_label(line) != line:
        return LineKind.MOVES
    if moves_have_sides and folded_name(label[1]) in ("x", "o") and looks_like_moves(after_label):
        return LineKind.MOVES
    return LineKind.TAGS if after_label.strip() or tag_for_label(label[1]) else LineKind.PROSE


_classify_cached = lru_cache(4096)(_classify)


def blank_out_moves_label(line: str) -> str:
    """Replace a leading "Moves:" or "Game 3:" by spaces, so that the moves after it keep their columns."""
    label = _FIRST_LABEL.match(line)
    if label and re.fullmatch("moves|game[0-9]*", folded_name(label[1])) and looks_like_moves(line[label.end() :]):
        return " " * label.end() + line[label.end() :]
    return line


def convert_dotted_moves(line: str) -> str:
    """Replace each move such as "5.3" by "5,3". Comments, and lines that are not moves, stay as they are."""
    parts = re.split(r"(\{[^}]*+\}?)", line)
    converted = "".join(part if part.startswith("{") else DOTTED_MOVE.sub(r"\1,\2", part) for part in parts)
    return converted if classify_line(converted, moves_have_sides=True) == LineKind.MOVES else line


def moves_after_tags(line: str) -> str:
    """Return a line such as "Ada v Ben: e5 d6" or "12:30 e5 d6" with spaces in place of all but its moves.

    Any other line gives "".
    """
    time = _TIME_OF_DAY.match(line)
    end = time.end() if time else parse_pairing(line)[1]
    rest = line[end:]
    if end and split_words(rest) and looks_like_moves(rest):
        return " " * end + rest
    return ""


def parse_tag_line(line: str, line_number: int) -> Iterator[RawTag]:
    """Yield the tags of a line such as "X: Ada, O: Ben", "Ada v Ben" or "Ada won"."""
    if time := _TIME_OF_DAY.match(line):
        yield RawTag("Time", time[1], Location(line_number, 1))
        return
    if tags := parse_result_sentence(line, line_number):
        yield from tags
        return
    players, end = parse_pairing(line, line_number)
    label = _FIRST_LABEL.match(line)
    if label and not players:
        yield from _parse_labels(line, line_number, label)
        return
    yield from players
    rest = line[end:].strip()
    if rest and not moves_after_tags(line):
        is_result = is_winner_phrase(rest) or parse_result(rest) is not None
        yield RawTag("Result" if is_result else "Comment", rest, Location(line_number, end + 1))


def _parse_labels(line: str, line_number: int, first_label: re.Match[str]) -> Iterator[RawTag]:
    """Yield a tag for each label. Only a label that we know can end the value of the previous one."""

    def make_tag(label: str, value: str, start: int) -> RawTag:
        return RawTag(tag_for_label(label) or tag_for_field(label), value, Location(line_number, start + 1))

    label, value_start = first_label[1], first_label.end()
    for next_label in _LATER_LABEL.finditer(line, value_start - 1, _LABEL_SEARCH_LENGTH):
        if tag_for_label(next_label[1]):
            yield make_tag(label, line[value_start : next_label.start()].strip(" \t,;"), value_start)
            label, value_start = next_label[1], next_label.end()
    yield make_tag(label, line[value_start:].strip(), value_start)
