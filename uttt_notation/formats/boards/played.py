"""A game that is gathered from its boards. A first board with marks is a start position."""

from collections.abc import Sequence
from itertools import pairwise

from ...game.rules import STANDARD, Rules
from ...game.squares import set_bits
from ...game.state import ANYWHERE, SIDES, O, State, X, first_square_node
from ...notations.moves import NOTATIONS
from ...notations.positions import to_ufen
from ...records.move_list import make_move_list
from ...records.raw_games import GameError, Location, RawGame, RawTag, known_locations
from .signs import Marks


class Played:
    """`marks` are those of the last board. `target` is for a start position, if the source shows it."""

    def __init__(self, start: Marks, line: int | None) -> None:
        self.line, self.target = line, ANYWHERE
        self.fault: GameError | None = None
        self._has_own_sides = True
        self._moves: list[tuple[int, int, int | None]] = []  # a square, its side and its line
        is_first_move = (start[X] | start[O]).bit_count() == 1
        self._start = self.marks = (0, 0) if is_first_move else start
        self.takes(start, line)

    @property
    def turn(self) -> int:
        return 1 - self._moves[-1][1] if self._moves else int(self.marks[X].bit_count() > self.marks[O].bit_count())

    def refuse(self, cause: str, line: int | None) -> None:
        self.fault = self.fault or GameError("syntax", cause, line)

    def add(self, square: int, side: int, line: int | None) -> None:
        self._moves.append((square, side, line))
        x, o = self.marks
        self.marks = (x, o | 1 << square) if side else (x | 1 << square, o)

    def takes(self, marks: Marks, line: int | None) -> bool:
        """Whether a board repeats the last, or has one more mark of either side or of both."""
        new = [now ^ before for now, before in zip(marks, self.marks, strict=True)]
        if (new[X] | new[O]) & (self.marks[X] | self.marks[O]) or max(added.bit_count() for added in new) > 1:
            return False
        for side in (self.turn, 1 - self.turn):
            for square in set_bits(new[side]):
                self.add(square, side, line)
        return True

    def takes_exchanged(self, marks: Marks, line: int | None) -> bool:
        """Training data may show each board as the side to move sees it. Whoever started is then X."""
        if not self.takes(marks[::-1], line):
            return False
        self._has_own_sides = False
        return True

    def moves(self, notation: str = "grid") -> list[str]:
        return [NOTATIONS[notation].square_names[square] for square, _, _ in self._moves]

    def written(self, rules: Rules, notation: str = "grid", tags: Sequence[RawTag] = ()) -> RawGame:
        game = RawGame(moves=make_move_list(self.moves(notation)), line=self.line, notations=(notation,))
        game.locations = known_locations([Location(line) for _, _, line in self._moves])
        game.error = self.fault or self._out_of_turn(rules)
        return game.add_tags(self._start_tag(), *tags)

    def _start_tag(self) -> RawTag:
        turn = self._moves[0][1] if self._moves else self.turn
        x, o = (marks << first_square_node(STANDARD) for marks in self._start)
        if not x | o:
            return RawTag("First", SIDES[turn if self._has_own_sides else X], Location(self.line))
        ranks, side, target, *_ = to_ufen(State(STANDARD, turn, self.target, x, o)).split()
        return RawTag("FEN", f"{ranks} {side} {target}", Location(self.line))

    def _out_of_turn(self, rules: Rules) -> GameError | None:
        """The moves alone would not show it."""
        for (_, earlier, _), (_, side, line) in pairwise(self._moves):
            if side == earlier and not rules.lose_turn:
                cause = f"{SIDES[side]} has made two marks in a row, as only lose-turn allows"
                return GameError("bad-position", cause, line)
        return None
