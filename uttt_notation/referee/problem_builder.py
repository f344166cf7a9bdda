"""Builds a Problem for each invalid game: its error in words, where that is in the file, and what might explain it."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..game.rules import Rules, rules_from_bits
from ..game.state import DRAW, O_WINS, X_WINS, O
from ..kernel.library import Array
from ..kernel.reading import KernelGames, RefereeOutput, Status, Syntax, Violation, explain_result_mismatch
from ..notations.moves import Notation
from ..records.game_tree import PASS
from ..records.move_list import LOST_TURN
from ..records.movetext_parser import StatedResult
from ..records.raw_games import GameError, Location, RawGame
from . import messages
from .game_settings import UNSPECIFIED
from .grammar_fallback import FallbackReferee, notation_from_options
from .problems import Problem
from .tag_names import aliased_tag_name, canonical_tag_name
from .validator import BatchValidator

# The offset of a result that is stated in a tag, and not in the move text.
_IN_A_TAG = -1


def build_problems(validator: BatchValidator, output: RefereeOutput, games: Array) -> list[Problem]:
    """Return a problem for each of these games, whose indexes must be in rising order.

    A game that is in fact valid gets an empty error, which `validate --strict` fills in.
    """
    violations = {violation.game: violation for violation in output.violations}
    game_numbers = validator.origins.game_numbers()[games].tolist()
    is_kept = output.verdicts["is_kept"]
    kept_games_before = (is_kept.cumsum() - is_kept)[games].tolist()
    is_wanted = np.isin(np.arange(len(is_kept)), games)
    all_tags = validator.settings.free_tags.take_games(is_wanted).as_dicts()
    problems = []
    for game, number, row, tags in zip(games.tolist(), game_numbers, kept_games_before, all_tags, strict=True):
        problem = _build_problem(validator, game, number, tags, violations.get(game))
        problem.is_kept = bool(is_kept[game])
        problem.row = row
        problems.append(problem)
    _suggest_variants(validator, games, problems)
    _suggest_o_first(validator, games, problems)
    return problems


def _build_problem(
    validator: BatchValidator, game: int, number: int, tags: dict[str, str], violation: Violation | None
) -> Problem:
    settings = validator.settings
    raw_game = validator.raw_batch.raw_game(game)
    origin = validator.origins.items[validator.origins.of_game[game]]
    notation = notation_from_options(validator.kernel_games.options[game])
    stated_results = _stated_results(validator, game, raw_game, violation)
    if game in validator.errors or violation is None:
        error = validator.errors.get(game, GameError("", ""))
    elif violation.status == Status.RESULT_MISMATCH:
        error = _result_error(stated_results, violation.result)
    else:
        error = _illegal_move_error(validator, game, raw_game, violation, notation)
    _set_line_and_column(error, raw_game)
    return Problem(
        file=origin.file,
        game=number,
        format=origin.format,
        error=error,
        raw_game=raw_game,
        tags=tags,
        rules=rules_from_bits(int(settings.rules[game])),
        notation=notation.name,
        first=None if settings.first[game] == UNSPECIFIED else int(settings.first[game]),
        start=settings.starts.text(game),
        stated_results=[stated.result for stated in stated_results],
        plies=violation.main_line_plies if violation else 0,
        finished=bool(violation and violation.main_line_finished),
    )


def _stated_results(
    validator: BatchValidator, game: int, raw_game: RawGame, violation: Violation | None
) -> list[StatedResult]:
    """Return the results that a game states: those in its tags, and then those in its move text.

    If it states none, return the one that the user or the file's path gives, if any.
    """
    settings = validator.settings
    tag_result_bits = int(settings.stated_result_bits[game])
    tag_results = [int(settings.first_stated_result[game])]
    tag_results += [result for result in (X_WINS, O_WINS, DRAW) if (tag_result_bits >> result) & 1]
    stated = [StatedResult(result, _IN_A_TAG, 1) for result in dict.fromkeys(tag_results) if result]
    if game in validator.reparsed:
        # A text such as "1-0 X wins" states its result only once, where it first does.
        in_text = validator.reparsed[game].stated_results
        stated += [each for index, each in enumerate(in_text) if not index or each.result != in_text[index - 1].result]
    elif violation and violation.claimed_result:
        offset, width = _bytes_to_characters(raw_game.moves, violation.claim_offset, violation.claim_size)
        stated.append(StatedResult(violation.claimed_result, offset, width))
    default_result = int(settings.default_result[game])
    if not stated and default_result:
        stated.append(StatedResult(default_result, _IN_A_TAG, 1))
    return stated


def _bytes_to_characters(text: str, byte_offset: int, byte_count: int) -> tuple[int, int]:
    """Convert a range of a text's UTF-8 bytes, as the kernel reports it, to an offset and a width in characters."""
    data = text.encode(errors="replace")
    return len(data[:byte_offset].decode()), len(data[byte_offset : byte_offset + byte_count].decode())


