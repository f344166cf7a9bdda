"""Many valid games as columns: the one type that everything after the referee sees."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..game.rules import Rules, parse_rules, rules_from_bits
from ..game.state import RESULTS, SIDES
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, KernelGames
from ..kernel.snapshots import position_snapshots, position_ufens
from ..kernel.string_column import StringColumn
from ..kernel.writing import CommentColumns, MoveTextStyle, PlyColumns, main_line_comments, write_moves
from ..notations.numbering import NOTATION_NUMBERS
from . import arrow
from .tags import TagTable

# What a ply did. A board is an outer one. The kernel's rules.h has the same.
BY_O, WON_BOARD, DREW_BOARD, SENT_TO_CLOSED = 1, 2, 4, 8
# A result as one side sees it.
NONE, WIN, DRAWN, LOSS = range(4)
OUTCOME = np.array([[NONE, WIN, LOSS, DRAWN], [NONE, LOSS, WIN, DRAWN]], np.uint8)


class Ending(IntEnum):
    """How a valid game ends. The kernel's referee.c has the same."""

    FINISHED = 0
    STOPPED = 1
    STOPPED_AT_FIRST_BOARD = 2
    UNDECIDED = 3


SCHEMA = pa.schema(
    [
        ("file", pa.dictionary(pa.int32(), pa.string())),
        ("game", pa.int64()),  # its number in its file
        ("rules", pa.uint16()),
        ("notation", pa.uint8()),  # its number in notations/lexicon.py
        ("ending", pa.uint8()),
        ("first", pa.uint8()),
        ("result", pa.uint8()),
        ("boards", pa.list_(pa.uint16(), 3)),  # masks at the end: X's, O's, drawn
        ("squares", pa.list_(pa.uint16())),
        ("events", pa.list_(pa.uint8())),
        ("tags", pa.map_(pa.string(), pa.string())),  # all but the structural ones
        ("start", pa.string()),  # ufen, if the game has a start position
        ("comments", pa.int32()),  # how many the main line has
        ("has_tree", pa.uint8()),  # glyphs, variations, or a comment on a lost turn
        ("annotated", pa.string()),  # the move text as the referee read it, if the game has any annotation
        ("syntax", pa.uint8()),  # of that text
    ]
)


class DeferredColumns(NamedTuple):
    """The texts of some games, still in the memory that they were read into."""

    tags: Callable[[], TagTable]
    annotated: StringColumn


class BatchPlayers(NamedTuple):
    """The distinct names, with "?" for none, and each game's two as places among them."""

    names: list[str]
    starters: Array
    opponents: Array


