"""The Batch: many valid games stored as columns. Everything after the referee works on this one type."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..game.rules import Rules, parse_rules, rules_from_bits
from ..game.state import RESULTS, SIDES, O
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, KernelGames
from ..kernel.snapshots import position_snapshots, position_ufens
from ..kernel.string_column import StringColumn
from ..kernel.writing import CommentColumns, MainLines, MoveTextStyle, main_line_comments, write_moves
from ..notations.numbering import NOTATION_NUMBERS
from . import arrow
from .tags import TagTable

# The bits of a ply's *event*, which says what that move did. In the recursive game, "board" means an outer board.
# kernel/src/rules.h has the same values.
BY_O, WON_BOARD, DREW_BOARD, SENT_TO_CLOSED = 1, 2, 4, 8
# An *outcome* is a result as one side sees it. OUTCOME[side, result] converts a result to one.
NONE, WIN, DRAWN, LOSS = range(4)
OUTCOME = np.array([[NONE, WIN, LOSS, DRAWN], [NONE, LOSS, WIN, DRAWN]], np.uint8)


class Ending(IntEnum):
    """How a valid game ends. kernel/src/referee.c has the same values."""

    FINISHED = 0  # The board decides the result.
    STOPPED = 1  # The record states a result although the game could go on, as after a resignation.
    STOPPED_AT_FIRST_BOARD = 2  # The same, just as the first board was won, which suggests the variant first-board.
    UNDECIDED = 3  # The game could go on, and has no result.


# The columns of a batch. Each has one row per game.
SCHEMA = pa.schema(
    [
        ("file", pa.dictionary(pa.int32(), pa.string())),
        ("game", pa.int64()),  # its number in its file, from 1
        ("rules", pa.uint16()),  # as `Rules.bits`
        ("notation", pa.uint8()),  # the one that it was read in, by its number in notations/numbering.py
        ("ending", pa.uint8()),  # an Ending
        ("first", pa.uint8()),  # the side that started
        ("result", pa.uint8()),  # an index into RESULTS
        ("boards", pa.list_(pa.uint16(), 3)),  # masks of the boards at the end: X's, O's and the drawn ones
        ("squares", pa.list_(pa.uint16())),  # the square of each ply of the main line
        ("events", pa.list_(pa.uint8())),  # the event of each ply
        # All tags but the *structural* ones (Result, Variant, First, FEN, Notation), which have columns of their own.
        ("tags", pa.map_(pa.string(), pa.string())),
        ("start", pa.string()),  # the start position in ufen, or null for the empty board
        ("comments", pa.int32()),  # how many comments the main line has
        ("has_tree", pa.uint8()),  # whether it has glyphs, variations, or a comment on a lost turn
        ("annotated", pa.string()),  # the move text that the referee read, or null if the game has no annotations
        ("syntax", pa.uint8()),  # the Syntax of that text
    ]
)
_DEFERRED_COLUMN_NAMES = ("tags", "annotated")


class DeferredColumns(NamedTuple):
    """The columns `tags` and `annotated` of a new batch, while their text is still in the buffer that was read.

    Copying that text into Arrow arrays takes time, and many statistics never use it.
    """

    tags: Callable[[], TagTable]
    annotated: StringColumn


class BatchPlayers(NamedTuple):
    """Who played each game of a batch. `starters` and `opponents` are indexes into `names`, one for each game."""

    names: list[str]  # "?" stands for an unnamed player
    starters: Array
    opponents: Array


class Batch:
    """Valid games in order, as an Arrow table with the columns of SCHEMA. A batch is never changed.

    `batch["result"]` gives a column of numbers as a NumPy array. The arrays `squares` and `events` have the plies of
    all games end to end, and `offsets` says where each game's plies are.
    """

    def __init__(self, table: Any, deferred: DeferredColumns | None = None) -> None:
        """If `deferred` is given, the table does not have those two columns, and they are built when first used."""
        self._columns = table.combine_chunks()
        self._deferred = deferred
        self._tag_arrays: dict[str, Any] = {}

    @property
    def table(self) -> Any:
        """The Arrow table, with all the columns of SCHEMA."""
        if self._deferred:
            annotated = self._deferred.annotated
            built = {
                "tags": arrow.from_tags(self._shared_tag_table),
                "annotated": arrow.from_strings(annotated, annotated.sizes > 0),
            }
            columns = [built[name] if name in built else self._columns[name] for name in SCHEMA.names]
            self._columns = pa.Table.from_arrays(columns, schema=SCHEMA)
            # Let go of everything that points into the file's text.
            self._deferred = None
            del self._shared_tag_table
        return self._columns

    def __len__(self) -> int:
        return int(self._columns.num_rows)

    def __reduce__(self) -> tuple[type["Batch"], tuple[Any]]:
        return Batch, (self.table,)

    def arrow(self, name: str) -> Any:
        """Return one column as an Arrow array."""
        table = self.table if name in _DEFERRED_COLUMN_NAMES else self._columns
        column = table[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def __getitem__(self, name: str) -> Array:
        """Return a column of numbers as a read-only NumPy array."""
        return arrow.to_numbers(self.arrow(name))

    @cached_property
    def offsets(self) -> Array:
        """Where each game's plies are: game i has those from offsets[i] up to offsets[i + 1]."""
        return arrow.list_offsets(self.arrow("squares"))

    @cached_property
    def plies(self) -> Array:
        """The length of each game."""
        return np.diff(self.offsets)

    @cached_property
    def squares(self) -> Array:
        """The square of each ply."""
        return arrow.to_numbers(arrow.list_items(self.arrow("squares")))

    @cached_property
    def events(self) -> Array:
        """The event of each ply, made of bits such as BY_O and WON_BOARD."""
        return arrow.to_numbers(arrow.list_items(self.arrow("events")))

    @cached_property
    def game_of_ply(self) -> Array:
        """The row of the game that each ply belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.plies)

    @cached_property
    def ply_numbers(self) -> Array:
        """The number of each ply within its game, from 1."""
        numbers_in_batch = np.arange(1, len(self.squares) + 1, dtype=np.int32)
        return np.asarray(numbers_in_batch - np.repeat(self.offsets[:-1], self.plies))

    @cached_property
    def boards(self) -> Array:
        """Three masks for each game: the boards that X has won at its end, those of O, and the drawn ones."""
        return arrow.to_numbers(self.arrow("boards").flatten()).reshape(-1, 3)

    @cached_property
    def starts_empty(self) -> Array:
        """A mask of the games that have no start position."""
        return ~arrow.is_valid(self.arrow("start"))

    @cached_property
    def is_recursive(self) -> Array:
        return np.asarray((self["rules"] & parse_rules("recursive").bits) > 0)

    @cached_property
    def annotation_counts(self) -> Array:
        """The number of comments in each game's main line, plus one if it has any other annotation."""
        return np.asarray(self["comments"] + self["has_tree"])

    @cached_property
    def is_finished(self) -> Array:
        """A mask of the games that ended on the board."""
        return np.asarray(self["ending"] == Ending.FINISHED)

    @cached_property
    def files(self) -> StringColumn:
        """The name of each game's file."""
        column = self.arrow("file")
        return arrow.to_strings(column.dictionary)[arrow.to_numbers(column.indices)]

    @cached_property
    def outcomes(self) -> Array:
        """Each game's outcome for the side that started it: NONE, WIN, DRAWN or LOSS."""
        return np.asarray(OUTCOME[self["first"], self["result"]])

    def game_squares(self, row: int) -> list[int]:
        """Return the main line of one game."""
        return list(self.squares[self.offsets[row] : self.offsets[row + 1]].tolist())

    def opening_indexes(self, games: Array, plies: int) -> Array:
        """Return the indexes into `squares` of the first plies of some games, which must be at least that long."""
        return np.asarray(self.offsets[games, None] + np.arange(plies, dtype=np.int32))

    def tag_table(self) -> TagTable:
        """Return the tags that are not structural, in the order that they were read. The caller may change it."""
        return arrow.to_tags(self.arrow("tags"))

    @cached_property
    def _shared_tag_table(self) -> TagTable:
        return self._deferred.tags() if self._deferred else self.tag_table()

    def tag_values(self, name: str) -> tuple[StringColumn, Array]:
        """Return each game's value of one tag, and a mask of the games that have it. Structural tags work too."""
        if name == "FEN":
            return arrow.to_strings(self.arrow("start")), ~self.starts_empty
        if name == "Variant":
            distinct_rules, indexes = np.unique(self["rules"], return_inverse=True)
            rule_names = StringColumn.from_strings([str(rules_from_bits(bits)) for bits in distinct_rules.tolist()])
            return rule_names[indexes], np.ones(len(self), bool)
        if name == "Result":
            return StringColumn.from_strings(RESULTS)[self["result"]], np.ones(len(self), bool)
        if name == "First":
            return StringColumn.from_strings(SIDES)[self["first"]], np.ones(len(self), bool)
        return self._shared_tag_table.column(name), self._shared_tag_table.has(name)

    def tag(self, name: str, missing: str | None = "?") -> Any:
        """Return one tag as an Arrow array. A game without it gets `missing`, where None means null."""
        if name not in self._tag_arrays:
            self._tag_arrays[name] = arrow.from_strings(*self.tag_values(name))
        values = self._tag_arrays[name]
        return values.fill_null(missing) if missing is not None and values.null_count else values

    @cached_property
    def players(self) -> BatchPlayers:
        all_names = StringColumn.concatenate([self._shared_tag_table.column(side) for side in SIDES])
        codes, distinct_names = all_names.factorize()
        x, o = codes.reshape(2, -1)
        o_started = self["first"] == O
        names = [name or "?" for name in distinct_names]
        return BatchPlayers(names, np.where(o_started, o, x), np.where(o_started, x, o))

    def player_codes(self, games: Array, sides: Array) -> Array:
        """Return who played side sides[i] in game games[i], as indexes into `players.names`."""
        _, starters, opponents = self.players
        return np.where(sides == self["first"][games], starters[games], opponents[games])

    def all_tags(self, notation: str | None = None, default_notation: str | None = None) -> TagTable:
        """Return the tags as a writer needs them, in canonical order and including the structural ones.

        Result is always there. Variant, First and FEN are there only where they differ from their defaults.

        `notation` is the one that the moves will be written in, and `default_notation` is the format's default. A
        game gets a Notation tag if those differ. Recursive games are always written in board-cell.
        """
        tags = self.tag_table()
        games_by_tag = {
            "Result": np.ones(len(self), bool),
            "Variant": self["rules"] > 0,
            "First": (self["first"] == O) & self.starts_empty,
            "FEN": ~self.starts_empty,
        }
        for name, games in games_by_tag.items():
            if games.any():
                values, _ = self.tag_values(name)
                tags.put(name, games, values[games])
        if notation:
            games = np.where(self.is_recursive, default_notation != "board-cell", default_notation != notation)
            notations = StringColumn.from_strings([notation, "board-cell"])
            tags.put("Notation", games, notations[self.is_recursive[games].view(np.uint8)])
        tags.sort_canonically()
        return tags

    @cached_property
    def _kernel_games(self) -> KernelGames:
        options = np.zeros(len(self), GAME_OPTIONS)
        for name in ("rules", "syntax", "notation", "first"):
            options[name] = self[name]
        return KernelGames(arrow.to_strings(self.arrow("annotated")), arrow.to_strings(self.arrow("start")), options)

    def move_texts(
        self, style: MoveTextStyle, notation: str = "grid", suffixes: StringColumn | None = None
    ) -> StringColumn:
        """Return each game's moves as text, with the game's suffix appended. Recursive games are in board-cell."""
        plies = MainLines(self.offsets, self.squares, self.events)
        suffixes = suffixes or StringColumn.empty(len(self))
        return write_moves(self._kernel_games, plies, style, NOTATION_NUMBERS[notation], suffixes)

    @cached_property
    def comments(self) -> CommentColumns:
        """The comments of the main lines, each with the ply that it follows. Ply 0 is before the first move."""
        return main_line_comments(self._kernel_games)

    def glyphs(self) -> CommentColumns:
        """Return the glyphs of the main lines in the same form as `comments`. Each text is a glyph's number."""
        return main_line_comments(self._kernel_games, glyphs=True)

    def snapshots(self) -> Array:
        """Return the position before each ply, as an array of the kernel's SNAPSHOT."""
        return position_snapshots(self._kernel_games, self.offsets, self.squares)

    def ufens(self) -> StringColumn:
        """Return the position before each ply in ufen. The text is empty in a recursive game."""
        return position_ufens(self._kernel_games, self.offsets, self.squares)

    def take(self, games: Array) -> "Batch":
        """Return some of the games, chosen by a mask or by their rows."""
        is_mask = games.dtype == bool
        if is_mask and games.all():
            return self
        rows = np.flatnonzero(games) if is_mask else games
        if not self._deferred or (np.diff(rows) <= 0).any():
            return Batch(self.table.take(arrow.from_numbers(rows)))
        # Build the deferred columns for the chosen games alone, which is quicker if they are few.
        is_chosen = np.zeros(len(self), bool)
        is_chosen[rows] = True
        deferred = DeferredColumns(
            partial(self._shared_tag_table.take_games, is_chosen), self._deferred.annotated[rows]
        )
        chosen = Batch(self._columns.take(arrow.from_numbers(rows)), deferred)
        return Batch(chosen.table)

    def with_players_renamed(self, renames: Mapping[str, str]) -> "Batch":
        tags = self.tag_table()
        is_player_tag = np.array([name in SIDES for name in tags.names], bool)[tags.codes]
        tags.values = tags.values.map_where(lambda name: renames.get(name, name), is_player_tag)
        return self.with_tags(tags)

    def with_tag_in_rows(self, name: str, values_by_row: Mapping[int, str]) -> "Batch":
        """Return the games with this tag set in some of them. The rows must be in ascending order."""
        if not values_by_row:
            return self
        tags = self.tag_table()
        is_changed = np.isin(np.arange(len(self)), list(values_by_row))
        tags.put(name, is_changed, StringColumn.from_strings(list(values_by_row.values())))
        return self.with_tags(tags)

    def with_tags(self, tags: TagTable) -> "Batch":
        return self._with_columns(tags=arrow.from_tags(tags))

    def with_results(self, results: Array) -> "Batch":
        return self._with_columns(result=arrow.from_numbers(results))

    def with_rules(self, rule_bits: Array) -> "Batch":
        return self._with_columns(rules=arrow.from_numbers(rule_bits.astype(np.uint16)))

    def without_annotations(self) -> "Batch":
        return self._with_columns(
            comments=arrow.from_numbers(np.zeros(len(self), np.int32)),
            has_tree=arrow.from_numbers(np.zeros(len(self), np.uint8)),
            annotated=pa.nulls(len(self), pa.string()),
        )

    def with_game_numbers(self, numbers: Array) -> "Batch":
        return self._with_columns(game=arrow.from_numbers(numbers.astype(np.int64)))

    def with_game_offset(self, offset: int) -> "Batch":
        """Return a copy with `offset` added to the number of each game."""
        return self.with_game_numbers(self["game"] + offset)

    def _with_columns(self, **columns: Any) -> "Batch":
        table = self.table
        for name, column in columns.items():
            table = table.set_column(SCHEMA.get_field_index(name), name, column)
        return Batch(table)

    def group_by(self, by: Sequence[str] = ()) -> Iterator[tuple[Rules, tuple[str, ...], "Batch"]]:
        """Group the games by rule set and by the tags `by`. Yield (rules, tag values, games) for each group."""
        keys = self["rules"].astype(np.int64)
        tag_columns = [self.tag(name) for name in by]
        for column in tag_columns:
            tag_codes, _ = arrow.to_strings(column).factorize_rows()
            _, group_codes = np.unique(keys, return_inverse=True)
            keys = group_codes * len(self) + tag_codes
        for first_row, group in self._split_by_key(keys):
            rules = rules_from_bits(int(self["rules"][first_row]))
            yield rules, tuple(column[first_row].as_py() for column in tag_columns), group

    def _split_by_key(self, keys: Array) -> Iterator[tuple[int, "Batch"]]:
        """Yield, for each distinct key, the first row that has it and all the games that have it."""
        if not len(keys):
            return
        if (keys == keys[0]).all():
            yield 0, self
            return
        order = np.argsort(keys, kind="stable")
        table = self.table.take(arrow.from_numbers(order))
        _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        for start, count in zip(starts.tolist(), counts.tolist(), strict=True):
            yield int(order[start]), Batch(table.slice(start, count))


