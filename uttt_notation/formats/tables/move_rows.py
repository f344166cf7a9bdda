"""A table with a move a row."""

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
from ..fields import is_engines_note, is_remark, may_be_figure
from ..source import Source
from .block import Block, TagColumn, changed, pile_of, unguarded
from .movers import Values, is_mover, mover_tags
from .rows import OWN_ID, Header, Row, game_in, square_in

_OF_THE_GAME = ("X", "O", "First", "Result", "Variant", "FEN")
_DERIVED = ("player", "points", "glyphs", "position", "key", "value", "eval")


def rows_with_games(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Row]:
    """A row with no move may still name a game's players or its result."""
    telling = [place for place, role in header.roles if role.tag in ("X", "O", "First", "Result")]
    telling += [*header.moves, *[0] * (header.names[0] == OWN_ID)]
    for row in rows:
        if row.fault or any(map(row.cell, telling)):
            yield row
        else:
            source.ignore(row.text)


def games(header: Header, blocks: Iterable[Block], source: Source) -> Iterator[RawBatch]:
    """The last game of a block may go on in the next, so its rows wait for that."""
    table = _Table(header, source)
    blocks = iter(blocks)
    waiting = next(blocks, None)
    if waiting is None:
        return
    if table.are_mixed(waiting):
        waiting = table.sorted_by_game(waiting, blocks)
    for block in blocks:
        waiting = Block.chained([waiting, block])
        starts = table.starts(waiting)
        if len(starts) > 1:
            yield table.pile(waiting[: starts[-1]], starts[:-1])
        waiting = waiting[starts[-1] : starts[-1] + limits.GAME_TOKENS + 1].detached()
    starts = table.starts(waiting)
    if source.input.damage:  # the last game may be cut short
        waiting, starts = waiting[: starts[-1]], starts[:-1]
    if len(starts):
        yield table.pile(waiting, starts)


