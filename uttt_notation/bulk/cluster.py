"""The parts that pipeline.py gives, made on a Dask cluster. Workers must see the files by the same paths."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import limits
from ..errors import ReadError, UtttError
from ..formats import format_of, parquet_file
from ..formats.reader import NoGames
from ..formats.source import Source, joined, open_source
from ..options import Notes, Options
from .part import Part, T, Work
from .pipeline import dialect_for, file_parts, group_parts, numbered, text_parts

if TYPE_CHECKING:
    from .scan import Dialect

RANGE = 32 * limits.MIB
Job = Callable[[], list[Part[T]]]


def read_on_cluster(
    address: str, files: Iterable[tuple[str, bool]], options: Options, work: "Work[T] | None"
) -> Iterator[Part[T]]:
    try:
        from distributed import Client
    except ImportError:
        raise UtttError("--scheduler needs Dask: install uttt-notation with the extra [dask]") from None
    files = list(files)
    if any(name == "-" for name, _ in files):
        raise UtttError("workers cannot read standard input; save it as a file that they can all see")
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UtttError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        jobs = ((place, job) for place, (name, _) in enumerate(files) for job in _jobs(name, options, work))
        for place, done in groupby(_results(client, jobs), key=lambda result: result[0]):
            name, in_folder = files[place]
            for part in numbered((part for _, parts in done for part in parts), in_folder):
                yield _renamed(part, name)


def _results(client: Any, jobs: Iterable[tuple[int, "Job[T]"]]) -> Iterator[tuple[int, list[Part[T]]]]:
    """Run jobs with only a few ahead of the reader. Dask runs a job again if its worker dies."""
    try:
        client.wait_for_workers(1, timeout=30)
        ahead = 2 * sum(client.nthreads().values()) + 1
        waiting: deque[tuple[int, Any]] = deque()
        for place, job in jobs:
            waiting.append((place, client.submit(job, pure=False)))
            if len(waiting) > ahead:
                place, future = waiting.popleft()
                yield place, future.result()
        while waiting:
            place, future = waiting.popleft()
            yield place, future.result()
    except UtttError:
        raise
    except Exception as error:  # whatever went wrong on a worker arrives as its own class
        raise UtttError(f"the cluster could not finish: {type(error).__name__}: {error!s:.300}") from None


def _renamed(part: Part[T], name: str) -> Part[T]:
    """Workers are given absolute paths; the user sees the name that they gave."""
    if part.error:
        part.error = type(part.error)(str(part.error).replace(part.file, name, 1))
    part.file = name
    for holder in (*part.problems, part.value):
        if hasattr(holder, "file"):
            holder.file = name  # type: ignore[union-attr]
    return part


def _jobs(name: str, options: Options, work: "Work[T] | None") -> Iterator["Job[T]"]:
    """A job for each range of a large file that can be cut, and otherwise one for the whole file."""
    path, notes = str(Path(name).absolute()), Notes()
    jobs: list[Job[T]] = []
    try:
        with open_source(path, options, notes) as source:
            format = format_of(source)
            if not options.strict and source.path and source.path.stat().st_size > RANGE:
                if format.name == "parquet":
                    jobs = _group_jobs(source, work)
                elif dialect := dialect_for(source, format, work is not None):
                    jobs = [partial(_text_range, dialect, *ends, work) for ends in pairwise(_cuts(source, dialect))]
    except ReadError:
        jobs = []  # the worker will meet the same error, and report it in its turn
    if jobs:
        yield partial(list, [Part(path, notes=notes.said, error=None)])
        yield from jobs
        yield partial(list, [Part(path, error=NoGames(f"{path}: no games were found in it"))])
    else:
        yield partial(_whole_file, path, options, work)


def _cuts(source: Source, dialect: "Dialect") -> list[int]:
    from .. import _kernel

    assert source.path, "only a plain file has ranges"
    cuts, size = [source.stream.tell()], source.path.stat().st_size
    for guess in range(RANGE, size, RANGE):
        source.stream.seek(guess)
        window = source.stream.read(min(limits.MIB, RANGE))
        start = window.find(b"\n") + 1
        # A comment may be open when the window starts. With a "{" in front, the kernel assumes that one is.
        window = b"{\n" + window[start:]
        cut = _kernel.next_cut(dialect.settings, window, 1)
        if start and cut < len(window):
            cuts.append(guess + start + cut - 2)
    return [*cuts, size]


def _whole_file(path: str, options: Options, work: "Work[T] | None") -> list[Part[T]]:
    return [replace(part, notes=dict(part.notes)) for part in file_parts(path, options, work, threads=1)]


def _text_range(dialect: "Dialect", start: int, end: int, work: "Work[T] | None") -> list[Part[T]]:
    with Path(dialect.file).open("rb") as file:
        file.seek(start)
        stream = joined(b"", lambda size: file.read(min(size, end - file.tell())))
        return list(text_parts(stream, dialect, work, [], threads=1))


def _group_jobs(source: Source, work: "Work[T] | None") -> list["Job[T]"]:
    from .stored import is_stored_form

    with parquet_file.opened(source) as file:
        groups = file.groups if is_stored_form(file.schema) else ()
    return [partial(_row_group, source.name, group, source.options, work) for group in groups]


def _row_group(path: str, group: int, options: Options, work: "Work[T] | None") -> list[Part[T]]:
    with open_source(path, options, Notes()) as source, parquet_file.opened(source) as file:
        parts = list(group_parts(file, range(group, group + 1), source, work, threads=1))
        return [*parts, Part(path, size=Path(path).stat().st_size // len(file.groups))]