def concatenate_batches(batches: Sequence[Batch]) -> Batch:
    """Return the games of several batches as one. With no batches, the result is an empty batch."""
    if not batches:
        return Batch(SCHEMA.empty_table())
    if len(batches) == 1:
        return batches[0]
    return Batch(pa.concat_tables([batch.table for batch in batches]))


def split_batches(batches: Iterable[Batch], size: int = 2000) -> Iterator[Batch]:
    """Yield the same games in batches of at most `size`, renumbered from 1 throughout.

    An empty batch is passed on, since a writer may need its columns.
    """
    game_count = 0
    for batch in batches:
        for start in range(0, len(batch) or 1, size):
            piece = batch.take(np.arange(start, min(start + size, len(batch))))
            yield piece.with_game_numbers(np.arange(game_count + 1, game_count + 1 + len(piece)))
            game_count += len(piece)


def indexes_by_value(strings: Any) -> Iterator[tuple[str, Array]]:
    """Return each distinct string of an Arrow array, in order of appearance, with the indexes where it occurs."""
    encoded = strings.dictionary_encode()
    codes = encoded.indices.to_numpy()
    group_ends = np.cumsum(np.bincount(codes))
    indexes = np.split(np.argsort(codes, kind="stable"), group_ends[:-1])
    return zip(encoded.dictionary.to_pylist(), indexes, strict=False)
