"""Says where a game of tag pairs and moves ends, so that each is read alone and a broken one costs only itself."""

import re
from dataclasses import dataclass, field
from functools import cache

from ...basics import limits
from ...files.text_stream import TextLine
from ...notations.moves import is_move_in_any_notation
from ...notations.parsers import terminal_pattern
from ..prose import leading_number, looks_like_moves, words
from ..source import Source

_QUOTED = r"""[ \t]*(\w[\w.+#=:-]*+)[ \t\xa0]*(?:["“”„«»]|(?<=\s)['‘‚])"""
# Much else stands in brackets, so a tag with no quotes is known by its name.
_UNQUOTED = r"(Event|Site|Date|Round|X|O|White|Black|Player[XO]|Result|Variant|First|FEN) [^\[\]\n]++\]"
_TAG_START = f"(?:{_QUOTED}|{_UNQUOTED})"
TAG_LINE = re.compile(r"[ \t\ufeff]*\[" + _TAG_START)
_TAG_OR_ATTEMPT = re.compile(TAG_LINE.pattern + r"|[ \t\ufeff]*\[[ \t]*([A-Za-z]{3,}|[XO])[ \t]")
_CUT_TAG = re.compile(r'[ \t]*\[\w++ ?(?:"[^"\n]*?"?)?(?=\[\w++ "[^"\n]*+"\](?![^\[]*?"\]))')
_ONCE_A_GAME = ("x", "o", "result", "white", "black", "playerx", "playero")
_BLANK = re.compile(r"[\s\ufeff\x1a]*+")
_LATER_NUMBER = re.compile(r"(?<![0-9])[2-9][.)]")


@cache
def _landmarks() -> re.Pattern[str]:
    return re.compile(rf"[{{;()]|\[(?={_TAG_START})|{terminal_pattern('upgn', 'RESULT').pattern}")


@dataclass
class GameText:
    """The text of one game, which starts `indent` characters into `line`."""

    line: int
    indent: int = 0
    parts: list[str] = field(default_factory=list)
    size: int = 0
    tags: dict[str, None] = field(default_factory=dict)
    has_gap: bool = False  # a blank line among its tags
    has_broken_tag: bool = False
    has_moves: bool = False
    past_first_move: bool = False
    closed: bool = False
    depth: int = 0
    landmarks: int = 0

    @property
    def begun(self) -> bool:
        return bool(self.tags) or self.has_moves

    def add(self, text: str) -> None:
        self.size += len(text) if text.isascii() else len(text.encode())
        if self.size <= limits.GAME_BYTES:
            self.parts.append(text)

    def follow_words(self, text: str) -> None:
        if not _BLANK.fullmatch(text):
            # Moves straight after a result mean that the result is the slip, and the game goes on.
            self.closed = self.closed and not any(map(is_move_in_any_notation, words(text)[:1]))
            self.has_moves = True
            self.past_first_move = self.past_first_move or _LATER_NUMBER.search(text) is not None

    def follow_sign(self, sign: str) -> None:
        """A bracket of a variation, or a result."""
        self.has_moves = True
        if sign == "(":
            self.depth += 1
        elif sign == ")":
            self.depth = max(self.depth - 1, 0)
        else:
            self.closed = self.closed or not self.depth


class _GameEnds(Exception):
    """The text stands where the next game may start."""


def next_game(source: Source) -> GameText | None:
    """Read one game, and leave the text at its end. None if there was only text that is no game."""
    splitter = _Splitter(source)
    try:
        while line := source.text.read_line():
            splitter.take(line)
    except _GameEnds:
        pass
    game = splitter.game
    if splitter.titles:
        source.ignore(splitter.titles[0])
    if game and not game.begun:
        source.ignore("".join(game.parts[:1]))
    return game if game and game.begun else None


