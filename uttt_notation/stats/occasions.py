"""Finds in each game the first occasion to follow a piece of advice, and whether the player did.

One occasion a game keeps the observations independent, and keeps a game's length from counting for anything.
All games of a batch advance together, a ply at a time, on 9-bit masks.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..batch import BY_O, DREW_BOARD, NONE, SENT_TO_CLOSED, WON_BOARD, Array, Batch
from ..game.rules import Rules
from ..game.squares import CENTRE, FULL, HAS_LINE, LINE_MASKS
from .ratings import in_playing_order
from .sums import Counts, FieldSum

KINDS = ("centre", "contest", "poisoned", "send", "lines", "threats", "squeeze")
CONTEST_PLY, THREATS_PLY, SQUEEZE_PLY, LAST_PLY = 16, 30, 36, 48

_COUNT = np.array([mask.bit_count() for mask in range(512)], np.int8)
_COMPLETES = np.array(
    [sum(1 << cell for cell in range(9) if HAS_LINE[mask | 1 << cell]) for mask in range(512)], np.uint16
)
# Given the boards that a side can no longer win, those on a line that it could still complete.
_ON_A_LINE = np.array(
    [np.bitwise_or.reduce([0, *(line for line in LINE_MASKS if not line & lost)]) for lost in range(512)], np.uint16
)


@dataclass
class Occasions(FieldSum):
    """Counts by kind, players, whose occasion it was, whether it was followed, the lead in boards, and outcome."""

    counts: Counts

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Occasions":
        usable = np.flatnonzero(batch.from_empty & (batch.outcomes != NONE) & (not rules.recursive))
        games = usable[np.argsort(-batch.plies[usable], kind="stable")]
        seen = _Watch(batch, games, rules).run()
        kinds, places = np.nonzero(seen[:, 0] >= 0)
        side, followed, lead = seen[kinds, :, places].T
        games = games[places]

        names = pa.concat_arrays(in_playing_order(batch)).dictionary_encode()
        starter, second = names.indices.to_numpy().reshape(2, -1)[:, games]
        fields = (kinds, starter, second, side == batch["first"][games], followed, lead + 2, batch.outcomes[games])
        shape = (len(KINDS), len(names.dictionary), len(names.dictionary), 2, 2, 5, 4)
        keys, n = np.unique(np.ravel_multi_index(fields, shape), return_counts=True)
        kind, one, other, starts, did, boards, outcome = np.unravel_index(keys, shape)
        small = {"kind": kind, "starts": starts, "followed": did, "lead": boards - 2, "outcome": outcome}
        players = {"starter": names.dictionary.take(one), "second": names.dictionary.take(other)}
        return cls(Counts(n, **players, **{name: values.astype(np.int8) for name, values in small.items()}))


class _Watch:
    """The games must come longest first, so that those still going are always the first few."""

    def __init__(self, batch: Batch, games: Array, rules: Rules) -> None:
        self.batch, self.games, self.rules = batch, games, rules
        count = len(games)
        self.marks = np.zeros((count, 9, 2), np.uint16)
        self.won, self.threats = np.zeros((2, 2, count), np.uint16)
        self.decided, self.closed = np.zeros((2, count), np.uint16)
        self.squeezed = np.zeros((2, count), bool)
        self.seen = np.full((len(KINDS), 3, count), -1, np.int8)  # side, followed, lead

    def note(self, kind: str, games: Array, side: Array, followed: Array) -> None:
        seen = self.seen[KINDS.index(kind)]
        new = seen[0, games] < 0
        games, side = games[new], side[new]
        lead = _COUNT[self.won[side, games]] - _COUNT[self.won[1 - side, games]]
        seen[:, games] = side, followed[new], np.clip(lead, -2, 2)

    def run(self) -> Array:
        batch = self.batch
        starts, lengths, first = batch.ends[self.games], batch.plies[self.games], batch["first"][self.games]
        free = np.zeros(len(starts), bool)
        for ply in range(1, min(LAST_PLY, lengths.max(initial=0)) + 1):
            at = starts[: np.count_nonzero(lengths >= ply)] + (ply - 1)
            events, squares = batch.events[at], batch.squares[at]
            side, board = events & BY_O, squares // 9
            cell = squares - 9 * board
            if ply > 4:
                self._before(side, board, cell, events, free[: len(at)])
            self._play(side, board, cell, events)
            free = events & SENT_TO_CLOSED > 0
            going = np.count_nonzero(lengths > ply)
            if 8 < ply <= SQUEEZE_PLY:
                self._watch_squeeze(side[:going], cell[:going], free[:going])
            if ply in (CONTEST_PLY, THREATS_PLY, SQUEEZE_PLY):
                self._snapshot(ply, first[:going], side[:going])
        return self.seen

    def _before(self, side: Array, board: Array, cell: Array, events: Array, free: Array) -> None:
        """The occasions that lie in the choice of this move."""
        games = np.flatnonzero(events & WON_BOARD)
        s, b = side[games], board[games]
        first = self.won[0, games] | self.won[1, games] == 0
        self.note("centre", games[first], s[first], b[first] == CENTRE)
        live = _ON_A_LINE[self.decided[games] & ~self.won[s, games]]
        mixed = (FULL & ~self.decided[games] & ~live > 0) & (live > 0)
        self.note("lines", games[mixed], s[mixed], (live >> b & 1)[mixed])

        games = np.flatnonzero(free & (events & SENT_TO_CLOSED == 0))
        s, there = side[games], _COUNT[self.marks[games, cell[games]]]
        rows = np.arange(len(games))
        self.note("send", games, s, there[rows, s] > there[rows, 1 - s])

        count = len(side)
        mine = np.where(side, self.threats[1, :count], self.threats[0, :count])
        games = np.flatnonzero((mine >> board & 1 > 0) & ~free & (self.seen[KINDS.index("poisoned"), 0, :count] < 0))
        s, b = side[games], board[games]
        bit, empty = (1 << b).astype(np.uint16), FULL & ~(self.marks[games, b, 0] | self.marks[games, b, 1])
        winning = _COMPLETES[self.marks[games, b, s]] & empty
        theirs = self.threats[1 - s, games] & ~bit
        shut = self.closed[games] | bit * (not self.rules.open_boards)
        costly = theirs | shut * ((theirs > 0) & (not self.rules.lose_turn))
        choice = (winning & ~costly == 0) & (empty & ~winning > 0)
        self.note("poisoned", games[choice], s[choice], (events[games] & WON_BOARD == 0)[choice])

    def _play(self, side: Array, board: Array, cell: Array, events: Array) -> None:
        count, flat = len(side), self.marks.reshape(-1)
        at = np.arange(0, 18 * count, 18) + 2 * board
        flat[at + side] |= 1 << cell
        x, o, bit = flat[at], flat[at + 1], 1 << board
        games = np.flatnonzero(events & (WON_BOARD | DREW_BOARD))
        self.decided[games] |= bit[games]
        self.won[side[games], games] |= bit[games] * (events[games] & WON_BOARD > 0)
        empty = FULL & ~(x | o)
        self.closed[:count] |= bit * (empty == 0) if self.rules.open_boards else self.decided[:count]
        undecided = bit & ~self.decided[:count]
        for threats, marks in zip(self.threats[:, :count], (x, o), strict=True):
            threats[:] = threats & ~bit | undecided * (_COMPLETES.take(marks) & empty > 0)

    def _watch_squeeze(self, side: Array, cell: Array, free: Array) -> None:
        """Whether every reply now sends the mover to a board that it can win, or lets it choose one."""
        count, flat = len(side), self.marks.reshape(-1)
        at = np.arange(0, 18 * count, 18) + 2 * cell
        mine = np.where(side, self.threats[1, :count], self.threats[0, :count])
        good = mine if self.rules.lose_turn else mine | self.closed[:count]
        games = np.flatnonzero((flat[at] | flat[at + 1] | good == FULL) & (mine > 0) & ~free)
        self.squeezed[side[games], games] = True

    def _snapshot(self, ply: int, first: Array, mover: Array) -> None:
        games = np.arange(len(first))
        if ply == THREATS_PLY:
            self.note("threats", games, mover, _COUNT[self.threats[mover, games]] >= 2)
            return
        by_side = _COUNT[self.marks[games, CENTRE]].T if ply == CONTEST_PLY else self.squeezed.view(np.int8)
        lead = by_side[first, games] - by_side[1 - first, games]
        self.note(
            "contest" if ply == CONTEST_PLY else "squeeze", games[lead != 0], first[lead != 0], lead[lead != 0] > 0
        )
