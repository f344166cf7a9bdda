"""Which notation a file is in, decided by the send rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..game.state import State
from ..notations.moves import NOTATIONS, Notation, reading
from ..record import PASS, UNREAD, Record
from .spelling import grouped

# The first games are those up to either limit. Under a wrong reading one ply in nine obeys the send rule.
SAMPLE_GAMES = 50
SAMPLE_WORDS = 300


@dataclass(frozen=True)
class Detection:
    """`notation` is None if no reading fits at all, or if `tied` lists several that fit equally."""

    notation: str | None = None
    mirror: str | None = None
    tied: tuple[str, ...] = ()


def is_enough(sample: Sequence[Record]) -> bool:
    return len(sample) >= SAMPLE_GAMES or sum(len(record.main.moves) for record in sample) >= SAMPLE_WORDS


def fits(records: Sequence[Record], name: str) -> bool:
    """Whether most words of these games are moves in this notation."""
    squares = [
        move.square
        for record in records
        for move in grouped(record.main.moves[:SAMPLE_WORDS], reading(name, record.rules.levels), True)
    ]
    return 2 * squares.count(UNREAD) < len(squares)


def detect(records: Sequence[Record], own: str | None = None) -> Detection:
    """The notation of these prepared records. `own` is the one that the file's name or format promises."""
    records = [record for record in records if record.main.moves]
    names = next((record.notations for record in records if record.notations), tuple(NOTATIONS))
    if own in names and fits(records, own):
        return Detection(own)
    flat = [record for record in records if not record.rules.recursive]
    if not flat:
        return Detection("board-cell" if records else None)

    readings = {name: [_squares(record, reading(name)) for record in flat] for name in names}
    scores = {
        name: sum(_score(squares, record.start) for squares, record in zip(games, flat, strict=True))
        - _penalty(reading(name), flat)
        for name, games in readings.items()
        if any(square != UNREAD for squares in games for square in squares)
    }
    if not scores:
        triples = any(reading("", 3).read(move.text) is not None for move in flat[0].main.moves[:9])
        return Detection("board-cell" if triples else None)
    best = [name for name, score in scores.items() if score == max(scores.values())]
    # A mirror image scores the same except from a start position.
    distinct = [name for name in best if reading(name).mirror_of not in best]
    if any(readings[name] != readings[distinct[0]] for name in distinct):
        if "grid" in distinct and any(record.written_tags or record.numbered for record in flat):
            return Detection("grid")
        return Detection(tied=tuple(distinct))
    return Detection(distinct[0], next((name for name in best if reading(name).mirror_of == distinct[0]), None))


def _squares(record: Record, notation: Notation) -> list[int]:
    moves = grouped(record.main.moves[:SAMPLE_WORDS], notation, record.has_position)
    return [move.square for move in moves if move.square != PASS]


def _score(squares: list[int], start: State) -> int:
    """Plies that obey the send rule from the move written before, less words that are no move.

    Up to the first error the referee is asked instead, so that a legal free choice counts too.
    """
    score = 0
    state: State | None = start
    previous = UNREAD
    for place, square in enumerate(squares):
        if square == UNREAD:
            score -= 1
            state = None
        elif state is not None and not state.fault(square):
            state = state.play(square)
            score += place > 0 or start.decided != 0
        else:
            state = None
            score += previous != UNREAD and previous % 9 == square // 9
        previous = square
    return score


def _penalty(notation: Notation, records: Sequence[Record]) -> float:
    """Break ties against a spelling that is read but unusual: "42" for the pair 4,2, or "4,2" for two indexes."""
    word = records[0].main.moves[0].text
    if notation.joiner == "," and "," in notation.spellings[0]:
        return 0.5 if word.isdigit() and len(word) == 2 else 0
    return 0.5 if notation.numeric and not notation.joiner and len(word) == 3 and "," in word else 0