def _result_error(stated_results: list[StatedResult], board_result: int) -> GameError:
    """Return the error for a game whose stated results contradict each other, or contradict the board."""
    first = stated_results[0]
    culprit = next((stated for stated in stated_results if stated.result != first.result), stated_results[-1])
    message = explain_result_mismatch(first.result, culprit.result, board_result)
    error = GameError(Status.RESULT_MISMATCH.code, message, width=culprit.width)
    return replace(error, tag="Result") if culprit.offset == _IN_A_TAG else replace(error, offset=culprit.offset)


def _illegal_move_error(
    validator: BatchValidator, game: int, raw_game: RawGame, violation: Violation, notation: Notation
) -> GameError:
    code = Status(violation.status).code
    rules = rules_from_bits(int(validator.settings.rules[game]))
    previous = violation.previous_square if violation.previous_square >= 0 else None
    message = messages.illegal_move_message(
        code, violation.square, previous, violation.side, violation.target, violation.result, rules, notation
    )
    if game in validator.reparsed:
        move = validator.reparsed[game].move_at(violation.offset)
        offset, width = move.offset, len(move.text)
        # See `_replace_move_off_the_board` in grammar_fallback.py.
        if move.square == PASS and move.text != LOST_TURN:
            code = "syntax"
            message = f"{move.text} is off the board"
    else:
        offset, width = _bytes_to_characters(raw_game.moves, violation.offset, violation.size)
    return GameError(
        code,
        message,
        width=width or 1,
        offset=offset,
        ply=violation.ply,
        move=violation.turns // 2 + 1,
        side=violation.side,
        in_variation=bool(violation.in_variation),
    )


def _set_line_and_column(error: GameError, raw_game: RawGame) -> None:
    """Find the place in the file of an error that points at the move text or at a tag."""
    location = Location(error.line, error.column)
    if error.offset is not None:
        location = raw_game.locate(error.offset)
    elif error.tag:
        for index, name in enumerate(raw_game.tag_names):
            if error.tag in (canonical_tag_name(name), aliased_tag_name(name)):
                location = raw_game.locate_tag(index)
    error.line = location.line or raw_game.line
    error.column = location.column


def _suggest_variants(validator: BatchValidator, games: Array, problems: list[Problem]) -> None:
    """Referee each game again with each further variant that could help, and record those that make it valid."""
    trials = [
        (index, word, bits)
        for index, problem in enumerate(problems)
        if not problem.raw_game.error
        for word, bits in _variants_to_try(problem.rules, problem.error.code)
    ]
    trial_games = _copy_for_retrial(validator, games[[index for index, _, _ in trials]])
    trial_games.options["rules"] = [bits for _, _, bits in trials]
    for (index, word, _), is_valid in zip(trials, _are_valid(trial_games).tolist(), strict=True):
        if is_valid:
            problems[index].error.legal_under += (word,)


def _suggest_o_first(validator: BatchValidator, games: Array, problems: list[Problem]) -> None:
    """Referee each game with the wrong result again with O starting, and say so if that makes it valid."""
    indexes = [
        index
        for index, problem in enumerate(problems)
        if problem.error.code == Status.RESULT_MISMATCH.code and not problem.start and problem.first != O
    ]
    trial_games = _copy_for_retrial(validator, games[indexes])
    trial_games.options["first"] = O
    for index, is_valid in zip(indexes, _are_valid(trial_games).tolist(), strict=True):
        if is_valid:
            problems[index].error.fits_o_first = True
            problems[index].error.message += messages.O_FIRST_HINT


@cache
def _variants_to_try(rules: Rules, code: str) -> list[tuple[str, int]]:
    """Return the variants that could remove an error with this code, each with the bits of the rules that it gives."""
    if code in ("", "bad-tag", "too-large"):
        return []
    variants = [(word, extended.bits) for word, extended in rules.with_each_added_variant().items()]
    if code == "bad-position":
        return variants
    # Only `recursive` changes how moves are written, and it changes nothing else that could make a move legal.
    if code == "syntax":
        return [(word, bits) for word, bits in variants if word == "recursive"]
    return [(word, bits) for word, bits in variants if word != "recursive"]


def _copy_for_retrial(validator: BatchValidator, games: Array) -> KernelGames:
    """Return a copy of some games, in which those that the validator rejected can be read again."""
    copy = validator.kernel_games[games]
    was_rejected = copy.options["syntax"] == Syntax.UNREADABLE
    copy.options["syntax"][was_rejected] = validator.raw_batch.syntaxes[games[was_rejected]]
    return copy


def _are_valid(games: KernelGames) -> Array:
    return np.asarray(FallbackReferee(games).run().verdicts["status"] == Status.LEGAL)
