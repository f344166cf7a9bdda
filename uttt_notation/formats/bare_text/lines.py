"""What one line of bare text is: blank, tags, moves, a result or prose."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from ...basics.text import folded_name
from ...notations.moves import is_move_in_any_notation
from ...notations.results import parse_result
from ...records.raw_games import Location, RawTag
from ...referee.tag_names import tag_for_field, tag_for_label
from ..labels import is_verdict, players_in
from ..prose import looks_like_moves, words

DOTTED = re.compile(r"(?<![\w.:-])([0-9])[.:]([0-9])(?![\w.:-])")
_LABEL = re.compile(r"\s*+([^\W0-9][\w ?#.-]{0,30}?) ?[:=](?!//)[ \t]*")
_NEXT_LABEL = re.compile(r"[,;\s]\s?([A-Za-z]{1,12}|(?i:player) [12XO]) ?:")
_SHORT = 40


class Kind(Enum):
    BLANK = auto()
    TAGS = auto()
    MOVES = auto()
    RESULT = auto()
    PROSE = auto()


def kind_of(line: str, sides_named: bool) -> Kind:
    """With `sides_named`, "X: e5" is a move and not a player."""
    return _kind_of_short(line, sides_named) if len(line) < _SHORT else _kind(line, sides_named)


def _kind(line: str, sides_named: bool) -> Kind:
    text = line.strip()
    if not text.strip("\x1a\ufeff \t"):
        return Kind.BLANK
    if text.startswith(("#", "//", "%")):
        return Kind.PROSE
    if text == "*" or (
        len(line) < _SHORT and len(text) > 1 and not is_move_in_any_notation(text) and parse_result(text)
    ):
        return Kind.RESULT
    if (players_in(line)[0] or is_verdict(text)) and not looks_like_moves(text[:20]):
        return Kind.TAGS
    label = _LABEL.match(line)
    if label is None or re.fullmatch("move[0-9]+", folded_name(label[1])):
        return Kind.MOVES if text.startswith("{") or looks_like_moves(line) else Kind.PROSE
    rest = line[label.end() :]
    if without_label(line) != line or (sides_named and folded_name(label[1]) in ("x", "o") and looks_like_moves(rest)):
        return Kind.MOVES
    return Kind.TAGS if rest.strip() or tag_for_label(label[1]) else Kind.PROSE


_kind_of_short = lru_cache(4096)(_kind)


def without_label(line: str) -> str:
    """A line with any "Moves:" or "Game 3:" at its start turned into spaces."""
    label = _LABEL.match(line)
    if label and re.fullmatch("moves|game[0-9]*", folded_name(label[1])) and looks_like_moves(line[label.end() :]):
        return " " * label.end() + line[label.end() :]
    return line


def undotted(line: str) -> str:
    """A line of moves with "5.3" as "5,3", which keeps its columns. Tags, titles and comments stay as they are."""
    parts = re.split(r"(\{[^}]*+\}?)", line)
    changed = "".join(part if part.startswith("{") else DOTTED.sub(r"\1,\2", part) for part in parts)
    return changed if kind_of(changed, True) == Kind.MOVES else line


def after_players(line: str) -> str:
    """The moves of a line such as "Ada v Ben: e5 d6", in their columns."""
    players, end = players_in(line)
    return " " * end + line[end:] if players and words(line[end:]) and looks_like_moves(line[end:]) else ""


def tags_in(line: str, number: int) -> Iterator[RawTag]:
    """The tags of a line such as "X: Ada, O: Ben", "Ada v Ben" or "Ada won"."""
    players, end = players_in(line, number)
    label = _LABEL.match(line)
    if players or label is None:
        yield from players
        rest = line[end:].strip()
        if rest and not after_players(line):
            yield RawTag(
                "Result" if is_verdict(rest) or parse_result(rest) is not None else "Comment",
                rest,
                Location(number, end + 1),
            )
        return
    name, start = label[1], label.end()
    for following in _NEXT_LABEL.finditer(line, start - 1, 1000):
        if tag_for_label(following[1]):
            yield RawTag(
                tag_for_label(name) or tag_for_field(name),
                line[start : following.start()].strip(" \t,;"),
                Location(number, start + 1),
            )
            name, start = following[1], following.end()
    yield RawTag(tag_for_label(name) or tag_for_field(name), line[start:].strip(), Location(number, start + 1))
