"""One chunk of UPGN or bare text through the kernel, with whatever that declines through the grammar."""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import IO, NamedTuple

from .. import _kernel
from ..errors import ReadError
from ..formats import FORMATS, text, upgn
from ..formats.base import Format
from ..formats.reader import finish, prepared, survey
from ..formats.source import Source
from ..game.rules import VARIANTS, rules_from_bits
from ..game.state import SIDES
from ..notations.moves import NOTATION_NAMES, NOTATIONS
from ..options import Notes, Options
from ..record import Fault, Record, excerpt
from ..replay import wording
from ..replay.detect import is_enough
from ..replay.judge import MOVE_FAULTS
from ..tags import STRUCTURAL
from ..verdicts import Problem
from .columns import Columns
from .part import REPAIRABLE, Part, T, Work

FAULTS = ("", *MOVE_FAULTS, "result-mismatch")
_TAG = re.compile(rb'\[(\w+) "((?:[^"\\]|\\.)*+)"\]\s*')


class Aside(NamedTuple):
    """As in kernel/columns.h."""

    games_before: int
    start: int
    end: int
    line: int
    fault: int
    at: int
    width: int
    rules: int
    notation: int
    plies: int
    turns: int
    side: int
    target: int
    result: int
    square: int
    previous: int
    tag_claim: int
    token_claim: int
    legal_under: int
    fits_o_first: int


@cache
def _spellings() -> bytes:
    lines = []
    for notation in NOTATIONS.values():
        forms: list[list[str]] = [[] for _ in range(81)]
        for form, square in notation.table.items():
            forms[square].append(form)
        lines.append(" ".join([notation.name, *map("|".join, forms)]))
    return "\n".join(lines).encode()


@dataclass(frozen=True)
class Dialect:
    """What the start of a file showed: all that is needed to read any chunk of it, on any machine."""

    file: str
    format: str
    options: Options
    notation: str | None
    layout: text.Layout | None  # None for UPGN
    columns: bool  # the games are wanted, and not just their verdicts

    @classmethod
    def of(cls, source: Source, format: Format, columns: bool) -> "Dialect | None":
        """None if the file is one for the plain path."""
        options = source.options
        if format.name not in ("upgn", "utn", "text") or options.tags.keys() & set(STRUCTURAL):
            return None
        if not re.fullmatch(r"[0-9?]{4}\.[0-9?]{2}\.[0-9?]{2}", options.tags.get("Date", "????.??.??")):
            return None
        layout = text.layout_of(source) if format.name == "text" else None
        if (layout and not layout.game_a_line) or (options.rules and options.rules.recursive):
            return None
        notes = Notes()
        head = Source(source.name, io.BytesIO(source.head), options, notes, source.head)
        records = prepared(text.read(head, layout) if layout else upgn.read(head), head, format)
        try:
            sample, notation = survey(records, head, format)
        except ReadError:
            return None
        # The head may end in the middle of a game, so it decides only if the sample stops short of that.
        if not options.notation and not (is_enough(sample) and next(records, None)):
            return None
        if "mirror" in notes.said:
            source.notes.add("mirror", notes.said["mirror"])
        return cls(source.name, format.name, options, notation, layout, columns)

    @cached_property
    def settings(self) -> tuple[bool, bool, bool, bool, int, int, int, bytes, bytes]:
        options = self.options
        return (
            self.layout is None,
            self.columns,
            options.on_illegal == "skip",
            options.notation is not None,
            options.rules.bits if options.rules else 0,
            options.first or 0,
            NOTATION_NAMES.index(self.notation) if self.notation else -1,
            _spellings(),
            "".join(f"{name}\0{value}\0" for name, value in options.tags.items()).encode(),
        )

    def records(self, stream: IO[bytes], notes: Notes, damage: list[str] | None = None) -> Iterator[Record]:
        """The plain path over some of the file, which must start between two games."""
        source = Source(self.file, stream, self.options, notes)
        source.damage = [] if damage is None else damage
        written = text.read(source, self.layout) if self.layout else upgn.read(source)
        for number, record in enumerate(prepared(written, source, FORMATS[self.format]), 1):
            record.number = number
            yield finish(record, self.notation, source)

    def one_record(self, data: bytes) -> Record:
        return next(self.records(io.BytesIO(data), Notes()))


