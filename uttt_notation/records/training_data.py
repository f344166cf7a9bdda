"""Games as a network's inputs and targets, all from the side of whoever is to move. Squares run by rows."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..basics.errors import UtttError
from ..game.squares import square_at, symmetries
from ..kernel.library import Array
from .batch import BY_O, Batch, split_batches
from .metric_columns import EMPTY_COLUMN, eval_columns, metric_columns
from .ply_table import ply_comments

BY_RESULT, ESTIMATED, PROVED = range(3)
_SQUARES = np.array([square_at(*divmod(place, 9)) for place in range(81)])
# By symmetry: the place that each square goes to, and the square that each place shows.
_PLACES = np.argsort(_SQUARES)[np.array(symmetries())]
_SHOWN = np.argsort(_PLACES, axis=1)
_BITS = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.uint8)
_FOR_X = np.array([np.nan, 1, -1, 0], np.float32)
_GAMES_AT_ONCE = 512


def training_arrays(batches: Iterable[Batch], mirrored: bool, test_share: float) -> Iterator[dict[str, Array]]:
    """For two-level games. With `mirrored`, each position is followed by its seven other images."""
    if not 0 <= test_share <= 1:
        raise UtttError(f"the share for testing is from 0 to 1, not {test_share}")
    images = 8 if mirrored else 1
    return (_arrays(batch, images, test_share) for batch in split_batches(batches, _GAMES_AT_ONCE // images))


def _arrays(batch: Batch, images: int, test_share: float) -> dict[str, Array]:
    seen, games = batch.snapshots(), batch.game_of_ply
    for_mover = np.where(batch.events & BY_O, np.float32(-1), np.float32(1))
    outcomes = _FOR_X[batch["result"]][games]
    values, kinds = _values_before(batch)
    same_in_all = {
        "value_target": np.where(kinds == BY_RESULT, outcomes, values) * for_mover + 0,
        "value_kind": kinds,
        "outcome_target": outcomes * for_mover + 0,
        "key": seen["key"],
        "is_test": seen["key"] / 2**63 < test_share,
        "game": batch["game"][games].astype(np.int32),
        "ply": batch.ply_numbers.astype(np.int8),
        "rules": batch["rules"][games],
    }
    planes = _planes(seen).take(_SHOWN[:images], axis=2).swapaxes(1, 2).reshape(-1, 6, 9, 9)
    return {
        "planes": np.ascontiguousarray(planes),
        "legal_mask": planes[:, -1].reshape(-1, 81).astype(bool),
        "move_target": _PLACES[:images, batch.squares].T.ravel().astype(np.int8),
        **{name: array.repeat(images) for name, array in same_in_all.items()},
    }


def _planes(seen: Array) -> Array:
    """By position, plane and square."""
    whole_boards = _BITS[seen["boards"]].astype(np.uint16) * 511
    masks = np.concatenate([seen["marks"], whole_boards, seen["legal"][:, None]], axis=1)
    return np.asarray(_BITS.take(masks, axis=0).reshape(-1, 6, 81))


def _values_before(batch: Batch) -> tuple[Array, Array]:
    """For X, and their kinds. An evaluation is of the position after its move.

    In a game where one lies beyond -1 to 1, the estimates are on a scale of some bot's own, and are not used.
    """
    proved, found = eval_columns(metric_columns(ply_comments(batch)).get("eval", EMPTY_COLUMN), len(batch.squares))
    values = found.to_numpy(zero_copy_only=False)
    has_own_scale = np.bincount(batch.game_of_ply, np.abs(values) > 1, len(batch)) > 0
    kinds = np.where(np.isnan(values) | has_own_scale[batch.game_of_ply], BY_RESULT, ESTIMATED)
    kinds[proved.is_valid().to_numpy(zero_copy_only=False)] = PROVED
    kinds = np.where(batch.ply_numbers > 1, np.roll(kinds, 1), BY_RESULT)
    return np.roll(values, 1).astype(np.float32), kinds.astype(np.int8)
