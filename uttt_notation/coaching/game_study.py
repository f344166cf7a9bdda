"""Studies the moves of a player in one game: which errors were possible, which were made, and which make exercises."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..engine.engine import EVALUATIONS_PER_SIMULATION, NEVER_STOP, Engine
from ..engine.game_values import ReviewBudget
from ..engine.review import GameReview
from ..game.state import SIDES, State, next_move_number
from ..notations.moves import GRID
from ..notations.positions import to_ufen
from ..records.game_tree import GameTree
from ..records.imposed_openings import count_imposed_plies
from ..records.marked_errors import MarkedError, marked_errors
from .move_values import good_moves, value_moves
from .skills import SKILLS, Skill
from .stored_review import has_review_for, stored_accuracy

# Where the player made no error, each move gets only this share of the evaluations that it would get in an exercise.
_QUICK_SEARCH_SHARE = 0.02
# With this value or more, the player could still have expected to win. With less, the task is to defend.
_WINNING_VALUE = 0.3


@dataclass(frozen=True, eq=False)
class Exercise:
    """A position in which the player made an error. Any of the `good` moves solves it."""

    game: GameTree
    ply: int  # that of the error, from 1
    move_number: int  # as on a score sheet
    state: State  # the position before the error
    played: int
    error: MarkedError
    values: dict[int, float]  # of each legal move, for the player

    @property
    def better(self) -> int:
        """The move that the review recommends."""
        return self.error.better.square

    @property
    def good(self) -> list[int]:
        return good_moves(self.values)

    @property
    def best_value(self) -> float:
        return max(self.values.values())

    @property
    def value_lost(self) -> float:
        return self.best_value - self.values[self.played]

    @property
    def is_defensive(self) -> bool:
        return self.best_value < _WINNING_VALUE

    @property
    def previous_move(self) -> int | None:
        return self.game.main.squares[self.ply - 2] if self.ply > 1 else None

    def shows(self, skill: Skill) -> bool:
        """Return whether the move played breaks a skill, and the better move does not."""
        return skill.is_broken_by(self.state, self.played) and not skill.is_broken_by(self.state, self.better)

    def as_json(self) -> dict[str, Any]:
        """Return the object that `coach --json` prints."""
        return {
            "position": to_ufen(self.state),
            "played": GRID.square_names[self.played],
            "good": [GRID.square_names[square] for square in self.good],
            "kind": self.error.kind,
            "why": self.error.why,
            "file": self.game.file,
            "game": self.game.number,
            "ply": self.ply,
            "player": self.game.tags[SIDES[self.state.turn]],
            "rules": str(self.state.rules),
            "judgement": self.error.judgement,
            "defensive": self.is_defensive,
        }


class Chance(NamedTuple):
    """A turn on which the player could have made an error by breaking one skill."""

    skill: Skill
    risk: float  # the share of the legal moves that were such errors
    is_error: bool  # whether the player chose one of them


class GameStudy(NamedTuple):
    """What one game shows about the player of one side."""

    game: GameTree
    side: int
    accuracy: int | None
    chances: list[Chance]
    exercises: list[Exercise]

    @property
    def player(self) -> str:
        return self.game.tags[SIDES[self.side]]


def study_game(
    game: GameTree, sides: Iterable[int], budget: ReviewBudget, stop: bytes | bytearray = NEVER_STOP
) -> list[GameStudy]:
    """Return a study for each of `sides`. The game is reviewed first, unless it has a review of that side already."""
    new_review = None
    studies = []
    for side in sides:
        reviewed = game
        if not has_review_for(game, side):
            new_review = new_review or GameReview(game, budget, stop).annotated_tree()
            reviewed = new_review
        studies.append(_study_side(reviewed, side, budget, stop))
    return studies


def _study_side(game: GameTree, side: int, budget: ReviewBudget, stop: bytes | bytearray) -> GameStudy:
    evaluations = EVALUATIONS_PER_SIMULATION * budget.simulations
    quick_evaluations = int(_QUICK_SEARCH_SHARE * evaluations) + 1
    engine = Engine(evaluations, budget.nodes, budget.seed, stop)
    states = game.positions()
    errors = marked_errors(game)
    imposed_plies = count_imposed_plies(game)
    study = GameStudy(game, side, stored_accuracy(game, side), chances=[], exercises=[])
    for ply, played in enumerate(game.main.squares, 1):
        state = states[ply - 1]
        if state.turn != side or ply <= imposed_plies or stop[0]:
            continue
        if error := errors.get(ply):
            values = value_moves(engine, state, evaluations, budget.nodes)
            exercise = Exercise(game, ply, next_move_number(states[:ply]), state, played, error, values)
            # If this second search disagrees with the review, the position is too unclear to teach from.
            if exercise.better in exercise.good and played not in exercise.good:
                study.exercises.append(exercise)
                study.chances.extend(_find_chances(state, values, played, exercise.better))
        else:
            values = value_moves(engine, state, quick_evaluations)
            study.chances.extend(_find_chances(state, values, played, sound_move=played))
    return study


def _find_chances(state: State, values: dict[int, float], played: int, sound_move: int) -> Iterator[Chance]:
    """Yield a chance for each skill that some bad move breaks, and that `sound_move` does not."""
    bad_moves = values.keys() - good_moves(values)
    for skill in SKILLS:
        if bad_moves and not skill.is_broken_by(state, sound_move):
            errors = [square for square in bad_moves if skill.is_broken_by(state, square)]
            if errors:
                yield Chance(skill, len(errors) / len(values), played in errors)
