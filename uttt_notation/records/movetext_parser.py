"""Parses one game's move text into a tree of words with the lark grammars, and explains any syntax error in it.

This is the slow, complete parser. The kernel's tokeniser reads ordinary text much faster, and leaves the rest to it.
The words are not yet squares, since that depends on the notation; see move_resolution.py.
"""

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
_TOO_MANY_BRACKETS = re.compile(rf"(\(\s*+){{{limits.VARIATION_DEPTH}}}")
# A negative number, or half of a pair. Parsed as bare text, its hyphen or comma would only separate two moves.
_BROKEN_NUMBER = re.compile(r"(?<![\w-])-[0-9]|^[0-9],$|^,[0-9]$")
_GLYPH_ITEM = re.compile(re.escape(move_list.GLYPH) + "[0-9]{1,3}")
_MESSAGES_FOR_MISPLACED_TOKENS = {
    "CLOSE": "this ) closes no variation",
    "OPEN": "a variation must follow the move that it replaces",
    "TAG": "a tag must come before the moves",
}
_UNCLOSED_VARIATION = "this variation is never closed"
_MAX_ERROR_WIDTH = 40


class StatedResult(NamedTuple):
    """A result that a record states, with its place in the move text."""

    result: int
    offset: int
    width: int


@dataclass
class ParsedMovetext:
    """As much of a move text as could be parsed. If that is not all of it, `error` says why."""

    main: Variation = field(default_factory=Variation)
    stated_results: list[StatedResult] = field(default_factory=list)
    numbered: bool = False  # whether it has move numbers
    closed: bool = False  # whether it ends with a result or a *
    error: GameError | None = None


def parse_movetext(text: str, syntax: Syntax) -> ParsedMovetext:
    """Parse one game's move text. This never raises: a text that is not a game gives a result with an `error`."""
    if len(text) > limits.GAME_BYTES:
        return ParsedMovetext(error=too_large_error())
    builder = _TreeBuilder()
    try:
        if syntax == Syntax.MOVE_LIST:
            builder.read_move_list(text)
        else:
            builder.read_text(text, grammar=syntax.name.lower())
    except _SyntaxError as stop:
        builder.parsed.error = stop.error
    return builder.parsed


class _SyntaxError(Exception):
    """Stops the parsing of a text that cannot be a game."""

    def __init__(self, message: str, offset: int, width: int = 1, code: str = "syntax") -> None:
        self.error = GameError(code, message, offset=offset, width=min(width, _MAX_ERROR_WIDTH) or 1)


