"""What programs and people call the columns of a table and the keys of a JSON game."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time

from ..basics.text import folded_name
from ..notations.moves import ROW_COL_FROM_ONE

GAME_NAMES = ("moves", "movelist", "movetext", "movehistory", "movesplayed", "history", "actions", "upgn", "pgn")
MOVE_NAMES = ("move", "square", "action")
SIDE_NAMES = ("side", "player", "turn", "mark")
# How text starts that a spreadsheet would run, or whose start would be lost as blank space.
FORMULA = r"'*(?:[-=+@\s]|$)"

_RESTATING = re.compile(
    "(move|ply|turn|step|game|episode|match)(no|nr|num|number|id|idx|index)?|no|nr|number|id|unnamed[0-9]+|"
    "side|mark|mover|who|(current)?(player|agent|bot)(name|id)?|to(play|move)|"
    "square|action|row|col|column|x|y|board|cell|index|wonboard|drewboard|senttoclosed"
)
_COORDINATES = (
    (("row", "r"), ("col", "column", "c"), ("row-col", ROW_COL_FROM_ONE.name)),
    (
        ("board", "boardindex", "subboard", "macro", "big", "outer"),
        ("cell", "cellindex", "square", "micro", "small", "inner"),
        ("board-cell", "board-cell0", "keypad", "letter-digit", "letters", "nested", "nested-up", "compass", "words"),
    ),
)


def coordinate_fields(names: Iterable[str]) -> tuple[tuple[str, str], tuple[str, ...]] | None:
    """The two names that together give a square, and the notations that they can be in."""
    by_folded = {folded_name(name): name for name in names}
    for outer, inner, notations in _COORDINATES:
        one = next((by_folded[name] for name in outer if name in by_folded), None)
        other = next((by_folded[name] for name in inner if name in by_folded), None)
        if one and other:
            return (one, other), notations
    return None


def four_fields(names: Iterable[str]) -> tuple[str, ...]:
    """Those for the row and column of a board and then of its cell, if there are such."""
    by_folded = {folded_name(name): name for name in names}
    found = []
    for level in (
        "global|big|board|macro|outer|main|large|meta|super",
        "local|small|cell|micro|inner|sub|mini|square|",
    ):
        for axis in ("row|r|y", "col|column|c|x"):
            found += [name for key, name in by_folded.items() if re.fullmatch(f"({level})({axis})", key)][:1]
    return tuple(found) if len(found) == 4 else ()


def is_remark(name: str) -> bool:
    return folded_name(name) in ("comment", "note")


def is_engines_note(name: str) -> bool:
    """Whether a move's field is an evaluation or a clock, which is never a tag."""
    return folded_name(name) in ("eval", "clock", "clk")


def may_be_figure(name: str) -> bool:
    """Whether a move's field says anything but the move, the mover, the game or the ply."""
    return not (is_remark(name) or _RESTATING.fullmatch(folded_name(name)))


def plain_text(value: object) -> str:
    """A cell or a JSON value as a person would type it."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date):
        return str(value)
    return "[...]" if isinstance(value, list | dict) else str(value)


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, or that could not be told from such text."""
    return "'" + text if re.match(FORMULA, text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and re.match(FORMULA, text) else text
