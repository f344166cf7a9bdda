"""Reads and validates files on a Dask cluster, with the same results as on one machine.

The workers must see the files under the same paths. A large file is cut into pieces that are read separately.
"""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Generic, Protocol, Self, runtime_checkable

from ..basics import limits
from ..basics.errors import ReadError, UtttError
from ..files.input_file import display_name, open_input
from ..formats import FORMATS, detect_format
from ..formats.base import Format
from ..formats.source import Source
from ..formats.tables import parquet
from ..records.raw_games import combine_raw_games
from ..referee.origins import Origin
from ..referee.read_settings import ReadSettings
from ..referee.validator import BatchValidator
from .chunks import Chunk, Chunker, file_chunks, make_origin, merge_small_chunks, read_raw_games
from .file_list import GameFile
from .validation import BatchFunction, ChunkResult, T, validate_chunk

# One task reads about this many bytes, or this many small files.
PIECE_BYTES = 32 * limits.MIB
FILES_PER_TASK = 1000
# How many seconds to wait for a worker to join, at the start or after the last one has died.
WORKER_TIMEOUT = 30
# The notation of a file that is cut into pieces is detected from this many of the first items that its reader yields.
# Each item is one game or a block of games.
_DETECTION_SAMPLE = 100


@runtime_checkable
class HasGameNumbers(Protocol):
    """A result that contains numbered games, such as a Batch. A worker numbers them from the start of its piece."""

    def with_game_offset(self, offset: int) -> Self: ...


@dataclass
class _TaskOutput(Generic[T]):
    """What a worker sends back. For a piece of a file, games and lines are numbered from the start of that piece."""

    results: list[ChunkResult[T]]
    line_count: int = 0
    starts_a_file: bool = True


_Task = Callable[[], _TaskOutput[T]]


def validate_on_cluster(
    address: str, files: Iterable[GameFile], settings: ReadSettings, function: "BatchFunction[T] | None"
) -> Iterator[ChunkResult[T]]:
    """Do what `validate_files` does, on the workers of the Dask scheduler at `address`.

    Raises UtttError if Dask is not installed, if the scheduler does not answer, or if the work fails on the cluster.
    """
    try:
        from distributed import Client
    except ImportError:
        raise UtttError("--scheduler needs Dask: install uttt-notation with the extra [dask]") from None
    files = list(files)
    if any(file.path == "-" for file in files):
        raise UtttError("workers cannot read standard input; save it as a file that they can all see")
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UtttError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        games_before = lines_before = 0
        for output in _run_tasks(client, _plan_tasks(files, _WorkerReader(settings, function))):
            if output.starts_a_file:
                games_before = lines_before = 0
            for result in output.results:
                _add_offsets(result, games_before, lines_before)
                yield result
            games_before += sum(result.game_count for result in output.results)
            lines_before += output.line_count


@dataclass
class _WorkerReader(Generic[T]):
    """The code that runs on a worker, with the arguments that are the same for every task."""

    settings: ReadSettings
    function: "BatchFunction[T] | None"

    def read_whole_files(self, names: dict[GameFile, str]) -> _TaskOutput[T]:
        """Read some files. `names` says what messages should call each."""
        chunks = (chunk for file, name in names.items() for chunk in file_chunks(file, self.settings, name))
        return _TaskOutput(self._validate(chunks))

    def read_piece(self, path: str, origin: Origin, piece: range) -> _TaskOutput[T]:
        """Read part of a file. `piece` is a range of row groups for Parquet, and a range of bytes for text."""
        format = FORMATS[origin.format]
        with open_input(path, origin.file, None if format.is_binary else piece) as input_file:
            source = Source(input_file, self.settings)
            raw_games = parquet.read(source, piece) if format.is_binary else read_raw_games(source, format)
            results = self._validate(Chunker(source, origin, if_empty="nothing").split(raw_games))
            line_count = 0 if format.is_binary else source.text.line - 1
            return _TaskOutput(results, line_count, starts_a_file=piece.start == 0)

    def _validate(self, chunks: Iterable[Chunk]) -> list[ChunkResult[T]]:
        return [validate_chunk(chunk, self.settings, self.function) for chunk in merge_small_chunks(chunks)]


def _run_tasks(client: Any, tasks: Iterable["_Task[T]"]) -> Iterator[_TaskOutput[T]]:
    """Yield the output of each task in order. Only a few tasks run ahead of the caller, which bounds the memory.

    Dask runs a task again if its worker dies.
    """
    try:
        _wait_for_a_worker(client)
        max_pending = 2 * sum(client.nthreads().values()) + 1
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(client.submit(task, pure=False))
            if len(pending) > max_pending:
                yield _wait_for_result(client, pending.popleft())
        while pending:
            yield _wait_for_result(client, pending.popleft())
    except UtttError:
        raise
    except Exception as error:  # Whatever went wrong on a worker arrives here with its own class.
        raise UtttError(f"the cluster could not finish: {type(error).__name__}: {error!s:.300}") from None


