"""Collects all the repairs of an invalid game, ranks them by likelihood, and applies the best ones."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from ..basics.text import clean_comment
from ..game.state import NO_RESULT, State, score_sheet_label
from ..notations.moves import Notation
from ..records.game_tree import PASS, GameTree, MoveNode, Variation
from ..referee.problems import Problem
from .invalid_record import InvalidRecord
from .move_edits import MAX_EDITS, Edit, EditedGame, EditSearch
from .setting_changes import Change, SettingChange, find_setting_changes

# A repair is sure, and is made without asking, only if it is this many times as likely as the next.
SURE_ODDS = 20
# How many steps the search for edits may take for one game.
DEFAULT_EFFORT = 1_500_000
# The share of games that stop before the board decides them, among those that state a result and those that do not.
_EARLY_STOP_WITH_RESULT = 0.02
_EARLY_STOP_WITHOUT_RESULT = 0.2


@dataclass(frozen=True)
class RepairCandidate:
    """A valid game that the record may have meant, and how it differs from the record."""

    tree: GameTree
    changes: tuple[Change, ...]
    chance: float  # its share of the likelihood of all the repairs that were found
    sure: bool = False

    @property
    def description(self) -> str:
        return "; ".join(change.description for change in self.changes)


class _ScoredRepair(NamedTuple):
    log_likelihood: float
    repair: EditedGame | SettingChange


def find_repairs(problem: Problem, limit: int = 5, effort: int = DEFAULT_EFFORT) -> list[RepairCandidate]:
    """Return up to `limit` repairs of an invalid game, best first. A game with unreadable text has none."""
    record = None if problem.error.code in ("bad-tag", "too-large") else InvalidRecord.from_problem(problem)
    if record is None:
        return []
    stated_results = record.stated_results
    scored = [_score_setting_change(change, stated_results) for change in find_setting_changes(record)]
    search = _prepare_search(record, effort)
    if search:
        # If a change of settings explains the game, two edits or more could not compete with it.
        scored += _find_edited_games(search, stated_results, max_edits=1 if scored else MAX_EDITS)
    scored.sort(key=lambda each: -each.log_likelihood)

    odds = [math.exp(each.log_likelihood - scored[0].log_likelihood) for each in scored]
    has_clear_lead = len(odds) < 2 or odds[1] * SURE_ODDS <= 1
    is_search_complete = not (search and search.ran_out_of_budget)
    is_best_sure = has_clear_lead and is_search_complete and not _may_have_resigned(scored, stated_results)

    candidates = []
    for rank, (_, repair) in enumerate(scored[:limit]):
        if isinstance(repair, EditedGame):
            tree, changes = _apply_edits(record, repair)
        else:
            tree, changes = repair.tree, (repair.change,)
        if tree:
            candidates.append(RepairCandidate(tree, changes, odds[rank] / sum(odds), is_best_sure and rank == 0))
    return candidates


def annotate_repair(candidate: RepairCandidate) -> GameTree:
    """Return the repaired game with a comment at each change."""
    tree = replace(candidate.tree, main=candidate.tree.main.copy())
    moves = [move for move in tree.main.moves if move.square != PASS]
    for change in candidate.changes:
        commented = moves[min(change.ply, len(moves)) - 1] if change.ply and moves else tree.main
        commented.comments.append(clean_comment(f"repaired: {change.description}"))
    return tree


def _prepare_search(record: InvalidRecord, effort: int) -> EditSearch | None:
    """Return a search for edits, or None if editing the moves of the main line cannot fix the game."""
    problem = record.problem
    notation = record.notation_under(problem.rules)
    start = record.start_under(problem.rules)
    moves = [move for move in record.resolve_moves(notation).moves if move.square != PASS]
    is_too_long = len(moves) > 9**notation.levels + MAX_EDITS
    if start is None or problem.error.in_variation or is_too_long:
        return None
    return EditSearch([move.square for move in moves], [move.text for move in moves], start, notation, effort)


def _may_have_resigned(scored: list[_ScoredRepair], stated_results: list[int]) -> bool:
    """Return whether the best repair stops before the end of the game, while another one plays it to the end.

    Moves that went missing near the end look just like a resignation, so that choice is left to a person.
    """
    if not stated_results or not scored:
        return False
    best = scored[0].repair
    best_stops_early = isinstance(best, EditedGame) and not best.end.result
    return best_stops_early and any(isinstance(repair, EditedGame) and repair.end.result for _, repair in scored)


def _ending_log_likelihood(end: State, stated_results: list[int]) -> float:
    """Return the penalty for a game that stops before the board decides it, which is 0 for one that is finished."""
    if end.result:
        return 0
    return math.log(_EARLY_STOP_WITH_RESULT if stated_results else _EARLY_STOP_WITHOUT_RESULT)


def _score_setting_change(change: SettingChange, stated_results: list[int]) -> _ScoredRepair:
    """Score a change on the same scale as an EditedGame.

    That scale includes the probability of the moves themselves, as if each were a random choice among the legal ones.
    """
    *states, end = change.tree.positions()
    log_choices = sum(math.log(state.legal_mask().bit_count()) for state in states)
    log_likelihood = math.log(change.probability) - log_choices + _ending_log_likelihood(end, stated_results)
    return _ScoredRepair(log_likelihood, change)


def _find_edited_games(search: EditSearch, stated_results: list[int], max_edits: int) -> list[_ScoredRepair]:
    """Return the legal games that need the fewest edits.

    If none of those reaches the stated result on the board, the games that need one more edit are included too.
    """
    games: dict[tuple[int, ...], tuple[float, EditedGame]] = {}
    for edit_count in range(1, max_edits + 1):
        found_with_fewer_edits = set(games)
        for game in search.candidates(edit_count):
            contradicts_result = len({*stated_results, game.end.result} - {NO_RESULT}) > 1
            if game.squares in found_with_fewer_edits or contradicts_result:
                continue
            log_likelihood = game.log_likelihood + _ending_log_likelihood(game.end, stated_results)
            if game.squares in games:
                # Other edits gave the same game. The probabilities add up, and the likelier edits are kept.
                other_log_likelihood, other = games[game.squares]
                game = max(game, other, key=lambda candidate: candidate.log_likelihood)
                log_likelihood = _add_log_probabilities(log_likelihood, other_log_likelihood)
            games[game.squares] = log_likelihood, game
        is_explained = any(game.end.result or not stated_results for _, game in games.values())
        if found_with_fewer_edits or is_explained:
            break
    return [_ScoredRepair(log_likelihood, game) for log_likelihood, game in games.values()]


def _add_log_probabilities(one: float, other: float) -> float:
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))


def _apply_edits(record: InvalidRecord, edited: EditedGame) -> tuple[GameTree | None, tuple[Change, ...]]:
    """Return the record with these edits made, and a description of each. Annotations stay with their moves.

    The tree is None if the game is still invalid, as it is when an edit has made one of its variations illegal.
    """
    rules = record.problem.rules
    notation = record.notation_under(rules)
    start = record.start_under(rules)
    assert start, "edits are searched for only from a possible start position"
    line = _without_lost_turns(record.resolve_moves(notation))
    written_moves = list(line.moves)
    changes = []
    for edit in edited.edits:
        # Earlier edits may have added or removed moves.
        index = edit.written_index + len(line.moves) - len(written_moves)
        label = score_sheet_label(list(accumulate(edited.squares[:index], State.play, initial=start)))
        changes.append(_describe_edit(edit, written_moves, index + 1, label, notation))
        _apply_edit(edit, line, index)
    return record.tree_if_valid(line, start), tuple(changes)


def _without_lost_turns(line: Variation) -> Variation:
    """Return a line without its `--` moves, keeping their comments. The writer puts them back where they belong."""
    result = Variation([], line.comments)
    for move in line.moves:
        if move.square == PASS:
            previous = result.moves[-1] if result.moves else result
            previous.comments += move.comments
        else:
            result.moves.append(move)
    return result


def _apply_edit(edit: Edit, line: Variation, index: int) -> None:
    moves = line.moves
    if edit.kind == "missing":
        moves.insert(index, MoveNode(edit.square))
    elif edit.kind in ("doubled", "extra"):
        removed = moves.pop(index)
        previous = moves[index - 1] if index else line
        previous.comments += removed.comments
    elif edit.kind == "swapped":
        moves[index], moves[index + 1] = moves[index + 1], moves[index]
    else:
        moves[index] = replace(moves[index], square=edit.square)


def _describe_edit(edit: Edit, written_moves: list[MoveNode], ply: int, label: str, notation: Notation) -> Change:
    """Return an edit in words. `label` names its place as a score sheet does, such as "move 7 (O)"."""
    intended = notation.square_names[edit.square] if edit.square >= 0 else None
    if edit.kind == "missing":
        return Change(edit.kind, f"{intended} is missing at {label}", ply, corrected=intended)
    move = written_moves[edit.written_index]
    written = notation.square_names[move.square] if move.square >= 0 else move.text[:40]
    if edit.kind == "doubled":
        return Change(edit.kind, f"{written} is written twice at {label}", ply, written)
    if edit.kind == "extra":
        return Change(edit.kind, f"{written} at {label} is not part of the game, and should be removed", ply, written)
    if edit.kind == "swapped":
        description = f"{written} and {intended} are swapped at {label}"
        return Change(edit.kind, description, ply, f"{written} {intended}", f"{intended} {written}")
    description = f"{written} should be {intended} at {label}"
    if edit.kind == "reversed":
        description += " (board and cell the wrong way round)"
    return Change(edit.kind, description, ply, written, intended)
