"""Replays a record and gives the verdict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import UtttError
from ..game.rules import Rules
from ..game.state import NO_RESULT, O_WINS, X_WINS, O, State
from ..notations.moves import reading
from ..notations.positions import read_layout
from ..record import PASS, Claim, Fault, Line, Move, Record
from . import wording
from .spelling import spelled

MOVE_FAULTS = ("game-over", "bad-opening", "wrong-board", "square-taken", "board-closed", "bad-pass")


class Cursor(NamedTuple):
    """A point in a line: the position, marks and turns (lost ones too) so far, and the last mark."""

    state: State
    plies: int = 0
    turns: int = 0
    previous: int | None = None

    def after(self, square: int) -> "Cursor":
        state = self.state.play(square)
        return Cursor(state, self.plies + 1, self.turns + 1 + state.turn_was_lost, square)


class Break(NamedTuple):
    """The first illegal move of a line or its variations."""

    code: str
    move: Move
    before: Cursor
    in_variation: bool


def steps(line: Line, cursor: Cursor) -> Iterator[tuple[Move, Cursor, str | None]]:
    """Each move of one line with the point before it and its error code, ending with the first that has one."""
    passed = False
    for move in line.moves:
        state = cursor.state
        if move.square != PASS:
            code = state.fault(move.square)
        else:
            code = "game-over" if state.result else None if state.turn_was_lost and not passed else "bad-pass"
        yield move, cursor, code
        if code:
            return
        passed = move.square == PASS
        if not passed:
            cursor = cursor.after(move.square)


def first_break(line: Line, cursor: Cursor, in_variation: bool = False) -> tuple[Cursor, Break | None]:
    """The point that a line reaches, and its first illegal move in the order of writing."""
    last = None
    for move, cursor, code in steps(line, cursor):  # noqa: B020 - the cursor moves along
        if code:
            return cursor, Break(code, move, cursor, in_variation)
        for variation in move.variations:
            if broken := first_break(variation, cursor, True)[1]:
                return cursor, broken
        last = move
    return (cursor.after(last.square) if last and last.square != PASS else cursor), None


def is_valid(main: Line, start: State, claims: list[Claim]) -> bool:
    end, broken = first_break(main, Cursor(start))
    return not broken and len({claim.result for claim in claims} | {end.state.result} - {NO_RESULT}) <= 1


def judge(record: Record) -> None:
    """Set the verdict of a record whose moves have squares: `plies`, `finished`, `result` and perhaps `fault`."""
    record.result = record.claims[0].result if record.claims else NO_RESULT
    if record.fault is None:
        end, broken = first_break(record.main, Cursor(record.start))
        record.plies, record.finished = end.plies, end.state.result != NO_RESULT
        record.fault = _move_fault(record, broken) if broken else _result_fault(record, end.state.result)
        if record.fault is None:
            record.result = record.result or end.state.result
            if record.rules.lose_turn:
                _write_lost_turns(record.main, record.start, True)
            return
    elif record.fault.code not in ("syntax", "bad-position"):
        return
    _add_hints(record, record.fault)


def _move_fault(record: Record, broken: Break) -> Fault:
    move, (state, plies, turns, previous) = broken.move, broken.before
    notation = reading(record.notation or "grid", record.rules.levels)
    message = wording.illegal_move(
        broken.code, move.square, previous, state.turn, state.target, state.result, record.rules, notation
    )
    return Fault(
        broken.code,
        message,
        move.line or record.line,
        move.column,
        max(len(move.text), 1),
        plies + 1,
        turns // 2 + 1,
        state.turn,
        broken.in_variation,
    )


def _result_fault(record: Record, actual: int) -> Fault | None:
    if not record.claims:
        return None
    first = record.claims[0]
    claim = next((claim for claim in record.claims if claim.result != first.result), record.claims[-1])
    if claim.result != first.result:
        message = wording.two_results(first.result, claim.result)
    elif actual not in (NO_RESULT, claim.result):
        message = wording.wrong_result(claim.result, actual)
    else:
        return None
    return Fault("result-mismatch", message, claim.line or record.line, claim.column, claim.width)


def start_under(record: Record, rules: Rules) -> State | None:
    """The record's start under other rules, or None if it is impossible there."""
    if not record.has_position:
        return State(rules, record.start.turn)
    for tag in record.written_tags:
        if tag.name.lower() in ("fen", "position"):
            try:
                return read_layout(tag.value).under(rules)
            except UtttError:
                return None
    return None


def main_under(record: Record, rules: Rules) -> Line | None:
    """The record's moves as other rules spell them, or None if they cannot be read so."""
    unread = record.fault is not None and record.fault.code in ("syntax", "bad-position")
    if not unread:
        return record.main if rules.levels == record.rules.levels else None
    if not record.parsed:
        return None
    main, fault = spelled(record, reading(record.notation or "grid", rules.levels))
    return None if fault else main


def _add_hints(record: Record, fault: Fault) -> None:
    fitting = []
    for word, rules in record.rules.with_one_more().items():
        if fault.code == "syntax" and word != "recursive":
            continue
        start, main = start_under(record, rules), main_under(record, rules)
        if start and main and is_valid(main, start, record.claims):
            fitting.append(word)
    fault.legal_under += tuple(fitting)
    if fault.code == "result-mismatch" and not record.has_position and record.start.turn != O:
        fault.fits_o_first = is_valid(record.main, State(record.rules, O), record.claims)
        if fault.fits_o_first:
            fault.message += wording.O_FIRST_HINT


def _write_lost_turns(line: Line, state: State, with_first: bool) -> None:
    """Put a `--` wherever a turn is lost between two marks, and keep any other only for its annotations."""
    moves: list[Move] = []
    for move in line.moves:
        for variation in move.variations:
            _write_lost_turns(variation, state, move.square == PASS)
        if move.square == PASS:
            if move.annotated:
                moves.append(move)
            continue
        if state.turn_was_lost and (moves[-1].square != PASS if moves else with_first):
            moves.append(Move(PASS))
        moves.append(move)
        state = state.play(move.square)
    line.moves = moves


def salvage(record: Record, forfeit: bool) -> Record | None:
    """A valid record of the game up to its illegal move; None if its fault is of another kind.

    A game that stops early has no result, unless `forfeit` gives it to the offender's opponent.
    """
    if record.fault is None or record.fault.code not in MOVE_FAULTS:
        return None
    main, end, code = _cut(record.main, Cursor(record.start))
    kept = replace(record, main=main, fault=None, tags=dict(record.tags))
    if code:
        lost = forfeit and not end.state.result
        kept.claims = [Claim(X_WINS if end.state.turn == O else O_WINS)] if lost else []
        if not end.state.result:
            kept.tags["Termination"] = "illegal move"
    judge(kept)
    return None if kept.fault else kept


def _cut(line: Line, cursor: Cursor) -> tuple[Line, Cursor, str | None]:
    kept = Line([], line.comments)
    for move, before, code in steps(line, cursor):
        if code:
            return kept, before, code
        variations = [_cut(variation, before)[0] for variation in move.variations]
        kept.moves.append(replace(move, variations=[line for line in variations if line.moves or line.comments]))
    return kept, cursor, None


def positions(record: Record) -> list[State]:
    """The position at each ply of a valid record's main line, from 0."""
    states = [record.start]
    for square in record.main.squares:
        states.append(states[-1].play(square))
    return states