class _TreeBuilder:
    """Builds the tree one token at a time. It uses no recursion, so deep variations cannot overflow Python's stack."""

    def __init__(self) -> None:
        self.parsed = ParsedMovetext()
        # The main line and the variations that are open inside it, and the offset of each one's opening bracket.
        self._open_lines = [self.parsed.main]
        self._bracket_offsets: list[int] = []

    def read_text(self, text: str, grammar: str) -> None:
        """Add all the tokens of a text, while the grammar checks their order. Raises _SyntaxError."""
        from lark import UnexpectedCharacters, UnexpectedToken

        parser: Any = load_parser(grammar).parse_interactive(text)
        token = None
        try:
            for count, token in enumerate(parser.lexer_thread.lex(parser.parser_state)):
                if count >= limits.GAME_TOKENS:
                    raise _SyntaxError(too_many_error("tokens").message, token.start_pos, len(token), "too-large")
                parser.feed_token(token)
                self._add_token(token.type, token.value, token.start_pos, token.line)
            parser.feed_eof(token)
        except UnexpectedToken as error:
            raise self._explain_unexpected_token(error.token, text) from None
        except UnexpectedCharacters as error:
            offset = error.pos_in_stream or 0
            message = _explain_unexpected_character(text[offset], has_moves=bool(self.parsed.main.moves))
            raise _SyntaxError(message, offset) from None

    def read_move_list(self, text: str) -> None:
        """Add all the items of a move list. Raises _SyntaxError."""
        if text.count(move_list.TERMINATOR) > limits.GAME_TOKENS:
            raise _SyntaxError(too_many_error("tokens").message, 0, code="too-large")
        offset = 0
        for item in text.split(move_list.TERMINATOR)[:-1]:
            self._add_item(item, offset)
            offset += len(item) + 1
        if self._bracket_offsets:
            raise _SyntaxError(_UNCLOSED_VARIATION, self._bracket_offsets[-1])

    def _add_token(self, kind: str, text: str, offset: int, line_number: int = 0) -> None:
        """Add one token. `kind` is the name of its terminal in the grammars."""
        line = self._open_lines[-1]
        match kind:
            case "MOVE":
                line.moves.append(MoveNode(text=text, offset=offset, line=line_number))
            case "PASS":
                line.moves.append(MoveNode(PASS, text=text, offset=offset, line=line_number))
            case "NUMBER":
                self.parsed.numbered = True
            case "COMMENT" | "REMARK":
                self._add_comment(text[1:-1])
            case "LINE_COMMENT":
                self._add_comment(text[1:])
            case "GLYPH":
                line.moves[-1].glyphs.append(GLYPHS.get(text) or int(text[1:]))
            case "ASSESSMENT":
                line.moves[-1].glyphs.append(ASSESSMENTS[text])
            case "OPEN":
                self._open_variation(offset)
            case "CLOSE":
                self._close_bracket(offset)
            case "RESULT" | "VERDICT":
                self.parsed.closed = True
                if result := parse_result(text.strip("()!")):
                    self.parsed.stated_results.append(StatedResult(result, offset, len(text)))

    def _add_comment(self, text: str) -> None:
        line = self._open_lines[-1]
        commented = line.moves[-1] if line.moves else line
        commented.comments.append(clean_comment(text))

    def _open_variation(self, offset: int) -> None:
        if len(self._bracket_offsets) == limits.VARIATION_DEPTH:
            raise _SyntaxError(_TOO_DEEP, offset, code="too-large")
        variation = Variation()
        self._open_lines[-1].moves[-1].variations.append(variation)
        self._open_lines.append(variation)
        self._bracket_offsets.append(offset)

    def _close_bracket(self, offset: int) -> None:
        """Handle a ")". It ends a variation or, if none is open, a move number such as "12)"."""
        if self._bracket_offsets:
            self._bracket_offsets.pop()
            self._open_lines.pop()
            return
        moves = self.parsed.main.moves
        word = moves.pop().text
        if not re.fullmatch("[0-9]{1,3}", word):
            raise _SyntaxError(_MESSAGES_FOR_MISPLACED_TOKENS["CLOSE"], offset)
        # In a game without move numbers, a number far ahead of the game is more likely a move with a stray bracket.
        if moves and int(word) > 2 * len(moves) + 2 and not self.parsed.numbered:
            raise _SyntaxError(_MESSAGES_FOR_MISPLACED_TOKENS["CLOSE"], offset)
        self.parsed.numbered = True

    def _explain_unexpected_token(self, token: "Token", text: str) -> _SyntaxError:
        offset = token.start_pos or 0
        if _TOO_MANY_BRACKETS.match(text, offset):
            return _SyntaxError(_TOO_DEEP, offset, code="too-large")
        if self._bracket_offsets and token.type in ("$END", "RESULT", "VERDICT", "TAG"):
            return _SyntaxError(_UNCLOSED_VARIATION, self._bracket_offsets[-1])
        if self.parsed.closed:
            message = f"{token.value[:40]!r} comes after the result, which ends the game"
        elif token.type in ("GLYPH", "ASSESSMENT"):
            message = f"{token.value} must follow a move"
        else:
            message = _MESSAGES_FOR_MISPLACED_TOKENS.get(token.type, f"{token.value[:40]!r} does not belong here")
        return _SyntaxError(message, offset, len(token))

    def _add_item(self, item: str, offset: int) -> None:
        follows_a_move = bool(self._open_lines[-1].moves)
        if item.startswith(move_list.COMMENT):
            self._add_comment(item.removeprefix(move_list.COMMENT))
        elif follows_a_move and _GLYPH_ITEM.fullmatch(item):
            self._add_token("GLYPH", item.removeprefix(move_list.ANNOTATION_PREFIX), offset)
        elif follows_a_move and item == move_list.OPEN:
            self._open_variation(offset)
        elif self._bracket_offsets and item == move_list.CLOSE:
            self._close_bracket(offset)
        elif item == move_list.LOST_TURN:
            self._add_token("PASS", item, offset)
        elif _is_single_word(item) or not self._add_as_bare_text(item, offset):
            self._add_token("MOVE", item.strip(), offset)

    def _add_as_bare_text(self, item: str, offset: int) -> bool:
        """Add an item that has more than a move in it, such as "e5!", "1. e5 d6" or "1-0".

        Returns False, and adds nothing, if it cannot be parsed as bare text.
        """
        parsed = parse_movetext(item, Syntax.PLAIN_TEXT)
        has_content = parsed.main.moves or parsed.main.comments or parsed.closed or parsed.numbered
        if parsed.error or not has_content:
            return False
        for comment in parsed.main.comments:
            self._add_comment(comment)
        for line in parsed.main.walk():
            for move in line.moves:
                move.offset += offset
                move.line = 0
        self._open_lines[-1].moves += parsed.main.moves
        self.parsed.stated_results += [each._replace(offset=each.offset + offset) for each in parsed.stated_results]
        return True


def _is_single_word(item: str) -> bool:
    """Return whether an item must be taken as one move, right or wrong, and not split into several."""
    return is_move_in_any_notation(item) or bool(DATE.fullmatch(item) or _BROKEN_NUMBER.search(item))


def _explain_unexpected_character(character: str, has_moves: bool) -> str:
    if character == "{":
        return "this comment is never closed"
    if character == "}":
        return "this } closes no comment"
    if character == "[" and not has_moves:
        return 'this tag cannot be read; a tag looks like [X "Ada"], on one line'
    return f"{character!r} is not part of any move"
