"""What a column of movers says in a table with a move a row: who started, and perhaps who the players are."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...basics.text import folded_name
from ...game.state import SIDES
from ...kernel.library import Array
from ...kernel.string_column import StringColumn
from ..fields import SIDE_NAMES
from .block import TagColumn

_MOVER = re.compile("(current)?(player|agent|bot|pupil)(name|id)?|mover|who|name|(played)?by|to(play|move)")
# X's code and O's.
_CODES = (SIDES, ("1", "2"), ("0", "1"), ("1", "-1"))


def is_mover(heading: str) -> bool:
    name = folded_name(heading)
    return name in SIDE_NAMES or _MOVER.fullmatch(name) is not None


def starter_of(first: str, second: str) -> str:
    """X or O if these are the sides or their codes, and else ""."""
    first, second = first.upper().removesuffix(".0"), second.upper().removesuffix(".0")
    return next((SIDES[codes.index(first)] for codes in _CODES if {first, second or first} <= {*codes}), "")


@dataclass
class Values:
    """Of one column, for each game: its first and last value, any other, and whether there are just these."""

    first: StringColumn
    last: StringColumn
    other: StringColumn
    are_few: Array

    @classmethod
    def of(cls, cells: StringColumn, starts: Array) -> "Values":
        codes, firsts = cells.factorize_rows()
        texts, nothing = StringColumn.concatenate([cells[firsts], StringColumn.empty(1)]), len(firsts)
        codes = np.append(np.where(cells.sizes > 0, codes, nothing), nothing)
        rows, counts = np.arange(len(cells)), np.diff(starts, append=len(cells))
        first = codes[np.minimum.reduceat(np.where(cells.sizes > 0, rows, len(cells)), starts)]
        last = codes[np.maximum.reduceat(np.where(cells.sizes > 0, rows, -1), starts)]
        others = np.where(codes[:-1] == first.repeat(counts), nothing, codes[:-1])
        other = np.minimum.reduceat(others, starts)
        are_few = np.logical_and.reduceat((others == nothing) | (others == other.repeat(counts)), starts)
        return cls(texts[first], texts[last], texts[other], are_few)

    @property
    def vary(self) -> Array:
        return np.asarray(self.other.sizes > 0)

    @property
    def are_movers(self) -> Array:
        """Two values, or a side alone in a game of one move."""
        return np.asarray(self.are_few & (self.vary | ((self.first.sizes == 1) & self.first.contains_any("XOxo"))))

    def starters(self) -> StringColumn:
        codes, pairs = StringColumn.join_columns(self.first, "\0", self.other).factorize()
        return StringColumn.from_strings([starter_of(*pair.split("\0")) for pair in pairs])[codes].where(
            self.are_movers
        )


def mover_tags(columns: list[Values], stated: Collection[str]) -> list[TagColumn]:
    """`stated` are the tags that other columns give. With no sides or players there, whoever moved first is X."""
    starters = [column.starters() for column in columns]
    sides = next((found for found in starters if found.sizes.any()), None)
    names = next((column for column, found in zip(columns, starters, strict=True) if not found.sizes.any()), None)
    tags = [("First", sides)] if sides else []
    if names is None or (names.first.contains_any("0123456789").all() and (names.first.sizes < 3).all()):
        return tags
    first, second = names.first.where(names.are_movers), names.other.where(names.are_movers)
    if "X" in stated or "O" in stated:
        return tags or [("First", first)]
    o_starts = sides.contains_any("O") if sides else np.zeros(len(first), bool)
    return [
        *tags,
        ("X", first.replace_rows(o_starts, second[o_starts])),
        ("O", second.replace_rows(o_starts, first[o_starts])),
    ]