class Batch:
    """Games in order. `squares` and `events` have an item a ply, and `ends` says where each game's end."""

    def __init__(self, table: Any, texts: DeferredColumns | None = None) -> None:
        """With `texts`, the table lacks the columns tags and annotated, which are then made only if they are used."""
        self._columns = table.combine_chunks()
        self._texts = texts
        self._tags: dict[str, Any] = {}

    @property
    def table(self) -> Any:
        """All the columns of SCHEMA."""
        if self._texts:
            moves = self._texts.annotated
            later = {"tags": arrow.from_tags(self._read_tags), "annotated": arrow.from_strings(moves, moves.sizes > 0)}
            columns = [later[name] if name in later else self._columns[name] for name in SCHEMA.names]
            self._columns, self._texts = pa.Table.from_arrays(columns, schema=SCHEMA), None
            del self._read_tags  # it points into the file's text
        return self._columns

    def __len__(self) -> int:
        return int(self._columns.num_rows)

    def __reduce__(self) -> tuple[type["Batch"], tuple[Any]]:
        return Batch, (self.table,)

    def arrow(self, name: str) -> Any:
        column = (self.table if name in ("tags", "annotated") else self._columns)[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def __getitem__(self, name: str) -> Array:
        """A column of numbers, an item a game."""
        return arrow.to_numbers(self.arrow(name))

    @cached_property
    def offsets(self) -> Array:
        """One more item than games: game i has the plies from ends[i] up to ends[i + 1]."""
        return arrow.list_offsets(self.arrow("squares"))

    @cached_property
    def plies(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def squares(self) -> Array:
        return arrow.to_numbers(arrow.list_items(self.arrow("squares")))

    @cached_property
    def events(self) -> Array:
        return arrow.to_numbers(arrow.list_items(self.arrow("events")))

    @cached_property
    def game_of_ply(self) -> Array:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.plies)

    @cached_property
    def ply_numbers(self) -> Array:
        """Each ply's number in its game, from 1."""
        return np.asarray(
            np.arange(1, len(self.squares) + 1, dtype=np.int32) - np.repeat(self.offsets[:-1], self.plies)
        )

    @cached_property
    def boards(self) -> Array:
        return arrow.to_numbers(self.arrow("boards").flatten()).reshape(-1, 3)

    @cached_property
    def starts_empty(self) -> Array:
        """Which games have no start position."""
        return ~arrow.is_valid(self.arrow("start"))

    @cached_property
    def is_recursive(self) -> Array:
        return np.asarray(self["rules"] & parse_rules("recursive").bits > 0)

    @cached_property
    def annotation_counts(self) -> Array:
        """Each game's main-line comments, and one more if it has other annotations."""
        return np.asarray(self["comments"] + self["has_tree"])

    @cached_property
    def is_finished(self) -> Array:
        """Which games the board decides."""
        return np.asarray(self["ending"] == Ending.FINISHED)

    @cached_property
    def files(self) -> StringColumn:
        column = self.arrow("file")
        return arrow.to_strings(column.dictionary)[arrow.to_numbers(column.indices)]

    @cached_property
    def outcomes(self) -> Array:
        """NONE, WIN, DRAWN or LOSS for the side that started."""
        return np.asarray(OUTCOME[self["first"], self["result"]])

    def game_squares(self, row: int) -> list[int]:
        return list(self.squares[self.offsets[row] : self.offsets[row + 1]].tolist())

    def opening_indexes(self, games: Array, plies: int) -> Array:
        """Where the first plies of these games are in `squares`: a row a game. The games must be that long."""
        return np.asarray(self.offsets[games, None] + np.arange(plies, dtype=np.int32))

    def tag_table(self) -> TagTable:
        """The tags that are not structural, as they were read. The caller may change it."""
        return arrow.to_tags(self.arrow("tags"))

    @cached_property
    def _read_tags(self) -> TagTable:
        return self._texts.tags() if self._texts else self.tag_table()

    def tag_values(self, name: str) -> tuple[StringColumn, Array]:
        """Each game's value of one tag, and which games have it."""
        if name == "FEN":
            return arrow.to_strings(self.arrow("start")), ~self.starts_empty
        if name == "Variant":
            found, places = np.unique(self["rules"], return_inverse=True)
            names = StringColumn.from_strings([str(rules_from_bits(bits)) for bits in found.tolist()])
            return names[places], np.ones(len(self), bool)
        if name in ("Result", "First"):
            return StringColumn.from_strings(RESULTS if name == "Result" else SIDES)[self[name.lower()]], np.ones(
                len(self), bool
            )
        return self._read_tags.column(name), self._read_tags.has(name)

    def tag(self, name: str, missing: str | None = "?") -> Any:
        """An Arrow array of one tag."""
        if name not in self._tags:
            self._tags[name] = arrow.from_strings(*self.tag_values(name))
        values = self._tags[name]
        return values.fill_null(missing) if missing is not None and values.null_count else values

    @cached_property
    def players(self) -> BatchPlayers:
        texts = StringColumn.concatenate([self._read_tags.column(side) for side in SIDES])
        codes, names = texts.factorize()
        x, o = codes.reshape(2, -1)
        o_starts = self["first"] > 0
        return BatchPlayers([name or "?" for name in names], np.where(o_starts, o, x), np.where(o_starts, x, o))

    def with_players_renamed(self, names: Mapping[str, str]) -> "Batch":
        """With these players renamed."""
        tags = self.tag_table()
        is_player = np.array([name in SIDES for name in tags.names], bool)[tags.codes]
        tags.values = tags.values.map_where(lambda name: names.get(name, name), is_player)
        return Batch(self.table.set_column(SCHEMA.get_field_index("tags"), "tags", arrow.from_tags(tags)))

    def without_annotations(self) -> "Batch":
        table, nothing = self.table, np.zeros(len(self), np.uint8)
        columns = {
            "comments": arrow.from_numbers(nothing.astype(np.int32)),
            "has_tree": arrow.from_numbers(nothing),
            "annotated": pa.nulls(len(self), pa.string()),
        }
        for name, column in columns.items():
            table = table.set_column(SCHEMA.get_field_index(name), name, column)
        return Batch(table)

    def all_tags(self, notation: str | None = None, own: str | None = None) -> TagTable:
        """Every tag in canonical order, with the structural ones that differ from their defaults.

        With a `notation`, games whose moves are not in the format's `own` get a Notation tag.
        """
        tags = self.tag_table()
        stated = {
            "Result": np.ones(len(self), bool),
            "Variant": self["rules"] > 0,
            "First": (self["first"] > 0) & self.starts_empty,
            "FEN": ~self.starts_empty,
        }
        for name, games in stated.items():
            if games.any():
                tags.put(name, games, self.tag_values(name)[0][games])
        if notation:
            games = np.where(self.is_recursive, own != "board-cell", own != notation)
            tags.put(
                "Notation",
                games,
                StringColumn.from_strings([notation, "board-cell"])[self.is_recursive[games].view(np.uint8)],
            )
        tags.sort_canonically()
        return tags

    @cached_property
    def _entries(self) -> KernelGames:
        setups = np.zeros(len(self), GAME_OPTIONS)
        for name in ("rules", "syntax", "notation", "first"):
            setups[name] = self[name]
        return KernelGames(arrow.to_strings(self.arrow("annotated")), arrow.to_strings(self.arrow("start")), setups)

    def move_texts(
        self, style: MoveTextStyle, notation: str = "grid", endings: StringColumn | None = None
    ) -> StringColumn:
        """Each game's moves as text. Recursive games are in board-cell, whatever the `notation`."""
        plies = PlyColumns(self.offsets, self.squares, self.events)
        return write_moves(
            self._entries, plies, style, NOTATION_NUMBERS[notation], endings or StringColumn.empty(len(self))
        )

    @cached_property
    def comments(self) -> CommentColumns:
        """Those of the main lines. Ply 0 is before the first move."""
        return main_line_comments(self._entries)

    def glyphs(self) -> CommentColumns:
        """The same for their glyphs, each as its number."""
        return main_line_comments(self._entries, glyphs=True)

    def snapshots(self) -> Array:
        """A SNAPSHOT of the position before each ply."""
        return position_snapshots(self._entries, self.offsets, self.squares)

    def ufens(self) -> StringColumn:
        """The position before each ply; empty in a recursive game."""
        return position_ufens(self._entries, self.offsets, self.squares)

    def take(self, games: Array) -> "Batch":
        """Some games, by a mask or by their places."""
        if games.dtype == bool and games.all():
            return self
        places = np.flatnonzero(games) if games.dtype == bool else games
        if not self._texts or (np.diff(places) <= 0).any():
            return Batch(self.table.take(arrow.from_numbers(places)))
        is_taken = np.zeros(len(self), bool)
        is_taken[places] = True
        texts = DeferredColumns(partial(self._read_tags.take_games, is_taken), self._texts.annotated[places])
        return Batch(Batch(self._columns.take(arrow.from_numbers(places)), texts).table)

    def with_game_numbers(self, numbers: Array) -> "Batch":
        column = arrow.from_numbers(numbers.astype(np.int64))
        return Batch(self.table.set_column(SCHEMA.get_field_index("game"), "game", column))

    def with_game_offset(self, offset: int) -> "Batch":
        """Return a copy with `offset` added to the number of each game."""
        return self.with_game_numbers(self["game"] + offset)

    def group_by(self, by: Sequence[str] = ()) -> Iterator[tuple[Rules, tuple[str, ...], "Batch"]]:
        """The games of each rule set and each combination of the values of the tags `by`."""
        keys = self["rules"].astype(np.int64)
        columns = [self.tag(name) for name in by]
        for column in columns:
            codes, _ = arrow.to_strings(column).factorize_rows()
            keys = np.unique(keys, return_inverse=True)[1] * len(self) + codes
        for row, group in self._with_equal(keys):
            yield rules_from_bits(int(self["rules"][row])), tuple(column[row].as_py() for column in columns), group

    def _with_equal(self, keys: Array) -> Iterator[tuple[int, "Batch"]]:
        """The first row with each key, and all its games."""
        if len(keys) and (keys == keys[0]).all():
            yield 0, self
        elif len(keys):
            order = np.argsort(keys, kind="stable")
            table = self.table.take(arrow.from_numbers(order))
            _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
            for start, count in zip(starts.tolist(), counts.tolist(), strict=True):
                yield int(order[start]), Batch(table.slice(start, count))


def concatenate_batches(batches: Sequence[Batch]) -> Batch:
    """The games of some batches as one. With none, it is empty."""
    if len(batches) == 1:
        return batches[0]
    return Batch(pa.concat_tables([batch.table for batch in batches]) if batches else SCHEMA.empty_table())


def split_batches(batches: Iterable[Batch], size: int = 2000) -> Iterator[Batch]:
    """The same games in small batches, numbered from 1 throughout. An empty batch stays, for its schema."""
    games = 0
    for batch in batches:
        for start in range(0, len(batch) or 1, size):
            some = batch.take(np.arange(start, min(start + size, len(batch))))
            yield some.with_game_numbers(np.arange(games + 1, games + 1 + len(some)))
            games += len(some)


def indexes_by_value(texts: Any) -> Iterator[tuple[str, Array]]:
    """Each distinct text in an Arrow array, and where it stands."""
    encoded = texts.dictionary_encode()
    codes = encoded.indices.to_numpy()
    places = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return zip(encoded.dictionary.to_pylist(), places, strict=False)
