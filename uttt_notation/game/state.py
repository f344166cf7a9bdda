"""One immutable position, for every rule set. It serves whatever steps through a game; verdicts are the kernel's.

The whole game, its boards and their parts are the nodes of a tree. The game is node 0 and the parts of node n are
9n+1 to 9n+9, so the boards are 1-9 and the squares start at 10 (at 91 in the recursive game). A set of nodes is
the bits of one integer, and the same few lines decide a node at any level.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..basics.errors import UtttError
from .rules import Rules
from .squares import ALL_NINE, CENTRE, CORNERS, HAS_LINE, LINE_MASKS, set_bits, square_path, symmetries

X, O = 0, 1  # noqa: E741 - the player's name
SIDES = ("X", "O")
NO_RESULT, X_WINS, O_WINS, DRAW = range(4)
RESULTS = ("*", "1-0", "0-1", "1/2-1/2")
ANYWHERE = 0


def win_for(side: int) -> int:
    """The result in which this side wins."""
    return O_WINS if side == O else X_WINS


def first_square_node(rules: Rules) -> int:
    return 91 if rules.recursive else 10


def node_path(node: int) -> tuple[int, ...]:
    """The board, or board and tiny board, that a node is. Empty for the whole game."""
    return (*node_path((node - 1) // 9), (node - 1) % 9) if node else ()


def node_at(parts: Iterable[int]) -> int:
    """The inverse of `node_path`."""
    node = 0
    for part in parts:
        node = 9 * node + 1 + part
    return node


def child_mask(nodes: int, node: int) -> int:
    """Which of the nine parts of `node` are in the set `nodes`."""
    return nodes >> 9 * node + 1 & ALL_NINE


class State(NamedTuple):
    """A position. `x`, `o`, `decided` and `closed` are sets of nodes; `target` is where the next mark must go."""

    rules: Rules
    turn: int = X
    target: int = ANYWHERE
    x: int = 0
    o: int = 0
    decided: int = 0
    closed: int = 0
    result: int = NO_RESULT
    turn_was_lost: bool = False

    def play(self, square: int) -> "State":
        """The position after a mark on `square`, with any lost turn taken. Does not check the move: see `fault`."""
        rules, turn, _, x, o, decided, closed, result, _ = self
        node = square + (91 if rules.recursive else 10)
        bit = 1 << node
        mine = (o if turn else x) | bit
        decided |= bit
        closed |= bit
        while node := (node - 1) // 9:
            bit, shift = 1 << node, 9 * node + 1
            if not decided & bit:
                if HAS_LINE[mine >> shift & ALL_NINE]:
                    mine |= bit
                    decided |= bit
                elif decided >> shift & ALL_NINE == ALL_NINE:
                    decided |= bit
            if closed >> shift & ALL_NINE == ALL_NINE if rules.won_boards_take_marks else decided & bit:
                closed |= bit
        x, o = (x, mine) if turn else (mine, o)
        if (decided ^ self.decided | closed ^ self.closed) >> 1 & ALL_NINE:
            result = _result(rules, child_mask(x, 0), child_mask(o, 0), child_mask(decided, 0), child_mask(closed, 0))

        sent = target = 10 + square % 81 if rules.recursive else 1 + square % 9
        board = (sent - 1) // 9
        if closed >> board & 1:
            target = ANYWHERE
        elif (decided if rules.free_anywhere else closed) >> sent & 1:
            target = board
        if target != sent and rules.lose_turn:
            return State(rules, turn, ANYWHERE, x, o, decided, closed, result, True)
        return State(rules, 1 - turn, target, x, o, decided, closed, result, False)

    def move_error(self, square: int) -> str | None:
        """The error code for a mark on `square`, or None if it is legal."""
        if self.result:
            return "game-over"
        if not self.decided and not _openings(self.rules) >> square & 1:
            return "bad-opening"
        node = square + (91 if self.rules.recursive else 10)
        inner = (node - 1) // 9
        outer = (inner - 1) // 9
        if self.target not in (ANYWHERE, inner, outer):
            return "wrong-board"
        if self.decided >> node & 1:
            return "square-taken"
        if self.closed >> inner & 1 or self.closed >> outer & 1:
            return "board-closed"
        return None

    def legal_mask(self) -> int:
        """The legal moves, as bits by square."""
        if self.result:
            return 0
        squares = self._open_squares(self.target)
        return squares if self.decided else squares & _openings(self.rules)

    def legal_moves(self) -> list[int]:
        return set_bits(self.legal_mask())

    def playable_count(self) -> int:
        """How many empty squares lie in open boards."""
        return self._open_squares(ANYWHERE).bit_count()

    def _open_squares(self, node: int) -> int:
        shift, first = 9 * node + 1, first_square_node(self.rules)
        open_parts = ~self.closed >> shift & ALL_NINE
        if shift >= first:
            return open_parts << shift - first
        return sum(self._open_squares(shift + part) for part in set_bits(open_parts))

    def marks(self, side: int) -> int:
        """One side's marks, as bits by square."""
        return (self.o if side else self.x) >> first_square_node(self.rules)

    def owner(self, node: int) -> int:
        """X_WINS, O_WINS, DRAW or NO_RESULT, for a board or (never DRAW) a square."""
        if self.x >> node & 1:
            return X_WINS
        if self.o >> node & 1:
            return O_WINS
        return DRAW if self.decided >> node & 1 else NO_RESULT

    def score(self) -> tuple[float, float]:
        """Boards won by X and by O, with the halves of `half-points`."""
        x, o = child_mask(self.x, 0).bit_count(), child_mask(self.o, 0).bit_count()
        drawn = child_mask(self.decided, 0).bit_count() - x - o
        return (x + drawn / 2, o + drawn / 2) if self.rules.half_points else (x, o)

    def mirror_image(self, symmetry: int) -> "State":
        """The image under one of the eight `symmetries`."""
        image = _node_images(self.rules.levels)[symmetry]
        x, o, decided, closed = (sum(1 << image[node] for node in set_bits(nodes)) for nodes in self[3:7])
        return self._replace(target=image[self.target], x=x, o=o, decided=decided, closed=closed)

    def with_sides_swapped(self) -> "State":
        result = (NO_RESULT, O_WINS, X_WINS, DRAW)[self.result]
        return self._replace(turn=1 - self.turn, x=self.o, o=self.x, result=result)

    def key(self) -> tuple[int, ...]:
        """Equal for equal positions, however they were reached."""
        return self.x, self.o, self.turn, self.target

    def image_keys(self) -> list[tuple[int, ...]]:
        """The `key` of each of the eight mirror images."""
        levels = self.rules.levels
        images = zip(_mask_images(self.x, levels), _mask_images(self.o, levels), _node_images(levels), strict=True)
        return [(x, o, self.turn, image[self.target]) for x, o, image in images]

    def contested_boards(self) -> dict[int, int]:
        """The boards where both sides have a line (only where won boards take marks), with the side that won each."""
        return {
            node: self.o >> node & 1
            for node in range(1, first_square_node(self.rules))
            if HAS_LINE[child_mask(self.x, node)] and HAS_LINE[child_mask(self.o, node)]
        }


