"""Finds the moves that a bot's author should look at first.

Those are the wins that the bot claimed in games that it then lost, and after them its largest errors in a review.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..notations.moves import default_square_names
from ..notations.positions import to_ufen
from ..records.batch import BY_O, LOSS, OUTCOME, Batch
from ..records.batch_to_trees import batch_to_trees
from ..records.marked_errors import marked_errors
from ..records.move_metrics import MoveMetrics
from .score_scales import ScoreScale

# A player gets at most this many claims, and as many errors.
_MOVES_OF_EACH_KIND = 3


def find_worst_moves(games: Batch, players: list[str], scales: Mapping[str, ScoreScale]) -> pd.DataFrame:
    """Return the worst moves of each of these players, with at most one of each kind from a game. The columns are:

    - `player`, the game's `row` in the batch, its number `game`, the `ply`, and the `position` before it.
    - `move`, and the `better` move if a review names one.
    - `is_claim`: whether this is the first claim of a win in a lost game. Otherwise it is an error.
    - `own_score`: what the player reported, for the mover.
    - `before`, `after`: a review's values for the mover, and `is_proved` for the second. They are NaN without one.
    """
    moves = _tabulate_moves(games)
    chosen = [moves.iloc[:0].assign(is_claim=False)]
    for player in players:
        own_moves = moves[moves.player == player]
        if scale := scales.get(player):
            scores = scale.for_mover(own_moves.own_score.to_numpy(), own_moves.side.to_numpy())
            own_moves = own_moves.assign(own_score=scores)
            claims = own_moves[own_moves.is_lost & (scores >= scale.winning_score)].drop_duplicates("row")
            # A claim that is proved to be false comes first.
            claims = claims.sort_values(["is_proved", "after"], ascending=[False, True], kind="stable")
            chosen.append(claims.head(_MOVES_OF_EACH_KIND).assign(is_claim=True))
        errors = own_moves[own_moves.is_error & ~own_moves.index.isin(chosen[-1].index)]
        errors = errors.assign(lost=errors.before - errors.after).sort_values("lost", ascending=False, kind="stable")
        chosen.append(errors.drop_duplicates("row").head(_MOVES_OF_EACH_KIND).assign(is_claim=False))
    worst = pd.concat(chosen, ignore_index=True)
    return worst.join(_describe_moves(games, worst))


def _tabulate_moves(games: Batch) -> pd.DataFrame:
    """Return a row for each move that has a score or is marked as an error."""
    metrics = MoveMetrics(games)
    plies = np.flatnonzero(metrics.is_marked_error | ~np.isnan(metrics.own_scores))
    rows = games.game_of_ply[plies]
    sides = games.events[plies] & BY_O
    signs = np.where(sides, -1, 1)
    ply_numbers = games.ply_numbers[plies]
    return pd.DataFrame(
        {
            "player": np.array(games.players.names, object)[games.player_codes(rows, sides)],
            "row": rows,
            "game": games["game"][rows],
            "ply": ply_numbers,
            "side": sides,
            "own_score": metrics.own_scores[plies],
            "before": np.where(ply_numbers > 1, signs * metrics.review_values[plies - 1], np.nan),
            "after": signs * metrics.review_values[plies],
            "is_proved": metrics.is_proved[plies],
            "is_error": metrics.is_marked_error[plies],
            "is_lost": OUTCOME[sides, games["result"][rows]] == LOSS,
        }
    )


def _describe_moves(games: Batch, moves: pd.DataFrame) -> pd.DataFrame:
    """Return the position, the move and the better move for each of a few rows of `_tabulate_moves`."""
    descriptions = []
    for tree, ply in zip(batch_to_trees(games.take(moves.row.to_numpy())), moves.ply.tolist(), strict=True):
        names = default_square_names(tree.rules.levels)
        error = marked_errors(tree).get(ply)
        better = names[error.better.square] if error else None
        descriptions.append([to_ufen(tree.positions()[ply - 1]), names[tree.main.squares[ply - 1]], better])
    return pd.DataFrame(descriptions, columns=["position", "move", "better"])
