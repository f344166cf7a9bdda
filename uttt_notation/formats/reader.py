"""The plain path: an open source to judged records, one game at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..errors import ReadError
from ..notations.moves import ROW_COL_FROM_ONE, reading
from ..options import Notes
from ..record import Record
from ..replay.detect import Detection, detect, fits, is_enough
from ..replay.judge import judge
from ..replay.setup import prepare
from ..replay.spelling import spelled
from . import format_for_name, format_of
from .base import Format
from .source import Source


def game_files(names: Iterable[str], notes: Notes) -> list[tuple[str, bool]]:
    """Each file to read, and whether it was only found in a folder. Raises ReadError if a name does not exist."""
    files: list[tuple[str, bool]] = []
    for name in names:
        path = Path(name)
        try:
            if name != "-":
                path.stat()
        except OSError as error:
            raise ReadError(f"{name}: {(error.strerror or 'cannot be opened').lower()}") from None
        if name == "-" or not path.is_dir():
            files.append((name, False))
            continue
        inside = [
            str(file)
            for file in sorted(path.rglob("*"))
            if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        found = [file for file in inside if format_for_name(file)]
        if not found:
            raise ReadError(f"{name}: there are no game files in this folder")
        if others := [file for file in inside if not format_for_name(file) and not file.endswith(".md")]:
            notes.add(name, f"{name}: {len(others)} other files are passed over, such as {Path(others[0]).name}")
        files += [(file, True) for file in found]
    return files


class NoGames(ReadError):
    """A file was read to its end and held no game."""


def read_source(
    source: Source, format: Format | None = None, written: Iterator[Record] | None = None
) -> Iterator[Record]:
    """Every game of a source, valid or not. Raises ReadError, after the games before any damage."""
    format = format or format_of(source)
    if format.read is None:
        raise source.error(f"{format.name} is written but not read")
    records = prepared(written or format.read(source), source, format)
    sample, notation = survey(records, source, format)
    count = 0
    for count, record in enumerate(chain(sample, records), 1):
        record.number = count
        yield finish(record, notation, source)
    end_of(source, count)


def end_of(source: Source, games: int) -> None:
    if source.failure or source.damage:
        raise source.failure or source.error(source.damage[0])
    if not games:
        raise NoGames(f"{source.name}: {'no games were found in it' if source.head.strip() else 'the file is empty'}")


def prepared(records: Iterable[Record], source: Source, format: Format) -> Iterator[Record]:
    """Records with their tags understood. The last one before damage is dropped, unless it is known to be whole."""
    held = None
    try:
        for record in records:
            source.game_ended()
            record.file, record.format = source.name, format.name
            prepare(record, source.options, source.notes, format.rules)
            if held:
                yield held
            held = record
    except ReadError:
        if held:
            yield held
        raise
    if held and (held.closed or not source.damage):
        yield held


def survey(records: Iterator[Record], source: Source, format: Format) -> tuple[list[Record], str | None]:
    """Take the first records, and return them with the notation for games that do not name their own."""
    if source.options.notation:
        return [], source.options.notation
    sample: list[Record] = []
    try:
        while not is_enough(sample) and (record := next(records, None)):
            sample.append(record)
    except ReadError as error:
        source.failure = error  # raised after the games before it
    named = format_for_name(source.name) if source.extension != ".pgn" else None
    own = (named and named.notation) or (format.notation if source.options.format or format.name == "ugn" else None)
    found = detect([record for record in sample if not record.notation], own)
    if found.tied:
        raise source.error(
            f"the moves read equally well as {' and as '.join(found.tied)}; "
            f"say which with --notation, such as --notation {found.tied[0]}"
        )
    _note_doubt(found, source.notes)
    return sample, found.notation


def _note_doubt(found: Detection, notes: Notes) -> None:
    if found.mirror:
        notes.add(
            "mirror",
            f"moves are read as {found.notation}; if they are its mirror image {found.mirror}, "
            f"which is just as legal, use --notation {found.mirror}",
        )
    elif found.notation == ROW_COL_FROM_ONE.name:
        notes.add("from one", "rows and columns are read as counting from 1")


def finish(record: Record, notation: str | None, source: Source) -> Record:
    """Give a prepared record its squares and its verdict. `notation` is the file's."""
    # --notation overrules a tag, but not a structure: a column called row holds a row.
    allowed = record.notations or (notation,)
    stated = record.notation is not None or (notation in allowed and source.options.notation is not None)
    if notation in allowed and (source.options.notation or not record.notation):
        record.notation = notation
    if record.fault is None:
        _read_moves(record, stated, source.notes)
    record.notation = "board-cell" if record.rules.recursive else record.notation or "grid"
    judge(record)
    return record


def _read_moves(record: Record, stated: bool, notes: Notes) -> None:
    main, fault = spelled(record, reading(record.notation or "grid", record.rules.levels))
    if record.notation is None or (fault and not stated and not fits([record], record.notation)):
        # Files get joined end to end, so a game in another spelling is looked at by itself.
        found = detect([record], None if record.notation else "grid")
        if found.notation and fits([record], found.notation) and (record.notation is None or len(main.moves) > 3):
            _note_doubt(found, notes)
            record.notation = found.notation
            main, fault = spelled(record, reading(found.notation, record.rules.levels))
    record.fault = fault
    if fault is None:
        record.main = main
