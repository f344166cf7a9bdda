"""Detects which notation some games are written in, by trying each one and seeing which makes the moves legal.

The test is the *send rule*: a move must be in the board that the previous move's cell names. In the right notation
nearly every move obeys it, and in a wrong one only about one in nine does. This module chooses a sample of games
and has it scored. The kernel then makes the choice, as it does for the board page.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..game.rules import parse_rules
from ..kernel import reading as kernel
from ..kernel.detection import choose_notation
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, RECURSIVE_NOTATION, KernelGames, Syntax
from ..kernel.string_column import StringColumn
from ..notations.moves import NOTATIONS, RECURSIVE, Notation
from ..notations.numbering import NOTATION_NUMBERS, NOTATIONS_BY_NUMBER, notation_number
from ..notations.parsers import is_fast_path_disabled
from ..records.game_tree import PASS, UNRESOLVED, MoveNode
from ..records.move_list import make_move_list
from ..records.move_resolution import resolve_moves
from ..records.movetext_parser import parse_movetext
from ..records.raw_games import notation_mask
from .grammar_fallback import notation_from_options

# Detection looks at games from across a file's first chunk, until it has this many games or this many words.
SAMPLE_GAMES = 50
SAMPLE_WORDS = 500
RECURSIVE_BIT = parse_rules("recursive").bits
_ALL_NOTATIONS = notation_mask(tuple(NOTATIONS))


@dataclass
class DetectionRequest:
    """Some games that are all in the same unknown notation: those of one file, or a single game."""

    games: Sequence[int]  # indexes into a KernelGames
    expected: str | None = None  # This notation is accepted without comparing, if most words are moves in it.
    allowed: int = 0  # the `notation_mask` of the notations to consider, or 0 for all
    has_tags: bool = False
    # The notation that a folder's settings name. It is chosen unless `expected` fits better, or another much better.
    preferred: str | None = None


@dataclass(frozen=True)
class Detection:
    """The answer to a DetectionRequest. `notation` is None if none fits, or if several fit equally well."""

    notation: str | None = None
    mirror: str | None = None  # another notation that gives the mirror image of the same games
    tied: tuple[str, ...] = ()  # the notations that fit equally well and give different games


class _Sample(NamedTuple):
    """The games of one request that detection looks at."""

    games: list[int]
    is_in_expected_notation: bool


def make_kernel_games(texts: Sequence[str], syntax: Syntax = Syntax.PLAIN_TEXT, rules: int = 0) -> KernelGames:
    """Return move texts as games that start from the empty board with X to move."""
    options = np.zeros(len(texts), GAME_OPTIONS)
    options["syntax"] = syntax
    options["rules"] = rules
    return KernelGames(StringColumn.from_strings(texts), StringColumn.empty(len(texts)), options)


def notation_scores(games: KernelGames, notations: Array, rules: Array | None = None) -> Array:
    """Return how well each game reads in each of several notations, as an array of the kernel's NOTATION_SCORE.

    `notations` has a row of notation numbers for each game, and the result has the same shape. `rules` may give a rule
    set for each column, to use in place of the games' own.
    """
    game_count, width = notations.shape
    trials = games[np.repeat(np.arange(game_count), width)]
    trials.options["notation"] = notations.ravel()
    if rules is not None:
        trials.options["rules"] = np.tile(rules, game_count)
    scores = kernel.score_notations(trials, width).reshape(game_count, width)

    # The kernel's scores stand if it could read the whole text in every notation, or in one that fits well. Reading it
    # in a notation that fits badly proves nothing: pairs with one digit missing can all be read as indexes.
    is_fully_read = (scores["needs_grammar"] == 0) & (scores["unknown_words"] == 0)
    fits_well = 2 * scores["score"] + 1 >= scores["words"]
    is_settled = is_fully_read.all(axis=1) | (is_fully_read & fits_well).any(axis=1)
    if is_fast_path_disabled():
        is_settled &= games.options["syntax"] == Syntax.MOVE_LIST

    # Every other game is split into words by the grammar, and scored again.
    untidy = np.flatnonzero(~is_settled & (games.options["syntax"] != Syntax.UNREADABLE))
    if len(untidy):
        retrials = trials[(untidy[:, None] * width + np.arange(width)).ravel()]
        move_lists = []
        for game, options in zip(untidy.tolist(), retrials.options.reshape(-1, width), strict=True):
            move_lists += _move_lists_by_notation(games, game, options)
        retrials.move_texts = StringColumn.from_strings(move_lists)
        retrials.options["syntax"] = Syntax.MOVE_LIST
        scores[untidy] = kernel.score_notations(retrials, width).reshape(-1, width)
    return scores


def _move_lists_by_notation(games: KernelGames, game: int, trial_options: Array) -> list[str]:
    """Parse one game, and return the start of its main line as a move list in the notation of each trial."""
    words = parse_movetext(games.move_texts.text(game), Syntax(trial_options["syntax"][0])).main.moves[:SAMPLE_WORDS]
    has_position = bool(games.start_ufens.sizes[game])
    notations = map(notation_from_options, trial_options)
    return [_plain_move_list(resolve_moves(words, notation, has_position), notation) for notation in notations]


def _plain_move_list(moves: list[MoveNode], notation: Notation) -> str:
    squares = [move.square for move in moves if move.square != PASS]
    return make_move_list(["?" if square == UNRESOLVED else notation.square_names[square] for square in squares])


def is_mostly_moves(scores: Array) -> Array:
    """Return a mask of the notation scores in which most words are moves."""
    return np.asarray(2 * scores["unknown_words"] < scores["words"])


def detect_notations(games: KernelGames, requests: Sequence[DetectionRequest]) -> list[Detection]:
    """Answer several requests. They share the calls to the kernel, which matters for a folder of many small files."""
    samples = _choose_samples(games, requests)
    undecided = [game for sample in samples if not sample.is_in_expected_notation for game in sample.games]
    scored_games = np.array(undecided, np.intp)
    notation_count = len(NOTATIONS_BY_NUMBER)
    all_notations = np.broadcast_to(np.arange(notation_count), (len(scored_games), notation_count))
    scores = notation_scores(games[scored_games], all_notations)
    is_recursive = ((games.options["rules"][scored_games] & RECURSIVE_BIT) != 0).tolist()

    detections = []
    next_row = 0
    for request, sample in zip(requests, samples, strict=True):
        if sample.is_in_expected_notation:
            detections.append(Detection(request.expected))
            continue
        rows = [row for row in range(next_row, next_row + len(sample.games)) if not is_recursive[row]]
        next_row += len(sample.games)
        if rows:
            detections.append(_choose_notation(request, games.move_texts[scored_games[rows]], scores[rows]))
        else:
            # Either there are no moves at all, or only recursive games, which have just one notation.
            detections.append(Detection(RECURSIVE.name if sample.games else None))
    return detections


def _choose_samples(games: KernelGames, requests: Sequence[DetectionRequest]) -> list[_Sample]:
    """Choose the first games of each request that have any words, and check them against its expected notation."""
    first_games = [request.games[:SAMPLE_GAMES] for request in requests]
    expected_numbers = np.array([NOTATION_NUMBERS[request.expected or "grid"] for request in requests], np.intp)
    trials = games[np.array([game for group in first_games for game in group], np.intp)]
    trials.options["notation"] = np.repeat(expected_numbers, [len(group) for group in first_games])
    scores = kernel.score_notations(trials)
    # A text that the kernel cannot read has about one word in every four bytes.
    estimated_words = (trials.move_texts.sizes + 3) // 4 * (trials.options["syntax"] != Syntax.UNREADABLE)
    word_counts = iter(np.where(scores["needs_grammar"], estimated_words, scores["words"]).tolist())
    samples = [_take_enough_words(group, [next(word_counts) for _ in group]) for group in first_games]

    to_check = [index for index, request in enumerate(requests) if _allows_expected_notation(request)]
    request_of_game = np.repeat(np.array(to_check, np.intp), [len(samples[index]) for index in to_check])
    checked_games = np.array([game for index in to_check for game in samples[index]], np.intp)
    scores = notation_scores(games[checked_games], expected_numbers[request_of_game, None])[:, 0]
    unknown_words = np.bincount(request_of_game, scores["unknown_words"], len(requests))
    all_words = np.bincount(request_of_game, scores["words"], len(requests))
    return list(map(_Sample, samples, (2 * unknown_words < all_words).tolist()))


def _is_allowed(number: int, request: DetectionRequest) -> bool:
    return bool(((request.allowed or _ALL_NOTATIONS) >> number) & 1)


def _allows_expected_notation(request: DetectionRequest) -> bool:
    """Return whether the expected notation may be accepted without comparing it with the others."""
    if request.expected is None or request.preferred not in (None, request.expected):
        return False
    return _is_allowed(NOTATION_NUMBERS[request.expected], request)


def _take_enough_words(games: Sequence[int], word_counts: list[int]) -> list[int]:
    sample = []
    total = 0
    for game, word_count in zip(games, word_counts, strict=True):
        if word_count and total < SAMPLE_WORDS:
            sample.append(game)
            total += word_count
    return sample


def _choose_notation(request: DetectionRequest, move_texts: StringColumn, scores: Array) -> Detection:
    """Answer a request, given the move texts of its sample and their scores in every notation."""
    expected, preferred = notation_number(request.expected), notation_number(request.preferred)
    allowed = request.allowed or _ALL_NOTATIONS
    best, mirror = choose_notation(
        scores, "\n".join(move_texts.tolist()), allowed, expected, preferred, request.has_tags
    )
    if best == [RECURSIVE_NOTATION]:
        return Detection(RECURSIVE.name)
    names = tuple(NOTATIONS_BY_NUMBER[number].name for number in best)
    if len(names) != 1:
        return Detection(tied=names)
    return Detection(names[0], None if mirror is None else NOTATIONS_BY_NUMBER[mirror].name)
