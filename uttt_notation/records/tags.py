"""The tags of many games as one table, with a row a tag."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..kernel.library import Array
from ..kernel.texts import Texts, ends_from

ROSTER = ("Event", "Site", "Date", "Round", "X", "O")
# These say how a game is refereed. A batch has columns for them, and they become tags again when it is written.
STRUCTURAL = ("Result", "Variant", "First", "FEN", "Notation")
_CANONICAL_ORDER = {name: place for place, name in enumerate((*ROSTER, *STRUCTURAL))}


@dataclass
class TagTable:
    """`owners` has each row's game, and `codes` the place of its name in `names`. Rows are in the order of games."""

    games: int
    owners: Array
    codes: Array
    names: list[str]
    values: Texts

    @classmethod
    def of(cls, counts: Array, names: Texts, values: Texts) -> "TagTable":
        owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        return cls(len(counts), owners, *names.distinct(), values)

    @classmethod
    def empty(cls, games: int) -> "TagTable":
        return cls.of(np.zeros(games, np.int32), Texts.empty(0), Texts.empty(0))

    @property
    def ends(self) -> Array:
        """A 0, and then where each game's rows end."""
        return ends_from(np.bincount(self.owners, minlength=self.games))

    def rows(self, name: str) -> Array:
        if name not in self.names:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self.codes == self.names.index(name))

    def has(self, name: str) -> Array:
        found = np.zeros(self.games, bool)
        found[self.owners[self.rows(name)]] = True
        return found

    def column(self, name: str) -> Texts:
        """Each game's value, which is empty if it lacks the tag."""
        rows = self.rows(name)
        if len(rows) == self.games:
            return self.values[rows]
        return Texts.empty(self.games).replaced(self.owners[rows], self.values[rows])

    def as_dicts(self) -> list[dict[str, str]]:
        """One for each game."""
        codes, values = self.values.distinct()
        pairs = list(zip(np.array(self.names, object)[self.codes], np.array(values, object)[codes], strict=True))
        return [dict(pairs[start:end]) for start, end in pairwise(self.ends.tolist())]

    def of_games(self, games: Array) -> "TagTable":
        """The table of the games of a mask."""
        rows = np.flatnonzero(games[self.owners])
        owners = (games.cumsum(dtype=np.int32) - 1)[self.owners[rows]]
        return TagTable(int(games.sum()), owners, self.codes[rows], list(self.names), self.values[rows])

    def code_of(self, name: str) -> int:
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
        self.codes[rows[games[self.owners[rows]]]] = self.code_of(new_name)

    def put(self, name: str, games: Array, values: Texts) -> None:
        """Set a tag in the games of a mask, which get these values in turn. Where it is new, it comes last."""
        if not len(values):
            return
        rows, is_new = self.rows(name), ~self.has(name)[games]
        if not is_new.all():
            self.values = self.values.replaced(rows[games[self.owners[rows]]], values[~is_new])
        if is_new.any():
            owners = np.flatnonzero(games)[is_new].astype(np.int32)
            self.codes = np.append(self.codes, np.full(len(owners), self.code_of(name), np.int32))
            self.owners = np.append(self.owners, owners)
            self.values = Texts.chained([self.values, values[is_new]])
            self.keep(np.argsort(self.owners, kind="stable"))

    def keep(self, rows: Array) -> None:
        """Only these rows, by a mask or by their places."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        self.owners = self.owners.take(rows)
        self.codes = self.codes.take(rows)
        self.values = self.values[rows]

    def sort_canonically(self) -> None:
        """The roster, the structural tags, and then the rest as they were."""
        last = len(_CANONICAL_ORDER)
        ranks = np.array([_CANONICAL_ORDER.get(name, last) for name in self.names], np.int32)
        self.keep(np.argsort(self.owners * (last + 1) + ranks[self.codes], kind="stable"))
