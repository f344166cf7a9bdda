"""The tags of many games as one table, with a row a tag."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..kernel.library import Array
from ..kernel.string_column import StringColumn, offsets_from_sizes

STANDARD_TAGS = ("Event", "Site", "Date", "Round", "X", "O")
# These say how a game is refereed. A batch has columns for them, and they become tags again when it is written.
STRUCTURAL_TAGS = ("Result", "Variant", "First", "FEN", "Notation")
_CANONICAL_ORDER = {name: place for place, name in enumerate((*STANDARD_TAGS, *STRUCTURAL_TAGS))}


@dataclass
class TagTable:
    """`owners` has each row's game, and `codes` the place of its name in `names`. Rows are in the order of games."""

    game_count: int
    game_of_row: Array
    codes: Array
    names: list[str]
    values: StringColumn

    @classmethod
    def from_columns(cls, counts: Array, names: StringColumn, values: StringColumn) -> "TagTable":
        owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        return cls(len(counts), owners, *names.factorize(), values)

    @classmethod
    def empty(cls, games: int) -> "TagTable":
        return cls.from_columns(np.zeros(games, np.int32), StringColumn.empty(0), StringColumn.empty(0))

    @property
    def offsets(self) -> Array:
        """A 0, and then where each game's rows end."""
        return offsets_from_sizes(np.bincount(self.game_of_row, minlength=self.game_count))

    def rows(self, name: str) -> Array:
        if name not in self.names:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self.codes == self.names.index(name))

    def has(self, name: str) -> Array:
        found = np.zeros(self.game_count, bool)
        found[self.game_of_row[self.rows(name)]] = True
        return found

    def column(self, name: str) -> StringColumn:
        """Each game's value, which is empty if it lacks the tag."""
        rows = self.rows(name)
        if len(rows) == self.game_count:
            return self.values[rows]
        return StringColumn.empty(self.game_count).replace_rows(self.game_of_row[rows], self.values[rows])

    def as_dicts(self) -> list[dict[str, str]]:
        """One for each game."""
        codes, values = self.values.factorize()
        pairs = list(zip(np.array(self.names, object)[self.codes], np.array(values, object)[codes], strict=True))
        return [dict(pairs[start:end]) for start, end in pairwise(self.offsets.tolist())]

    def take_games(self, games: Array) -> "TagTable":
        """The table of the games of a mask."""
        rows = np.flatnonzero(games[self.game_of_row])
        owners = (games.cumsum(dtype=np.int32) - 1)[self.game_of_row[rows]]
        return TagTable(int(games.sum()), owners, self.codes[rows], list(self.names), self.values[rows])

    def name_code(self, name: str) -> int:
        if name not in self.names:
            self.names.append(name)
        return self.names.index(name)

    def rename_all(self, names: list[str]) -> None:
        """Give each of `self.names` a new one. Several may get the same."""
        if names != self.names:
            codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
            self.codes = np.array([codes[name] for name in names], np.int32)[self.codes]
            self.names = list(codes)

    def rename(self, name: str, new_name: str, games: Array) -> None:
        """In the games of a mask."""
        rows = self.rows(name)
        self.codes[rows[games[self.game_of_row[rows]]]] = self.name_code(new_name)

    def put(self, name: str, games: Array, values: StringColumn) -> None:
        """Set a tag in the games of a mask, which get these values in turn. Where it is new, it comes last."""
        if not len(values):
            return
        rows, is_new = self.rows(name), ~self.has(name)[games]
        if not is_new.all():
            self.values = self.values.replace_rows(rows[games[self.game_of_row[rows]]], values[~is_new])
        if is_new.any():
            owners = np.flatnonzero(games)[is_new].astype(np.int32)
            self.codes = np.append(self.codes, np.full(len(owners), self.name_code(name), np.int32))
            self.game_of_row = np.append(self.game_of_row, owners)
            self.values = StringColumn.concatenate([self.values, values[is_new]])
            self.keep_rows(np.argsort(self.game_of_row, kind="stable"))

    def keep_rows(self, rows: Array) -> None:
        """Only these rows, by a mask or by their places."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        self.game_of_row = self.game_of_row.take(rows)
        self.codes = self.codes.take(rows)
        self.values = self.values[rows]

    def sort_canonically(self) -> None:
        """The roster, the structural tags, and then the rest as they were."""
        last = len(_CANONICAL_ORDER)
        ranks = np.array([_CANONICAL_ORDER.get(name, last) for name in self.names], np.int32)
        self.keep_rows(np.argsort(self.game_of_row * (last + 1) + ranks[self.codes], kind="stable"))
