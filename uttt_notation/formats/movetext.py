"""One game's text to a record, through a lark grammar."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from .. import limits
from ..grammar import parser, terminal
from ..notations.moves import is_some_move
from ..record import PASS, Claim, Fault, Line, Move, Record, Tag, clean_comment
from ..replay.spelling import RUN_TOGETHER
from ..tags import read_result

if TYPE_CHECKING:
    from lark import Token

GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
_TOO_DEEP = f"variations are nested more than {limits.VARIATION_DEPTH} deep"
_TAG = re.compile(r"\[[ \t]*([\w.+#=:-]+)\s*(.)(.*)(.)", re.DOTALL)
_ESCAPED = re.compile(r'(?:[^"\\]|\\.)*+', re.DOTALL)
_MOVE_SHAPED = re.compile(
    r"[A-Za-z][0-9]{1,2}|[0-9][-,/][0-9]|[-/0-9]{1,5}(,[-/0-9]{1,5})+|[A-Za-z][0-9]([-/][A-Za-z][0-9])+"
    rf"|{RUN_TOGETHER.pattern}"
)


class _Stop(Exception):
    """The text cannot be a game."""

    def __init__(self, message: str, token: "Token", code: str = "syntax") -> None:
        self.message, self.token, self.code = message, token, code


class _Builder:
    """Adds each token that the parser has accepted to the record. It needs no recursion, however deep the game."""

    def __init__(self, record: Record, line: int | None, column: int) -> None:
        self.record = record
        self.origin = line, column
        self.lines = [record.main]
        self.opened: list[Token] = []

    def place(self, line: int | None, column: int | None) -> tuple[int | None, int | None]:
        if self.origin[0] is None or line is None or column is None:
            return None, None
        return self.origin[0] + line - 1, column + (self.origin[1] - 1 if line == 1 else 0)

    def add(self, token: "Token") -> None:
        kind, text, line = token.type, token.value, self.lines[-1]
        if kind in ("MOVE", "PASS"):
            move = Move(text=text) if kind == "MOVE" else Move(PASS, text=text)
            move.line, move.column = self.place(token.line, token.column)
            line.moves.append(move)
        elif kind == "NUMBER":
            self.record.numbered = True
        elif kind == "TAG":
            self.record.written_tags.append(Tag(*_read_tag(text), *self.place(token.line, token.column)))
        elif kind in ("COMMENT", "LINE_COMMENT"):
            comment = clean_comment(text[1:-1] if kind == "COMMENT" else text[1:])
            (line.moves[-1].comments if line.moves else line.comments).append(comment)
        elif kind == "GLYPH":
            line.moves[-1].glyphs.append(GLYPHS.get(text) or int(text[1:]))
        elif kind == "OPEN":
            if len(self.opened) == limits.VARIATION_DEPTH:
                raise _Stop(_TOO_DEEP, token, "too-large")
            self.opened.append(token)
            self.lines.append(Line())
            line.moves[-1].variations.append(self.lines[-1])
        elif kind == "CLOSE":
            self._close(token)
        elif kind in ("RESULT", "VERDICT"):
            self.record.closed = True
            if result := read_result(text.strip("()!"), {}):
                self.record.claims.append(Claim(result, *self.place(token.line, token.column), len(text)))

    def _close(self, token: "Token") -> None:
        if self.opened:
            self.opened.pop()
            self.lines.pop()
            return
        moves = self.record.main.moves
        number = moves.pop().text
        # A number far ahead of the game is more likely a move with a stray bracket.
        if not re.fullmatch("[0-9]{1,3}", number) or (
            moves and int(number) > 2 * len(moves) + 2 and not self.record.numbered
        ):
            raise _Stop("this ) closes no variation", token)
        self.record.numbered = True

    def unexpected(self, token: "Token") -> _Stop:
        if self.opened and token.type in ("$END", "RESULT", "VERDICT", "TAG"):
            return _Stop("this variation is never closed", self.opened[-1])
        if self.record.closed:
            return _Stop(f"{token.value[:40]!r} comes after the result, which ends the game", token)
        messages = {
            "CLOSE": "this ) closes no variation",
            "OPEN": "a variation must follow the move that it replaces",
            "TAG": "a tag must come before the moves",
            "GLYPH": f"{token.value} must follow a move",
        }
        return _Stop(messages.get(token.type, f"{token.value[:40]!r} does not belong here"), token)


def parse_into(record: Record, grammar: str, text: str, line: int | None, column: int = 1) -> None:
    """Add the tags, moves and result in `text`, which starts at this place in its file. Sets `fault` on failure."""
    from lark import UnexpectedCharacters, UnexpectedToken

    builder = _Builder(record, line, column)
    if len(text) > limits.GAME_BYTES:
        refuse(record, too_large(record.line))
        return
    state: Any = parser(grammar).parse_interactive(text)
    try:
        try:
            token = None
            for count, token in enumerate(state.lexer_thread.lex(state.parser_state)):
                if count >= limits.GAME_TOKENS:
                    raise _Stop(f"the game has more than {limits.GAME_TOKENS:,} tokens", token, "too-large")
                state.feed_token(token)
                builder.add(token)
            state.feed_eof(token)
        except UnexpectedToken as error:
            if re.compile(rf"(\(\s*+){{{limits.VARIATION_DEPTH}}}").match(text, error.token.start_pos or 0):
                raise _Stop(_TOO_DEEP, error.token, "too-large") from None
            raise builder.unexpected(error.token) from None
    except _Stop as stop:
        place = builder.place(stop.token.line, stop.token.column)
        refuse(record, Fault(stop.code, stop.message, *place, min(len(stop.token.value), 40) or 1))
    except UnexpectedCharacters as error:
        message = _stray(text[error.pos_in_stream or 0 :][:200], bool(record.main.moves))
        refuse(record, Fault("syntax", message, *builder.place(error.line, error.column)))


def refuse(record: Record, fault: Fault) -> Record:
    """Mark a record whose text could not be read to its end."""
    fault.line = fault.line or record.line
    record.fault, record.parsed = record.fault or fault, False
    return record


def too_large(line: int | None) -> Fault:
    return Fault("too-large", f"the game is larger than {limits.GAME_BYTES // limits.MIB} MiB", line)


def _stray(rest: str, after_moves: bool) -> str:
    if rest[0] == "{":
        return "this comment is never closed"
    if rest[0] == "}":
        return "this } closes no comment"
    if rest[0] == "[" and not after_moves:
        return 'this tag cannot be read; a tag looks like [X "Ada"], on one line'
    return f"{rest[0]!r} is not part of any move"


def _read_tag(text: str) -> tuple[str, str]:
    match = _TAG.match(text[:-1].rstrip(" \t"))
    assert match, "the grammar has matched it"
    name, opening, value, closing = match.groups()
    if "\\" in value and opening == closing == '"' and _ESCAPED.fullmatch(value):
        value = re.sub(r'\\(["\\])', r"\1", value)
    return name, value.strip() if opening in "«»" else value


@cache
def _not_words() -> re.Pattern[str]:
    number, result, side = (terminal("text", name).pattern for name in ("NUMBER", "RESULT", "SIDE"))
    return re.compile(rf"\{{[^}}]*+\}}?|{result}|(?<![\w,/-])(?:{number}|[0-9]+\)[ \t]|{side})|\$[0-9]+")


def words(line: str) -> list[str]:
    """The first words of a line that are meant as moves: not its numbers, comments or result."""
    return [match[0] for match in terminal("text", "MOVE").finditer(_not_words().sub(" ", line[:1000]))]


def leading_number(line: str) -> int | None:
    """The move number that a line starts with; -1 for one such as "1..." that cannot start a game."""
    match = re.match(r"\s*(?i:move\s*|\((?=[0-9]+\) ))?([0-9]{1,3})(?: ?(\.\s?\.|…)|\s?[.):]|\s+(?=[^\W0-9]))", line)
    return None if match is None else -1 if match[2] else int(match[1])


def looks_like_moves(line: str) -> bool:
    """Whether a line outside any game starts one, or is a title."""
    found = words(line)
    moves = sum(is_some_move(word) or _MOVE_SHAPED.fullmatch(word) is not None for word in found)
    if 2 * moves > len(found):
        return True
    if " / " in line and (joined := words(line.replace(" / ", "/"))) and all(map(is_some_move, joined)):
        return True
    ends = terminal("text", "RESULT").search(line[-20:]) is not None
    if leading_number(line) is not None:
        return moves > 0 or ends or " 2." in line
    if not found:
        return terminal("text", "RESULT").fullmatch(line.strip()) is not None
    return len(found) > 5 and 2 * sum(not word.isalpha() for word in found) > len(found)