class _Splitter:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.game: GameText | None = None
        self.after_blank = False
        self.titles: list[str] = []  # lines after a game with no result: a title if a new game follows them

    def take(self, line: TextLine) -> None:
        """Raises _GameEnds."""
        is_blank = _BLANK.fullmatch(line.text) is not None
        if is_blank or line.text.startswith("%"):
            if not is_blank:
                self.source.ignore(line.text)
            self.after_blank |= is_blank
            self._keep_line_end()
            return
        if _TAG_OR_ATTEMPT.match(line.text) or self._belongs(line):
            self._scan(line)
        self.after_blank = False

    def _keep_line_end(self) -> None:
        if self.titles:
            self.titles.append("\n")
        elif self.game:
            self.game.add("\n")

    def _end_before(self, line: TextLine) -> None:
        self.source.text.unread(line)
        raise _GameEnds

    def _belongs(self, line: TextLine) -> bool:
        """Whether a line that does not start with a tag is part of the game."""
        game, text = self.game, line.text
        if text.lstrip().startswith(("{", ";")):
            if game and game.closed and self.after_blank:
                self._end_before(line)
        elif game is None or game.closed or not game.begun:
            if not looks_like_moves(text):
                self.source.ignore(text)
                raise _GameEnds
            if game and game.closed and leading_number(text) in (None, 1):
                self._end_before(line)
        elif game.has_moves and not game.depth:
            if leading_number(text) == 1 and (game.past_first_move or self.after_blank) and looks_like_moves(text):
                self._end_before(line)
            if (self.after_blank or self.titles) and _is_title(text):
                self.source.text.count_loose_line()
                self.titles.append(text)
                return False
        if game and self.titles:
            game.add("".join(self.titles))
            self.titles = []
        return True

    def _scan(self, line: TextLine) -> None:
        """Follow tags, comments, variations and results along a line, and on through a comment's further lines."""
        game = self.game = self.game or GameText(line.number, line.indent)
        place = 0
        while place < len(line.text):
            game.landmarks += 1
            tag = (TAG_LINE if place else _TAG_OR_ATTEMPT).match(line.text, place)
            if game.landmarks > 2 * limits.GAME_TOKENS and (place or not tag):  # it will be refused anyway
                game.has_moves = True
                break
            if tag:
                place = self._past_tag(game, line, tag)
            else:
                line, place = self._past_landmark(game, line, place)
        game.add(line.text)

    def _end_at(self, game: GameText, line: TextLine, place: int) -> None:
        game.add(line.text[:place])
        self._end_before(TextLine(line.number, line.text[place:], line.indent + place))

    def _past_tag(self, game: GameText, line: TextLine, tag: re.Match[str]) -> int:
        name = tag[tag.lastindex or 1].lower()
        if cut := _CUT_TAG.match(line.text, tag.start()):
            if _starts_next(game, name, self.after_blank):
                self._end_at(game, line, tag.start())
            game.tags[name] = None
            self._end_at(game, line, cut.end())
        whole = terminal_pattern("upgn", "TAG").match(line.text, line.text.index("[", tag.start()))
        if not whole and tag.start() and game.has_moves and not game.closed:
            return len(line.text)  # junk among the moves, and not the start of another game
        if _starts_next(game, name, self.after_blank):
            self._end_at(game, line, tag.start())
        game.tags[name] = None
        game.has_gap |= self.after_blank and len(game.tags) > 1
        game.has_broken_tag |= not whole
        return whole.end() if whole else len(line.text)

    def _past_landmark(self, game: GameText, line: TextLine, place: int) -> tuple[TextLine, int]:
        text = line.text
        if game.closed and leading_number(text[place : place + 40]) == 1:
            self._end_at(game, line, place)
        mark = _landmarks().search(text, place)
        game.follow_words(text[place : mark.start() if mark else None])
        if mark is None or mark[0] == ";":
            return line, len(text)
        if mark[0] == "[":
            return line, mark.start()
        if mark[0] != "{":
            game.follow_sign(mark[0])
            return line, mark.end()
        if close := text.find("}", mark.end()) + 1:
            return line, close
        game.add(text)
        last = self._rest_of_comment(game)
        return last, last.text.index("}") + 1

    def _rest_of_comment(self, game: GameText) -> TextLine:
        """Read to the line that closes a comment and return it. The game ends if the comment is never closed.

        In a file with no blank lines, an unclosed comment would run on to a later game's "}". So if it holds a line
        that is just a tag, and then another "{" or no end at all, the game ended before that tag.
        """
        doubtful: list[TextLine] = []
        after_blank = False
        while line := self.source.text.read_line():
            tag = TAG_LINE.match(line.text)
            if (tag and after_blank) or (doubtful and "{" in line.text.partition("}")[0]):
                doubtful.append(line)
                break
            if "}" in line.text:
                game.add("".join(earlier.text for earlier in doubtful))
                return line
            if doubtful or (tag and line.text.rstrip().endswith("]")):
                doubtful.append(line)
            else:
                game.add(line.text)
            after_blank = _BLANK.fullmatch(line.text) is not None
        if doubtful:
            self.source.text.unread(TextLine(doubtful[0].number, "".join(line.text for line in doubtful)))
        raise _GameEnds


def _starts_next(game: GameText, name: str, after_blank: bool) -> bool:
    """A tag after moves starts a game. Before them, so do a second player or result, and some returns of the first."""
    if game.has_moves or name not in game.tags:
        return game.has_moves
    seems_over = after_blank or game.has_gap or game.has_broken_tag or "result" in game.tags
    return name in _ONCE_A_GAME or (seems_over and name == next(iter(game.tags)))


def _is_title(line: str) -> bool:
    if looks_like_moves(line) or leading_number(line) is not None:
        return False
    if _landmarks().search(line.replace("(", "").replace(")", "")):
        return False
    return len(words(line)) != 1 or line.strip().isalpha()
