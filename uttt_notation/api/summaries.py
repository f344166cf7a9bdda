"""The statistics whose JSON needs no pandas: the summary, and the moves from a position."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from ..basics.errors import UtttError
from ..game.state import State
from ..notations.moves import default_spellings
from ..notations.positions import ufen
from ..referee.tag_names import loose_name
from ..stats.explore import Continuations
from ..stats.filters import typed_goal, typed_moves
from ..stats.reach import Goal
from ..stats.summary import Summary, tally
from ..stats.sums import Key
from .collection import Collection
from .position import Position

if TYPE_CHECKING:
    import pandas as pd


def tag_named(by: str | None) -> str | None:
    return by and loose_name(by)


def checked_depth(depth: int) -> int:
    if not 1 <= depth <= 729:
        raise UtttError(f"the depth of openings is from 1 to 729 plies, not {depth}")
    return depth


def summaries_of(collection: Collection, depth: int, by: str | None) -> dict[Key, Summary]:
    return collection.sums(partial(Summary.of, depth=checked_depth(depth)), tag_named(by))


def summary_rows(collection: Collection, depth: int, by: str | None) -> Iterator[dict[str, Any]]:
    """The keys of `stats --json`."""
    for (rules, value), summary in summaries_of(collection, depth, by).items():
        group = {"rules": str(rules), "by": {by: value}} if by else {"rules": str(rules)}
        yield {**group, "games": summary.games, "skipped": collection.left_out[rules.bits], **summary.as_json()}


def goal_of(position: str, moves: str = "") -> Goal:
    """A position as text or as moves, and then some more moves."""
    before, levels, text = typed_goal(position)
    more_levels, more = typed_moves(moves) if moves else (levels, ())
    return Goal(before + more, more_levels if more else levels, text)


@dataclass
class Explored:
    """The games of one rule set at one position."""

    state: State
    last: int | None
    seen: Continuations

    @property
    def position(self) -> Position | None:
        """None for the empty board."""
        return Position._of(self.state, self.last) if self.state.decided else None

    def table(self) -> "pd.DataFrame":
        return self.seen.table(named=not self.state.decided and not self.state.rules.recursive)

    def as_json(self) -> dict[str, Any]:
        names = default_spellings(self.state.rules.levels)
        moves = {names[square]: tally(self.seen.moves[square].tolist()) for square in self.seen.played()}
        return {"rules": str(self.state.rules), "position": ufen(self.state), "games": self.seen.games, "moves": moves}


def explored(collection: Collection, goal: Goal, exact: bool) -> dict[Key, Explored]:
    """For each rule set that allows the position. Raises UtttError if there are games, and none does."""
    found = collection.sums(partial(Continuations.of, goal=goal, exact=exact))
    last = goal.moves[-1] if goal.moves else None
    possible = {key: Explored(state, last, seen) for key, seen in found.items() if (state := goal.under(key[0]))}
    if found and not possible:
        rules, _ = next(iter(found))
        raise UtttError(goal.why_not(rules))
    return possible
