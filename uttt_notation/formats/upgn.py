"""UPGN, the native format: PGN with the players in X and O tags."""

import re
from collections.abc import Iterable, Iterator

from ..record import Record
from .base import EVERYTHING, Format, Target
from .export import game_text
from .movetext import leading_number, looks_like_moves, parse_into, refuse, too_large
from .source import Source
from .splitter import TAG_LINE, Splitter


def has_tags(source: Source) -> bool:
    return any(TAG_LINE.match(line) for line in source.head_text.split("\n"))


def recognise(source: Source) -> bool:
    if has_tags(source):
        return True
    # With no tags it differs from bare text only in what a semicolon means.
    lines = source.head_text.split("\n", 200)[:200]
    if not any(leading_number(line) is not None for line in lines) or any(re.match(r"\w+ ?:", line) for line in lines):
        return False
    remarks = [line.partition(";")[2] for line in lines]
    return source.extension in (".upgn", ".pgn") or any(text.strip() and not looks_like_moves(text) for text in remarks)


def read(source: Source, grammar: str = "upgn") -> Iterator[Record]:
    for game in Splitter(source):
        text = game.text
        record = Record(line=game.line, text=text or "", indent=game.indent)
        if text is None:
            yield refuse(record, too_large(game.line))
            continue
        parse_into(record, grammar, text, game.line, game.indent + 1)
        if ";" in text and re.search(r"; ?[0-9]+\. ?\w", text):
            source.notes.add("semicolon", "a ; starts a comment, so moves after it on its line are not played")
        yield record


def write(records: Iterable[Record], target: Target) -> None:
    for record in records:
        target.write(game_text(record, target.notation, target.notes))


FORMAT = Format(
    "upgn",
    "PGN for this game; the native format",
    '[X "Ada"] ... 1. e5 d6 2. b8 *',
    (".upgn", ".pgn"),
    recognise,
    read,
    write,
    keeps=EVERYTHING,
    notation="grid",
)
