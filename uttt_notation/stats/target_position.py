"""Finds the games that pass through a given position, by any move order and in any mirror image."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.squares import set_bits
from ..game.state import O, State, X
from ..kernel.library import Array
from ..notations.moves import notation_for_levels
from ..notations.positions import parse_position
from ..records.batch import BY_O, Batch
from ..referee.messages import illegal_move_message

# The owner of a square that neither X nor O has marked.
_EMPTY = 2


@dataclass(frozen=True)
class TargetPosition:
    """A position as the user gave it: `moves` played from the text `position`, or from the empty board.

    It has no rules of its own, because a collection may mix rule sets. `to_state` sets it up under each of them.
    """

    moves: tuple[int, ...] = ()
    levels: int | None = None  # This is None for the empty board, which fits a grid of either size.
    position: str | None = None

    @property
    def last_move(self) -> int | None:
        """The square of the move that leads to the position, if the user gave moves."""
        return self.moves[-1] if self.moves else None

    def to_state(self, rules: Rules) -> State | None:
        """Return the position under these rules, or None if they do not allow it."""
        state = self._state_or_error(rules)
        return None if isinstance(state, str) else state

    def require_state(self, rules: Rules) -> State:
        """Return the position under these rules. Raises UtttError if they do not allow it."""
        state = self.to_state(rules)
        if state is None:
            raise UtttError(self.impossible_reason(rules))
        return state

    def impossible_reason(self, rules: Rules) -> str:
        """Return the message for rules under which `to_state` returns None."""
        return f"the position cannot arise under {rules} rules: {self._state_or_error(rules)}"

    def _state_or_error(self, rules: Rules) -> State | str:
        if self.levels not in (None, rules.levels):
            return "it is on a board of another size"
        try:
            state = parse_position(self.position).to_state(rules) if self.position else State(rules)
        except UtttError as error:
            return str(error)
        previous_square = None
        for square in self.moves:
            if error_code := state.move_error(square):
                notation = notation_for_levels("grid", rules.levels)
                return illegal_move_message(
                    error_code, square, previous_square, state.turn, state.target, state.result, rules, notation
                )
            state = state.play(square)
            previous_square = square
        return state


def find_target_plies(batch: Batch, target: State, exact: bool = False) -> tuple[Array, Array]:
    """Return two arrays with one item per game, which say when and in which mirror image it reaches the target.

    The first has the number of plies played by then, or -1 if the game never gets there. The second has the symmetry
    that maps the target to the game's position. With `exact`, mirror images do not count.

    A game that O started is compared with its marks exchanged, so that only who started matters, not the letter.
    """
    extra_o_marks = target.marks(O).bit_count() - target.marks(X).bit_count()
    o_started = extra_o_marks > 0 or (extra_o_marks == 0 and target.turn == O)
    if o_started and not target.rules.lose_turn:  # If turns can be lost, the marks do not show who started.
        target = target.with_sides_swapped()
    images_by_key: dict[tuple[int, ...], tuple[int, State]] = {}
    for symmetry in range(1 if exact else 8):
        image = target.mirror_image(symmetry)
        images_by_key.setdefault(image.key(), (symmetry, image))

    # Every ply adds one mark, so each game can be at the target only after one particular ply.
    mark_count = _count_marks(target)
    plies = np.full(len(batch), -1)
    symmetries = np.zeros(len(batch), np.uint8)
    long_enough = np.flatnonzero(batch.starts_empty & (batch.plies >= mark_count))
    for symmetry, image in images_by_key.values():
        games = _games_reaching(batch, long_enough, image, mark_count)
        plies[games] = mark_count
        symmetries[games] = symmetry

    # Games with a start position are replayed one at a time.
    for game in np.flatnonzero(~batch.starts_empty).tolist():
        start = parse_position(batch.arrow("start")[game].as_py()).to_state(target.rules)
        ply = mark_count - _count_marks(start)
        if 0 <= ply <= batch.plies[game]:
            state = _replay(batch, game, start, ply)
            if match := images_by_key.get(state.key()) or images_by_key.get(state.with_sides_swapped().key()):
                plies[game] = ply
                symmetries[game] = match[0]
    return plies, symmetries


def _count_marks(state: State) -> int:
    return (state.marks(X) | state.marks(O)).bit_count()


def _replay(batch: Batch, game: int, start: State, plies: int) -> State:
    offset = batch.offsets[game]
    return reduce(State.play, batch.squares[offset : offset + plies].tolist(), start)


def _games_reaching(batch: Batch, games: Array, target: State, mark_count: int) -> Array:
    """Return those of `games` whose first `mark_count` plies give exactly the target position."""
    owners = np.full(9**target.rules.levels, _EMPTY, np.uint8)
    for side in (X, O):
        owners[set_bits(target.marks(side))] = side
    starting_sides = batch["first"]
    for ply in range(mark_count):
        move_indexes = batch.offsets[games] + ply
        movers = (batch.events[move_indexes] & BY_O) ^ starting_sides[games]  # The starter counts as X.
        games = games[owners[batch.squares[move_indexes]] == movers]

    # The remaining games have the right marks, but may differ in where the next move must go, or in who won a board.
    # They are divided into classes that must have the same position, and one game of each class is replayed.
    if target.contested_boards():
        classes = games  # Both sides have a line in some board, so the whole move order matters.
    elif mark_count:
        classes = batch.squares[batch.offsets[games] + mark_count - 1]  # Only the last move matters.
    else:
        classes = np.zeros_like(games)
    _, examples, class_indexes = np.unique(classes, return_index=True, return_inverse=True)
    reaches_target = [
        _replay(batch, game, State(target.rules), mark_count).key() == target.key() for game in games[examples].tolist()
    ]
    return np.asarray(games[np.array(reaches_target, bool)[class_indexes]])
