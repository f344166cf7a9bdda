"""Reads the games of a table that has one move per row.

A column that is constant within each game becomes a tag. A column that changes becomes a metric of each move, or
shows who made the move.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from ...basics import limits
from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.metrics import COMMAND_START, metric_name
from ...records.move_list import COMMENT, TERMINATOR
from ...records.raw_games import GameError, RawBatch, RawGame
from ..field_names import is_comment_field, is_eval_or_clock_field, may_be_metric_field
from ..source import Source
from .column_plan import ColumnPlan
from .mover_columns import ValuesByGame, is_mover_heading, tags_from_movers
from .row_block import RowBlock, TagColumn, columns_to_raw_batch, unguard_formulas
from .rows import INTERNAL_GAME_ID, Row, join_coordinates, rows_to_game

# A column that gives one of these tags is never a comment or a metric.
_GAME_LEVEL_TAGS = ("X", "O", "First", "Result", "Variant", "FEN")
# The columns of our own `plies` format that follow from the others, and so are not read.
_DERIVED_COLUMNS = ("player", "points", "glyphs", "position", "key", "value", "eval")
_MAX_NUMBER_DIGITS = 6


def filter_rows(rows: Iterable[Row], plan: ColumnPlan, source: Source) -> Iterator[Row]:
    """Yield the rows that have a move, or that name a game's players, starter or result."""
    columns = [column for column, field_tag in plan.tag_columns if field_tag.tag in ("X", "O", "First", "Result")]
    columns += plan.move_columns
    if plan.headings[0] == INTERNAL_GAME_ID:
        columns.append(0)
    for row in rows:
        if row.error or any(map(row.cell, columns)):
            yield row
        else:
            source.note_ignored_text(row.text)


def read_games(plan: ColumnPlan, blocks: Iterable[RowBlock], source: Source) -> Iterator[RawBatch]:
    """Yield the games. The last game of each block is held back, because it may continue in the next block."""
    reader = _MoveRowReader(plan, source)
    blocks = iter(blocks)
    pending = next(blocks, None)
    if pending is None:
        return
    if reader.are_games_interleaved(pending):
        pending = reader.sort_by_game(pending, blocks)
    for block in blocks:
        pending = RowBlock.concatenate([pending, block])
        starts = reader.game_starts(pending)
        last_start = starts[-1]
        if len(starts) > 1:
            yield reader.to_raw_batch(pending[:last_start], starts[:-1])
        # One row over the limit is enough to refuse a game, so any further rows are dropped.
        pending = pending[last_start : last_start + limits.GAME_TOKENS + 1].copy()
    starts = reader.game_starts(pending)
    if source.input.damage:  # the last game may have been cut short
        pending = pending[: starts[-1]]
        starts = starts[:-1]
    if len(starts):
        yield reader.to_raw_batch(pending, starts)


