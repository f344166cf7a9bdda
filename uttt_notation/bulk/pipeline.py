"""Files to parts, in order: by the compiled path where it applies, and otherwise by the plain one."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from typing import IO, TYPE_CHECKING

from .. import compiled, limits
from ..errors import ReadError
from ..formats import format_of, parquet, parquet_file
from ..formats.base import Format
from ..formats.reader import NoGames, end_of, read_source
from ..formats.source import HEAD, STDIN, Source, joined, open_source
from ..formats.strict import strictly
from ..options import Notes, Options
from ..record import Record
from ..threads import MOST_READERS, in_order
from .part import Part, T, Work

if TYPE_CHECKING:
    from .scan import Dialect

CHUNK = 3 * limits.MIB
# Text with no place to cut in this many bytes is not worth holding: the plain path streams it instead.
LONGEST_CHUNK = 8 * limits.MIB
# The head of a file is parsed anyway, so a file that fits in it gains nothing from the kernel.
SMALL = HEAD - 3
PLAIN_GAMES = 200

Task = Callable[[], Part[T]]


def read_files(files: Iterable[tuple[str, bool]], options: Options, work: "Work[T] | None") -> Iterator[Part[T]]:
    """The parts of these files (see `game_files`). With no work, the games are judged and counted only."""
    for name, in_folder in files:
        yield from numbered(file_parts(name, options, work), in_folder)


def numbered(parts: Iterable[Part[T]], in_folder: bool) -> Iterator[Part[T]]:
    """Count one file's games and lines from its start."""
    games = lines = 0
    for part in parts:
        if part.lines is not None:
            part.placed(games, lines)
            lines += part.lines
        games += part.count
        if isinstance(part.error, NoGames) and (games or in_folder):
            part.notes |= {} if games else {"no games": "no games were found in it"}
            part.error = None
        yield part


def file_parts(name: str, options: Options, work: "Work[T] | None", threads: int | None = None) -> Iterator[Part[T]]:
    notes = Notes()
    return opened_parts(open_source(name, options, notes), STDIN if name == "-" else name, notes, work, threads)


def opened_parts(
    opening: AbstractContextManager[Source], name: str, notes: Notes, work: "Work[T] | None", threads: int | None = None
) -> Iterator[Part[T]]:
    """The parts of one source. The last has no games, and carries whatever error ended the reading."""
    last: Part[T] = Part(name, notes=notes.said)
    try:
        with opening as source:
            read = 0
            for part in source_parts(source, work, threads):
                part.notes = notes.said | part.notes
                part.size = max(source.progress() - read, 0)
                read += part.size
                yield part
    except ReadError as error:
        last.error = error
    except OSError as error:
        last.error = ReadError(f"{last.file}: {error.strerror or error}")
    yield last


def source_parts(source: Source, work: "Work[T] | None", threads: int | None = None) -> Iterator[Part[T]]:
    """Raises ReadError, after the parts before it."""
    format = format_of(source)
    threads = threads or min(compiled.cores(), MOST_READERS)
    if source.options.strict:
        yield from plain_parts(strictly(read_source(source, format), source), source, format.name, work)
    elif format.name == "parquet":
        yield from _parquet_parts(source, format, work, threads)
    elif dialect := dialect_for(source, format, work is not None):
        yield from text_parts(source.stream, dialect, work, source.damage, threads)
        end_of(source, 0)
    else:
        yield from plain_parts(read_source(source, format), source, format.name, work)


def dialect_for(source: Source, format: Format, columns: bool) -> "Dialect | None":
    if len(source.head) < SMALL or not compiled.available():
        return None
    from .scan import Dialect

    return Dialect.of(source, format, columns)


def plain_parts(records: Iterator[Record], source: Source, format: str, work: "Work[T] | None") -> Iterator[Part[T]]:
    while True:
        part: Part[T] = Part(source.name, format)
        valid: list[Record] = []
        size = 0
        try:
            for record in part.admit(islice(records, PLAIN_GAMES), source.options.on_illegal):
                valid.append(record)
                if (size := size + len(record.text)) > limits.MIB // 4:
                    break
        except ReadError as error:
            part.error = error
        if not part.count and not part.error:
            return
        part.value = work(valid) if work and valid else None
        yield part


def text_parts(
    stream: IO[bytes], dialect: "Dialect", work: "Work[T] | None", damage: list[str], threads: int
) -> Iterator[Part[T]]:
    """The parts of a stream that starts between two games, each counted from its own start."""
    from .. import _kernel
    from .scan import scan_chunk

    rest = b""

    def tasks() -> Iterator["Task[T]"]:
        nonlocal rest
        while len(rest) < LONGEST_CHUNK:
            data = memoryview(bytearray(len(rest) + CHUNK))
            data[: len(rest)] = rest
            size = len(rest) + stream.readinto(data[len(rest) :])  # type: ignore[attr-defined]
            if size == len(rest):
                if rest and not damage:
                    yield partial(scan_chunk, dialect, rest, work)
                    rest = b""
                return
            cuts = (_kernel.next_cut(dialect.settings, data[:size], max(size - back, 0)) for back in (2048, HEAD, size))
            cut = next((cut for cut in cuts if cut < size), 0)
            rest = bytes(data[cut:size])
            if cut:
                yield partial(scan_chunk, dialect, data[:cut], work)

    yield from in_order(tasks(), threads)
    if rest:
        source = Source(dialect.file, io.BytesIO(), dialect.options, Notes())
        records = dialect.records(joined(rest, stream.read), source.notes, damage)
        before = 0
        for part in plain_parts(records, source, dialect.format, _as_batch_first(work)):
            # Its lines count from the start of the rest, and so do its games until they are moved back.
            part.placed(-before, 0)
            part.lines, part.notes, before = 0, source.notes.said, before + part.count
            yield part


def _as_batch_first(work: "Work[T] | None") -> "Work[T] | None":
    if work is None:
        return None
    from ..formats.batches import as_batch

    return lambda games: work(as_batch(games))


def _parquet_parts(source: Source, format: Format, work: "Work[T] | None", threads: int) -> Iterator[Part[T]]:
    from .stored import is_stored_form

    with parquet_file.opened(source) as file:
        if is_stored_form(file.schema):
            yield from group_parts(file, file.groups, source, work, threads)
            end_of(source, file.rows)
        else:
            records = read_source(source, format, parquet.records(file, source))
            yield from plain_parts(records, source, format.name, work)


def group_parts(
    file: parquet_file.ParquetFile, groups: range, source: Source, work: "Work[T] | None", threads: int
) -> Iterator[Part[T]]:
    """The parts of some row groups of an open Parquet file in the stored form."""
    from .stored import referee_rows

    tasks = (partial(referee_rows, rows, source.name, source.options, work) for rows in file.batches(groups))
    return in_order(tasks, threads)
