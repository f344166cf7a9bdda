"""Valid records to a batch and back, with nothing lost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa

from ..batch import BY_O, DREW_BOARD, SCHEMA, SENT_TO_CLOSED, WON_BOARD, Batch
from ..game.rules import rules_from_bits
from ..game.state import DRAW, State, parts
from ..notations.moves import NOTATION_NAMES, reading
from ..notations.positions import read_layout, ufen
from ..record import PASS, Claim, Line, Move, Record
from ..replay.judge import judge
from ..replay.spelling import spelled
from ..verdicts import FINISHED, ending
from .export import movetext
from .movetext import parse_into


def batch_of(records: Sequence[Record], file: str = "") -> Batch:
    rows = [_row(record) for record in records]
    columns = [pa.array([row[place] for row in rows], field.type) for place, field in enumerate(SCHEMA)]
    return Batch(pa.Table.from_arrays(columns, schema=SCHEMA), records[0].file if records else file)


def as_batch(games: Batch | list[Record]) -> Batch:
    return batch_of(games) if isinstance(games, list) else games


def batches_of(records: Iterable[Record], size: int = 500) -> Iterator[Batch]:
    records = iter(records)
    while some := list(islice(records, size)):
        yield batch_of(some)


def _row(record: Record) -> tuple[Any, ...]:
    state, squares, events = record.start, record.main.squares, []
    per_board = 9 ** (record.rules.levels - 1)
    innermost = 10 if record.rules.recursive else 1
    for square in squares:
        before, state = state, state.play(square)
        board = 1 + square // per_board
        event = BY_O * before.turn
        if (state.decided ^ before.decided) >> board & 1:
            event |= DREW_BOARD if state.owner(board) == DRAW else WON_BOARD
        events.append(event | SENT_TO_CLOSED * (state.target < innermost and not state.result))

    comments = [(0, text) for text in record.main.comments]
    simple, ply = True, 0
    for move in record.main.moves:
        ply += move.square != PASS
        comments += [(ply, text) for text in move.comments]
        simple = simple and not (move.glyphs or move.variations or (move.square == PASS and move.comments))
    x, o = parts(state.x, 0), parts(state.o, 0)
    return (
        record.number,
        record.rules.bits,
        NOTATION_NAMES.index(record.notation or "grid"),
        ending(record),
        record.start.turn,
        record.result,
        [x, o, parts(state.decided, 0) ^ x ^ o],
        squares,
        events,
        list(record.tags.items()),
        comments,
        None if simple else movetext(record.main, reading("grid", record.rules.levels)),
        ufen(record.start) if record.has_position else None,
    )


def records_of(batch: Batch) -> Iterator[Record]:
    for start in range(0, len(batch), 500):
        for row in batch.table.slice(start, 500).to_pylist():
            yield _record(row, batch.file)


def _record(row: dict[str, Any], file: str) -> Record:
    rules = rules_from_bits(row["rules"])
    record = Record(
        file=file,
        number=row["game"],
        tags=dict(row["tags"]),
        notation=NOTATION_NAMES[row["notation"]],
        start=read_layout(row["start"]).under(rules) if row["start"] else State(rules, row["first"]),
        has_position=row["start"] is not None,
        claims=[Claim(row["result"])] if row["result"] else [],
        result=row["result"],
        plies=len(row["squares"]),
        finished=row["ending"] == FINISHED,
    )
    if row["annotations"] is not None:
        parse_into(record, "upgn", row["annotations"], None)
        record.main = spelled(record, reading("grid", rules.levels))[0]
    else:
        record.main = Line([Move(square) for square in row["squares"]])
        for comment in row["comments"]:
            (record.main.moves[comment["ply"] - 1] if comment["ply"] else record.main).comments.append(comment["text"])
    if rules.lose_turn:
        judge(record)  # puts the lost turns back
    return record
