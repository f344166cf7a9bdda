"""Derives the starter and the players from a column that says who made each move, in a table of one move per row."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...basics.text import folded_name
from ...kernel.library import Array
from ...kernel.string_column import StringColumn
from ..field_names import SIDE_NAMES
from ..side_codes import starting_side
from .row_block import TagColumn

_MOVER_NAME = re.compile("(current)?(player|agent|bot|pupil)(name|id)?|mover|who|name|(played)?by|to(play|move)")


def is_mover_heading(heading: str) -> bool:
    name = folded_name(heading)
    return name in SIDE_NAMES or _MOVER_NAME.fullmatch(name) is not None


@dataclass
class ValuesByGame:
    """A summary of one column, with one item per game. Empty cells are ignored."""

    first: StringColumn
    last: StringColumn
    other: StringColumn  # a value that differs from the first, or "" if there is none
    has_at_most_two: Array  # whether there are no values besides `first` and `other`

    @classmethod
    def from_cells(cls, cells: StringColumn, starts: Array) -> "ValuesByGame":
        """`starts` is the index of the first cell of each game."""
        codes, example_rows = cells.factorize_rows()
        texts = StringColumn.concatenate([cells[example_rows], StringColumn.empty(1)])
        empty_code = len(example_rows)
        is_filled = cells.sizes > 0
        codes = np.where(is_filled, codes, empty_code)

        # A game without any value gets the row -1 or len(cells). Both select the code that is appended here.
        padded_codes = np.append(codes, empty_code)
        rows = np.arange(len(cells))
        first = padded_codes[np.minimum.reduceat(np.where(is_filled, rows, len(cells)), starts)]
        last = padded_codes[np.maximum.reduceat(np.where(is_filled, rows, -1), starts)]

        row_counts = np.diff(starts, append=len(cells))
        differing = np.where(codes == first.repeat(row_counts), empty_code, codes)
        other = np.minimum.reduceat(differing, starts)
        is_first_or_other = (differing == empty_code) | (differing == other.repeat(row_counts))
        return cls(texts[first], texts[last], texts[other], np.logical_and.reduceat(is_first_or_other, starts))

    @property
    def changes(self) -> Array:
        """Whether each game has more than one value."""
        return np.asarray(self.other.sizes > 0)

    @property
    def may_be_movers(self) -> Array:
        """Whether each game has exactly two values, or only an X or an O, as a game of one move does."""
        is_side = (self.first.sizes == 1) & self.first.contains_any("XOxo")
        return np.asarray(self.has_at_most_two & (self.changes | is_side))

    def starting_sides(self) -> StringColumn:
        """Return "X" or "O" for each game whose values are sides or codes for them, and otherwise ""."""
        codes, pairs = StringColumn.join_columns(self.first, "\0", self.other).factorize()
        sides = StringColumn.from_strings([starting_side(*pair.split("\0")) for pair in pairs])
        return sides[codes].where(self.may_be_movers)


def tags_from_movers(columns: list[ValuesByGame], stated_tags: Collection[str]) -> list[TagColumn]:
    """Return the tags First, X and O, as far as these columns of movers give them.

    One column may have the sides, and another the names. `stated_tags` are the tags that other columns give.
    If nothing says otherwise, then whoever moved first is X.
    """
    starters = None
    names = None
    for column in columns:
        sides = column.starting_sides()
        if sides.sizes.any():
            starters = starters or sides
        else:
            names = names or column
    tags = [("First", starters)] if starters else []
    if names is None or _are_short_ids(names.first):
        return tags
    first_movers = names.first.where(names.may_be_movers)
    second_movers = names.other.where(names.may_be_movers)
    if "X" in stated_tags or "O" in stated_tags:
        return tags or [("First", first_movers)]
    o_starts = starters.contains_any("O") if starters else np.zeros(len(first_movers), bool)
    x_names = first_movers.replace_rows(o_starts, second_movers[o_starts])
    o_names = second_movers.replace_rows(o_starts, first_movers[o_starts])
    return [*tags, ("X", x_names), ("O", o_names)]


def _are_short_ids(values: StringColumn) -> bool:
    """Return whether all values are like "7" or "p1", which are not the names of players."""
    return bool(values.contains_any("0123456789").all() and (values.sizes < 3).all())
