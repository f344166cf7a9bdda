"""UGN: PlayerX and PlayerO tags, a pair of moves a line, and suffixes that state what a move did."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from ..game.state import DRAW, RESULTS, State
from ..record import Record
from ..replay.judge import positions
from ..replay.setup import all_tags
from . import upgn
from .base import EVERYTHING, Format, Target
from .export import tag_lines
from .source import Source


def recognise(source: Source) -> bool:
    if source.extension == ".upgn" or not upgn.has_tags(source):
        return False
    text = source.head_text
    return source.extension == ".ugn" or bool(re.search(r'(?im)^[ \t]*\[ ?PlayerX ?["“]', text) and '[X "' not in text)


def _suffix(before: State, after: State, board: int) -> str:
    if after.result:
        return "%" if after.result == DRAW else "#"
    if before.owner(board) == after.owner(board):
        return ""
    return "/" if after.owner(board) == DRAW else "!"


def write(records: Iterable[Record], target: Target) -> None:
    for record in records:
        spelling = target.spelling(record, "letter-digit")
        tags = all_tags(record, None if spelling.name == "letter-digit" else spelling.name)
        tags["Result"] = ("*", "X", "O", "Draw")[record.result]
        names = {side: f"Player{side}" for side in "XO" if f"Player{side}" not in tags}
        if not tags.keys() & {"X", "PlayerX"}:  # the tag that marks the format
            tags = {"X": "?", **tags}
        turns = []
        for square, (before, after) in zip(record.main.squares, pairwise(positions(record)), strict=True):
            turns += ["--"] * before.turn_was_lost
            turns.append(spelling.spellings[square] + _suffix(before, after, 1 + square // 9 ** (spelling.levels - 1)))
        pairs = "".join(" ".join(turns[turn : turn + 2]) + "\n" for turn in range(0, len(turns), 2))
        head = tag_lines({names.get(name, name): value for name, value in tags.items()}, target.notes)
        target.write(f"{head}\n{pairs}{RESULTS[record.result]}\n\n")


FORMAT = Format(
    "ugn",
    "PlayerX tags, a pair of moves a line in letter-digit",
    '[PlayerX "Ada"] ... E5 E1',
    (".ugn",),
    recognise,
    partial(upgn.read, grammar="ugn"),
    write,
    keeps=EVERYTHING - {"annotations"},
    notation="letter-digit",
)
