"""Reading and writing games that are tag pairs and then moves."""

import re
from contextlib import suppress
from typing import Any

from ...basics import limits
from ...basics.notes import Notes
from ...kernel.reading import GameLayout, Syntax
from ...kernel.string_column import StringColumn
from ...notations.parsers import load_parser
from ...records.raw_games import Location, RawGame, RawTag, known_locations, too_large_error
from ...records.tags import TagTable
from ..base import RawGames
from ..source import Source
from ..well_formed import unescaped, well_formed_games
from .splitter import TAG_LINE, GameText, next_game

# A blank line after a result, and then a tag.
BOUNDARY = rb'\n[^;"\n]*(?:1-0|0-1|1/2|\xbd|\*)\r?\n\r?\n(?=\[\w+ ")'

_SOME_TAG_LINE = re.compile(f"(?m)^{TAG_LINE.pattern}")
_TAG = re.compile(r"""\[[ \t]*([\w.+#=:-]++)\s*(["“”„«»'‘‚])(.*)(["“”«»'‘’])""", re.DOTALL)
_ESCAPED = re.compile(r'(?:[^"\\]|\\.)*+', re.DOTALL)


def has_tags(source: Source) -> bool:
    return _SOME_TAG_LINE.search(source.head) is not None


def read(source: Source, syntax: Syntax = Syntax.UPGN) -> RawGames:
    while source.text.has_more:
        yield from well_formed_games(source, syntax, GameLayout.TAGGED)
        if source.text.has_more and (game := next_game(source)):
            yield _written(game, syntax, source)


def _written(game: GameText, syntax: Syntax, source: Source) -> RawGame:
    """The move text is the game's whole text with its tags blanked out, so comments among them stay."""
    start = known_locations([Location(game.line, game.indent + 1)])
    written = RawGame(syntax=syntax, line=game.line, locations=start, indent=game.indent, is_complete=game.closed)
    if game.size > limits.GAME_BYTES:
        return written.mark_invalid(too_large_error())
    text = written.text = "".join(game.parts)
    if ";" in text and re.search(r"; ?[0-9]+\. ?\w", text):
        source.notes.add("semicolon", "a ; starts a comment, so moves after it on its line are not played")
    pieces, tags, end = [], [], 0
    for token in _tag_tokens(text, syntax):
        column = token.column + (game.indent if token.line == 1 else 0)
        tags.append(RawTag(*_name_and_value(token), Location(game.line + token.line - 1, column)))
        pieces += [text[end : token.start_pos], " " * len(token)]
        end = token.end_pos
    written.moves = "".join(pieces) + text[end:]
    return written.add_tags(*tags)


def _tag_tokens(text: str, syntax: Syntax) -> list[Any]:
    """The tags before the first move or error. An error is met again, and explained, with the moves."""
    from lark import UnexpectedInput

    tags = []
    with suppress(UnexpectedInput):
        for count, token in enumerate(load_parser(syntax.name.lower()).parse_interactive(text).iter_parse()):
            if token.type not in ("TAG", "COMMENT", "LINE_COMMENT") or count == limits.GAME_TOKENS:
                break
            if token.type == "TAG":
                tags.append(token)
    return tags


def _name_and_value(tag: str) -> tuple[str, str]:
    match = _TAG.fullmatch(tag[:-1].rstrip(" \t"))
    if match is None:  # it has no quotes
        name, *words = tag[1:-1].split()
        return name, " ".join(words)
    name, opening, value, closing = match.groups()
    if opening == closing == '"' and _ESCAPED.fullmatch(value):
        value = unescaped(value)
    return name, value.strip() if opening in "«»" else value


def escaped(value: str) -> str:
    return re.sub("[\r\n]+", " ", value).replace("\\", "\\\\").replace('"', '\\"')


def tag_lines(tags: TagTable, notes: Notes) -> StringColumn:
    """Each game's tags, a line each."""
    is_odd = tags.values.contains_any('"\\\r\n')
    if is_odd.any() and tags.values[is_odd].contains_any("\r\n").any():
        notes.add("line break", "a tag cannot hold a line break, so each is written as a space")
    openings = StringColumn.from_strings([f'[{name} "' for name in tags.names])
    return StringColumn.join_columns(openings[tags.codes], tags.values.map_where(escaped, is_odd), '"]\n').join_groups(
        tags.offsets
    )
