"""Finds the ways in which a few slips of the pen could have turned a legal game into what was written."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..game.squares import set_bits
from ..game.state import State
from ..notations.moves import Notation

MOST_SLIPS = 3
UNKNOWN = -2  # a word that is no move

# The chance of each kind of slip at one ply: about one slip in a game, the five kinds equally.
_KIND = 1 / 250
# This share of wrong moves differs from the right one in a single character; the rest are anywhere.
_NEAR_MISS = 0.5


class Edit(NamedTuple):
    """One slip undone. `place` counts written moves from 0; `square` is what was really played there."""

    kind: str  # mistyped, missing, doubled, swapped, reversed or extra
    place: int
    square: int


class EditedGame(NamedTuple):
    """A legal game, the slips that give the written one, and the log of how likely both are."""

    squares: tuple[int, ...]
    edits: tuple[Edit, ...]
    weight: float
    end: State


def reversed_square(square: int) -> int:
    return 9 * (square % 9) + square // 9


class EditSearch:
    """Depth-first over the written moves. `effort` bounds the steps taken; `exhausted` says that it ran out."""

    def __init__(self, written: list[int], texts: list[str], start: State, notation: Notation, effort: int) -> None:
        self.written, self.texts, self.start, self.notation = written, texts, start, notation
        self.effort = effort
        self.needed = [self._slips_needed(slips) for slips in range(MOST_SLIPS + 1)]

    @property
    def exhausted(self) -> bool:
        return self.effort <= 0

    def _slips_needed(self, slips: int) -> list[int]:
        """For each place, a lower bound on the edits needed from there on, if at most `slips` may be made.

        A move outside the board it was sent to is fine only if that board was closed. If the board is played in
        later more often than edits could explain, it was open, and an edit must be near. One edit mends at most
        three such breaks in a row. Each repeated square or unreadable word needs an edit as well.
        """
        written, per_board = self.written, 9 ** (self.notation.levels - 1)
        breaks, repeats = [0] * (len(written) + 4), [0] * (len(written) + 4)
        later: Counter[int] = Counter()
        seen: set[int] = set()
        for place in reversed(range(len(written))):
            square, following = written[place], written[place + 1] if place + 1 < len(written) else UNKNOWN
            sent = square % per_board
            broken = square >= 0 and following >= 0 and following // 9 != sent and later[sent] > max(slips, 1)
            broken &= not self.start.rules.free_anywhere  # there a board that gives a free choice takes marks
            breaks[place] = max(breaks[place + 1], broken + breaks[place + 3] if broken else 0)
            repeats[place] = repeats[place + 1] + (square in seen or square < 0)
            seen.add(square)
            later[following // 9] += following >= 0
        return [max(pair) for pair in zip(breaks, repeats, strict=True)]

    def candidates(self, slips: int) -> Iterator[EditedGame]:
        """Every legal game that is exactly this many slips from the written one."""
        return self._from(0, self.start, slips, (), (), 0.0)

    def _from(
        self, place: int, state: State, left: int, played: tuple[int, ...], edits: tuple[Edit, ...], weight: float
    ) -> Iterator[EditedGame]:
        written, needed = self.written, self.needed[left]
        while self.effort > 0 and needed[place] <= left:
            self.effort -= 1
            legal = state.legal_mask()
            choice = -math.log(legal.bit_count() or 1)
            if left:
                for edit, squares, used, chance in self._edits(place, state, legal, played, left):
                    after, more = state, weight + math.log(chance)
                    for square in squares:
                        more += choice if after is state else -math.log(after.legal_mask().bit_count())
                        after = after.play(square)
                    self.effort -= 1
                    ahead = written[place + used] if place + used < len(written) else None
                    if left > 1 or ahead is None or (ahead >= 0 and not after.move_error(ahead)):
                        yield from self._from(place + used, after, left - 1, played + squares, (*edits, edit), more)
            if place == len(written):
                if not left:
                    yield EditedGame(played, edits, weight, state)
                return
            square = written[place]
            if square < 0 or not legal >> square & 1:
                return
            state, played, weight, place = state.play(square), (*played, square), weight + choice, place + 1

    def _edits(
        self, place: int, state: State, legal: int, played: tuple[int, ...], left: int
    ) -> Iterator[tuple[Edit, tuple[int, ...], int, float]]:
        """Each slip that can be undone here: the squares really played, the written moves used, and its chance."""
        written, needed = self.written, self.needed[left - 1]
        if needed[place] < left:
            for square in set_bits(legal):
                yield Edit("missing", place, square), (square,), 0, _KIND
        if place == len(written):
            return
        square = written[place]
        if needed[place + 1] < left:
            if place and square == written[place - 1] and square >= 0:
                yield Edit("doubled", place, square), (), 1, _KIND
            elif square < 0 or state.result:
                # A word with a digit in it was meant as a move.
                stray = square >= 0 or not any(map(str.isdigit, self.texts[place]))
                yield Edit("extra", place, square), (), 1, _KIND / (20 if stray else 2000)
            else:  # a move that was thought better of, and not crossed out
                yield Edit("extra", place, square), (), 1, _KIND / 20 / 9**self.notation.levels
            for meant in set_bits(legal):
                if meant != square:
                    turned = self.notation.levels == 2 and square == reversed_square(meant)
                    chance = _KIND * (turned + self._typo_chance(place, meant))
                    yield Edit("reversed" if turned else "mistyped", place, meant), (meant,), 1, chance
        following = written[place + 1] if place + 1 < len(written) else UNKNOWN
        can_swap = square >= 0 and following >= 0 and needed[place + 2] < left and legal >> following & 1
        if can_swap and not state.play(following).move_error(square):
            yield Edit("swapped", place, following), (following, square), 2, _KIND

    def _typo_chance(self, place: int, meant: int) -> float:
        square = self.written[place]
        typed = (self.notation.square_names[square] if square >= 0 else self.texts[place]).lower()
        right = self.notation.square_names[meant].lower()
        near = len(typed) == len(right) and sum(map(str.__ne__, typed, right)) == 1
        levels = self.notation.levels
        return float((1 - _NEAR_MISS) / (9**levels - 1) + near * _NEAR_MISS / (8 * levels))
