"""Move text to a tree of words, through the lark grammars, which also explain what is wrong with it."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ..basics import limits
from ..basics.text import clean_comment
from ..kernel.reading import Syntax
from ..notations.moves import is_move_in_any_notation
from ..notations.parsers import load_parser
from ..notations.results import parse_result
from . import move_list
from .game_tree import ASSESSMENTS, GLYPHS, PASS, MoveNode, Variation
from .move_resolution import DATE
from .raw_games import GameError, too_large_error, too_many_error

if TYPE_CHECKING:
    from lark import Token

_TOO_DEEP = f"variations are nested more than {limits.VARIATION_DEPTH} deep"
_MANY_OPEN = re.compile(rf"(\(\s*+){{{limits.VARIATION_DEPTH}}}")
# A negative number, or half of a pair. In bare text the sign would only part two moves.
_BAD_NUMBERS = re.compile(r"(?<![\w-])-[0-9]|^[0-9],$|^,[0-9]$")
_MISPLACED = {
    "CLOSE": "this ) closes no variation",
    "OPEN": "a variation must follow the move that it replaces",
    "TAG": "a tag must come before the moves",
}


class StatedResult(NamedTuple):
    """A result that the move text states, and where."""

    result: int
    offset: int
    width: int


@dataclass
class ParsedMovetext:
    """As much of a move text as could be read, and the `fault` that ended the reading."""

    main: Variation = field(default_factory=Variation)
    stated_results: list[StatedResult] = field(default_factory=list)
    numbered: bool = False
    closed: bool = False
    error: GameError | None = None


class _Stop(Exception):
    """The text cannot be a game."""

    def __init__(self, message: str, offset: int, width: int = 1, code: str = "syntax") -> None:
        self.fault = GameError(code, message, offset=offset, width=min(width, 40) or 1)


class _Builder:
    """Adds each token that a grammar has accepted to the tree. It needs no recursion, however deep the game."""

    def __init__(self) -> None:
        self.parsed = ParsedMovetext()
        self.lines = [self.parsed.main]
        self.opened: list[int] = []

    def add(self, kind: str, text: str, offset: int, line_number: int = 0) -> None:
        line = self.lines[-1]
        match kind:
            case "MOVE":
                line.moves.append(MoveNode(text=text, offset=offset, line=line_number))
            case "PASS":
                line.moves.append(MoveNode(PASS, text=text, offset=offset, line=line_number))
            case "NUMBER":
                self.parsed.numbered = True
            case "COMMENT" | "REMARK" | "LINE_COMMENT":
                comment = clean_comment(text[1:] if kind == "LINE_COMMENT" else text[1:-1])
                (line.moves[-1] if line.moves else line).comments.append(comment)
            case "GLYPH":
                line.moves[-1].glyphs.append(GLYPHS.get(text) or int(text[1:]))
            case "ASSESSMENT":
                line.moves[-1].glyphs.append(ASSESSMENTS[text])
            case "OPEN":
                self._open(offset)
            case "CLOSE":
                self._close(offset)
            case "RESULT" | "VERDICT":
                self.parsed.closed = True
                if result := parse_result(text.strip("()!")):
                    self.parsed.stated_results.append(StatedResult(result, offset, len(text)))

    def _open(self, offset: int) -> None:
        if len(self.opened) == limits.VARIATION_DEPTH:
            raise _Stop(_TOO_DEEP, offset, code="too-large")
        variation = Variation()
        self.lines[-1].moves[-1].variations.append(variation)
        self.lines.append(variation)
        self.opened.append(offset)

    def _close(self, offset: int) -> None:
        """The end of a variation, or of a move number such as "12)"."""
        if self.opened:
            self.opened.pop()
            self.lines.pop()
            return
        moves = self.parsed.main.moves
        number = moves.pop().text
        if not re.fullmatch("[0-9]{1,3}", number):
            raise _Stop(_MISPLACED["CLOSE"], offset)
        # A number far ahead of the game is more likely a move with a stray bracket.
        if moves and int(number) > 2 * len(moves) + 2 and not self.parsed.numbered:
            raise _Stop(_MISPLACED["CLOSE"], offset)
        self.parsed.numbered = True

    def feed(self, text: str, grammar: str) -> None:
        """Raises _Stop."""
        from lark import UnexpectedCharacters, UnexpectedToken

        state: Any = load_parser(grammar).parse_interactive(text)
        token = None
        try:
            for count, token in enumerate(state.lexer_thread.lex(state.parser_state)):
                if count >= limits.GAME_TOKENS:
                    raise _Stop(too_many_error("tokens").message, token.start_pos, len(token), "too-large")
                state.feed_token(token)
                self.add(token.type, token.value, token.start_pos, token.line)
            state.feed_eof(token)
        except UnexpectedToken as error:
            raise self._unexpected(error.token, text) from None
        except UnexpectedCharacters as error:
            offset = error.pos_in_stream or 0
            raise _Stop(_stray(text[offset], bool(self.parsed.main.moves)), offset) from None

    def _unexpected(self, token: "Token", text: str) -> _Stop:
        offset = token.start_pos or 0
        if _MANY_OPEN.match(text, offset):
            return _Stop(_TOO_DEEP, offset, code="too-large")
        if self.opened and token.type in ("$END", "RESULT", "VERDICT", "TAG"):
            return _Stop("this variation is never closed", self.opened[-1])
        if self.parsed.closed:
            return _Stop(f"{token.value[:40]!r} comes after the result, which ends the game", offset, len(token))
        if token.type in ("GLYPH", "ASSESSMENT"):
            return _Stop(f"{token.value} must follow a move", offset, len(token))
        return _Stop(_MISPLACED.get(token.type, f"{token.value[:40]!r} does not belong here"), offset, len(token))

    def feed_list(self, text: str) -> None:
        """Raises _Stop."""
        if text.count(move_list.TERMINATOR) > limits.GAME_TOKENS:
            raise _Stop(too_many_error("tokens").message, 0, code="too-large")
        offset = 0
        for item in text.split(move_list.TERMINATOR)[:-1]:
            self._add_item(item, offset)
            offset += len(item) + 1
        if self.opened:
            raise _Stop("this variation is never closed", self.opened[-1])

    def _add_item(self, item: str, offset: int) -> None:
        follows_move = bool(self.lines[-1].moves)
        if item.startswith(move_list.COMMENT):
            self.add("LINE_COMMENT", item[1:], offset)
        elif follows_move and re.fullmatch(re.escape(move_list.GLYPH) + "[0-9]{1,3}", item):
            self.add("GLYPH", item[1:], offset)
        elif follows_move and item == move_list.OPEN:
            self.add("OPEN", item, offset)
        elif self.opened and item == move_list.CLOSE:
            self.add("CLOSE", item, offset)
        elif item == move_list.LOST_TURN:
            self.add("PASS", item, offset)
        elif _is_one_word(item) or not self._add_typed(item, offset):
            self.add("MOVE", item.strip(), offset)

    def _add_typed(self, item: str, offset: int) -> bool:
        """An item such as "e5!", "1. e5 d6" or "1-0". Returns False if it is not bare text either."""
        typed = parse_movetext(item, Syntax.TEXT)
        if typed.error or not (typed.main.moves or typed.main.comments or typed.closed or typed.numbered):
            return False
        for comment in typed.main.comments:
            self.add("LINE_COMMENT", f";{comment}", offset)
        for move in (move for line in typed.main.walk() for move in line.moves):
            move.offset += offset
            move.line = 0
        self.lines[-1].moves += typed.main.moves
        self.parsed.stated_results += [claim._replace(offset=claim.offset + offset) for claim in typed.stated_results]
        return True


def _is_one_word(item: str) -> bool:
    return is_move_in_any_notation(item) or bool(DATE.fullmatch(item) or _BAD_NUMBERS.search(item))


def parse_movetext(text: str, syntax: Syntax) -> ParsedMovetext:
    """The words of one game's move text. Which squares they are is for `spelled` to say."""
    if len(text) > limits.GAME_BYTES:
        return ParsedMovetext(error=too_large_error())
    builder = _Builder()
    try:
        if syntax == Syntax.MOVE_LIST:
            builder.feed_list(text)
        else:
            builder.feed(text, syntax.name.lower())
    except _Stop as stop:
        builder.parsed.error = stop.fault
    return builder.parsed


def _stray(character: str, after_moves: bool) -> str:
    if character == "{":
        return "this comment is never closed"
    if character == "}":
        return "this } closes no comment"
    if character == "[" and not after_moves:
        return 'this tag cannot be read; a tag looks like [X "Ada"], on one line'
    return f"{character!r} is not part of any move"
