"""Makes balanced openings for matches: short random openings that the engine judges to be about even.

No two of them reach the same position, or mirror images of one position.
"""

import random
from collections.abc import Iterator

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.state import State
from ..kernel.review import eval_comment
from ..records.game_tree import GameTree, MoveNode, Variation
from .engine import Engine, require_searchable

DEFAULT_PLIES = 4
MAX_PLIES = 20

_EVALUATIONS_PER_OPENING = 20_000
# An opening is balanced if its value is within this of 0. Of random openings of four plies, about a quarter are that
# even under the standard rules, and 5% under most-boards.
_MAX_ADVANTAGE = 0.07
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
    for state, moves in _distinct_random_openings(rules, plies, random.Random(seed)):
        value = engine.estimate(state, _EVALUATIONS_PER_OPENING).value
        if abs(value) <= _MAX_ADVANTAGE:
            moves[-1].comments.append(eval_comment(0, value))
            yield GameTree(Variation(moves), State(rules), tags={"Event": f"uttt suite, seed {seed}"})


def _distinct_random_openings(rules: Rules, plies: int, rng: random.Random) -> Iterator[tuple[State, list[MoveNode]]]:
    """Yield the final position and the moves of random openings that do not end the game."""
    seen_keys = set()
    failed_tries = 0
    while failed_tries < _MAX_FAILED_TRIES:
        state = State(rules)
        moves: list[MoveNode] = []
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