def next_move_number(states: Sequence[State]) -> int:
    """Return the number that a score sheet gives to the move after these positions.

    `states` has every position of a game so far, from its start. One number covers a turn of each player, and a lost
    turn counts as a turn.
    """
    plies = len(states) - 1
    lost_turns = sum(state.turn_was_lost for state in states[1:])
    return (plies + lost_turns) // 2 + 1


def score_sheet_label(states: Sequence[State]) -> str:
    """Return how messages name the move after these positions, such as "move 7 (O)". See `next_move_number`."""
    return f"move {next_move_number(states)} ({SIDES[states[-1].turn]})"


def completed_lines(rules: Rules, won: int, drawn: int) -> list[int]:
    """A side's lines of boards, by their places in LINE_MASKS."""
    counted = won | drawn if rules.shared_draws else won
    return [place for place, line in enumerate(LINE_MASKS) if counted & line == line and won & line]


def _result(rules: Rules, x: int, o: int, decided: int, closed: int) -> int:
    x_wins, o_wins = (
        bool(won if rules.first_board else completed_lines(rules, won, decided ^ x ^ o)) for won in (x, o)
    )
    if x_wins or o_wins:
        return DRAW if x_wins and o_wins else X_WINS if x_wins else O_WINS
    if (closed if rules.free_anywhere else decided) != ALL_NINE:
        return NO_RESULT
    lead = x.bit_count() - o.bit_count() if rules.most_boards or rules.half_points else 0
    return X_WINS if lead > 0 else O_WINS if lead < 0 else DRAW


