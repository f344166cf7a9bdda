"""Tells the versions of a bot apart: by their names, such as v9 and v10, and by the programs that a match records."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.text import shorten_text
from ..game.state import SIDES
from ..records.batch import Batch
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, player_column

_MIN_VERSIONS = 3
# These tags, after an X or an O, say which program played.
_PROGRAM_TAGS = ("Command", "Builtin", "Options", "Hash")
_MAX_WARNINGS = 5
_NUMBER = re.compile(r"([0-9]{1,18})")


def find_versions(names: list[str]) -> list[str]:
    """Return the largest set of names that are alike up to their first number, in the order of their numbers.

    Returns no names if there are too few such versions to show a trend.
    """
    families: dict[str, list[str]] = {}
    for name in names:
        stem, *numbers_and_words = _NUMBER.split(name)
        if numbers_and_words:
            families.setdefault(stem.casefold(), []).append(name)
    versions = max(families.values(), key=len, default=[])
    return sorted(versions, key=_natural_order) if len(versions) >= _MIN_VERSIONS else []


def _natural_order(name: str) -> list[int | str]:
    # Splitting at the numbers leaves them at the odd indexes.
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(_NUMBER.split(name))]


@dataclass
class Programs(FieldAccumulator):
    """Accumulates which programs played under each name."""

    counts: RowCounts  # by `player`, `opponent` and `program`, which is empty if the game does not record it

    @classmethod
    def from_batch(cls, batch: Batch) -> "Programs":
        batch = batch.take(np.any([batch.tag_values(side + name)[1] for side in SIDES for name in _PROGRAM_TAGS], 0))
        programs = [
            pc.binary_join_element_wise(*(batch.tag(side + name, "").cast(pa.string()) for name in _PROGRAM_TAGS), "")
            for side in SIDES
        ]
        games = np.tile(np.arange(len(batch)), 2)
        sides = np.repeat([0, 1], len(batch))
        players, opponents = player_column(batch, games, sides), player_column(batch, games, 1 - sides)
        return cls(RowCounts(player=players, opponent=opponents, program=pa.concat_arrays(programs)))

    def caveats(self, among: tuple[str, str] | None = None) -> list[str]:
        """Return a warning for each name that stands for several programs. `among` keeps only two players' games."""
        rows = self.counts.frame()
        if among:
            rows = rows[rows.player.isin(among) & rows.opponent.isin(among)]
        program_counts = rows[rows.program != ""].groupby("player").program.nunique()
        return [
            f"the name {shorten_text(player)} stands for {count:,} different commands or versions, whose games are "
            "counted together"
            for player, count in program_counts[program_counts > 1].head(_MAX_WARNINGS).items()
        ]
