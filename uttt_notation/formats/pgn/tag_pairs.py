"""Contains the reader that UPGN, UTN and UGN share, and writes their tag pairs such as [X "Ada"]."""

import re
from contextlib import suppress
from typing import Any

from ...basics import limits
from ...basics.notes import Notes
from ...kernel.reading import GameLayout, Syntax
from ...kernel.string_column import StringColumn
from ...kernel.tag_values import read_tag_pair
from ...notations.parsers import load_parser
from ...records.raw_games import Location, RawGame, RawTag, known_locations, too_large_error
from ...records.tags import TagTable
from ..base import RawGames
from ..fast_path import read_well_formed_games
from ..source import Source
from .splitter import TAG_LINE, GameText, read_game_text

_ANY_TAG_LINE = re.compile(f"(?m)^{TAG_LINE.pattern}")


def has_tag_pairs(source: Source) -> bool:
    return _ANY_TAG_LINE.search(source.head) is not None


def game_boundary(source: Source) -> bytes:
    """A file can be cut after a result and a blank line, if a tag comes next."""
    return rb'\n[^;"\n]*(?:1-0|0-1|1/2|\xbd|\*)\r?\n\r?\n(?=\[\w+ ")'


def read(source: Source, syntax: Syntax = Syntax.UPGN) -> RawGames:
    """Yield the games. The kernel reads runs of tidy games, and each other game is read here."""
    while source.text.has_more:
        # The kernel passes over titles in silence, so it may do that only once the user has been told of one.
        layout = GameLayout.TAGGED_WITH_TITLES if source.has_noted_ignored_text else GameLayout.TAGGED
        yield from read_well_formed_games(source, syntax, layout)
        if source.text.has_more and (game_text := read_game_text(source)):
            yield _make_raw_game(game_text, syntax, source)


def _make_raw_game(game_text: GameText, syntax: Syntax, source: Source) -> RawGame:
    """Separate the tags from the moves.

    The move text is the whole text with spaces in place of the tags. That keeps the comments among the tags, and
    the line and column of every move.
    """
    line, indent = game_text.line, game_text.indent
    locations = known_locations([Location(line, indent + 1)])
    game = RawGame(syntax=syntax, line=line, locations=locations, indent=indent, is_complete=game_text.has_result)
    if game_text.size > limits.GAME_BYTES:
        return game.mark_invalid(too_large_error())
    text = game.text = "".join(game_text.parts)
    if ";" in text and re.search(r"; ?[0-9]+\. ?\w", text):
        source.notes.add("semicolon", "a semicolon starts a comment, so the moves after it on that line are not read")

    tags = []
    move_parts = []
    previous_tag_end = 0
    for token in _tag_tokens(text, syntax):
        column = token.column + (indent if token.line == 1 else 0)
        tags.append(RawTag(*read_tag_pair(token), Location(line + token.line - 1, column)))
        move_parts += [text[previous_tag_end : token.start_pos], " " * len(token)]
        previous_tag_end = token.end_pos
    game.moves = "".join(move_parts) + text[previous_tag_end:]
    return game.add_tags(*tags)


def _tag_tokens(text: str, syntax: Syntax) -> list[Any]:
    """Return lark's tokens for the tags before the first move.

    A syntax error just ends the list, because it is found again and reported when the moves are parsed.
    """
    from lark import UnexpectedInput

    tags = []
    with suppress(UnexpectedInput):
        tokens = load_parser(syntax.name.lower()).parse_interactive(text).iter_parse()
        for count, token in enumerate(tokens):
            if token.type not in ("TAG", "COMMENT", "LINE_COMMENT") or count == limits.GAME_TOKENS:
                break
            if token.type == "TAG":
                tags.append(token)
    return tags


def escape_tag_value(value: str) -> str:
    """Escape quotes and backslashes, and replace line breaks by a space."""
    return re.sub("[\r\n]+", " ", value).replace("\\", "\\\\").replace('"', '\\"')


def format_tag_pairs(tags: TagTable, notes: Notes) -> StringColumn:
    """Return one string per game, with each of its tags on a line."""
    needs_escape = tags.values.contains_any('"\\\r\n')
    if needs_escape.any() and tags.values[needs_escape].contains_any("\r\n").any():
        notes.add("line break", "a tag cannot contain a line break, so each line break is written as a space")
    openings = StringColumn.from_strings([f'[{name} "' for name in tags.names])
    values = tags.values.map_where(escape_tag_value, needs_escape)
    lines = StringColumn.join_columns(openings[tags.codes], values, '"]\n')
    return lines.join_groups(tags.offsets)
