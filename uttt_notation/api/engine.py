"""Solving, reviewing and generating games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..engine.generate import Tournament, strength
from ..engine.review import Budget, Review
from ..engine.solver import solve_all
from ..game.rules import STANDARD
from ..game.state import RESULTS
from ..notations.moves import default_spellings
from ..options import Options
from .collection import as_records
from .game import Game, Position


@dataclass(frozen=True)
class Solution:
    """`value` is the result with best play, or None if the time ran out. `best` is None then, and at the end."""

    value: str | None
    best: str | None


def solve(position: Position | str, *, seconds: float = 10) -> Solution:
    """The exact value of a position. Text is read under the standard rules."""
    state = (Position(position) if isinstance(position, str) else position)._state
    [(result, best, _)] = solve_all([state], seconds)
    return Solution(RESULTS[result] if result else None, None if best is None else default_spellings()[best])


def analyse(game: Game, *, nodes: int = Budget.nodes, simulations: int = Budget.simulations, seed: int = 0) -> Game:
    """The game with `[%eval]` comments, glyphs for its mistakes and better lines. It is repeatable."""
    return Game._of(Review(game._record, Budget(nodes, simulations, seed)).annotated())


def puzzle(game: Game, *, nodes: int = Budget.nodes) -> Game | None:
    """A position of this game with exactly one winning move, as a game that starts there and plays the solution."""
    found = Review(game._record, Budget(nodes), estimates=False).puzzle()
    return Game._of(found) if found else None


def generate(
    games: int, *, seed: int = 0, rules: str = "standard", players: Sequence[int | str] = ("random",), first: str = "X"
) -> Iterator[Game]:
    """Seeded games. A player is "random" or a number of simulations a move; each ordered pair plays in turn."""
    options = Options.from_text(rules=rules, first=first)
    tournament = Tournament(
        games, seed, options.rules or STANDARD, [strength(player) for player in players or [0]], options.first or 0
    )
    return (Game._of(record) for some in tournament.play() for record in as_records(some))
