"""What an invalid record most likely meant: a few slips of the pen, or one of the other explanations."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate

from ..basics.text import clean_comment
from ..game.state import NO_RESULT, State, score_sheet_label
from ..notations.moves import Notation
from ..records.game_tree import PASS, GameTree, MoveNode, Variation
from ..referee.problems import Problem
from .invalid_record import InvalidRecord
from .move_edits import MOST_SLIPS, Edit, EditedGame, EditSearch
from .setting_changes import Change, Explanation, explanations

# A repair is applied unasked only if it is this many times likelier than the next.
SURE = 20
EFFORT = 1_500_000
# Of games with a stated result, and of those without, the share that stops before the board decides.
_STOPS_EARLY = {True: 0.02, False: 0.2}

# Each repair with the log of its likelihood.
_Weighed = list[tuple[float, EditedGame | Explanation]]


@dataclass(frozen=True)
class RepairCandidate:
    """A valid record, how it differs from the written one, and its share of the likelihood of all repairs found."""

    tree: GameTree
    changes: tuple[Change, ...]
    chance: float
    sure: bool = False

    @property
    def description(self) -> str:
        return "; ".join(change.description for change in self.changes)


def find_repairs(problem: Problem, limit: int = 5, effort: int = EFFORT) -> list[RepairCandidate]:
    """The likeliest repairs of an invalid game, best first. Empty if its text or tags cannot be read."""
    game = None if problem.error.code in ("bad-tag", "too-large") else InvalidRecord.from_problem(problem)
    if game is None:
        return []
    found: _Weighed = [(_weight(other, game.claims), other) for other in explanations(game)]
    search = _search(game, effort)
    if search:
        found += _slipped(search, game.claims, 1 if found else MOST_SLIPS)
    found.sort(key=lambda item: -item[0])
    odds = [math.exp(weight - found[0][0]) for weight, _ in found]
    is_clear = len(odds) < 2 or odds[1] * SURE <= 1
    is_sure = is_clear and not (search and search.exhausted) and not _may_have_resigned(found, game.claims)

    best = []
    for place, (_, repair) in enumerate(found[:limit]):
        record, changes = (
            _applied(game, repair) if isinstance(repair, EditedGame) else (repair.record, (repair.change,))
        )
        if record:
            best.append(RepairCandidate(record, changes, odds[place] / sum(odds), is_sure and place == 0))
    return best


def _search(game: InvalidRecord, effort: int) -> EditSearch | None:
    """None if slips in the main line cannot be the cause."""
    problem = game.problem
    notation, start = game.spelling(problem.rules), game.start_under(problem.rules)
    marks = [move for move in game.main_in(notation).moves if move.square != PASS]
    if start is None or problem.error.in_variation or len(marks) > 9**notation.levels + MOST_SLIPS:
        return None
    return EditSearch([move.square for move in marks], [move.text for move in marks], start, notation, effort)


def _may_have_resigned(found: _Weighed, claims: list[int]) -> bool:
    """Moves that went missing near the end look just like a resignation, so that choice is left to a person."""
    finishes = [bool(repair.end.result) for _, repair in found if isinstance(repair, EditedGame)]
    return bool(claims) and any(finishes) and isinstance(found[0][1], EditedGame) and not finishes[0]


def _ending_weight(end: State, claims: list[int]) -> float:
    return 0 if end.result else math.log(_STOPS_EARLY[bool(claims)])


def _weight(explanation: Explanation, claims: list[int]) -> float:
    *states, end = explanation.record.positions()
    choices = sum(math.log(state.legal_mask().bit_count()) for state in states)
    return math.log(explanation.chance) - choices + _ending_weight(end, claims)


def _slipped(search: EditSearch, claims: list[int], most: int) -> _Weighed:
    """The games at the fewest slips, and at one more if none of those reaches the stated result on the board."""
    games: dict[tuple[int, ...], tuple[float, EditedGame]] = {}
    for slips in range(1, most + 1):
        earlier = set(games)
        for found in search.candidates(slips):
            if found.squares in earlier or len({*claims, found.end.result} - {NO_RESULT}) > 1:
                continue
            weight = found.weight + _ending_weight(found.end, claims)
            if found.squares in games:  # the same game by other slips: the chances add up
                other_weight, other = games[found.squares]
                found = max(found, other, key=lambda candidate: candidate.weight)
                weight = max(weight, other_weight) + math.log1p(math.exp(-abs(weight - other_weight)))
            games[found.squares] = weight, found
        is_explained = any(found.end.result or not claims for _, found in games.values())
        if earlier or is_explained:
            break
    return list(games.values())


def _applied(game: InvalidRecord, found: EditedGame) -> tuple[GameTree | None, tuple[Change, ...]]:
    """The record with these slips undone. Annotations stay with their moves."""
    notation, start = game.spelling(game.problem.rules), game.start_under(game.problem.rules)
    assert start, "slips are looked for only from a possible start"
    line = _without_lost_turns(game.main_in(notation))
    marks, changes = list(line.moves), []
    for edit in found.edits:
        place = edit.place + len(line.moves) - len(marks)
        changes.append(_change(edit, marks, place + 1, _turn_after(start, found.squares[:place]), notation))
        _undo(edit, line, place)
    return game.record(line, start), tuple(changes)


def _without_lost_turns(line: Variation) -> Variation:
    """They are put back when the game is written."""
    kept = Variation([], line.comments)
    for move in line.moves:
        if move.square == PASS:
            (kept.moves[-1] if kept.moves else kept).comments += move.comments
        else:
            kept.moves.append(move)
    return kept


def _undo(edit: Edit, line: Variation, place: int) -> None:
    if edit.kind == "missing":
        line.moves.insert(place, MoveNode(edit.square))
    elif edit.kind in ("doubled", "extra"):
        dropped = line.moves.pop(place)
        (line.moves[place - 1] if place else line).comments += dropped.comments
    elif edit.kind == "swapped":
        line.moves[place : place + 2] = line.moves[place + 1], line.moves[place]
    else:
        line.moves[place] = replace(line.moves[place], square=edit.square)


def _turn_after(start: State, squares: tuple[int, ...]) -> str:
    return score_sheet_label(list(accumulate(squares, State.play, initial=start)))


def _change(edit: Edit, marks: list[MoveNode], ply: int, where: str, notation: Notation) -> Change:
    meant = notation.square_names[edit.square] if edit.square >= 0 else None
    if edit.kind == "missing":
        return Change(edit.kind, f"{meant} is missing at {where}", ply, None, meant)
    mark = marks[edit.place]
    written = notation.square_names[mark.square] if mark.square >= 0 else mark.text[:40]
    if edit.kind in ("doubled", "extra"):
        what = "is written twice" if edit.kind == "doubled" else "is not part of the game"
        return Change(edit.kind, f"{written} {what} at {where}", ply, written)
    if edit.kind == "swapped":
        description = f"{written} and {meant} are swapped at {where}"
        return Change(edit.kind, description, ply, f"{written} {meant}", f"{meant} {written}")
    why = " (board and cell the wrong way round)" if edit.kind == "reversed" else ""
    return Change(edit.kind, f"{written} should be {meant} at {where}{why}", ply, written, meant)


def annotate_repair(mended: RepairCandidate) -> GameTree:
    """The repaired record with a comment at each change."""
    record = replace(mended.tree, main=mended.tree.main.copy())
    marks = [move for move in record.main.moves if move.square != PASS]
    for change in mended.changes:
        place = marks[min(change.ply, len(marks)) - 1] if change.ply and marks else record.main
        place.comments.append(clean_comment(f"repaired: {change.description}"))
    return record
