"""An invalid game as a tree again, to be tried under other rules, notations and moves."""

from dataclasses import dataclass

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.state import State, X
from ..notations.moves import Notation, notation_for_levels, writable_notation_name
from ..notations.positions import parse_position
from ..records.game_tree import UNRESOLVED, GameTree, Variation
from ..records.move_resolution import resolve_tree
from ..records.movetext_parser import parse_movetext
from ..referee.problems import Problem
from ..referee.trees_to_batch import result_if_valid


@dataclass
class InvalidRecord:
    """`words` are its moves as written, and `claims` the results that it states."""

    problem: Problem
    words: Variation
    claims: list[int]

    @classmethod
    def from_problem(cls, problem: Problem) -> "InvalidRecord | None":
        """None if its text cannot be read to the end."""
        if problem.raw_game.error:
            return None
        parsed = parse_movetext(problem.raw_game.moves, problem.raw_game.syntax)
        if parsed.error:
            return None
        claims = dict.fromkeys([*problem.stated_results, *(claim.result for claim in parsed.stated_results)])
        return cls(problem, parsed.main, list(claims))

    def spelling(self, rules: Rules) -> Notation:
        return notation_for_levels(self.problem.notation, rules.levels)

    def main_in(self, notation: Notation) -> Variation:
        """A new tree, in which a word that is no move is UNREAD."""
        return resolve_tree(self.words.copy(), notation, bool(self.problem.start))[0]

    def start_under(self, rules: Rules) -> State | None:
        """None if its start position is impossible under these rules."""
        if not self.problem.start:
            return State(rules, self.problem.first or X)
        try:
            return parse_position(self.problem.start).to_state(rules)
        except UtttError:
            return None

    def record(self, main: Variation, start: State | None, claims: list[int] | None = None) -> GameTree | None:
        """The game with these moves, start and claims, if the referee accepts that."""
        if start is None or any(move.square == UNRESOLVED for line in main.walk() for move in line.moves):
            return None
        result = result_if_valid(main, start, self.claims if claims is None else claims)
        if result is None:
            return None
        problem = self.problem
        origin = problem.file, problem.game, writable_notation_name(problem.notation)
        return GameTree(main, start, bool(problem.start), result, dict(problem.tags), *origin)
