"""Finds the moves of a game that are proved to have changed its result, and makes a test position of each."""

from collections.abc import Container

from ..game.state import RESULTS, SIDES, score_sheet_label
from ..records.eval_comments import RESULT_VALUES_FOR_X
from ..records.game_tree import GameTree, MoveNode, Variation
from ..records.marked_errors import review_evaluations
from .engine import NEVER_STOP, Engine, value_for_side
from .game_values import prove_backwards


def find_error_positions(
    game: GameTree, sides: Container[int], nodes: int, stop: bytes | bytearray = NEVER_STOP
) -> list[GameTree]:
    """Return the game cut short just before each proved error of these sides.

    The solver works backwards from the end of the game, as far as `nodes` allow. The proofs of an earlier review are
    used too.
    """
    states = game.positions()
    squares = game.main.squares
    proofs = prove_backwards(Engine(evaluations=0, nodes=nodes, stop=stop), game, nodes)
    results = _reviewed_results(game) | {ply: proof.result for ply, proof in proofs.items()}
    square_names = game.move_notation.square_names

    positions = []
    for ply in range(len(squares)):
        side = states[ply].turn
        before, after = results.get(ply), results.get(ply + 1)
        if side not in sides or not before or not after:
            continue
        if value_for_side(side, RESULT_VALUES_FOR_X[before] - RESULT_VALUES_FOR_X[after]) > 0:
            tags = {name: game.tags[name] for name in SIDES if name in game.tags}
            tags["Source"] = f"game {game.number}, {score_sheet_label(states[: ply + 1])}"
            tags["Error"] = f"{square_names[squares[ply]]} turned {RESULTS[before]} into {RESULTS[after]}"
            line = Variation([MoveNode(square) for square in squares[:ply]])
            positions.append(GameTree(line, game.start, game.has_position, tags=tags, notation=game.notation))
    return positions


def _reviewed_results(game: GameTree) -> dict[int, int]:
    """Return the results that a review has proved, by the number of plies before the position."""
    evaluations = review_evaluations(game)
    return {ply: evaluation[0] for ply, evaluation in enumerate(evaluations, 1) if evaluation and evaluation[0]}
