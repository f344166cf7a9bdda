"""What an invalid record most likely meant: other rules, another starter, another result, or a few slips."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..game.rules import Rules
from ..game.state import NO_RESULT, O_WINS, RESULTS, SIDES, X_WINS, O, State
from ..notations.moves import NOTATIONS, Notation, reading
from ..record import PASS, UNREAD, Claim, Line, Move, Record, clean_comment
from .judge import Cursor, first_break, is_valid, judge, main_under, start_under
from .slips import MOST_SLIPS, Edit, Reading, Search, reversed_square
from .spelling import forget_squares, grouped, spelled

# A repair is applied unasked only if it is this many times likelier than the next.
SURE = 20
EFFORT = 1_500_000

# How often a record has each fault that is not a slip, to be weighed against the slips' own chances.
_CHANCES = {"most-boards": 0.05, "open-boards": 0.02, "lose-turn": 0.002, "first": 0.05, "result": 0.02}
_OTHER_CHANCE = 0.01
# Of games with a stated result, and of those without, the share that stops before the board decides.
_STOPS_EARLY = {True: 0.02, False: 0.2}


@dataclass(frozen=True)
class Change:
    """One difference between the record and a repair. `ply` counts in the repaired game."""

    kind: str
    description: str
    ply: int | None = None
    written: str | None = None
    corrected: str | None = None


@dataclass(frozen=True)
class Mended:
    """A valid record, how it differs from the written one, and its share of the likelihood of all repairs found."""

    record: Record
    changes: tuple[Change, ...]
    chance: float
    sure: bool = False

    @property
    def description(self) -> str:
        return "; ".join(change.description for change in self.changes)


def repairs(record: Record, most: int = 5, effort: int = EFFORT) -> list[Mended]:
    """The likeliest repairs of an invalid record, best first. Empty if its text or tags cannot be read."""
    fault = record.fault
    if fault is None or not record.parsed or fault.code in ("bad-tag", "too-large"):
        return []
    whole = list(_explanations(record))
    found: list[tuple[float, Reading | tuple[Record, Change]]] = [
        (weight, (mended, change)) for weight, mended, change in whole
    ]
    notation = reading(record.notation or "grid", record.rules.levels)
    main = spelled(record, notation)[0] if fault.code == "syntax" else record.main
    marks = [move for move in main.moves if move.square != PASS]
    search = Search([move.square for move in marks], [move.text for move in marks], record.start, notation, effort)
    if fault.code != "bad-position" and not fault.in_variation and len(marks) <= 9**notation.levels + MOST_SLIPS:
        found += _slip_readings(search, record.claims, 1 if whole else MOST_SLIPS)
    if not found:
        return []

    found.sort(key=lambda item: -item[0])
    odds = [math.exp(weight - found[0][0]) for weight, _ in found]
    sure = not search.exhausted and (len(odds) == 1 or odds[1] * SURE <= 1)
    # Moves that went missing near the end look just like a resignation, so leave that choice to a person.
    endings = [bool(item.end.result) for _, item in found if isinstance(item, Reading)]
    if isinstance(found[0][1], Reading) and record.claims and not endings[0] and any(endings):
        sure = False
    best = []
    for share, (_, item) in zip(odds[:most], found, strict=False):
        mended, changes = _applied(record, main, item, notation) if isinstance(item, Reading) else (item[0], (item[1],))
        if mended.fault is None:
            best.append(Mended(mended, changes, share / sum(odds), sure and item is found[0][1]))
    return best


def _ending_weight(end: State, claims: list[Claim]) -> float:
    return 0 if end.result else math.log(_STOPS_EARLY[bool(claims)])


def _slip_readings(search: Search, claims: list[Claim], most: int) -> list[tuple[float, Reading]]:
    """The games at the fewest slips, and at one more if none of those reaches the stated result on the board."""
    claimed = {claim.result for claim in claims}
    games: dict[tuple[int, ...], tuple[float, Reading]] = {}
    for slips in range(1, most + 1):
        earlier = set(games)
        for found in search.readings(slips):
            if found.squares not in earlier and len(claimed | {found.end.result} - {NO_RESULT}) <= 1:
                weight = found.weight + _ending_weight(found.end, claims)
                if other := games.get(found.squares):  # the same game by other slips: the chances add up
                    found = max(found, other[1], key=lambda reading: reading.weight)
                    weight = max(weight, other[0]) + math.log1p(math.exp(-abs(weight - other[0])))
                games[found.squares] = weight, found
        if earlier or (games and (not claims or any(found.end.result for _, found in games.values()))):
            break
    return list(games.values())


def _explanations(record: Record) -> Iterator[tuple[float, Record, Change]]:
    """The repairs that change no single move, each with the log of its likelihood."""
    for chance, mended, change in _candidates(record):
        mended.fault, mended.tags = None, dict(record.tags)
        if is_valid(mended.main, mended.start, mended.claims):
            mended.main = _copied(mended.main)
            judge(mended)
            state, weight = mended.start, math.log(chance)
            for square in mended.main.squares:
                weight -= math.log(state.legal_mask().bit_count())
                state = state.play(square)
            yield weight + _ending_weight(state, mended.claims), mended, change


def _copied(line: Line) -> Line:
    moves = [
        replace(move, comments=list(move.comments), variations=[_copied(other) for other in move.variations])
        for move in line.moves
    ]
    return Line(moves, list(line.comments))


def _candidates(record: Record) -> Iterator[tuple[float, Record, Change]]:
    assert record.fault, "only an invalid record is repaired"
    for word, rules in _other_rules(record):
        start, main = start_under(record, rules), main_under(record, rules)
        if start and main:
            change = Change("rules", f"the game was played under {rules} rules", None, str(record.rules), str(rules))
            yield _CHANCES.get(word, _OTHER_CHANCE), replace(record, start=start, main=main), change
    if record.fault.code == "result-mismatch":
        yield from _other_results(record)
    elif record.fault.code != "bad-position" and not record.rules.recursive and not record.main.annotated:
        yield from _other_spellings(record)


def _other_rules(record: Record) -> Iterator[tuple[str, Rules]]:
    """One more variant, or else two. half-points gives the same winner as most-boards, so it is not offered."""
    assert record.fault
    wider = {word: rules for word, rules in record.rules.with_one_more().items() if word != "half-points"}
    yield from ((word, wider[word]) for word in record.fault.legal_under if word in wider)
    if not record.fault.legal_under and "open-boards" in wider and record.fault.code != "syntax":
        yield from (
            ("", rules) for word, rules in wider["open-boards"].with_one_more().items() if word == "most-boards"
        )


def _other_results(record: Record) -> Iterator[tuple[float, Record, Change]]:
    actual = first_break(record.main, Cursor(record.start))[0].state.result
    claimed = sorted({claim.result for claim in record.claims})
    # markstanl/uttt-bots writes 1-0 whoever wins, and always lets X start. Its records have Site and Termination.
    known_bug = record.format == "upgn" and claimed == [X_WINS] and actual == O_WINS and not _says_x_won(record)
    its_writer = known_bug and bool(record.tags.keys() & {"Site", "Termination"})
    if record.fault and record.fault.fits_o_first and not record.names_first:
        chance = _CHANCES["first"] / (100 if known_bug else 1)
        yield chance, replace(record, start=State(record.rules, O)), Change("first", "O started", None, "X", "O")
    for result in [actual] if actual else claimed:
        written = " and ".join(RESULTS[claim] for claim in claimed)
        change = Change("result", f"the result is {RESULTS[result]}, not {written}", None, written, RESULTS[result])
        yield 1.0 if its_writer else _CHANCES["result"], replace(record, claims=[Claim(result)]), change


def _says_x_won(record: Record) -> bool:
    return record.tags.get("Termination", "").startswith(f"{record.tags.get('X', 'X')} w")


def _other_spellings(record: Record) -> Iterator[tuple[float, Record, Change]]:
    if len(record.main.moves) < 8:  # a few moves fit anything
        return
    written = forget_squares(record.main)
    for notation in NOTATIONS.values():
        if notation.name != record.notation and not notation.mirror_of:
            moves = grouped(written.moves, notation)
            if moves and all(move.square != UNREAD for move in moves):
                change = Change("notation", f"the moves are in {notation.name}", None, record.notation, notation.name)
                yield _OTHER_CHANCE, replace(record, main=Line(moves), notation=notation.name), change
    if all(move.square >= 0 for move in record.main.moves):
        turned = Line([Move(reversed_square(square)) for square in record.main.squares])
        yield (
            _OTHER_CHANCE,
            replace(record, main=turned),
            Change("reversed", "every move has its cell before its board"),
        )


def _applied(record: Record, main: Line, found: Reading, notation: Notation) -> tuple[Record, tuple[Change, ...]]:
    """The record with these slips undone. Annotations stay with their moves."""
    line = _copied(main)
    marks: list[Move] = []
    for move in line.moves:
        if move.square != PASS:
            marks.append(move)
        else:  # lost turns are put back by the judge
            (marks[-1] if marks else line).comments += move.comments
    line.moves, changes = list(marks), []
    for edit in found.edits:
        place = edit.place + len(line.moves) - len(marks)
        cursor = Cursor(record.start)
        for square in found.squares[:place]:
            cursor = cursor.after(square)
        changes.append(
            _change(edit, marks, place + 1, f"move {cursor.turns // 2 + 1} ({SIDES[cursor.state.turn]})", notation)
        )
        if edit.kind == "missing":
            line.moves.insert(place, Move(edit.square))
        elif edit.kind in ("doubled", "extra"):
            dropped = line.moves.pop(place)
            (line.moves[place - 1] if place else line).comments += dropped.comments
        elif edit.kind == "swapped":
            line.moves[place : place + 2] = line.moves[place + 1], line.moves[place]
        else:
            line.moves[place] = replace(line.moves[place], square=edit.square)
    mended = replace(record, main=line, fault=None, tags=dict(record.tags))
    judge(mended)
    return mended, tuple(changes)


def _change(edit: Edit, marks: list[Move], ply: int, where: str, notation: Notation) -> Change:
    def shown(place: int) -> str:
        square = marks[place].square
        return notation.spellings[square] if square >= 0 else marks[place].text[:40]

    meant = notation.spellings[edit.square] if edit.square >= 0 else None
    if edit.kind == "missing":
        return Change(edit.kind, f"{meant} is missing at {where}", ply, None, meant)
    written = shown(edit.place)
    if edit.kind in ("doubled", "extra"):
        what = "is written twice" if edit.kind == "doubled" else "is not part of the game"
        return Change(edit.kind, f"{written} {what} at {where}", ply, written)
    if edit.kind == "swapped":
        return Change(
            edit.kind, f"{written} and {meant} are swapped at {where}", ply, f"{written} {meant}", f"{meant} {written}"
        )
    why = " (board and cell the wrong way round)" if edit.kind == "reversed" else ""
    return Change(edit.kind, f"{written} should be {meant} at {where}{why}", ply, written, meant)


def marked(mended: Mended) -> Record:
    """The repaired record with a comment at each change."""
    record = replace(mended.record, main=_copied(mended.record.main))
    marks = [move for move in record.main.moves if move.square != PASS]
    for change in mended.changes:
        place = marks[min(change.ply, len(marks)) - 1] if change.ply and marks else record.main
        place.comments.append(clean_comment(f"repaired: {change.description}"))
    return record
