"""Balanced openings: random ones that the search takes to be even, no two of which reach mirror images."""

import random
from collections.abc import Iterator

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.state import State
from ..records.eval_comments import eval_comment
from ..records.game_tree import GameTree, MoveNode, Variation
from .engine import Engine, require_searchable

DEFAULT_PLIES = 4
MAX_PLIES = 20
_EVALUATIONS = 20_000
# Of random openings of four plies, about a quarter are so even under the standard rules, and 5% under most-boards.
_MOST_LEAD = 0.07
# So many tries in a row with nothing new mean that none is left.
_PATIENCE = 3000


def balanced_openings(rules: Rules, plies: int, seed: int) -> Iterator[GameTree]:
    """Until there are no more. Raises UtttError."""
    require_searchable(rules)
    if not 1 <= plies <= MAX_PLIES:
        raise UtttError(f"an opening has 1 to {MAX_PLIES} plies, not {plies}")
    return _balanced(rules, plies, random.Random(seed), {"Event": f"uttt suite, seed {seed}"})


def _balanced(rules: Rules, plies: int, chance: random.Random, tags: dict[str, str]) -> Iterator[GameTree]:
    engine = Engine(_EVALUATIONS, 0)
    for state, moves in _distinct(rules, plies, chance):
        value = engine.estimate(state, _EVALUATIONS).value
        if abs(value) <= _MOST_LEAD:
            moves[-1].comments.append(eval_comment(0, value))
            yield GameTree(Variation(moves), State(rules), tags=dict(tags))


def _distinct(rules: Rules, plies: int, chance: random.Random) -> Iterator[tuple[State, list[MoveNode]]]:
    seen = set()
    in_vain = 0
    while in_vain < _PATIENCE:
        state = State(rules)
        moves: list[MoveNode] = []
        while len(moves) < plies and not state.result:
            moves.append(MoveNode(chance.choice(state.legal_moves())))
            state = state.play(moves[-1].square)
        key = min(state.image_keys())
        in_vain = in_vain + 1 if state.result or key in seen else 0
        if not in_vain:
            seen.add(key)
            yield state, moves
