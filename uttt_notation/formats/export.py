"""Canonical UPGN text for one record. The kernel's write.c gives the same bytes for the games that it takes."""

import re
from collections.abc import Iterable, Mapping

from ..game.state import RESULTS
from ..notations.moves import Notation, reading
from ..options import Notes
from ..record import PASS, Line, Record
from ..replay.setup import all_tags
from .movetext import GLYPHS

WIDTH = 79
_SUFFIXES = {number: text for text, number in GLYPHS.items()}


def game_text(record: Record, notation: str | None = None, notes: Notes | None = None) -> str:
    """A valid record as UPGN, ending with a blank line."""
    spelling = reading(notation or "grid", record.rules.levels)
    tags = all_tags(record, None if spelling.name == "grid" else spelling.name)
    return tag_lines(tags, notes) + "\n" + movetext(record.main, spelling, RESULTS[record.result]) + "\n\n"


def tag_lines(tags: Mapping[str, str], notes: Notes | None = None) -> str:
    lines = []
    for name, value in tags.items():
        if "\n" in value or "\r" in value:
            value = re.sub("[\r\n]+", " ", value)
            if notes:
                notes.add("line break", "a tag cannot hold a line break, so each is written as a space")
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'[{name} "{escaped}"]\n')
    return "".join(lines)


def movetext(line: Line, notation: Notation, result: str = "") -> str:
    """Numbered moves with their annotations, in lines of at most WIDTH columns where the text allows."""
    units: list[str] = []
    _add_line(units, line, 0, notation.spellings)
    return _wrap([*units, result] if result else units)


def _add_line(units: list[str], line: Line, turn: int, spellings: tuple[str, ...]) -> None:
    """Append the pieces that are never split across lines."""
    for comment in line.comments:
        units += _comment(comment)
    interrupted = True
    for move in line.moves:
        number = f"{turn // 2 + 1}. " if turn % 2 == 0 else f"{turn // 2 + 1}... " if interrupted else ""
        text = "--" if move.square == PASS else move.text if move.square < 0 else spellings[move.square]
        suffix = _SUFFIXES.get(move.glyphs[0], "") if move.glyphs else ""
        units.append(number + text + suffix)
        units += [f"${glyph}" for glyph in move.glyphs[bool(suffix) :]]
        for comment in move.comments:
            units += _comment(comment)
        for variation in move.variations:
            first = len(units)
            _add_line(units, variation, turn, spellings)
            if len(units) == first or units[-1].endswith("\n"):
                units.append("")
            units[first] = "(" + units[first]
            units[-1] += ")"
        interrupted = bool(move.comments or move.variations)
        turn += 1


def _comment(text: str) -> list[str]:
    if "}" in text:
        return [f"; {text}\n"]
    if len(text) + 2 <= WIDTH:
        return ["{" + text + "}"]
    # No line of a comment may start like a tag or an escaped line.
    return re.split(r" (?![\[%])", "{" + text + "}")


def _wrap(units: Iterable[str]) -> str:
    text: list[str] = []
    width = 0
    for unit in units:
        if width and width + 1 + len(unit.rstrip("\n")) > WIDTH:
            text.append("\n")
            width = 0
        text.append(" " + unit if width else unit)
        width = 0 if unit.endswith("\n") else width + len(text[-1])
    return "".join(text)
