"""Turns games into the openings of a match, and hands those out in order."""

from collections.abc import Iterator, Mapping

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import format_count
from ..engine.balanced_openings import DEFAULT_PLIES, balanced_openings
from ..game.rules import Rules
from ..game.state import State
from ..notations.positions import read_position, to_ufen
from ..records.game_tree import GameTree
from .schedule import Opening


def opening_from_tree(game: GameTree, rules: Rules) -> Opening:
    """Return a game's main line as an opening for a match under `rules`.

    X starts the opening, unless the game has a start position. Raises UtttError if the moves are not legal under those
    rules, or if they finish the game.
    """
    label = f"{game.file}: game {game.number}"
    if game.rules.levels != rules.levels:
        raise UtttError(f"{label} cannot be an opening, because its board is not the size that this match uses")
    try:
        start = read_position(to_ufen(game.start), rules) if game.has_position else None
    except UtttError as error:
        raise UtttError(f"{label}: {error}") from None

    state = start or State(rules)
    for square in game.main.squares:
        if state.move_error(square):
            raise UtttError(f"{label} is not legal under {rules} rules, which this match uses")
        state = state.play(square)
    if state.result:
        raise UtttError(f"{label} is over, so it cannot be an opening; `uttt suite` makes a set of openings")
    return Opening(tuple(game.main.squares), start)


class OpeningSupply:
    """A function from a match's cycle (from 0) to its opening. When the openings run out, they start again.

    Openings are taken from `source` only as they are needed, because finding balanced ones takes time.
    """

    def __init__(self, source: Iterator[Opening], notes: Notes) -> None:
        self._source = source
        self._notes = notes
        self._openings: list[Opening] = []

    def __call__(self, cycle: int) -> Opening:
        while len(self._openings) <= cycle and (opening := self._next_opening(len(self._openings))) is not None:
            self._openings.append(opening)
        count = len(self._openings)
        if not count:
            raise UtttError("there are no openings to play")
        if cycle >= count:
            self._notes.add("openings", f"the match has only {format_count(count, 'opening')}, so openings repeat")
        return self._openings[cycle % count]

    def _next_opening(self, cycle: int) -> Opening | None:
        return next(self._source, None)


class BalancedOpenings(OpeningSupply):
    """The supply for `--openings balanced`.

    Another release makes other openings from the same seed. So a resumed match keeps the openings that its saved games
    have, which completes a pair of games with the opening that it began with.
    """

    def __init__(self, rules: Rules, seed: int, notes: Notes) -> None:
        trees = balanced_openings(rules, DEFAULT_PLIES, seed)
        super().__init__((opening_from_tree(tree, rules) for tree in trees), notes)
        self._played: Mapping[int, Opening] = {}

    def keep_played(self, openings_by_cycle: Mapping[int, Opening]) -> None:
        """Use these openings for their cycles, and for no others. Call this before any opening is handed out."""
        self._played = openings_by_cycle
        played = set(openings_by_cycle.values())
        self._source = (opening for opening in self._source if opening not in played)

    def _next_opening(self, cycle: int) -> Opening | None:
        return self._played[cycle] if cycle in self._played else super()._next_opening(cycle)
