"""Recognises the names that people and programs give to fields, which are table columns or JSON keys.

All names here are folded: lower case, without spaces or punctuation.
"""

import re
from collections.abc import Iterable

from ..basics.text import folded_name
from ..notations.moves import ROW_COL_FROM_ONE

# Fields that contain all the moves of a game, the likeliest first.
MOVE_LIST_NAMES = ("moves", "movelist", "movetext", "movehistory", "movesplayed", "history", "actions", "upgn", "pgn")
# Fields that contain one move.
SINGLE_MOVE_NAMES = ("move", "square", "action")
# Fields that say which side made a move.
SIDE_NAMES = ("side", "player", "turn", "mark")
# Fields that say which game a row belongs to.
GAME_ID_NAMES = ("game", "gameid", "gameno", "gamenumber", "gameindex", "episode", "match", "matchid", "id")

# Fields of a move that only repeat what the record already says: its game, number, mover, square or effect.
_REDUNDANT_NAME = re.compile(
    "(move|ply|turn|step|game|episode|match)(no|nr|num|number|id|idx|index)?|no|nr|number|id|unnamed[0-9]+|"
    "side|mark|mover|who|(current)?(player|agent|bot)(name|id)?|to(play|move)|"
    "square|action|row|col|column|x|y|board|cell|index|wonboard|drewboard|senttoclosed"
)
# The ways to give a square in two fields: names for the first, names for the second, and the possible notations.
_COORDINATE_PAIRS = (
    (("row", "r"), ("col", "column", "c"), ("row-col", ROW_COL_FROM_ONE.name)),
    (
        ("board", "boardindex", "subboard", "macro", "big", "outer"),
        ("cell", "cellindex", "square", "micro", "small", "inner"),
        ("board-cell", "board-cell0", "keypad", "letter-digit", "letters", "nested", "nested-up", "compass", "words"),
    ),
)
# A square in four fields has names such as "big_row" and "small_col". The prefix of the cell may be empty.
_BOARD_PREFIXES = "global|big|board|macro|outer|main|large|meta|super"
_CELL_PREFIXES = "local|small|cell|micro|inner|sub|mini|square|"
_AXIS_SUFFIXES = ("row|r|y", "col|column|c|x")


def find_coordinate_pair(names: Iterable[str]) -> tuple[tuple[str, str], tuple[str, ...]] | None:
    """Return two fields that together give a square, such as "row" and "col", and the notations that they allow."""
    by_folded_name = {folded_name(name): name for name in names}
    for first_names, second_names, notations in _COORDINATE_PAIRS:
        first = next((by_folded_name[name] for name in first_names if name in by_folded_name), None)
        second = next((by_folded_name[name] for name in second_names if name in by_folded_name), None)
        if first and second:
            return (first, second), notations
    return None


def find_four_coordinates(names: Iterable[str]) -> tuple[str, ...]:
    """Return the fields for a board's row and column and a cell's row and column, or () unless all four exist."""
    by_folded_name = {folded_name(name): name for name in names}
    fields = []
    for prefix in (_BOARD_PREFIXES, _CELL_PREFIXES):
        for axis in _AXIS_SUFFIXES:
            matching = [name for folded, name in by_folded_name.items() if re.fullmatch(f"({prefix})({axis})", folded)]
            fields += matching[:1]
    return tuple(fields) if len(fields) == 4 else ()


def is_comment_field(name: str) -> bool:
    return folded_name(name) in ("comment", "note")


def is_eval_or_clock_field(name: str) -> bool:
    """Return whether a field is an evaluation or a clock. These belong to a move even if they never change."""
    return folded_name(name) in ("eval", "clock", "clk")


def may_be_metric_field(name: str) -> bool:
    """Return whether a field of a move may be a metric, such as a search depth, that is worth keeping."""
    return not (is_comment_field(name) or _REDUNDANT_NAME.fullmatch(folded_name(name)))
