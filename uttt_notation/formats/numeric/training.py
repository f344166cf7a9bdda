"""Makes the format that `uttt training` writes. It has options of its own, so it is not listed in FORMATS."""

from collections.abc import Iterable

from ...records.batch import Batch
from ...records.training_data import training_arrays
from ..base import ALL_FEATURES, Format, WriteTarget
from .arrays import write_npz


def training_format(with_symmetries: bool, test_share: float) -> Format:
    """Return a format that writes training data as a NumPy archive.

    With `with_symmetries`, each position is followed by its seven mirror images. `test_share`, from 0 to 1, is the
    share of the data that is set aside for testing.
    """

    def write(batches: Iterable[Batch], target: WriteTarget) -> None:
        write_npz(training_arrays(batches, with_symmetries, test_share), target.stream)

    return Format(
        "training data",
        summary="",
        example="",
        write=write,
        stored_features=ALL_FEATURES - {"recursive"},
        is_binary=True,
    )
