"""The rules of the game in plain Python, as an immutable position that works under every rule set.

The C kernel implements the rules too, and it alone decides whether a record is valid. This version serves code that
steps through a game one move at a time, and the tests check the kernel against it.

The whole game, its boards and their squares are treated as the *nodes* of a tree:

- The whole game is node 0.
- The nine children of node n are 9n + 1 to 9n + 9. So the boards are nodes 1 to 9, and the squares start at node 10.
- The *recursive* variant has a third level and 729 squares. There, nodes 10 to 90 are the innermost (*tiny*) boards,
  and the squares start at node 91.

A set of nodes is an integer with one bit for each. The same few lines can then decide a node at any level.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..basics.errors import UtttError
from ..basics.text import format_count
from .rules import Rules
from .squares import ALL_NINE, CENTRE, CORNERS, HAS_LINE, LINE_MASKS, set_bits, square_path, symmetries

X, O = 0, 1  # noqa: E741 - O is the player's name.
SIDES = ("X", "O")
NO_RESULT, X_WINS, O_WINS, DRAW = range(4)
RESULTS = ("*", "1-0", "0-1", "1/2-1/2")
# The target of a player who has a free choice: the node of the whole game.
ANYWHERE = 0
_FIRST_SQUARE = 10
_FIRST_RECURSIVE_SQUARE = 91


def win_for(side: int) -> int:
    """Return the result in which this side wins."""
    return O_WINS if side == O else X_WINS


def first_square_node(rules: Rules) -> int:
    """Return the node of square 0. The node of any square is this plus the square's number."""
    return _FIRST_RECURSIVE_SQUARE if rules.recursive else _FIRST_SQUARE


def node_path(node: int) -> tuple[int, ...]:
    """Return the board, or the board and tiny board, that a node stands for. For the whole game it is empty."""
    if not node:
        return ()
    parent, index = divmod(node - 1, 9)
    return (*node_path(parent), index)


def node_at(path: Iterable[int]) -> int:
    """Return the node that a path leads to. This is the inverse of `node_path`."""
    node = 0
    for index in path:
        node = 9 * node + 1 + index
    return node


def child_mask(nodes: int, node: int) -> int:
    """Return a mask of nine bits that says which children of `node` are in the set `nodes`."""
    return (nodes >> (9 * node + 1)) & ALL_NINE


