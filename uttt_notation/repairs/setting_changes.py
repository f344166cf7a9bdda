"""Repairs that change no single move: other rules, another starter, another result, or another notation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..game.rules import Rules
from ..game.state import O_WINS, RESULTS, X_WINS, O, State
from ..notations.moves import NOTATIONS
from ..records.game_tree import GameTree, MoveNode, Variation
from ..referee.problems import Problem
from .invalid_record import InvalidRecord
from .move_edits import reversed_square

# How often a record has each of these faults, to be weighed against the slips' own chances.
_CHANCES = {"most-boards": 0.05, "open-boards": 0.02, "lose-turn": 0.002, "first": 0.05, "result": 0.02}
_OTHER_CHANCE = 0.01
_WITH_MOST_BOARDS = ("open-boards", "shared-draws", "free-anywhere")
# Fewer moves than this fit anything.
_FEWEST_MOVES = 8


@dataclass(frozen=True)
class Change:
    """One difference between the record and a repair. `ply` counts in the repaired game."""

    kind: str
    description: str
    ply: int | None = None
    written: str | None = None
    corrected: str | None = None


class Explanation(NamedTuple):
    chance: float
    record: GameTree
    change: Change


def explanations(game: InvalidRecord) -> Iterator[Explanation]:
    problem = game.problem
    yield from _other_rules(game)
    if problem.error.code == "result-mismatch":
        yield from _other_results(game)
    elif problem.error.code != "bad-position" and not problem.rules.recursive and not game.words.annotated:
        yield from _other_spellings(game)


def _wider_rules(problem: Problem) -> dict[str, Rules]:
    """One more variant, or else two. half-points gives the same winner as most-boards, so it is not offered."""
    wider = problem.rules.with_each_added_variant()
    if problem.error.legal_under or problem.error.code == "syntax":
        return {word: wider[word] for word in problem.error.legal_under if word != "half-points"}
    pairs = {
        word: wider[word].with_each_added_variant().get("most-boards") for word in _WITH_MOST_BOARDS if word in wider
    }
    return {f"{word} most-boards": rules for word, rules in pairs.items() if rules}


def _other_rules(game: InvalidRecord) -> Iterator[Explanation]:
    for word, rules in _wider_rules(game.problem).items():
        if record := game.record(game.main_in(game.spelling(rules)), game.start_under(rules)):
            description = f"the game was played under {rules} rules"
            change = Change("rules", description, None, str(game.problem.rules), str(rules))
            yield Explanation(_CHANCES.get(word, _OTHER_CHANCE), record, change)


def _other_results(game: InvalidRecord) -> Iterator[Explanation]:
    problem, claimed = game.problem, sorted(game.claims)
    main, start = game.main_in(game.spelling(problem.rules)), game.start_under(problem.rules)
    unclaimed = game.record(main, start, [])
    actual = unclaimed.result if unclaimed else 0
    # markstanl/uttt-bots writes 1-0 whoever wins, and always lets X start. Its records have Site and Termination.
    is_known_bug = problem.format == "upgn" and claimed == [X_WINS] and actual == O_WINS and not _says_x_won(problem)
    is_its_writer = is_known_bug and bool(problem.tags.keys() & {"Site", "Termination"})

    if problem.error.fits_o_first and problem.first is None and (record := game.record(main, State(problem.rules, O))):
        chance = _CHANCES["first"] / (100 if is_known_bug else 1)
        yield Explanation(chance, record, Change("first", "O started", None, "X", "O"))
    written = " and ".join(RESULTS[claim] for claim in claimed)
    for result in [actual] if actual else claimed:
        if record := game.record(main, start, [result]):
            change = Change("result", f"the result is {RESULTS[result]}, not {written}", None, written, RESULTS[result])
            yield Explanation(1.0 if is_its_writer else _CHANCES["result"], record, change)


def _says_x_won(problem: Problem) -> bool:
    return problem.tags.get("Termination", "").startswith(f"{problem.tags.get('X', 'X')} w")


def _other_spellings(game: InvalidRecord) -> Iterator[Explanation]:
    problem = game.problem
    main, start = game.main_in(game.spelling(problem.rules)), game.start_under(problem.rules)
    if len(main.moves) < _FEWEST_MOVES:
        return
    for notation in NOTATIONS.values():
        if notation.name == problem.notation or notation.mirror_of:
            continue
        if record := game.record(game.main_in(notation), start):
            change = Change("notation", f"the moves are in {notation.name}", None, problem.notation, notation.name)
            yield Explanation(_OTHER_CHANCE, record, change)
    if all(move.square >= 0 for move in main.moves):
        turned = Variation([MoveNode(reversed_square(square)) for square in main.squares])
        if record := game.record(turned, start):
            yield Explanation(_OTHER_CHANCE, record, Change("reversed", "every move has its cell before its board"))
