"""Many valid games as columns. Both the plain and the compiled path fill them, and every statistic reads them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .game.rules import Rules, parse_rules, rules_from_bits
from .game.state import RESULTS, SIDES

Array = NDArray[Any]

# What a ply did. A board is an outer one. The kernel's rules.h has the same.
BY_O, WON_BOARD, DREW_BOARD, SENT_TO_CLOSED = 1, 2, 4, 8
# A result as one side sees it.
NONE, WIN, DRAWN, LOSS = range(4)
OUTCOME = np.array([[NONE, WIN, LOSS, DRAWN], [NONE, LOSS, WIN, DRAWN]], np.uint8)

COMMENT = pa.struct([("ply", pa.int16()), ("text", pa.string())])
SCHEMA = pa.schema(
    [
        ("game", pa.int64()),  # its number in its file
        ("rules", pa.uint8()),
        ("notation", pa.uint8()),  # its place in NOTATION_NAMES
        ("ending", pa.uint8()),
        ("first", pa.uint8()),
        ("result", pa.uint8()),
        ("boards", pa.list_(pa.uint16(), 3)),  # masks at the end: X's, O's, drawn
        ("squares", pa.list_(pa.uint16())),
        ("events", pa.list_(pa.uint8())),
        ("tags", pa.map_(pa.string(), pa.string())),
        ("comments", pa.list_(COMMENT)),  # of the main line; ply 0 is before the first move
        ("annotations", pa.string()),  # the whole UPGN movetext, if `comments` cannot hold everything
        ("start", pa.string()),  # ufen, if the game has a start position
    ]
)


class Batch:
    """Games of one file, in order. `squares` and `events` have an item a ply, and `ends` says where each game's end."""

    def __init__(self, table: Any, file: str = "") -> None:
        self.table = table.combine_chunks()
        self.file = file
        self._tags: dict[str, Any] = {}

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __reduce__(self) -> tuple[type["Batch"], tuple[Any, str]]:
        return Batch, (self.table, self.file)

    def arrow(self, name: str) -> Any:
        column = self.table[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def __getitem__(self, name: str) -> Array:
        """A column of numbers, an item a game."""
        return np.asarray(self.arrow(name).to_numpy())

    @cached_property
    def ends(self) -> Array:
        """One more item than games: game i has the plies from ends[i] up to ends[i + 1]."""
        return ends_of(self.arrow("squares"))

    @cached_property
    def plies(self) -> Array:
        return np.diff(self.ends)

    @cached_property
    def squares(self) -> Array:
        return np.asarray(self.arrow("squares").flatten().to_numpy())

    @cached_property
    def events(self) -> Array:
        return np.asarray(self.arrow("events").flatten().to_numpy())

    @cached_property
    def game_of_ply(self) -> Array:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.plies)

    @cached_property
    def ply_numbers(self) -> Array:
        """Each ply's number in its game, from 1."""
        return np.asarray(np.arange(1, len(self.squares) + 1, dtype=np.int32) - np.repeat(self.ends[:-1], self.plies))

    @cached_property
    def boards(self) -> Array:
        return np.asarray(self.arrow("boards").flatten().to_numpy()).reshape(-1, 3)

    @cached_property
    def from_empty(self) -> Array:
        """Which games have no start position."""
        return mask_of(self.arrow("start").is_null())

    @cached_property
    def recursive(self) -> Array:
        return np.asarray(self["rules"] & parse_rules("recursive").bits > 0)

    @cached_property
    def annotation_counts(self) -> Array:
        """Each game's main-line comments, and one more if it has other annotations."""
        return np.asarray(np.diff(ends_of(self.arrow("comments"))) + mask_of(self.arrow("annotations").is_valid()))

    @cached_property
    def outcomes(self) -> Array:
        """NONE, WIN, DRAWN or LOSS for the side that started."""
        return np.asarray(OUTCOME[self["first"], self["result"]])

    def opening(self, games: Array, plies: int) -> Array:
        """Where the first plies of these games are in `squares`: a row a game. The games must be that long."""
        return np.asarray(self.ends[games, None] + np.arange(plies, dtype=np.int32))

    def tag(self, name: str, missing: str | None = "?") -> Any:
        """An Arrow array of one tag."""
        if name in ("Result", "First"):
            return pa.array(RESULTS if name == "Result" else SIDES).take(self.arrow(name.lower()))
        if name == "Variant":
            return rule_names(self["rules"])
        if name not in self._tags:
            self._tags[name] = self.arrow("start") if name == "FEN" else looked_up(self.arrow("tags"), name)
        values = self._tags[name]
        return values if missing is None else values.fill_null(missing)

    def take(self, games: Array) -> "Batch":
        """Some games, by a mask or by their places."""
        if games.dtype == bool:
            return self if games.all() else Batch(self.table.filter(games), self.file)
        return Batch(self.table.take(games), self.file)

    def renumbered(self, numbers: Array) -> "Batch":
        return Batch(self.table.set_column(0, "game", pa.array(numbers, pa.int64())), self.file)

    def groups(self, by: str | None = None) -> Iterator[tuple[Rules, str | None, "Batch"]]:
        """The games of each rule set and, with `by`, of each value of that tag."""
        keys = self["rules"].astype(np.int64)
        values = [None]
        if by:
            encoded = self.tag(by).dictionary_encode()
            keys += 256 * encoded.indices.to_numpy().astype(np.int64)
            values = encoded.dictionary.to_pylist()
        if len(keys) and (keys == keys[0]).all():
            yield rules_from_bits(int(keys[0]) % 256), values[keys[0] // 256], self
        elif len(keys):
            order = np.argsort(keys, kind="stable")
            table = self.table.take(order)
            found, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
            for key, start, count in zip(found.tolist(), starts, counts, strict=True):
                yield rules_from_bits(key % 256), values[key // 256], Batch(table.slice(start, count), self.file)


def merged(batches: Sequence[Batch]) -> Batch:
    """One batch, in the order of the games' numbers."""
    filled = [batch for batch in batches if len(batch)] or batches[:1]
    if len(filled) == 1:
        return filled[0]
    table = pa.concat_tables([batch.table for batch in filled])
    return Batch(table.take(np.argsort(table["game"].to_numpy(), kind="stable")), filled[0].file)


def in_pieces(batches: Iterable[Batch], size: int = 2000) -> Iterator[Batch]:
    """The same games in small batches, numbered from 1 throughout. An empty batch stays, for its schema."""
    games = 0
    for batch in batches:
        for start in range(0, len(batch) or 1, size):
            some = batch.take(np.arange(start, min(start + size, len(batch))))
            yield some.renumbered(np.arange(games + 1, games + 1 + len(some)))
            games += len(some)


def places_by_value(texts: Any) -> Iterator[tuple[str, Array]]:
    """Each distinct text in an Arrow array, and where it stands."""
    encoded = texts.dictionary_encode()
    codes = encoded.indices.to_numpy()
    places = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return zip(encoded.dictionary.to_pylist(), places, strict=False)


def ends_of(lists: Any) -> Array:
    """The offsets of an Arrow list or map array, counted from 0."""
    offsets = np.asarray(lists.offsets.to_numpy()) if len(lists) else np.zeros(1, np.int32)
    return np.asarray(offsets - offsets[0])


def entries_of(tags: Any) -> tuple[Any, Any]:
    """The names and the values in an Arrow map array, which may be a slice."""
    first, last = (tags.offsets[0].as_py(), tags.offsets[-1].as_py()) if len(tags) else (0, 0)
    return tags.keys[first:last], tags.items[first:last]


def looked_up(tags: Any, name: str) -> Any:
    """One name's value in each map. It is several times faster than Arrow's own map_lookup."""
    names, values = entries_of(tags)
    found, ends = np.flatnonzero(mask_of(pc.equal(names, name))), ends_of(tags)
    if len(found) == len(tags) and (found >= ends[:-1]).all() and (found < ends[1:]).all():
        return values.take(found)
    places = np.full(len(tags), -1)
    places[np.searchsorted(ends, found, side="right") - 1] = found
    return values.take(pa.array(places, mask=places < 0))


def mask_of(booleans: Any) -> Array:
    return np.asarray(booleans.fill_null(False).to_numpy(zero_copy_only=False))


def rule_names(bits: Array) -> Any:
    found, places = np.unique(bits, return_inverse=True)
    return pa.array([str(rules_from_bits(int(rules))) for rules in found], pa.string()).take(places)