class _Table:
    def __init__(self, header: Header, source: Source) -> None:
        self.header, self.source = header, source
        self.game_id, self.number = header.game_id, header.number
        fields = {place: role.field for place, role in header.roles if role.tag not in _OF_THE_GAME}
        self.remarks = [place for place, name in fields.items() if is_remark(name)]
        # Our own table of plies has its figures in its comments, and derives the other columns.
        is_ours = "sent_to_closed" in header.names
        self.may_be_figures = {place for place, name in fields.items() if may_be_figure(name) and not is_ours}
        self.figures = {place for place in self.may_be_figures if is_engines_note(fields[place])}
        self.unread = {place for place, name in fields.items() if is_ours and name in _DERIVED}
        self.seen: set[str] = set()

    def _ids(self, block: Block) -> StringColumn:
        """An empty cell means the same game as above."""
        cells = StringColumn.empty(len(block)) if self.game_id is None else block.columns[self.game_id]
        return cells if cells.sizes.all() else cells[np.maximum.accumulate(np.arange(len(block)) * (cells.sizes > 0))]

    def are_mixed(self, block: Block) -> bool:
        """Whether games stand side by side, as parallel self-play logs them."""
        runs = [name for name, _ in groupby(self._ids(block).tolist())]
        return len(runs) > len(set(runs)) + 1

    def sorted_by_game(self, first: Block, others: Iterator[Block]) -> Block:
        blocks = [first]
        for block in others:
            blocks.append(block)
            if sum(map(len, blocks)) > limits.SEARCH_LINES:
                cause = f"the games' rows are mixed, and over {limits.SEARCH_LINES:,}; sort the table by game"
                raise self.source.error(cause)
        whole = Block.chained(blocks)
        return whole[np.argsort(self._ids(whole).factorize_rows()[0], kind="stable")]

    def starts(self, block: Block) -> Array:
        """The rows where a game starts: with another id or, if there are none, where the numbering starts again."""
        if self.game_id is not None or self.number is None:
            is_new = np.diff(self._ids(block).factorize_rows()[0]) != 0
        else:
            codes, texts = block.columns[self.number].factorize()
            counts = np.array([{"0": 0, "1": 1}.get(text.rstrip(".)"), 2) for text in texts])[codes]
            is_new = (counts[1:] < 2) & (counts[:-1] > counts[1:])
        return np.flatnonzero(np.append(True, is_new))

    def pile(self, block: Block, starts: Array) -> RawBatch:
        header, ends = self.header, np.append(starts, len(block))
        owners = np.repeat(np.arange(len(starts)), np.diff(ends))
        order = self._playing_order(block, starts, owners)

        def located(game: int) -> RawGame:
            places = range(ends[game], ends[game + 1])
            rows = {place: block.row(place) for place in places}
            played = [rows[order[at]] for at in places if any(map(rows[order[at]].cell, header.moves))]
            return game_in(list(rows.values()), header, [], [(row, header.moves[0]) for row in played])

        tags = self._tags(block[order], starts)
        moves = self._items(block)[order].join_groups(ends)
        pile = pile_of(header, moves, np.full(len(starts), Syntax.MOVE_LIST, np.uint8), tags, located)
        doubtful = np.union1d(owners[block.faults.sizes > 0], np.flatnonzero(np.diff(ends) > limits.GAME_TOKENS))
        pile.errors = self._repeats(block, starts)
        pile.errors |= {game: fault for game in doubtful.tolist() if (fault := located(game).error)}
        return pile

    def _repeats(self, block: Block, starts: Array) -> dict[int, GameError]:
        faults = {}
        for game, name in enumerate(self._ids(block)[starts].tolist() if self.game_id is not None else ()):
            if name in self.seen:
                faults[game] = GameError("syntax", f"game {name[:40]} has rows further up too; sort the table by game")
            self.seen.add(name)
        return faults

    def _playing_order(self, block: Block, starts: Array, owners: Array) -> Array:
        """The rows of each game by their numbers, if they all have one."""
        if self.number is None:
            return np.arange(len(block))
        codes, texts = block.columns[self.number].factorize()
        numbers = np.array([int(text) if text.isdecimal() and len(text) <= 6 else -1 for text in texts])[codes]
        is_numbered = np.minimum.reduceat(numbers, starts) >= 0
        return np.argsort(owners * 10**6 + numbers * is_numbered[owners], kind="stable")

    def _items(self, block: Block) -> StringColumn:
        """Each row's move and notes, as listed text."""
        cells = [block.columns[place] for place in self.header.moves]
        codes, texts = StringColumn.join_columns(
            *[part for cell in cells for part in (TERMINATOR, cell)][1:]
        ).factorize()
        words = (self.header.move_text(square_in(text.split(TERMINATOR))) for text in texts)
        moves = StringColumn.from_strings([word.strip() + TERMINATOR if word else "" for word in words])[codes]
        comments = [block.columns[place] for place in self.remarks]
        if self.figures:
            figures = (self._figure(block, place) for place in sorted(self.figures))
            comments.insert(0, StringColumn.join_columns(*figures).strip())
        items = [StringColumn.join_columns(COMMENT, texts, TERMINATOR).where(texts.sizes > 0) for texts in comments]
        return StringColumn.join_columns(moves, *items) if items else moves

    def _figure(self, block: Block, place: int) -> StringColumn:
        cells = unguarded(block.columns[place])
        return StringColumn.join_columns(f"{COMMAND_START}{metric_name(self.header.names[place])} ", cells, "] ").where(
            cells.sizes > 0
        )

    def _tags(self, block: Block, starts: Array) -> list[TagColumn]:
        """A column that is constant in each game is a tag, and one of movers says who started.

        Any other holds a figure, from these games on.
        """
        header, tags, movers = self.header, [], []
        if self.game_id is not None and header.names[self.game_id] != OWN_ID:
            tags.append(("GameID", self._ids(block)[starts]))
        for place, role in header.roles:
            if place in (*self.remarks, *self.figures, *self.unread):
                continue
            values = Values.of(changed(block.columns[place], role), starts)
            is_said = values.are_movers if is_mover(role.field) else np.zeros(len(starts), bool)
            if is_said.any():
                movers.append(values)
            elif place in self.may_be_figures and values.vary.any():
                self.figures.add(place)
                continue
            if (values.vary & ~is_said).any():
                self.source.not_read(role.field)
            tags.append(
                (role.tag, values.last if role.tag == "Result" else values.first.where(~values.vary & ~is_said))
            )
        return mover_tags(movers, {role.tag for _, role in header.roles}) + tags