class _MoveRowReader:
    """Converts blocks of one table. In its methods, `starts` is the index of the first row of each game."""

    def __init__(self, plan: ColumnPlan, source: Source) -> None:
        self._plan = plan
        self._source = source
        names = {column: field for column, (field, tag, _) in plan.tag_columns if tag not in _GAME_LEVEL_TAGS}
        # Our own `plies` format already has the metrics in its comments.
        is_own_format = "sent_to_closed" in plan.headings
        self._comment_columns = [column for column, name in names.items() if is_comment_field(name)]
        self._skipped_columns = {column for column, name in names.items() if is_own_format and name in _DERIVED_COLUMNS}
        self._possible_metric_columns = {
            column for column, name in names.items() if may_be_metric_field(name) and not is_own_format
        }
        # More columns are added to this set when they turn out to change within a game.
        self._metric_columns = {
            column for column in self._possible_metric_columns if is_eval_or_clock_field(names[column])
        }
        self._seen_ids: set[str] = set()

    def are_games_interleaved(self, block: RowBlock) -> bool:
        """Return whether the rows of different games alternate, as they do in a log of parallel self-play."""
        id_of_each_run = [game_id for game_id, _ in groupby(self._game_ids(block).tolist())]
        return len(id_of_each_run) > len(set(id_of_each_run)) + 1

    def sort_by_game(self, first_block: RowBlock, other_blocks: Iterator[RowBlock]) -> RowBlock:
        """Read the whole table and group its rows by game. Raises ReadError if it is too long for that."""
        blocks = [first_block]
        for block in other_blocks:
            blocks.append(block)
            if sum(map(len, blocks)) > limits.SEARCH_LINES:
                raise self._source.error(
                    f"the rows of different games are mixed, and there are over {limits.SEARCH_LINES:,} of them. "
                    "Please sort the table by game"
                )
        table = RowBlock.concatenate(blocks)
        id_codes, _ = self._game_ids(table).factorize_rows()
        return table[np.argsort(id_codes, kind="stable")]

    def game_starts(self, block: RowBlock) -> Array:
        """A game starts where the id changes or, if there are no ids, where the numbering drops to 0 or 1."""
        plan = self._plan
        if plan.game_id_column is not None or plan.move_number_column is None:
            id_codes, _ = self._game_ids(block).factorize_rows()
            starts_game = np.diff(id_codes) != 0
        else:
            codes, texts = block.columns[plan.move_number_column].factorize()
            capped_numbers = np.array([{"0": 0, "1": 1}.get(text.rstrip(".)"), 2) for text in texts])[codes]
            starts_game = capped_numbers[1:] < capped_numbers[:-1]
        return np.flatnonzero(np.append(True, starts_game))

    def to_raw_batch(self, block: RowBlock, starts: Array) -> RawBatch:
        plan = self._plan
        offsets = np.append(starts, len(block))
        row_counts = np.diff(offsets)
        game_of_row = np.repeat(np.arange(len(starts)), row_counts)
        play_order = self._play_order(block, starts, game_of_row)

        def make_empty_game(game: int) -> RawGame:
            indexes = range(offsets[game], offsets[game + 1])
            rows = {index: block.row(index) for index in indexes}
            in_play_order = (rows[play_order[index]] for index in indexes)
            move_cells = [(row, plan.move_columns[0]) for row in in_play_order if any(map(row.cell, plan.move_columns))]
            return rows_to_game(list(rows.values()), plan.notations, [], move_cells)

        tags = self._read_tags(block[play_order], starts)  # this comes first, because it finds the metric columns
        moves = self._move_items(block)[play_order].join_groups(offsets)
        syntaxes = np.full(len(starts), Syntax.MOVE_LIST, np.uint8)
        raw_batch = columns_to_raw_batch(moves, syntaxes, tags, plan.notations, make_empty_game)
        faulty_games = np.union1d(game_of_row[block.errors.sizes > 0], np.flatnonzero(row_counts > limits.GAME_TOKENS))
        raw_batch.errors = self._repeated_id_errors(block, starts)
        raw_batch.errors |= {game: error for game in faulty_games.tolist() if (error := make_empty_game(game).error)}
        return raw_batch

    def _game_ids(self, block: RowBlock) -> StringColumn:
        """Return the id of each row's game. An empty cell means the same game as in the row above."""
        column = self._plan.game_id_column
        cells = StringColumn.empty(len(block)) if column is None else block.columns[column]
        if cells.sizes.all():
            return cells
        last_filled_row = np.maximum.accumulate(np.arange(len(block)) * (cells.sizes > 0))
        return cells[last_filled_row]

    def _repeated_id_errors(self, block: RowBlock, starts: Array) -> dict[int, GameError]:
        if self._plan.game_id_column is None:
            return {}
        errors = {}
        for game, game_id in enumerate(self._game_ids(block)[starts].tolist()):
            if game_id in self._seen_ids:
                message = f"game {game_id[:40]} also has rows further up. Please sort the table by game"
                errors[game] = GameError("syntax", message)
            self._seen_ids.add(game_id)
        return errors

    def _play_order(self, block: RowBlock, starts: Array, game_of_row: Array) -> Array:
        """Return the row indexes with each game sorted by move number, if all its rows have one."""
        if self._plan.move_number_column is None:
            return np.arange(len(block))
        codes, texts = block.columns[self._plan.move_number_column].factorize()
        distinct_numbers = [int(text) if text.isdecimal() and len(text) <= _MAX_NUMBER_DIGITS else -1 for text in texts]
        numbers = np.array(distinct_numbers)[codes]
        is_fully_numbered = np.minimum.reduceat(numbers, starts) >= 0
        sort_keys = game_of_row * 10**_MAX_NUMBER_DIGITS + numbers * is_fully_numbered[game_of_row]
        return np.argsort(sort_keys, kind="stable")

    def _move_items(self, block: RowBlock) -> StringColumn:
        """Return each row's move and comments as items of a move list."""
        # The cells of a move are joined, so that each distinct move is cleaned only once.
        separated_cells = [part for column in self._plan.move_columns for part in (TERMINATOR, block.columns[column])]
        codes, texts = StringColumn.join_columns(*separated_cells[1:]).factorize()
        distinct_moves = (self._plan.move_text(join_coordinates(text.split(TERMINATOR))) for text in texts)
        moves = StringColumn.from_strings([move.strip() + TERMINATOR if move else "" for move in distinct_moves])[codes]

        comments = [block.columns[column] for column in self._comment_columns]
        if self._metric_columns:
            commands = (self._metric_commands(block, column) for column in sorted(self._metric_columns))
            comments.insert(0, StringColumn.join_columns(*commands).strip())
        items = [StringColumn.join_columns(COMMENT, cells, TERMINATOR).where(cells.sizes > 0) for cells in comments]
        return StringColumn.join_columns(moves, *items) if items else moves

    def _metric_commands(self, block: RowBlock, column: int) -> StringColumn:
        """Return a text such as "[%depth 9] " for each filled cell of a column."""
        cells = unguard_formulas(block.columns[column])
        prefix = f"{COMMAND_START}{metric_name(self._plan.headings[column])} "
        return StringColumn.join_columns(prefix, cells, "] ").where(cells.sizes > 0)

    def _read_tags(self, block: RowBlock, starts: Array) -> list[TagColumn]:
        """Return the tags of the games. A column that changes within a game becomes a metric from this block on."""
        plan = self._plan
        tags = []
        mover_columns = []
        if plan.game_id_column is not None and plan.headings[plan.game_id_column] != INTERNAL_GAME_ID:
            tags.append(("GameID", self._game_ids(block)[starts]))
        for column, field_tag in plan.tag_columns:
            if column in (*self._comment_columns, *self._metric_columns, *self._skipped_columns):
                continue
            values = ValuesByGame.from_cells(block.tag_values(column, field_tag), starts)
            names_movers = values.may_be_movers if is_mover_heading(field_tag.field) else np.zeros(len(starts), bool)
            if names_movers.any():
                mover_columns.append(values)
            elif column in self._possible_metric_columns and values.changes.any():
                self._metric_columns.add(column)
                continue
            if (values.changes & ~names_movers).any():
                self._source.note_unread_field(field_tag.field)
            if field_tag.tag == "Result":
                tags.append(("Result", values.last))
            else:
                tags.append((field_tag.tag, values.first.where(~values.changes & ~names_movers)))
        return tags_from_movers(mover_columns, {field_tag.tag for _, field_tag in plan.tag_columns}) + tags