def _wait_for_result(client: Any, future: Any) -> Any:
    """Return a future's result, checking each second that the cluster still has a worker."""
    while True:
        with suppress(TimeoutError):
            # Unlike `result`, `exception` fetches nothing, so a slow network cannot make it time out.
            future.exception(timeout=1)
            return future.result()
        _wait_for_a_worker(client)


def _wait_for_a_worker(client: Any) -> None:
    deadline = time.monotonic() + WORKER_TIMEOUT
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise UtttError(f"the cluster has had no worker for {WORKER_TIMEOUT:g} seconds")
        time.sleep(0.1)


def _add_offsets(result: ChunkResult[T], games_before: int, lines_before: int) -> None:
    """Change the game and line numbers in a piece's result so that they count from the start of the file."""
    for problem in result.problems:
        problem.game += games_before
        if problem.error.line:
            problem.error.line += lines_before
        if problem.raw_game.line:
            problem.raw_game.line += lines_before
    result.errors = [_with_line_offset(error, lines_before) for error in result.errors]
    if games_before and isinstance(result.value, HasGameNumbers):
        result.value = result.value.with_game_offset(games_before)


def _with_line_offset(error: ReadError, offset: int) -> ReadError:
    message = re.sub(r":(\d+): ", lambda line: f":{int(line[1]) + offset}: ", str(error), count=1)
    return ReadError(message)


def _plan_tasks(files: list[GameFile], reader: _WorkerReader[T]) -> Iterator["_Task[T]"]:
    """Yield a task for each piece of a large file that can be cut, and one for each run of other files."""
    group: dict[GameFile, str] = {}
    group_size = 0
    for given_file in files:
        name = display_name(given_file.path)
        path = Path(given_file.path).absolute()
        file = given_file._replace(path=str(path))
        size = path.stat().st_size
        pieces = _cut_into_pieces(file.path, name, reader.settings) if size > PIECE_BYTES else []
        is_group_full = group_size > PIECE_BYTES or len(group) == FILES_PER_TASK
        if group and (pieces or file in group or is_group_full):
            yield partial(reader.read_whole_files, group)
            group = {}
            group_size = 0
        for origin, piece in pieces:
            yield partial(reader.read_piece, file.path, origin, piece)
        if not pieces:
            group[file] = name
            group_size += size
    if group:
        yield partial(reader.read_whole_files, group)


def _cut_into_pieces(path: str, name: str, settings: ReadSettings) -> list[tuple[Origin, range]]:
    """Return the pieces of a file, each with the settings for its games. The list is empty if it cannot be cut.

    A file that cannot be read is not cut either. A worker then meets the same error, and reports it in its turn.
    """
    with suppress(ReadError), open_input(path, name) as input_file:
        source = Source(input_file, settings)
        format = detect_format(source)
        origin = make_origin(source, format, path)
        if settings.strict or not input_file.is_plain_file:
            return []
        if format is parquet.FORMAT:
            ranges = [range(group, group + 1) for group in parquet.independent_row_groups(source)]
        else:
            ranges = _byte_ranges(source, format, path)
        if not ranges:
            return []
        sample = next(Chunker(source, origin).split(islice(read_raw_games(source, format), _DETECTION_SAMPLE)))
        if not sample.game_count:
            return []
        validator = BatchValidator(combine_raw_games(sample.raw_games), sample.origins, settings)
        if validator.notations.errors:
            return []
        # The first piece detects the notation again, so that the user gets the same notes as without a cluster.
        later_origin = validator.with_detected_settings(origin)
        return [(origin, ranges[0]), *((later_origin, piece) for piece in ranges[1:])]
    return []


def _byte_ranges(source: Source, format: Format, path: str) -> list[range]:
    """Return ranges of about PIECE_BYTES that cover a text file and each start with a game, if the format allows."""
    boundary = format.game_boundary(source)
    is_wide_text = b"\0" in source.input.head  # UTF-16 cannot be searched as bytes.
    if not boundary or is_wide_text:
        return []
    size = Path(path).stat().st_size
    cuts = {0, size}
    with Path(path).open("rb") as file:
        for search_start in range(PIECE_BYTES, size, PIECE_BYTES):
            file.seek(search_start)
            if match := re.search(boundary, file.read(limits.MIB)):
                cuts.add(search_start + match.end())
    return [range(start, end) for start, end in pairwise(sorted(cuts))]