class State(NamedTuple):
    """A position. `State(rules)` is the empty board with X to move."""

    rules: Rules
    turn: int = X
    target: int = ANYWHERE  # the node that the next mark must go inside
    # The next four are sets of nodes.
    x: int = 0  # the squares that X has marked, and the boards that X has won
    o: int = 0
    decided: int = 0  # marked squares, and boards that are won or drawn
    closed: int = 0  # marked squares, and boards that take no more marks
    result: int = NO_RESULT
    turn_was_lost: bool = False  # whether the last move cost the opponent a turn

    def play(self, square: int) -> "State":
        """Return the position after a mark on `square`. If the opponent loses the turn, the same side is to move.

        The move is not checked; see `move_error`. Searches call this very often, so it uses no helper functions.
        """
        rules, turn, _, x, o, decided, closed, result, _ = self
        node = square + (_FIRST_RECURSIVE_SQUARE if rules.recursive else _FIRST_SQUARE)
        bit = 1 << node
        movers_nodes = (o if turn else x) | bit
        decided |= bit
        closed |= bit

        # Go up through the boards that contain the square, and see whether the mark decides or closes each.
        while node := (node - 1) // 9:
            bit = 1 << node
            first_child = 9 * node + 1
            if not decided & bit:
                if HAS_LINE[(movers_nodes >> first_child) & ALL_NINE]:
                    movers_nodes |= bit
                    decided |= bit
                elif (decided >> first_child) & ALL_NINE == ALL_NINE:
                    decided |= bit
            if rules.won_boards_take_marks:
                if (closed >> first_child) & ALL_NINE == ALL_NINE:
                    closed |= bit
            elif decided & bit:
                closed |= bit
        x, o = (x, movers_nodes) if turn else (movers_nodes, o)

        changed_nodes = (decided ^ self.decided) | (closed ^ self.closed)
        if (changed_nodes >> 1) & ALL_NINE:  # The result can change only when an outer board does.
            result = _result(rules, child_mask(x, 0), child_mask(o, 0), child_mask(decided, 0), child_mask(closed, 0))

        # The opponent is sent to the board that matches the cell. If that cannot be played, the choice widens to its
        # parent: the outer board in the recursive game, and otherwise the whole game.
        sent_to = 10 + square % 81 if rules.recursive else 1 + square % 9
        parent = (sent_to - 1) // 9
        target = sent_to
        if (closed >> parent) & 1:
            target = ANYWHERE
        elif ((decided if rules.free_anywhere else closed) >> sent_to) & 1:
            # Under free-anywhere a won board stays open, but being sent to it still gives a free choice.
            target = parent
        if target != sent_to and rules.lose_turn:
            return State(rules, turn, ANYWHERE, x, o, decided, closed, result, True)
        return State(rules, 1 - turn, target, x, o, decided, closed, result, False)

    def move_error(self, square: int) -> str | None:
        """Return the error code of docs/rules.md for a mark on `square`, or None if that move is legal."""
        if self.result:
            return "game-over"
        if not self.decided and not (_legal_first_moves(self.rules) >> square) & 1:
            return "bad-opening"
        node = square + (_FIRST_RECURSIVE_SQUARE if self.rules.recursive else _FIRST_SQUARE)
        parent = (node - 1) // 9
        grandparent = (parent - 1) // 9
        if self.target not in (ANYWHERE, parent, grandparent):
            return "wrong-board"
        if (self.decided >> node) & 1:
            return "square-taken"
        if (self.closed >> parent) & 1 or (self.closed >> grandparent) & 1:
            return "board-closed"
        return None

    def legal_mask(self) -> int:
        """Return the legal moves as a mask with one bit for each square."""
        if self.result:
            return 0
        squares = self._open_squares(self.target)
        return squares if self.decided else squares & _legal_first_moves(self.rules)

    def legal_moves(self) -> list[int]:
        return set_bits(self.legal_mask())

    def playable_count(self) -> int:
        """Return how many empty squares there are in boards that are still open."""
        return self._open_squares(ANYWHERE).bit_count()

    def _open_squares(self, node: int) -> int:
        """Return a mask of the empty squares inside `node` that are not in a closed board."""
        first_child = 9 * node + 1
        first_square = first_square_node(self.rules)
        open_children = (~self.closed >> first_child) & ALL_NINE
        if first_child >= first_square:
            return open_children << (first_child - first_square)
        return sum(self._open_squares(first_child + index) for index in set_bits(open_children))

    def marks(self, side: int) -> int:
        """Return one side's marks as a mask with one bit for each square."""
        return (self.o if side else self.x) >> first_square_node(self.rules)

    def owner(self, node: int) -> int:
        """Return who has a board or a square: X_WINS, O_WINS, DRAW for a drawn board, or NO_RESULT for nobody yet."""
        if (self.x >> node) & 1:
            return X_WINS
        if (self.o >> node) & 1:
            return O_WINS
        return DRAW if (self.decided >> node) & 1 else NO_RESULT

    def score(self) -> tuple[float, float]:
        """Return how many boards X and O have won. Under `half-points`, a drawn board adds a half to each."""
        x_boards = child_mask(self.x, 0).bit_count()
        o_boards = child_mask(self.o, 0).bit_count()
        if not self.rules.half_points:
            return x_boards, o_boards
        drawn_boards = child_mask(self.decided, 0).bit_count() - x_boards - o_boards
        return x_boards + drawn_boards / 2, o_boards + drawn_boards / 2

    def mirror_image(self, symmetry: int) -> "State":
        """Return the position rotated or reflected by one of the eight `symmetries`, which is given by its index."""
        images = _node_images(self.rules.levels)[symmetry]

        def mirror(nodes: int) -> int:
            return sum(1 << images[node] for node in set_bits(nodes))

        return self._replace(
            target=images[self.target],
            x=mirror(self.x),
            o=mirror(self.o),
            decided=mirror(self.decided),
            closed=mirror(self.closed),
        )

    def with_sides_swapped(self) -> "State":
        """Return the position with every X turned into an O, and every O into an X."""
        result = (NO_RESULT, O_WINS, X_WINS, DRAW)[self.result]
        return self._replace(turn=1 - self.turn, x=self.o, o=self.x, result=result)

    def key(self) -> tuple[int, ...]:
        """Return a value that is equal for equal positions under the same rules, however they were reached."""
        return self.x, self.o, self.turn, self.target

    def image_keys(self) -> list[tuple[int, ...]]:
        """Return the `key` of each of the eight rotations and reflections, without building those positions."""
        levels = self.rules.levels
        images = zip(_set_images(self.x, levels), _set_images(self.o, levels), _node_images(levels), strict=True)
        return [(x, o, self.turn, node_images[self.target]) for x, o, node_images in images]

    def contested_boards(self) -> dict[int, int]:
        """Return the node of each board where both sides have a line, with the side that won it first.

        That can happen only under rules where a won board still takes marks.
        """
        return {
            node: (self.o >> node) & 1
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
    """Return the lines of boards that one side has, as indexes into LINE_MASKS.

    `won` is the mask of that side's boards, and `drawn` is that of the drawn ones, which count under `shared-draws`.
    """
    counted = won | drawn if rules.shared_draws else won
    return [index for index, line in enumerate(LINE_MASKS) if counted & line == line and won & line]


def _result(rules: Rules, x: int, o: int, decided: int, closed: int) -> int:
    """Return the result of the game, given four masks of the nine outer boards."""
    if rules.first_board:
        x_wins, o_wins = bool(x), bool(o)
    else:
        drawn = decided ^ x ^ o
        x_wins = bool(completed_lines(rules, x, drawn))
        o_wins = bool(completed_lines(rules, o, drawn))
    if x_wins and o_wins:
        return DRAW
    if x_wins or o_wins:
        return X_WINS if x_wins else O_WINS
    finished_boards = closed if rules.free_anywhere else decided
    if finished_boards != ALL_NINE:
        return NO_RESULT
    counts_boards = rules.most_boards or rules.half_points
    if not counts_boards or x.bit_count() == o.bit_count():
        return DRAW
    return X_WINS if x.bit_count() > o.bit_count() else O_WINS


@cache
def _node_images(levels: int) -> list[list[int]]:
    """Return, for each of the eight symmetries, the node that each node is moved to."""
    node_count = (9 ** (levels + 1) - 1) // 8
    return [
        [node_at(table[index] for index in node_path(node)) for node in range(node_count)] for table in symmetries(1)
    ]


@lru_cache(4096)
def _set_images(nodes: int, levels: int) -> list[int]:
    """Return the eight mirror images of a set of nodes."""
    return [sum([1 << images[node] for node in set_bits(nodes)]) for images in _node_images(levels)]


@cache
def _legal_first_moves(rules: Rules) -> int:
    """Return a mask of the squares on which these rules allow the first mark."""
    allowed: Iterable[int] = range(9)
    if rules.centre_start:
        allowed = (CENTRE,)
    elif rules.corner_start:
        allowed = CORNERS
    squares = range(9**rules.levels)
    return sum(1 << square for square in squares if set(square_path(square, rules.levels)) <= set(allowed))


def state_from_marks(
    rules: Rules, x_marks: int, o_marks: int, turn: int, target: int, winners: Mapping[int, int]
) -> State:
    """Return the position with these marks, each side's given as a mask with one bit for each square.

    `winners` gives, by node, the side that first won each board where both sides have a line.

    Raises UtttError if the position is plainly impossible, for example if one side has too many marks. It is not
    checked that some legal order of moves really leads to it.
    """
    state = _decide_boards(rules, x_marks, o_marks, winners)._replace(turn=turn, target=target)
    x_boards = child_mask(state.x, 0)
    o_boards = child_mask(state.o, 0)
    drawn_boards = child_mask(state.decided, 0) ^ x_boards ^ o_boards
    both_have_lines = completed_lines(rules, x_boards, drawn_boards) and completed_lines(rules, o_boards, drawn_boards)
    # Both can get a line at once only if a drawn board completes the two lines.
    if both_have_lines and (HAS_LINE[x_boards] or HAS_LINE[o_boards]):
        raise UtttError("both sides have a line of boards")
    if rules.first_board and x_boards and o_boards:
        raise UtttError("both sides have won a board, but under first-board the first one ends the game")
    target_parent = (target - 1) // 9
    if target and ((state.closed >> target) & 1 or (state.closed >> target_parent) & 1):
        raise UtttError("the board to play in is closed")
    if target and rules.free_anywhere and (state.decided >> target) & 1:
        raise UtttError("the board to play in is won, which gives a free choice")
    counts = x_marks.bit_count(), o_marks.bit_count()
    if not rules.lose_turn and counts[1 - turn] - counts[turn] not in (0, 1):
        raise UtttError(
            f"X has {format_count(counts[X], 'mark')} and O has {counts[O]}, so it cannot be {SIDES[turn]}'s turn"
        )
    if winners.keys() - state.contested_boards().keys():
        raise UtttError("the position's fourth field names a board where the sides do not both have a line")
    if not state.result and not state.legal_mask():
        raise UtttError("the start rule allows no move in the board to play in")
    return state


def _decide_boards(rules: Rules, x_marks: int, o_marks: int, winners: Mapping[int, int]) -> State:
    """Return a State with these marks, in which every board is won, drawn or closed as the marks imply."""
    first_square = first_square_node(rules)
    owned = [x_marks << first_square, o_marks << first_square]
    decided = closed = owned[X] | owned[O]
    # Go from the last node to the first, so that tiny boards are decided before the boards that contain them.
    for node in range(first_square - 1, 0, -1):
        winner = _board_winner(rules, owned, node, winners)
        if winner is not None:
            owned[winner] |= 1 << node
        if winner is not None or child_mask(decided, node) == ALL_NINE:
            decided |= 1 << node
        is_closed = child_mask(closed, node) == ALL_NINE if rules.won_boards_take_marks else (decided >> node) & 1
        if is_closed:
            closed |= 1 << node
    outer_boards = (child_mask(nodes, 0) for nodes in (owned[X], owned[O], decided, closed))
    return State(rules, X, ANYWHERE, owned[X], owned[O], decided, closed, _result(rules, *outer_boards))


def _board_winner(rules: Rules, owned: list[int], node: int, winners: Mapping[int, int]) -> int | None:
    """Return the side that has won a board, or None. `owned` is the set of nodes that each side has."""
    sides_with_a_line = [side for side in (X, O) if HAS_LINE[child_mask(owned[side], node)]]
    if len(sides_with_a_line) < 2:
        return sides_with_a_line[0] if sides_with_a_line else None
    if not rules.won_boards_take_marks:
        raise UtttError("both sides have a line in one board, which only open-boards and free-anywhere allow")
    if node not in winners:
        raise UtttError("both sides have a line in one board; say who won it first in ufen's fourth field")
    return winners[node]
