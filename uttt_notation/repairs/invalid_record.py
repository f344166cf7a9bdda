"""Holds an invalid game in a form that can be tried again with other moves, rules, notations or results."""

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
    """An invalid game whose text can be parsed."""

    problem: Problem
    words: Variation  # the tree of its moves as they were written, not yet resolved to squares
    stated_results: list[int]  # from its tags and its move text

    @classmethod
    def from_problem(cls, problem: Problem) -> "InvalidRecord | None":
        """Parse an invalid game again. Returns None if its text cannot be read to the end."""
        if problem.raw_game.error:
            return None
        parsed = parse_movetext(problem.raw_game.moves, problem.raw_game.syntax)
        if parsed.error:
            return None
        results = [*problem.stated_results, *(stated.result for stated in parsed.stated_results)]
        return cls(problem, parsed.main, list(dict.fromkeys(results)))

    def notation_under(self, rules: Rules) -> Notation:
        return notation_for_levels(self.problem.notation, rules.levels)

    def resolve_moves(self, notation: Notation) -> Variation:
        """Return a new tree of the moves as read in this notation. A word that is not a move stays UNRESOLVED."""
        main, _ = resolve_tree(self.words.copy(), notation, bool(self.problem.start))
        return main

    def start_under(self, rules: Rules) -> State | None:
        """Return the game's start position under these rules, or None if it is impossible under them."""
        if not self.problem.start:
            return State(rules, self.problem.first or X)
        try:
            return parse_position(self.problem.start).to_state(rules)
        except UtttError:
            return None

    def tree_if_valid(
        self, main: Variation, start: State | None, stated_results: list[int] | None = None
    ) -> GameTree | None:
        """Return this game with the given moves and start position, or None if that is not valid either.

        `stated_results` replaces the results that the record states.
        """
        if start is None or any(move.square == UNRESOLVED for line in main.walk() for move in line.moves):
            return None
        result = result_if_valid(main, start, self.stated_results if stated_results is None else stated_results)
        if result is None:
            return None
        problem = self.problem
        return GameTree(
            main,
            start,
            has_position=bool(problem.start),
            result=result,
            tags=dict(problem.tags),
            file=problem.file,
            number=problem.game,
            notation=writable_notation_name(problem.notation),
        )
