"""The openings of a match, in their order, and round again when they run out."""

from collections.abc import Iterator
from itertools import islice

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import format_count
from ..game.rules import Rules
from ..game.state import State
from ..notations.positions import read_position, to_ufen
from ..records.game_tree import GameTree
from .schedule import Opening


def opening_from_tree(record: GameTree, rules: Rules) -> Opening:
    """Under the rules of the match, with X starting unless it has a start position. Raises UtttError."""
    where = f"{record.file}: game {record.number}"
    if record.rules.levels != rules.levels:
        raise UtttError(f"{where} is on a board of another size")
    try:
        start = read_position(to_ufen(record.start), rules) if record.has_position else None
    except UtttError as error:
        raise UtttError(f"{where}: {error}") from None
    state = start or State(rules)
    for square in record.main.squares:
        if state.move_error(square):
            raise UtttError(f"{where} is not legal under {rules} rules, which this match has")
        state = state.play(square)
    if state.result:
        raise UtttError(f"{where} is over, so it is no opening; `uttt suite` makes some")
    return Opening(tuple(record.main.squares), start)


class OpeningSupply:
    """They are taken from `more` only when they are needed."""

    def __init__(self, more: Iterator[Opening], notes: Notes) -> None:
        self._more, self._notes = more, notes
        self._found: list[Opening] = []

    def __call__(self, cycle: int) -> Opening:
        found = self._found
        found += islice(self._more, max(cycle + 1 - len(found), 0))
        if not found:
            raise UtttError("there are no openings to play")
        if cycle >= len(found):
            self._notes.add(
                "openings", f"the match is longer than its {format_count(len(found), 'opening')}, so they repeat"
            )
        return found[cycle % len(found)]
