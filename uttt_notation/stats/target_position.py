"""Which games pass through a position, by any move order and in any mirror image."""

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


@dataclass(frozen=True)
class TargetPosition:
    """A position as the user gave it: by moves from the empty board, or as text. It is set up for each rule set."""

    moves: tuple[int, ...] = ()
    levels: int | None = None  # None fits either size, and only the empty board does
    position: str | None = None

    def to_state(self, rules: Rules) -> State | None:
        """None if these rules do not allow it."""
        found = self._attempt(rules)
        return None if isinstance(found, str) else found

    @property
    def last_move(self) -> int | None:
        """The square of the move that leads to the position, if the user gave moves."""
        return self.moves[-1] if self.moves else None

    def require_state(self, rules: Rules) -> State:
        """Return the position under these rules. Raises UtttError if they do not allow it."""
        state = self.to_state(rules)
        if state is None:
            raise UtttError(self.impossible_reason(rules))
        return state

    def impossible_reason(self, rules: Rules) -> str:
        return f"the position cannot arise under {rules} rules: {self._attempt(rules)}"

    def _attempt(self, rules: Rules) -> State | str:
        if self.levels not in (None, rules.levels):
            return "it is on a board of another size"
        try:
            state = parse_position(self.position).to_state(rules) if self.position else State(rules)
        except UtttError as error:
            return str(error)
        for previous, square in zip((None, *self.moves), self.moves, strict=False):
            if code := state.move_error(square):
                spelling = notation_for_levels("grid", rules.levels)
                return illegal_move_message(
                    code, square, previous, state.turn, state.target, state.result, rules, spelling
                )
            state = state.play(square)
        return state


def find_target_plies(batch: Batch, goal: State, exact: bool = False) -> tuple[Array, Array]:
    """For each game, the ply after which it stands at the goal (-1 if never), and the goal's image there.

    A game that O started is matched with the marks exchanged, so that only who started matters.
    """
    lead = goal.marks(O).bit_count() - goal.marks(X).bit_count()
    if not goal.rules.lose_turn and (lead > 0 or (lead == 0 and goal.turn == O)):
        goal = goal.with_sides_swapped()
    wanted: dict[tuple[int, ...], tuple[int, State]] = {}
    for symmetry in range(1 if exact else 8):
        image = goal.mirror_image(symmetry)
        wanted.setdefault(image.key(), (symmetry, image))
    marks = (goal.marks(X) | goal.marks(O)).bit_count()
    plies, symmetries = np.full(len(batch), -1), np.zeros(len(batch), np.uint8)
    long_enough = np.flatnonzero(batch.starts_empty & (batch.plies >= marks))
    for symmetry, image in wanted.values():
        games = _with_marks(batch, long_enough, image, marks)
        plies[games], symmetries[games] = marks, symmetry

    for game in np.flatnonzero(~batch.starts_empty).tolist():
        state = parse_position(batch.arrow("start")[game].as_py()).to_state(goal.rules)
        ply = marks - (state.marks(X) | state.marks(O)).bit_count()
        if 0 <= ply <= batch.plies[game]:
            state = _after(batch, game, state, ply)
            if found := wanted.get(state.key()) or wanted.get(state.with_sides_swapped().key()):
                plies[game], symmetries[game] = ply, found[0]
    return plies, symmetries


def _after(batch: Batch, game: int, start: State, plies: int) -> State:
    return reduce(State.play, batch.squares[batch.offsets[game] : batch.offsets[game] + plies].tolist(), start)


def _with_marks(batch: Batch, games: Array, image: State, marks: int) -> Array:
    """Those of the games whose first plies give exactly this position."""
    owner = np.full(9**image.rules.levels, 2, np.uint8)
    for side in (X, O):
        owner[set_bits(image.marks(side))] = side
    first = batch["first"]
    for ply in range(marks):
        at = batch.offsets[games] + ply
        games = games[owner[batch.squares[at]] == (batch.events[at] & BY_O) ^ first[games]]
    # The marks and the last move fix the rest, unless it matters who completed a line first.
    kinds = (
        games if image.contested_boards() else batch.squares[batch.offsets[games] + marks - 1] if marks else 0 * games
    )
    _, examples, places = np.unique(kinds, return_index=True, return_inverse=True)
    same = [_after(batch, game, State(image.rules), marks).key() == image.key() for game in games[examples].tolist()]
    return np.asarray(games[np.array(same, bool)[places]])
