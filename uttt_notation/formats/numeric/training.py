"""Training data as an npz. It has options of its own, so it is a command's format and not one of FORMATS."""

from collections.abc import Iterable

from ...records.batch import Batch
from ...records.training_data import training_arrays
from ..base import EVERYTHING, Format, WriteTarget
from .arrays import write_npz


def training_format(mirrored: bool, test_share: float) -> Format:
    def write(batches: Iterable[Batch], target: WriteTarget) -> None:
        write_npz(training_arrays(batches, mirrored, test_share), target.stream)

    return Format("training data", "", "", write=write, keeps=EVERYTHING - {"recursive"}, binary=True)
