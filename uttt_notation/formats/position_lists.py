"""Lists of positions, each a move after the last, alone or among the other lines of a log."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ..errors import UtttError
from ..game.rules import STANDARD, Rules
from ..game.state import SIDES, State
from ..notations.positions import Layout, possible, read_layout, read_position, write_position
from ..record import Fault, Move, Record, Tag
from ..replay.judge import is_valid, positions
from .base import Format, Target
from .movetext import refuse
from .source import Source


@cache
def _position() -> re.Pattern[str]:
    """Finds what is meant as a position in a line. The grammar then reads it."""
    rows = r"[XOxo0-9.]{1,30}+(?:/[XOxo0-9.]{1,30}+){7,30}+"
    return re.compile(
        rf"(?<![\w./])(?:[XO];[^;\s]{{1,12}};{rows}"
        rf"|{rows}[ \t]+[XOxo][ \t]+[-0-9]{{1,2}}(?: [1-9=XO,]{{3,}})?|[0-3]{{80}}[0-9]{{10,16}})"
    )


def find_position(line: str) -> re.Match[str] | None:
    return _position().search(re.sub(r"\x1b\[[0-9;]*m", "", line[:5000])) if len(line) > 18 else None


def recognise(source: Source) -> bool:
    lines = source.head_text.split("\n")
    return any(find_position(line) and not re.match(r"(?i)\s*(u?fen|position) ?:", line) for line in lines) or (
        sum(find_position(line) is not None for line in lines[:5]) > 2
    )


def _added(before: Layout, after: Layout) -> int | None:
    """The square of the one mark that the side to move has added, if that is the only difference."""
    mine, theirs = (after.o ^ before.o, after.x ^ before.x) if before.turn else (after.x ^ before.x, after.o ^ before.o)
    if theirs or mine.bit_count() != 1 or mine & (before.x | before.o) or before.levels != after.levels:
        return None
    return mine.bit_length() - 1


def read(source: Source) -> Iterator[Record]:
    rules = source.options.rules or STANDARD
    record: Record | None = None
    layouts: list[Layout] = []
    for number, line in enumerate(source.lines(), 1):
        if not (found := find_position(line)):
            continue
        try:
            layout = read_layout(found[0])
        except UtttError as error:
            record = record or Record(line=number)
            refuse(record, Fault("syntax", str(error), number, found.start() + 1))
            continue
        empty = not layout.x | layout.o
        if layouts and layout == layouts[-1] and not empty:
            continue
        square = _added(layouts[-1], layout) if layouts else None
        if record and square is not None:
            record.main.moves.append(Move(square, line=number))
            layouts.append(layout)
            continue
        if record:
            yield _checked(record, layouts, rules)
        start = (
            Tag("First", SIDES[layout.turn], number) if empty and not layout.target else Tag("FEN", found[0], number)
        )
        record, layouts = Record(written_tags=[start], line=number, notation="grid"), [layout]
    if record:
        yield _checked(record, layouts, rules)


def _checked(record: Record, layouts: list[Layout], rules: Rules) -> Record:
    """The moves alone would not show that the list has other players on turn than these rules give."""
    if not record.fault and (misfit := _misfit(record, layouts, rules)):
        fitting = [word for word, wider in rules.with_one_more().items() if _fits(record, layouts, wider)]
        message = f"this position cannot follow the one before it under {rules} rules"
        refuse(record, Fault("bad-position", message, misfit, legal_under=tuple(fitting)))
    return record


def _fits(record: Record, layouts: list[Layout], rules: Rules) -> bool:
    whole = possible(layouts[0], rules) and is_valid(record.main, layouts[0].under(rules), [])
    return whole and not _misfit(record, layouts, rules)


def _misfit(record: Record, layouts: list[Layout], rules: Rules) -> int | None:
    if layouts[0].levels != rules.levels:
        return record.line
    try:
        state: State = layouts[0].under(rules)
    except UtttError:
        return None  # the start position is judged with the record
    for move, layout in zip(record.main.moves, layouts[1:], strict=True):
        if state.fault(move.square):
            return None  # and so is an illegal move
        state = state.play(move.square)
        if state.turn != layout.turn and not state.result:
            return move.line
    return None


def each_position(source: Source, rules: Rules, errors: list[str]) -> Iterator[State]:
    """Every position of a list by itself. A line that is not one, nor blank or a # remark, is put in `errors`."""
    for number, line in enumerate(source.lines(), 1):
        if line.strip(" \t\n\x1a") and not line.startswith("#"):
            found = find_position(line)
            try:
                yield read_position(found[0] if found else line[:2000], rules)
                source.game_ended()
            except UtttError as error:
                errors.append(f"{source.name}:{number}: {error}")


def write(records: Iterable[Record], target: Target) -> None:
    for record in records:
        target.write("".join(write_position(state, target.notation or "ufen") + "\n" for state in positions(record)))


FORMAT = Format(
    "positions",
    "a position a line, each a move after the last",
    "9/9/9/9/4X4/9/9/9/9 O 5",
    (),
    recognise,
    read,
    write,
    keeps=frozenset({"first", "position", "recursive"}),
)
