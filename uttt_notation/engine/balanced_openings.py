"""Makes balanced openings for matches: short random openings that add nothing to either side's advantage.

The starter is ahead after a strong first move, and those are the moves that bots really play. So an opening need not be
level. It may leave the starter anything from a level game to the advantage that its first move has in theory. Stronger
first moves are chosen more often.

No two openings reach the same position, or mirror images of one position.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.state import State
from ..kernel.review import eval_comment
from ..records.game_tree import GameTree, MoveNode, Variation
from ..theory.opening_theory import load_theory
from .engine import Engine, require_searchable

DEFAULT_PLIES = 4
MAX_PLIES = 20

_EVALUATIONS_PER_OPENING = 5_000
# A value within this of another counts as the same.
_TOLERANCE = 0.07
# No opening has a higher value than this, except under rules where every first move decides the game.
_MAX_ADVANTAGE = 0.7
# A first move is chosen e times as often as one whose value is lower by this much.
_FIRST_MOVE_TEMPERATURE = 0.2
# After this many tries in a row have given nothing new, it is assumed that no opening is left.
_MAX_FAILED_TRIES = 3000


def balanced_openings(rules: Rules, plies: int, seed: int) -> Iterator[GameTree]:
    """Return an iterator over balanced openings of this length, which ends when no more can be found.

    Raises UtttError at once if the length is out of range, or if the engine cannot play these rules.
    """
    require_searchable(rules)
    if not 1 <= plies <= MAX_PLIES:
        raise UtttError(f"an opening must have 1 to {MAX_PLIES} marks, not {plies}")
    return _find_balanced_openings(rules, plies, seed)


def _find_balanced_openings(rules: Rules, plies: int, seed: int) -> Iterator[GameTree]:
    engine = Engine(_EVALUATIONS_PER_OPENING, nodes=0)
    first_move_values = _value_first_moves(rules)
    max_advantage = max(_MAX_ADVANTAGE, min(map(abs, first_move_values.values())) + _TOLERANCE)
    weights = _weigh_first_moves(rules, first_move_values)
    for state, moves in _distinct_random_openings(rules, plies, weights, random.Random(seed)):
        value = engine.estimate(state, _EVALUATIONS_PER_OPENING).value
        highest_value = min(max(first_move_values[moves[0].square], 0) + _TOLERANCE, max_advantage)
        if -_TOLERANCE <= value <= highest_value:
            moves[-1].comments.append(eval_comment(0, value))
            yield GameTree(Variation(moves), State(rules), tags={"Event": f"uttt suite, seed {seed}"})


def _value_first_moves(rules: Rules) -> dict[int, float]:
    """Return the value in theory of each legal first move."""
    theory = load_theory(rules)
    lines = {square: theory.best_line([square]) if theory else None for square in State(rules).legal_moves()}
    return {square: line.value for square, line in lines.items() if line}


def _weigh_first_moves(rules: Rules, values: Mapping[int, float]) -> dict[int, float]:
    """Return how often to choose each first move. Mirror images share one weight, so e5 is not at a disadvantage."""
    keys = {square: min(State(rules).play(square).image_keys()) for square in values}
    image_counts = Counter(keys.values())
    return {
        square: math.exp(min(value, _MAX_ADVANTAGE) / _FIRST_MOVE_TEMPERATURE) / image_counts[keys[square]]
        for square, value in values.items()
    }


def _distinct_random_openings(
    rules: Rules, plies: int, first_move_weights: Mapping[int, float], rng: random.Random
) -> Iterator[tuple[State, list[MoveNode]]]:
    """Yield the final position and the moves of random openings that do not end the game."""
    seen_keys = set()
    failed_tries = 0
    while failed_tries < _MAX_FAILED_TRIES:
        [first_move] = rng.choices(list(first_move_weights), list(first_move_weights.values()))
        state = State(rules).play(first_move)
        moves = [MoveNode(first_move)]
        while len(moves) < plies and not state.result:
            square = rng.choice(state.legal_moves())
            moves.append(MoveNode(square))
            state = state.play(square)
        key = min(state.image_keys())  # the same for all mirror images
        if state.result or key in seen_keys:
            failed_tries += 1
        else:
            failed_tries = 0
            seen_keys.add(key)
            yield state, moves
