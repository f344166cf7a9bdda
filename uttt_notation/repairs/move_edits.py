"""Searches for the legal games that a few recording errors could have turned into the moves that were written.

An *edit* undoes one such error: a move that was mistyped, left out, written twice, swapped with the next one, written
with board and cell the wrong way round, or not part of the game at all.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..game.squares import set_bits
from ..game.state import State
from ..notations.moves import Notation

MAX_EDITS = 3
# Stands in for a square where a word is not a move, and after the last move. Real squares are never negative.
_NO_SQUARE = -2
# The probability of each kind of error at one ply, except an extra word. It assumes about one error per game.
_ERROR_PROBABILITY = 1 / 250
# This share of mistyped moves differs from the right move in one character. The rest can be any square.
_NEAR_MISS_SHARE = 0.5
# An extra word is this many times less likely than the other kinds of error...
_EXTRA_WORD_RARITY = 20
# ...and this many times if it is not a move but has a digit, since then it was surely meant as one.
_EXTRA_GARBLED_MOVE_RARITY = 2000


class Edit(NamedTuple):
    """One recording error, undone."""

    kind: str  # mistyped, missing, doubled, swapped, reversed or extra
    written_index: int  # which of the written moves it applies to, counted from 0
    square: int  # the square that was really played there; for a doubled or extra move, the one that is removed


class EditedGame(NamedTuple):
    """A legal game, and the edits that lead to it from the written moves."""

    squares: tuple[int, ...]
    edits: tuple[Edit, ...]
    # The log of the probability that random players play this game and make these errors in writing it down.
    log_likelihood: float
    end: State


# An edit that is possible at some point, with the squares that were really played, the number of written moves that it
# uses up, and its probability. It is a plain tuple because the search makes very many.
_EditOption = tuple[Edit, tuple[int, ...], int, float]


def reversed_square(square: int) -> int:
    """Return the square with its board and cell exchanged."""
    board, cell = divmod(square, 9)
    return 9 * cell + board


class EditSearch:
    """A depth-first search that plays through the written moves and tries an edit at each.

    `written` has the square of each move, which is negative if its word is not a move, and `texts` has those words.
    `effort` is the number of steps that the search may still take.
    """

    def __init__(self, written: list[int], texts: list[str], start: State, notation: Notation, effort: int) -> None:
        self.effort = effort
        self._written = written
        self._texts = texts
        self._start = start
        self._notation = notation
        self._lower_bounds = [self._compute_lower_bounds(edits) for edits in range(MAX_EDITS + 1)]

    @property
    def ran_out_of_budget(self) -> bool:
        """Whether the effort ran out, so that some games may have been missed."""
        return self.effort <= 0

    def candidates(self, edit_count: int) -> Iterator[EditedGame]:
        """Yield every legal game that is exactly this many edits away from the written moves."""
        return self._search(0, self._start, edit_count, (), (), 0.0)

    def _compute_lower_bounds(self, max_edits: int) -> list[int]:
        """Return, for each written move, how many edits at least are needed from there on. This prunes the search.

        Two things need an edit:

        - A square that is written twice, or a word that is not a move.
        - A move outside the board that the player was sent to, if that board was still open. It must have been open if
          it is played in later more often than `max_edits` could explain. One edit, such as a swap, can mend
          up to three such moves in a row.
        """
        written = self._written
        squares_per_outer_board = 9 ** (self._notation.levels - 1)
        # Under free-anywhere, a board that gives a free choice still takes marks, so later moves prove nothing.
        can_find_breaks = not self._start.rules.free_anywhere
        edits_for_breaks = [0] * (len(written) + 4)
        edits_for_repeats = [0] * (len(written) + 4)
        later_moves_by_board: Counter[int] = Counter()
        later_squares: set[int] = set()
        for index in reversed(range(len(written))):
            square = written[index]
            next_square = written[index + 1] if index + 1 < len(written) else _NO_SQUARE
            target = square % squares_per_outer_board
            leaves_target = square >= 0 and next_square >= 0 and next_square // 9 != target
            edits_for_breaks[index] = edits_for_breaks[index + 1]
            if can_find_breaks and leaves_target and later_moves_by_board[target] > max(max_edits, 1):
                edits_for_breaks[index] = max(edits_for_breaks[index], 1 + edits_for_breaks[index + 3])
            edits_for_repeats[index] = edits_for_repeats[index + 1] + (square in later_squares or square < 0)
            later_squares.add(square)
            if next_square >= 0:
                later_moves_by_board[next_square // 9] += 1
        return [max(pair) for pair in zip(edits_for_breaks, edits_for_repeats, strict=True)]

    def _search(
        self,
        index: int,
        state: State,
        edits_left: int,
        played: tuple[int, ...],
        edits: tuple[Edit, ...],
        log_likelihood: float,
    ) -> Iterator[EditedGame]:
        """Continue from written move `index`, after the squares `played`, and use exactly `edits_left` more edits."""
        written = self._written
        lower_bounds = self._lower_bounds[edits_left]
        while self.effort > 0 and lower_bounds[index] <= edits_left:
            self.effort -= 1
            legal = state.legal_mask()
            log_move_probability = -math.log(legal.bit_count() or 1)

            # Try each edit here.
            options = self._edit_options(index, state, legal, edits_left) if edits_left else ()
            for edit, squares, moves_used, probability in options:
                self.effort -= 1
                after = state
                total = log_likelihood + math.log(probability)
                for square in squares:
                    total += log_move_probability if after is state else -math.log(after.legal_mask().bit_count())
                    after = after.play(square)
                next_index = index + moves_used
                next_square = written[next_index] if next_index < len(written) else None
                # After the last edit, the next written move has to be legal. Checking that here saves a call.
                if edits_left > 1 or next_square is None or (next_square >= 0 and not after.move_error(next_square)):
                    yield from self._search(next_index, after, edits_left - 1, played + squares, (*edits, edit), total)

            # Then make no edit here, and play the move as it was written.
            if index == len(written):
                if not edits_left:
                    yield EditedGame(played, edits, log_likelihood, state)
                return
            square = written[index]
            if square < 0 or not (legal >> square) & 1:
                return
            state = state.play(square)
            played = (*played, square)
            log_likelihood += log_move_probability
            index += 1

    def _edit_options(self, index: int, state: State, legal: int, edits_left: int) -> Iterator[_EditOption]:
        """Yield each edit that can be made at written move `index` and still leaves enough edits for the rest."""
        written = self._written
        lower_bounds = self._lower_bounds[edits_left - 1]
        if lower_bounds[index] < edits_left:
            for square in set_bits(legal):
                yield Edit("missing", index, square), (square,), 0, _ERROR_PROBABILITY
        if index == len(written):
            return

        square = written[index]
        if lower_bounds[index + 1] < edits_left:
            kind, probability = self._removal(index, state)
            yield Edit(kind, index, square), (), 1, probability
            for intended in set_bits(legal):
                if intended != square:
                    is_reversed = self._notation.levels == 2 and square == reversed_square(intended)
                    probability = _ERROR_PROBABILITY * (is_reversed + self._typo_probability(index, intended))
                    yield Edit("reversed" if is_reversed else "mistyped", index, intended), (intended,), 1, probability

        next_square = written[index + 1] if index + 1 < len(written) else _NO_SQUARE
        can_swap = square >= 0 and next_square >= 0 and lower_bounds[index + 2] < edits_left
        if can_swap and (legal >> next_square) & 1 and not state.play(next_square).move_error(square):
            yield Edit("swapped", index, next_square), (next_square, square), 2, _ERROR_PROBABILITY

    def _removal(self, index: int, state: State) -> tuple[str, float]:
        """Return the kind and the probability of the error, supposing that written move `index` was never played."""
        square = self._written[index]
        if index and square >= 0 and square == self._written[index - 1]:
            return "doubled", _ERROR_PROBABILITY
        if square < 0 and any(map(str.isdigit, self._texts[index])):
            return "extra", _ERROR_PROBABILITY / _EXTRA_GARBLED_MOVE_RARITY
        if square < 0 or state.result:
            return "extra", _ERROR_PROBABILITY / _EXTRA_WORD_RARITY
        # The player changed their mind and did not cross the move out. It could have been any square.
        return "extra", _ERROR_PROBABILITY / _EXTRA_WORD_RARITY / 9**self._notation.levels

    def _typo_probability(self, index: int, intended: int) -> float:
        """Return how likely somebody who mistypes the square `intended` is to produce written move `index`."""
        square = self._written[index]
        typed = (self._notation.square_names[square] if square >= 0 else self._texts[index]).lower()
        correct = self._notation.square_names[intended].lower()
        is_near_miss = len(typed) == len(correct) and sum(map(str.__ne__, typed, correct)) == 1
        levels = self._notation.levels
        other_squares = 9**levels - 1
        near_misses = 8 * levels
        return float((1 - _NEAR_MISS_SHARE) / other_squares + is_near_miss * _NEAR_MISS_SHARE / near_misses)
