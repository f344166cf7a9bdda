"""`validate --strict`: a valid game is flagged if its text is not what an export would write."""

from collections.abc import Iterable, Iterator
from itertools import takewhile, zip_longest
from operator import eq

from ..record import Fault, Record
from .export import game_text
from .source import Source

CODE = "not-canonical"


def strictly(records: Iterable[Record], source: Source) -> Iterator[Record]:
    """What is wrong with the file as a whole is laid at the next valid game."""
    told: set[str] = set()
    for record in records:
        if record.fault is None:
            if fresh := [cause for cause in _file_faults(source, record) if cause not in told]:
                told.update(fresh)
                record.fault = Fault(CODE, f"not canonical: {'; '.join(fresh)}", record.line)
            elif record.format == "upgn":
                record.fault = _difference(record)
            else:
                source.notes.add(
                    "strict", f"only UPGN has a canonical form, so {record.format} is checked for mess alone"
                )
        yield record


def _file_faults(source: Source, record: Record) -> Iterator[str]:
    if source.odd_encoding:
        yield f"the file is {source.odd_encoding}, not plain UTF-8"
    if record.format == "upgn" and b"\r" in source.head:
        yield "lines end with CR or CR LF, not LF"
    yield from (source.notes.said[key] for key in ("encoding", "prose") if key in source.notes.said)


def _difference(record: Record) -> Fault | None:
    canonical = game_text(record, record.notation).rstrip("\n").split("\n")
    for offset, (found, wanted) in enumerate(zip_longest(record.text.rstrip("\n").split("\n"), canonical)):
        if found != wanted:
            same = sum(takewhile(bool, map(eq, found or "", wanted or "")))
            rest = (wanted or "")[(wanted or "").rfind(" ", 0, same) + 1 :]
            expected = (
                f"{rest[:40]!r}" if same < len(wanted or "") else "the end of the line" if wanted else "a blank line"
            )
            column = same + 1 + (0 if offset else record.indent)
            return Fault(CODE, f"not canonical: an export has {expected} here", (record.line or 1) + offset, column)
    return None
