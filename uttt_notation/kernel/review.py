"""Wraps the kernel's review of a game. The types here mirror those of src/game_values.h, src/review.h and src/review.c.

The kernel decides which searches are needed, grades the moves and writes the comments. The caller runs the searches.
"""

import ctypes
import weakref
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from .library import INT, POINTER, TEXT, bind_function, call_for_text, text_arguments
from .search import NO_MOVE, UNLIMITED, SearchResult, _CSearchResult

_DOUBLE = ctypes.c_double
_NO_TASK = 0
_NO_ACCURACY = -1


class Task(IntEnum):
    """What a review asks its caller to do with a position."""

    PROVE = 1  # solve it within `budget` nodes
    ESTIMATE = 2  # search every move but `move` with `budget` evaluations
    EXTEND_LINE = 3  # give up to `budget` moves of best play after `move`, which has already been proved


class SearchRequest(NamedTuple):
    task: Task
    ply: int  # the position to search, where 0 is the start position
    move: int | None
    budget: int


class Grade(NamedTuple):
    """The kernel's verdict on one move."""

    before: SearchResult
    after: SearchResult
    value_lost: float
    judgement: str
    glyph: int  # the number of an error's annotation symbol, or 0 for a move that is no error


class ReviewSummary(NamedTuple):
    """The kernel's verdict on the whole game. Plies count from 1."""

    accuracies: tuple[int | None, int | None]
    deciding_ply: int | None
    turning_ply: int | None


class _CThresholds(ctypes.Structure):
    _fields_ = (
        *[(name, _DOUBLE) for name in ("good", "inaccuracy", "mistake", "hopeless", "lost", "holding", "halving")],
        ("line_plies", INT),
    )


class _CSearchRequest(ctypes.Structure):
    _fields_ = (("task", INT), ("ply", INT), ("move", INT), ("progress", ctypes.c_float), ("budget", _DOUBLE))


class _CMoveAssessment(ctypes.Structure):
    _fields_ = (
        ("before", _CSearchResult),
        ("after", _CSearchResult),
        ("value_lost", _DOUBLE),
        ("judgement", INT),
        ("glyph", INT),
    )


class _CReviewSummary(ctypes.Structure):
    _fields_ = (("accuracies", INT * 2), ("deciding_ply", INT), ("turning_ply", INT))


_start_review = bind_function("start_review", *TEXT, INT, *TEXT, *TEXT, INT, _DOUBLE, _DOUBLE, returns=POINTER)
_free_review = bind_function("free_review", POINTER)
_next_search = bind_function("next_review_search", POINTER, returns=ctypes.POINTER(_CSearchRequest))
_record_search = bind_function("record_review_search", POINTER, INT, _DOUBLE, _DOUBLE, *TEXT)
_move_assessment = bind_function("move_assessment", POINTER, INT, returns=ctypes.POINTER(_CMoveAssessment))
_summary = bind_function("review_summary", POINTER, returns=ctypes.POINTER(_CReviewSummary))
_proof = bind_function("review_proof", POINTER, INT, returns=ctypes.POINTER(_CSearchResult))
_judgement_name = bind_function("judgement_name", INT, returns=ctypes.c_char_p)
_can_use_names = bind_function("can_use_names", *TEXT, *TEXT, returns=INT)
_write_eval_comment = bind_function("write_eval_comment", INT, _DOUBLE, POINTER)
_write_error_comment = bind_function("write_error_comment", POINTER, INT, *TEXT, *TEXT, POINTER)
_write_summary_comment = bind_function("write_summary_comment", POINTER, *TEXT, *TEXT, POINTER)

THRESHOLDS = bind_function("review_thresholds", returns=ctypes.POINTER(_CThresholds))().contents


def _to_search_result(search: _CSearchResult) -> SearchResult:
    return SearchResult(search.result, search.value, tuple(search.line[: search.line_length]), search.nodes)


class KernelReview:
    """The review of the legal moves `squares` from the position `ufen`.

    `opening` is the game's tag Opening. `nodes` and `evaluations` are the budgets for the whole game.
    """

    def __init__(
        self, ufen: str, rule_bits: int, squares: Sequence[int], opening: str, result: int, nodes: int, evaluations: int
    ) -> None:
        game = *text_arguments(ufen), rule_bits, bytes(squares), len(squares), *text_arguments(opening), result
        self._address = _start_review(*game, min(nodes, UNLIMITED), min(evaluations, UNLIMITED))
        if not self._address:
            raise ValueError(f"no game can be reviewed from {ufen}")
        weakref.finalize(self, _free_review, self._address)

    def requests(self) -> Iterator[SearchRequest]:
        """Yield the searches that the review needs. Each must be answered with `record` before the next is taken."""
        while (request := _next_search(self._address).contents).task != _NO_TASK:
            move = None if request.move == NO_MOVE else request.move
            yield SearchRequest(Task(request.task), request.ply, move, int(request.budget))

    def record(self, answer: SearchResult) -> None:
        _record_search(self._address, answer.result, answer.value, answer.nodes, bytes(answer.line), len(answer.line))

    def proof(self, ply: int) -> SearchResult:
        """Return what the solver has found so far for a position, where ply 0 is the start position."""
        return _to_search_result(_proof(self._address, ply).contents)

    def grade(self, ply: int) -> Grade:
        """Return the verdict on a move, where the first has ply 1. Every request must have been answered."""
        move = _move_assessment(self._address, ply).contents
        before, after = _to_search_result(move.before), _to_search_result(move.after)
        return Grade(before, after, move.value_lost, _judgement_name(move.judgement).decode(), move.glyph)

    def summary(self) -> ReviewSummary:
        summary = _summary(self._address).contents
        x_accuracy, o_accuracy = (None if accuracy == _NO_ACCURACY else accuracy for accuracy in summary.accuracies)
        return ReviewSummary((x_accuracy, o_accuracy), summary.deciding_ply or None, summary.turning_ply or None)

    def error_comment(self, ply: int, kind: str, reason: str) -> str:
        return call_for_text(_write_error_comment, self._address, ply, *text_arguments(kind, reason))

    def summary_comment(self, names: tuple[str, str]) -> str:
        """Return the comment that goes before the first move, or "" if neither side has an accuracy."""
        return call_for_text(_write_summary_comment, self._address, *text_arguments(*names))


def can_use_names(x_name: str, o_name: str) -> bool:
    """Return whether two names differ, and are plain enough to be put into a comment."""
    return bool(_can_use_names(*text_arguments(x_name, o_name)))


def eval_comment(result: int, estimate: float = 0.0) -> str:
    """Return the comment for a proved `result` or, if that is NO_RESULT, for the `estimate`."""
    return call_for_text(_write_eval_comment, result, estimate)