@cache
def _node_images(levels: int) -> list[list[int]]:
    nodes = range((9 ** (levels + 1) - 1) // 8)
    return [[node_at(table[part] for part in node_path(node)) for node in nodes] for table in symmetries(1)]


@lru_cache(4096)
def _mask_images(nodes: int, levels: int) -> list[int]:
    return [sum([1 << image[node] for node in set_bits(nodes)]) for image in _node_images(levels)]


@cache
def _openings(rules: Rules) -> int:
    allowed = (CENTRE,) if rules.centre_start else CORNERS if rules.corner_start else range(9)
    squares = range(9**rules.levels)
    return sum(1 << square for square in squares if all(part in allowed for part in square_path(square, rules.levels)))


def state_from_marks(
    rules: Rules, x_marks: int, o_marks: int, turn: int, target: int, winners: Mapping[int, int]
) -> State:
    """The position with these marks (bits by square). Raises UtttError if no game can reach it.

    `winners` names the first winner of each board where both sides have a line. It is not checked that some order
    of moves leads here.
    """
    state = _marked(rules, x_marks, o_marks, winners)._replace(turn=turn, target=target)
    x, o = child_mask(state.x, 0), child_mask(state.o, 0)
    # Only a drawn board can give both a line at once.
    if all(completed_lines(rules, won, child_mask(state.decided, 0) ^ x ^ o) for won in (x, o)) and (
        HAS_LINE[x] or HAS_LINE[o]
    ):
        raise UtttError("both sides have a line of boards")
    if rules.first_board and x and o:
        raise UtttError("both sides have won a board, but under first-board the first one ends the game")
    if target and (state.closed >> target & 1 or state.closed >> (target - 1) // 9 & 1):
        raise UtttError("the board to play in is closed")
    if target and rules.free_anywhere and state.decided >> target & 1:
        raise UtttError("the board to play in is won, which gives a free choice")
    counts = x_marks.bit_count(), o_marks.bit_count()
    if not rules.lose_turn and counts[1 - turn] - counts[turn] not in (0, 1):
        raise UtttError(f"X has {counts[X]} marks and O has {counts[O]}, so it cannot be {SIDES[turn]}'s turn")
    if winners.keys() - state.contested_boards().keys():
        raise UtttError("the fourth field names a board where the sides do not both have a line")
    if not state.result and not state.legal_mask():
        raise UtttError("the start rule allows no move in the board to play in")
    return state


def _marked(rules: Rules, x_marks: int, o_marks: int, winners: Mapping[int, int]) -> State:
    """With the boards that these marks decide and close."""
    first = first_square_node(rules)
    owned = [x_marks << first, o_marks << first]
    decided = closed = owned[X] | owned[O]
    for node in range(first - 1, 0, -1):
        sides = [side for side in (X, O) if HAS_LINE[child_mask(owned[side], node)]]
        if len(sides) == 2:
            if not rules.won_boards_take_marks:
                raise UtttError("both sides have a line in one board, which only open-boards and free-anywhere allow")
            if node not in winners:
                raise UtttError("both sides have a line in one board; say who won it first in ufen's fourth field")
            sides = [winners[node]]
        if sides:
            owned[sides[0]] |= 1 << node
        if sides or child_mask(decided, node) == ALL_NINE:
            decided |= 1 << node
        if child_mask(closed, node) == ALL_NINE if rules.won_boards_take_marks else decided >> node & 1:
            closed |= 1 << node
    result = _result(
        rules, child_mask(owned[X], 0), child_mask(owned[O], 0), child_mask(decided, 0), child_mask(closed, 0)
    )
    return State(rules, X, 0, owned[X], owned[O], decided, closed, result)
