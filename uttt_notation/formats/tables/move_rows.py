"""A table with a move a row."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from ...basics import limits
from ...basics.text import folded
from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.texts import Texts
from ...notations.moves import is_some_move
from ...records.listed import END
from ...records.written import Fault, Pile, Written
from ...referee.tag_names import loose_name
from ..fields import SIDE_NAMES, note_command, note_item
from ..source import Source
from .block import Block, TagColumn, pile_of
from .rows import ID_NAMES, NUMBER_NAMES, Header, Row, game_in, move_text, whole_number


def rows_with_games(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Row]:
    for row in rows:
        if row.fault or row.cell(header.moves[0]) or row.cell(header.moves[-1]):
            yield row
        else:
            source.ignore(row.text)


def games(header: Header, blocks: Iterable[Block], source: Source) -> Iterator[Pile]:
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
        self.game_id, self.number = header.place(ID_NAMES), header.place(NUMBER_NAMES)
        self.notes = {
            place: note for place, name in enumerate(header.names) if (note := note_command(name)) is not None
        }
        self.seen: set[str] = set()

    def _ids(self, block: Block) -> Texts:
        """An empty cell means the same game as above."""
        cells = Texts.empty(len(block)) if self.game_id is None else block.columns[self.game_id]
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
        return whole[np.argsort(self._ids(whole).codes()[0], kind="stable")]

    def starts(self, block: Block) -> Array:
        """The rows where a game starts: with another id or, if there are none, where the numbering starts again."""
        if self.game_id is not None or self.number is None:
            is_new = np.diff(self._ids(block).codes()[0]) != 0
        else:
            codes, texts = block.columns[self.number].distinct()
            counts = np.array([{"0": 0, "1": 1}.get(text.rstrip(".)"), 2) for text in texts])[codes]
            is_new = (counts[1:] < 2) & (counts[:-1] > counts[1:])
        return np.flatnonzero(np.append(True, is_new))

    def pile(self, block: Block, starts: Array) -> Pile:
        header, ends = self.header, np.append(starts, len(block))
        owners = np.repeat(np.arange(len(starts)), np.diff(ends))
        order = self._playing_order(block, starts, owners)

        def located(game: int) -> Written:
            places = range(ends[game], ends[game + 1])
            rows = {place: block.row(place) for place in places}
            return game_in(list(rows.values()), header, [], [(rows[order[at]], header.moves[0]) for at in places])

        moves = self._items(block)[order].grouped(ends)
        tags = [
            tag
            for place, name in enumerate(header.names)
            if name and place not in (*header.moves, *self.notes, self.number)
            for tag in self._tags("GameID" if place == self.game_id else name, block.columns[place][order], starts)
        ]
        pile = pile_of(header, moves, np.full(len(starts), Syntax.LISTED, np.uint8), tags, located)
        doubtful = np.union1d(owners[block.faults.sizes > 0], np.flatnonzero(np.diff(ends) > limits.GAME_TOKENS))
        pile.faults = self._repeats(block, starts)
        pile.faults |= {game: fault for game in doubtful.tolist() if (fault := located(game).fault)}
        return pile

    def _repeats(self, block: Block, starts: Array) -> dict[int, Fault]:
        faults = {}
        for game, name in enumerate(self._ids(block)[starts].tolist() if self.game_id is not None else ()):
            if name in self.seen:
                faults[game] = Fault("syntax", f"game {name[:40]} has rows further up too; sort the table by game")
            self.seen.add(name)
        return faults

    def _playing_order(self, block: Block, starts: Array, owners: Array) -> Array:
        """The rows of each game by their numbers, if they all have one."""
        if self.number is None:
            return np.arange(len(block))
        codes, texts = block.columns[self.number].distinct()
        numbers = np.array([int(text) if text.isdecimal() and len(text) <= 6 else -1 for text in texts])[codes]
        is_numbered = np.minimum.reduceat(numbers, starts) >= 0
        return np.argsort(owners * 10**6 + numbers * is_numbered[owners], kind="stable")

    def _items(self, block: Block) -> Texts:
        """Each row's move and notes, as listed text."""
        cells = [block.columns[place] for place in self.header.moves]
        is_pair = len(cells) == 2
        codes, texts = (Texts.joined(cells[0], END, cells[1]) if is_pair else cells[0]).distinct()
        items = [Texts.of([word + END for word in map(_square if is_pair else move_text, texts)])[codes]]
        for place, command in self.notes.items():
            before, after = note_item(command, "\n").split("\n")
            notes = block.columns[place]
            items.append(Texts.joined(before, notes, after + END).only(notes.sizes > 0))
        return Texts.joined(*items) if self.notes else items[0]

    def _tags(self, heading: str, cells: Texts, starts: Array) -> list[TagColumn]:
        """A column that is constant in a game is a tag, and one of sides says who started."""
        codes, firsts = cells.codes()
        values, is_filled = cells[firsts], cells.sizes > 0
        lowest = np.minimum.reduceat(np.where(is_filled, codes, len(firsts)), starts)
        highest = np.maximum.reduceat(np.where(is_filled, codes, -1), starts)
        are_sides = np.zeros(len(starts), bool)
        if folded(heading) in SIDE_NAMES:
            is_side = np.array([value.upper() in ("X", "O", "") for value in values.tolist()])
            are_sides = np.logical_and.reduceat(is_side[codes], starts)
        if ((lowest < highest) & ~are_sides).any():
            self.source.not_read(heading)
        constant = values[highest].only((lowest == highest) & ~are_sides)
        return [("First", cells[starts].only(are_sides)), (loose_name(heading), constant)]


def _square(cells: str) -> str:
    """One word from the two cells that give a square."""
    parts = list(map(whole_number, cells.split(END)))
    spellings = [joiner.join(parts) for joiner in (",", "", "/")]
    return spellings[0] if parts[0].isdigit() else next(filter(is_some_move, spellings), spellings[0])
