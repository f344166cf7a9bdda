"""Bare moves: a game a line, or a move or pair a line with blank lines between games."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .. import limits
from ..game.state import RESULTS
from ..grammar import terminal
from ..notations.moves import NOTATIONS, RECURSIVE, Notation, is_some_move
from ..record import Move, Record, Tag
from ..replay.spelling import grouped
from ..tags import folded, is_known_label, loose_name, read_result
from .base import Format, Target
from .movetext import leading_number, looks_like_moves, parse_into, refuse, too_large, words
from .source import Source

_LABEL = re.compile(r"\s*+([^\W0-9][\w ?#.-]{0,30}?) ?[:=](?!//)[ \t]*")
_NEXT_LABEL = re.compile(r"[,;\s]\s?([A-Za-z]{1,12}) ?:")
_DOTTED = re.compile(r"(?<![\w.:-])([0-9])[.:]([0-9])(?![\w.:-])")
_DIVIDER = re.compile(r"(?i)\W*+((game|round|match)\W*+[0-9]+\W*+)?")


class Layout(NamedTuple):
    """How a file is arranged: a game a line, or else how many blank lines part two games."""

    game_a_line: bool = True
    gap: int = 1
    sides_named: bool = False  # "X: e5" is a move, not a player
    dotted: bool = False  # "5.3" or "5:3" is a move, not a move number and a digit


def layout_of(source: Source) -> Layout:
    """Decide from the first lines, by whether each follows from the one before under the send rule."""
    lines = source.head_text.split("\n", 400)[:400]
    if dotted := _is_dotted(lines):
        lines = [_undotted(line) for line in lines]
    labelled = [line for line in lines if re.match(r"\s*[XOxo] ?:", line) and looks_like_moves(line)]
    sides_named = (
        len(labelled) > 2 and len(set(labelled)) > 2 and any(is_some_move(word) for word in words(labelled[-1]))
    )
    rows: list[tuple[int, list[Move]]] = []
    size = 0
    for number, line in enumerate(lines):
        if _kind(line, sides_named) == "moves" and (found := words(_without_label(line))):
            rows.append((number, [Move(text=word) for word in found]))
            size += len(found)
            if size > 300 and len(rows) > 3:
                break
    if len(rows) < 2:
        return Layout(sides_named=sides_named, dotted=dotted)
    step = min(later[0] - earlier[0] for earlier, later in pairwise(rows))
    _, follows, longest = max(_continuity(rows, step, notation) for notation in (*NOTATIONS.values(), RECURSIVE))
    if longest > 1 and 2 * sum(follows) <= len(follows):
        return Layout(sides_named=sides_named, dotted=dotted)
    # In a double-spaced file, one blank line parts nothing. A few lines are too little to tell that by.
    return Layout(False, step if len(follows) > 3 and 2 * sum(follows) > len(follows) else 1, sides_named, dotted)


def _is_dotted(lines: list[str]) -> bool:
    """Whether nearly every move is written like "5.3", with first digits that do not count up as move numbers do."""
    firsts = [int(match[1]) for line in lines for match in _DOTTED.finditer(line[:1000])]
    if len(firsts) < 3 or 3 * sum(later == earlier + 1 for earlier, later in pairwise(firsts)) >= 2 * len(firsts) - 2:
        return False
    played = [line[:1000] for line in lines if _DOTTED.search(line[:1000]) or looks_like_moves(line)]
    return len(firsts) > 2 * sum(is_some_move(word) for line in played for word in words(_DOTTED.sub(" ", line)))


def _undotted(line: str) -> str:
    """A line of moves with "5.3" as "5,3", which keeps its columns. Tags, titles and comments stay as they are."""
    parts = re.split(r"(\{[^}]*+\}?)", line)
    changed = "".join(part if part.startswith("{") else _DOTTED.sub(r"\1,\2", part) for part in parts)
    return changed if _kind(changed, True) == "moves" else line


def _continuity(rows: list[tuple[int, list[Move]]], step: int, notation: Notation) -> tuple[int, list[bool], int]:
    """How well a notation fits, whether each line continues the one `step` above it, and the most moves in a line."""

    def sends(one: int, other: int) -> bool:
        return one >= 0 and other >= 0 and one % 9 ** (notation.levels - 1) == other // 9

    lines = [(number, [move.square for move in grouped(moves, notation, True)] or [-1]) for number, moves in rows]
    follows = [
        sends(above[-1], below[0]) and len(set(above) & set(below)) <= len(below) // 8
        for (one, above), (other, below) in pairwise(lines)
        if other - one == step
    ]
    fit = sum(sum(map(sends, line, line[1:])) - sum(square < 0 for square in line) for _, line in lines)
    return fit + sum(follows), follows, max(len(line) for _, line in lines)


def _without_label(line: str) -> str:
    """A line with any "Moves:" or "Game 3:" at its start turned into spaces."""
    label = _LABEL.match(line)
    if label and re.fullmatch("moves|game[0-9]*", folded(label[1])) and looks_like_moves(line[label.end() :]):
        return " " * label.end() + line[label.end() :]
    return line


def _kind(line: str, sides_named: bool) -> str:
    """One of blank, tags, moves, result and prose."""
    if not line.strip(" \t\n\x1a\ufeff\u00a0"):
        return "blank"
    if line.lstrip().startswith(("#", "//", "%")):
        return "prose"
    if len(line) < 40 and not is_some_move(line.strip()) and len(line.strip()) > 1 and read_result(line, {}):
        return "result"
    label = _LABEL.match(line)
    if label and not re.fullmatch("move[0-9]+", folded(label[1])):
        moves = _without_label(line) != line or (sides_named and folded(label[1]) in ("x", "o"))
        if moves and looks_like_moves(line[label.end() :]):
            return "moves"
        return "tags" if line[label.end() :].strip() or is_known_label(label[1]) else "prose"
    if looks_like_moves(line) or line.lstrip().startswith("{"):
        return "result" if line.strip() == "*" else "moves"
    return "prose"


def _tags(line: str, number: int) -> Iterator[Tag]:
    """The tags of a line such as "X: Ada, O: Ben"."""
    label = _LABEL.match(line)
    assert label, "the line was found to hold tags"
    name, start = label[1], label.end()
    for following in _NEXT_LABEL.finditer(line, start - 1, 1000):
        if is_known_label(following[1]):
            yield Tag(loose_name(name), line[start : following.start()].strip(" \t,;"), number, start + 1)
            name, start = following[1], following.end()
    yield Tag(loose_name(name), line[start:].strip(), number, start + 1)


@dataclass
class _Draft:
    """The lines of the game being gathered, by line number."""

    tags: list[Tag] = field(default_factory=list)
    lines: dict[int, str] = field(default_factory=dict)
    size: int = 0
    closed: bool = False
    in_comment: bool = False
    highest_number: int = 0

    def add(self, number: int, line: str) -> None:
        self.size += len(line)
        if self.size <= limits.GAME_BYTES:
            self.lines[number] = line.rstrip("\n")
        if "{" in line or "}" in line:
            self.in_comment = line.rfind("{") > line.rfind("}")
        end = line.rstrip()[-12:]
        self.closed = not self.in_comment and any(m.end() == len(end) for m in terminal("text", "RESULT").finditer(end))
        self.highest_number = max(self.highest_number, leading_number(line) or 0, 2 * (" 2." in line))

    def record(self) -> Record:
        first = min(self.lines, default=None) or (self.tags[0].line if self.tags else None)
        record = Record(written_tags=self.tags, line=first)
        if self.size > limits.GAME_BYTES:
            return refuse(record, too_large(first))
        if first and self.lines:
            record.text = "\n".join(self.lines.get(number, "") for number in range(first, max(self.lines) + 1))
            parse_into(record, "text", record.text, first)
        return record


def read(source: Source, layout: Layout | None = None) -> Iterator[Record]:
    for draft in _drafts(source, layout or layout_of(source)):
        record = draft.record()
        if record.main.moves or record.written_tags or record.closed or record.fault:
            yield record
        else:  # only something in braces
            source.ignore(record.text)


def _drafts(source: Source, layout: Layout) -> Iterator[_Draft]:
    game = _Draft()
    tags: list[Tag] = []  # read since the game's last moves
    below = 0  # how many of those stand directly under the moves
    prose: dict[int, str] = {}  # directly under the moves of an open game: its own, unless a new game follows at once
    blanks, touching = 0, False
    for number, line in enumerate(map(_undotted, source.lines()) if layout.dotted else source.lines(), 1):
        kind = _kind(line, layout.sides_named)
        if kind not in ("blank", "prose") or touching:
            source.loose_line()
        if game.in_comment and not layout.game_a_line and kind != "blank":
            game.add(number, line)
        elif kind == "blank":
            if touching:  # what stood between the moves and a blank line belongs to the moves
                game.tags += tags
                tags = []
                for item in prose.items():
                    game.add(*item)
            blanks, touching, prose, game.in_comment = blanks + 1, False, {}, False
        elif kind == "tags":
            tags += _tags(line, number)
            below += touching and below == len(tags) - 1 and tags[-1].name == "Result"
        elif kind == "prose":
            divides = _DIVIDER.fullmatch(line[:200]) is not None
            if touching and not (divides or layout.game_a_line or game.closed or line.lstrip()[0] in "#/%"):
                prose[number] = line
            else:
                source.ignore(line)
                blanks += layout.gap * divides
        elif kind == "result" and game.size and not game.closed and not tags:
            game.tags.append(Tag("Result", line.strip(), number, 1))
            game.closed = True
        else:
            first = leading_number(line)
            continues = first not in (None, 0, 1)
            restarts = first in (0, 1) and game.highest_number > 1
            parted = layout.game_a_line or blanks >= layout.gap or game.closed
            if game.size and (tags or restarts or (parted and not continues)):
                # A result under the moves is theirs, unless this file puts results above.
                if below and len(tags) > below and not any(tag.name == "Result" for tag in game.tags):
                    game.tags, tags = game.tags + tags[:below], tags[below:]
                yield game
                game = _Draft()
                for text in prose.values():
                    source.ignore(text)
            else:
                for item in prose.items():
                    game.add(*item)
            game.tags += tags
            game.add(number, _without_label(line))
            tags, below, prose, blanks, touching = [], 0, {}, 0, True
    for item in prose.items():
        game.add(*item)
    if game.size and (touching or all(tag.name == "Result" for tag in tags)):
        game.tags, tags = game.tags + tags, []
    if game.size:
        yield game
    if any(tag.name in ("X", "O") for tag in tags):
        yield _Draft(tags)
    elif tags:
        source.ignore(f"{tags[0].name}: {tags[0].value}")


def note_mirror(notation: Notation, target: Target) -> None:
    if notation.mirror_of:
        message = f"{notation.name} looks like {notation.mirror_of}, so read the output with --notation {notation.name}"
        target.notes.add("mirror", message)


def write(records: Iterable[Record], target: Target) -> None:
    for record in records:
        notation = target.spelling(record)
        note_mirror(notation, target)
        moves = [notation.spellings[square] for square in record.main.squares]
        if not record.finished and (record.result or not moves):
            moves.append(RESULTS[record.result])
        target.write(" ".join(moves) + "\n")


FORMAT = Format(
    "text",
    "bare moves: a game a line, or a move a line",
    "e5 d6 b8 e4",
    (".txt", ".text"),
    lambda source: True,
    read,
    write,
    keeps=frozenset({"result", "recursive"}),
)
