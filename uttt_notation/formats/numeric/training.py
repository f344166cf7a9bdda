"""Makes the format that `uttt training` writes. It has options of its own, so it is not listed in FORMATS."""

from collections.abc import Callable, Iterable, Iterator

from ...kernel.library import Array
from ...records.batch import Batch
from ..base import ALL_FEATURES, Format, WriteTarget
from .arrays import write_npz


def training_format(make_arrays: Callable[[Iterable[Batch]], Iterator[dict[str, Array]]]) -> Format:
    """Return a format that writes training data as a NumPy archive. `make_arrays` turns games into that data."""

    def write(batches: Iterable[Batch], target: WriteTarget) -> None:
        write_npz(make_arrays(batches), target.stream)

    return Format(
        "training data",
        summary="",
        example="",
        write=write,
        stored_features=ALL_FEATURES - {"recursive"},
        is_binary=True,
    )
