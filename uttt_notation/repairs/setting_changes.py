"""Finds the repairs that apply to a game as a whole: other rules, the other starter, another result or notation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..game.rules import Rules
from ..game.state import NO_RESULT, O_WINS, RESULTS, X_WINS, O, State
from ..notations.moves import NOTATIONS
from ..records.game_tree import GameTree, MoveNode, Variation
from ..referee.problems import Problem
from .invalid_record import InvalidRecord
from .move_edits import reversed_square

# How likely a record is to leave out each variant, or to have the wrong starter or result. These are weighed against
# the probabilities of recording errors in move_edits.py.
_PROBABILITIES = {"most-boards": 0.05, "open-boards": 0.02, "lose-turn": 0.002, "first": 0.05, "result": 0.02}
_DEFAULT_PROBABILITY = 0.01
# The variants that are also tried together with most-boards, if no single variant makes the game valid.
_VARIANTS_TO_COMBINE = ("open-boards", "shared-draws", "free-anywhere")
# A game with fewer moves than this is legal in some other notation by chance.
_MIN_MOVES_FOR_NOTATION = 8


@dataclass(frozen=True)
class Change:
    """One difference between the record and its repair. These fields are the keys of an edit in `repair --json`."""

    kind: str
    description: str
    ply: int | None = None  # counted in the repaired game
    written: str | None = None
    corrected: str | None = None


class SettingChange(NamedTuple):
    """A valid game that differs from the record by one change, and how likely a record is to need that change."""

    probability: float
    tree: GameTree
    change: Change


def find_setting_changes(record: InvalidRecord) -> Iterator[SettingChange]:
    problem = record.problem
    yield from _try_other_rules(record)
    if problem.error.code == "result-mismatch":
        yield from _try_other_starter_or_result(record)
    elif problem.error.code != "bad-position" and not problem.rules.recursive and not record.words.annotated:
        yield from _try_other_notations(record)


def _rules_to_try(problem: Problem) -> dict[str, Rules]:
    """Return rule sets with one more variant or, if none of those helps, with two. The keys are the added words."""
    extended = problem.rules.with_each_added_variant()
    if problem.error.legal_under or problem.error.code == "syntax":
        # half-points always gives the same winner as most-boards, so it is not offered.
        return {word: extended[word] for word in problem.error.legal_under if word != "half-points"}
    pairs = {}
    for word in _VARIANTS_TO_COMBINE:
        if word in extended and (rules := extended[word].with_each_added_variant().get("most-boards")):
            pairs[f"{word} most-boards"] = rules
    return pairs


def _try_other_rules(record: InvalidRecord) -> Iterator[SettingChange]:
    for words, rules in _rules_to_try(record.problem).items():
        main = record.resolve_moves(record.notation_under(rules))
        if tree := record.tree_if_valid(main, record.start_under(rules)):
            description = f"the game was played under {rules} rules"
            change = Change("rules", description, written=str(record.problem.rules), corrected=str(rules))
            yield SettingChange(_PROBABILITIES.get(words, _DEFAULT_PROBABILITY), tree, change)


def _try_other_starter_or_result(record: InvalidRecord) -> Iterator[SettingChange]:
    problem = record.problem
    stated_results = sorted(record.stated_results)
    main = record.resolve_moves(record.notation_under(problem.rules))
    start = record.start_under(problem.rules)
    without_result = record.tree_if_valid(main, start, [])
    board_result = without_result.result if without_result else NO_RESULT

    # The program markstanl/uttt-bots writes 1-0 whoever wins, and always lets X start. So a record that looks like one
    # of its own almost surely has the wrong result, and not the wrong starter.
    fits_known_bug = (
        problem.format == "upgn" and stated_results == [X_WINS] and board_result == O_WINS and not _says_x_won(problem)
    )
    is_from_that_program = fits_known_bug and bool(problem.tags.keys() & {"Site", "Termination"})

    may_be_wrong_starter = problem.error.fits_o_first and problem.first is None
    if may_be_wrong_starter and (tree := record.tree_if_valid(main, State(problem.rules, O))):
        probability = _PROBABILITIES["first"] / (100 if fits_known_bug else 1)
        yield SettingChange(probability, tree, Change("first", "O started", written="X", corrected="O"))

    written = " and ".join(RESULTS[result] for result in stated_results)
    for result in [board_result] if board_result else stated_results:
        if tree := record.tree_if_valid(main, start, [result]):
            description = f"the result is {RESULTS[result]}, not {written}"
            change = Change("result", description, written=written, corrected=RESULTS[result])
            yield SettingChange(1.0 if is_from_that_program else _PROBABILITIES["result"], tree, change)


def _says_x_won(problem: Problem) -> bool:
    """Return whether the Termination tag starts like "Ada won" or "Ada wins", where Ada played X."""
    return problem.tags.get("Termination", "").startswith(f"{problem.tags.get('X', 'X')} w")


def _try_other_notations(record: InvalidRecord) -> Iterator[SettingChange]:
    problem = record.problem
    main = record.resolve_moves(record.notation_under(problem.rules))
    start = record.start_under(problem.rules)
    if len(main.moves) < _MIN_MOVES_FOR_NOTATION:
        return
    for notation in NOTATIONS.values():
        if notation.name == problem.notation or notation.mirror_of:
            continue
        if tree := record.tree_if_valid(record.resolve_moves(notation), start):
            description = f"the moves are in {notation.name}"
            change = Change("notation", description, written=problem.notation, corrected=notation.name)
            yield SettingChange(_DEFAULT_PROBABILITY, tree, change)
    if all(move.square >= 0 for move in main.moves):
        reversed_main = Variation([MoveNode(reversed_square(square)) for square in main.squares])
        if tree := record.tree_if_valid(reversed_main, start):
            change = Change("reversed", "every move has its cell before its board")
            yield SettingChange(_DEFAULT_PROBABILITY, tree, change)