def scan_chunk(dialect: Dialect, data: bytes | memoryview, work: "Work[T] | None") -> Part[T]:
    """`data` must start and end where the kernel's `next_cut` allows."""
    lines, buffers = _kernel.scan(dialect.settings, data)
    columns = Columns(*buffers)
    part: Part[T] = Part(dialect.file, dialect.format, census=columns.census(), lines=lines, size=len(data))
    notes = Notes()
    gaps: list[tuple[int, int]] = []
    others = _read_asides(dialect, data, columns, part, notes, gaps)
    try:
        if work is None:
            for _ in others:
                pass
        else:
            import numpy as np

            from ..batch import merged
            from ..formats.batches import batches_of

            batches = list(batches_of(others))
            skipped = np.zeros(len(columns.rules) + 1, np.int64)
            for place, games in gaps:
                skipped[place] += games
            numbers = np.cumsum(skipped[:-1] + 1)
            part.value = work(merged([columns.batch(dialect.file, numbers), *batches]))
    except ReadError as error:
        part.error = error
    part.count += len(columns.rules)
    part.notes = notes.said
    return part


def _read_asides(
    dialect: Dialect,
    data: bytes | memoryview,
    columns: Columns,
    part: Part[T],
    notes: Notes,
    gaps: list[tuple[int, int]],
) -> Iterator[Record]:
    """Yield the valid games that the kernel set aside. `gaps` gets how many games stand before which of its own."""
    for aside in map(Aside._make, struct.iter_unpack(f"{len(Aside._fields)}i", columns.aside)):
        source, before, problems = bytes(data[aside.start : aside.end]), part.count, len(part.problems)
        if aside.fault:
            part.count += 1
            part.problems.append(_problem(dialect, aside, source, problems < REPAIRABLE))
        else:
            for record in part.admit(dialect.records(io.BytesIO(source), notes), dialect.options.on_illegal):
                record.number += aside.games_before + before
                yield record
        for problem in part.problems[problems:]:
            problem.game += aside.games_before + before
            problem.fault.line = problem.fault.line and problem.fault.line + aside.line
        gaps.append((aside.games_before, part.count - before))


def _problem(dialect: Dialect, aside: Aside, source: bytes, repairable: bool) -> Problem:
    code, rules, notation = FAULTS[aside.fault], rules_from_bits(aside.rules), NOTATION_NAMES[aside.notation]
    at = aside.at - aside.start
    line_start = source.rfind(b"\n", 0, at) + 1
    fault = Fault(code, "", source.count(b"\n", 0, at) + 1, len(source[line_start:at].decode()) + 1, aside.width)
    claim, offender = aside.tag_claim or aside.token_claim, None
    if code != "result-mismatch":
        previous = aside.previous if aside.previous >= 0 else None
        fault.message = wording.illegal_move(
            code, aside.square, previous, aside.side, aside.target, aside.result, rules, NOTATIONS[notation]
        )
        fault.ply, fault.move, fault.side = aside.plies + 1, aside.turns // 2 + 1, aside.side
        offender = _player(dialect, source, SIDES[aside.side]) if code != "game-over" else None
    elif aside.token_claim not in (0, claim):
        fault.message = wording.two_results(claim, aside.token_claim)
    else:
        fault.message = wording.wrong_result(claim, aside.result)
    fault.fits_o_first = bool(aside.fits_o_first)
    fault.message += wording.O_FIRST_HINT * aside.fits_o_first
    fault.legal_under = tuple(word for place, word in enumerate(VARIANTS) if aside.legal_under >> place & 1)
    shown = excerpt(source[line_start:].partition(b"\n")[0].decode(), fault.column)
    problem = Problem(dialect.file, 1, fault, aside.rules, notation, aside.plies, claim, aside.result > 0, shown)
    problem.offender = offender
    problem.record = partial(dialect.one_record, source) if repairable else None
    return problem


def _player(dialect: Dialect, source: bytes, side: str) -> str:
    place = 0
    while tag := _TAG.match(source, place):
        if tag[1].decode() == side:
            name = re.sub(r'\\(["\\])', r"\1", tag[2].decode())
            return dialect.options.tags.get(side, name) if name in ("", "?") else name
        place = tag.end()
    return dialect.options.tags.get(side, "?")
