"""Turns games into inputs and targets for training a neural network. docs/training-data.md describes the arrays.

Everything is from the point of view of the player to move. Within a plane, the squares are in the order of the rows of
the whole grid, and not board by board as elsewhere. An index in that order is called a *cell index* here.
"""

import numpy as np

from ..game.squares import ALL_NINE, square_at, symmetries
from ..kernel.library import Array
from .batch import BY_O, Batch
from .imposed_openings import imposed_plies
from .metric_columns import EMPTY_COLUMN, eval_columns, metric_columns
from .ply_table import ply_comments

# The values of the array `value_kind`, which says where each value target comes from.
BY_RESULT, ESTIMATED, PROVED = range(3)
_PLANE_COUNT = 6

_SQUARE_AT_CELL_INDEX = np.array([square_at(*divmod(index, 9)) for index in range(81)])
# For each of the eight symmetries: the cell index that each square is moved to, and the square that each one shows.
_CELL_INDEX_OF_SQUARE = np.argsort(_SQUARE_AT_CELL_INDEX)[np.array(symmetries())]
_SQUARE_SHOWN = np.argsort(_CELL_INDEX_OF_SQUARE, axis=1)
# The nine bits of each possible mask, as zeros and ones.
_BITS_OF_MASK = ((np.arange(512)[:, None] >> np.arange(9)) & 1).astype(np.uint8)
_RESULT_VALUES_FOR_X = np.array([np.nan, 1, -1, 0], np.float32)


def training_arrays(batch: Batch, eval_signs: Array, image_count: int, test_share: float) -> dict[str, Array]:
    """Return arrays with one row for the position before each ply, unless an opening imposed that ply.

    The games must not be recursive. Each ply's estimate times its item of `eval_signs` is the value for X. That item is
    NaN if the estimate must not be used. `image_count` is 1, or 8 to follow each row by its seven mirror images.
    """
    snapshots = batch.snapshots()
    games = batch.game_of_ply
    movers_sign = np.where(batch.events & BY_O, np.float32(-1), np.float32(1))
    results = _RESULT_VALUES_FOR_X[batch["result"]][games]
    values, value_kinds = _values_before_moves(batch, eval_signs)
    same_in_all_images = {
        # Adding 0 turns -0.0 into 0.0.
        "value_target": np.where(value_kinds == BY_RESULT, results, values) * movers_sign + 0,
        "value_kind": value_kinds,
        "outcome_target": results * movers_sign + 0,
        "key": snapshots["key"],
        # The key is a hash that mirror images share, so they all fall on the same side of the split.
        "is_test": snapshots["key"] / 2**63 < test_share,
        "game": batch["game"][games].astype(np.int32),
        "ply": batch.ply_numbers.astype(np.int8),
        "rules": batch["rules"][games],
    }
    planes_by_image = _planes(snapshots).take(_SQUARE_SHOWN[:image_count], axis=2)
    planes = planes_by_image.swapaxes(1, 2).reshape(-1, _PLANE_COUNT, 9, 9)
    arrays = {
        "planes": np.ascontiguousarray(planes),
        "legal_mask": planes[:, -1].reshape(-1, 81).astype(bool),
        "move_target": _CELL_INDEX_OF_SQUARE[:image_count, batch.squares].T.ravel().astype(np.int8),
        **{name: array.repeat(image_count) for name, array in same_in_all_images.items()},
    }
    was_chosen = (batch.ply_numbers > imposed_plies(batch)[games]).repeat(image_count)
    return arrays if was_chosen.all() else {name: array[was_chosen] for name, array in arrays.items()}


def _planes(snapshots: Array) -> Array:
    """Return an array of zeros and ones by position, plane and square.

    The planes are the two sides' marks, the boards that each has won, the drawn boards, and the legal moves.
    """
    filled_boards = _BITS_OF_MASK[snapshots["boards"]].astype(np.uint16) * ALL_NINE
    masks = np.concatenate([snapshots["marks"], filled_boards, snapshots["legal"][:, None]], axis=1)
    return np.asarray(_BITS_OF_MASK.take(masks, axis=0).reshape(-1, _PLANE_COUNT, 81))


def _values_before_moves(batch: Batch, eval_signs: Array) -> tuple[Array, Array]:
    """Return the value for X of the position before each ply, according to `[%eval]` comments, and the kind of each.

    If any evaluation in a game lies outside -1 to 1, then that bot uses a scale of its own. That game's estimates are
    not used.
    """
    evals = metric_columns(ply_comments(batch)).get("eval", EMPTY_COLUMN)
    proved_results, arrow_values = eval_columns(evals, len(batch.squares))
    is_proved = proved_results.is_valid().to_numpy(zero_copy_only=False)
    values = arrow_values.to_numpy(zero_copy_only=False) * np.where(is_proved, 1, eval_signs)
    has_own_scale = np.bincount(batch.game_of_ply, np.abs(values) > 1, len(batch)) > 0
    kinds = np.where(np.isnan(values) | has_own_scale[batch.game_of_ply], BY_RESULT, ESTIMATED)
    kinds[is_proved] = PROVED
    # A comment evaluates the position after its move, which is the position before the next one.
    kinds = np.where(batch.ply_numbers > 1, np.roll(kinds, 1), BY_RESULT)
    return np.roll(values, 1).astype(np.float32), kinds.astype(np.int8)
