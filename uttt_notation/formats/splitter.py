"""Cuts a file of tag pairs and moves into games, so that each is parsed alone and a broken one costs only itself.

The kernel's `next_cut` (scan.c) relies on two properties: a game with moves always ends at a blank line followed by
a tag line, and the end of the file ends a game in just the same way.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from .. import limits
from ..grammar import terminal
from ..notations.moves import is_some_move
from .movetext import leading_number, looks_like_moves, words
from .source import Source

_TAG_START = r"""[ \t]*(\w[\w.+#=:-]*+)[ \t\xa0]*(?:["“”„«»]|(?<=\s)['‘‚])"""
TAG_LINE = re.compile(r"[ \t\ufeff]*\[" + _TAG_START)
_TAG_OR_ATTEMPT = re.compile(TAG_LINE.pattern + r"|[ \t\ufeff]*\[[ \t]*([A-Za-z]{3,}|[XO])[ \t]")
_BLANK = re.compile(r"[\s\ufeff\x1a]*+")
_LATER_NUMBER = re.compile(r"(?<![0-9])[2-9][.)]")


@cache
def _landmarks() -> re.Pattern[str]:
    return re.compile(rf"[{{;()]|\[(?={_TAG_START})|{terminal('upgn', 'RESULT').pattern}")


@dataclass
class GameText:
    """The text of one game, which starts `indent` characters into `line`. `text` is None if it is too large."""

    line: int
    indent: int = 0
    parts: list[str] = field(default_factory=list)
    size: int = 0
    tags: dict[str, None] = field(default_factory=dict)
    has_moves: bool = False
    past_first_move: bool = False
    closed: bool = False
    depth: int = 0
    marks: int = 0

    @property
    def text(self) -> str | None:
        return "".join(self.parts) if self.size <= limits.GAME_BYTES else None

    @property
    def begun(self) -> bool:
        return bool(self.tags) or self.has_moves

    def add(self, text: str) -> None:
        self.size += len(text) if text.isascii() else len(text.encode())
        if self.size <= limits.GAME_BYTES:
            self.parts.append(text)


class Splitter:
    """Iterate over it for the games of a source."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = enumerate(source.lines(), 1)
        self.again: deque[tuple[int, str]] = deque()
        self.game: GameText | None = None
        self.blanks = 0  # blank lines just read
        self.titles: list[str] = []  # lines after a game with no result: a title if a new game follows them

    def _next(self) -> tuple[int, str] | None:
        return self.again.popleft() if self.again else next(self.lines, None)

    def __iter__(self) -> Iterator[GameText]:
        while item := self._next():
            number, line = item
            if _BLANK.fullmatch(line):
                self.blanks += 1
                self._keep("\n")
                continue
            if line[0] == "%":
                self.source.ignore(line)
                self._keep("\n")
                continue
            yield from self._line(number, line)
            self.blanks = 0
        yield from self._end()

    def _keep(self, text: str) -> None:
        if self.titles:
            self.titles.append(text)
        elif self.game:
            self.game.add(text)

    def _end(self) -> Iterator[GameText]:
        game, self.game = self.game, None
        if self.titles:
            self.source.ignore(self.titles[0])
            self.titles = []
        if game and game.begun:
            yield game
        elif game:
            self.source.ignore("".join(game.parts[:1]))

    def _line(self, number: int, line: str) -> Iterator[GameText]:
        game, start = self.game, line.lstrip()[:1]
        if _TAG_OR_ATTEMPT.match(line):
            pass
        elif start in ("{", ";"):
            if game and game.closed and self.blanks:
                yield from self._end()
        elif game is None or game.closed or not game.begun:
            if not looks_like_moves(line):
                self.source.ignore(line)
                yield from self._end()
                return
            if game and game.closed and leading_number(line) in (None, 1):
                yield from self._end()
        elif game.has_moves and not game.depth:
            if leading_number(line) == 1 and (game.past_first_move or self.blanks):
                yield from self._end()
            elif (self.blanks or self.titles) and _is_title(line):
                self.source.loose_line()
                self.titles.append(line)
                return
        if self.game and self.titles and not _TAG_OR_ATTEMPT.match(line):
            for title in self.titles:
                self.game.add(title)
            self.titles = []
        yield from self._scan(number, line)

    def _scan(self, number: int, line: str) -> Iterator[GameText]:
        """Follow tags, comments, variations and results along a line, and on through a comment's further lines."""
        taken = place = 0
        while place < len(line):
            tag = (TAG_LINE if place else _TAG_OR_ATTEMPT).match(line, place)
            whole = tag and terminal("upgn", "TAG").match(line, line.index("[", place))
            game = self.game
            if tag and not whole and place and game and game.has_moves and not game.closed:
                break  # junk among the moves, and not the start of another game
            if game and (
                _starts_next(game, tag[tag.lastindex or 1], self.blanks) if tag else _restarts(game, line, place)
            ):
                game.add(line[taken:place])
                taken = place
                yield from self._end()
            game = self.game = self.game or GameText(number, taken)
            game.marks += 1
            if game.marks > 2 * limits.GAME_TOKENS:  # the parser will refuse it, so only its end is still of interest
                game.has_moves = True
                break
            if tag:
                game.tags[tag[tag.lastindex or 1].lower()] = None
                place = whole.end() if whole else len(line)
                continue
            mark = _landmarks().search(line, place)
            before = line[place : mark.start() if mark else None]
            if not _BLANK.fullmatch(before):
                # Moves straight after a result mean that the result is the slip, and the game goes on.
                game.closed = game.closed and not any(map(is_some_move, words(before)[:1]))
                game.has_moves = True
                game.past_first_move = game.past_first_move or _LATER_NUMBER.search(before) is not None
            if mark is None or mark[0] == ";":
                break
            place = mark.start() if mark[0] == "[" else mark.end()
            if mark[0] == "{":
                if (close := line.find("}", place)) < 0:
                    game.add(line[taken:])
                    if (last := self._rest_of_comment(game)) is None:
                        yield from self._end()
                        return
                    (number, line), taken = last, 0
                    close = line.index("}")
                place = close + 1
            elif mark[0] in ("(", ")"):
                game.has_moves = True
                game.depth = max(game.depth + (1 if mark[0] == "(" else -1), 0)
            elif mark[0] != "[":
                game.has_moves = True
                game.closed = game.closed or not game.depth
        if self.game:
            self.game.add(line[taken:])

    def _rest_of_comment(self, game: GameText) -> tuple[int, str] | None:
        """Read to the line that closes a comment and return it; None if the comment is never closed.

        In a file with no blank lines, an unclosed comment would run on to a later game's "}". So if it holds a line
        that is just a tag, and then another "{" or no end at all, the game ended before that tag.
        """
        doubtful: list[tuple[int, str]] = []
        blank = False
        while item := self._next():
            line = item[1]
            tag = TAG_LINE.match(line)
            if (tag and blank) or (doubtful and "{" in line.partition("}")[0]):
                doubtful.append(item)
                break
            if "}" in line:
                for _, text in doubtful:
                    game.add(text)
                return item
            if doubtful or (tag and line.rstrip().endswith("]")):
                doubtful.append(item)
            else:
                game.add(line)
            blank = _BLANK.fullmatch(line) is not None
        self.again.extendleft(reversed(doubtful))
        return None


def _starts_next(game: GameText, name: str, blanks: int) -> bool:
    """A tag after moves starts a game. So does a repeated tag, after a game that has only tags."""
    name = name.lower()
    if game.has_moves or name not in game.tags:
        return game.has_moves
    return blanks > 0 or (len(game.tags) > 1 and name == next(iter(game.tags)))


def _restarts(game: GameText, line: str, place: int) -> bool:
    return game.closed and leading_number(line[place : place + 40]) == 1


def _is_title(line: str) -> bool:
    if (
        looks_like_moves(line)
        or leading_number(line) is not None
        or _landmarks().search(line.replace("(", "").replace(")", ""))
    ):
        return False
    return len(words(line)) != 1 or line.strip().isalpha()
