"""From the kernel's rulings to problems: in words, with their places, and with the variants that would fit."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..game.rules import Rules, rules_from_bits
from ..game.state import O
from ..kernel import reading as kernel
from ..kernel.library import Array
from ..kernel.reading import KernelGames, RefereeOutput, Status, Violation
from ..notations.moves import Notation
from ..records.game_tree import PASS
from ..records.move_list import LOST_TURN
from ..records.movetext_parser import StatedResult
from ..records.raw_games import GameError, Location, RawGame
from . import messages
from .game_settings import UNSPECIFIED
from .grammar_fallback import notation_from_options, referee_with_fallback
from .problems import Problem
from .tag_names import aliased_tag_name, canonical_tag_name
from .validator import BatchValidator


def build_problems(hearing: BatchValidator, refereed: RefereeOutput, games: Array) -> list[Problem]:
    """A problem for each of these games, in rising order. A valid one gets an empty fault, to be filled in."""
    breaches = {breach.game: breach for breach in refereed.violations}
    numbers = hearing.origins.game_numbers()[games].tolist()
    is_kept = refereed.verdicts["is_kept"]
    rows = (is_kept.cumsum() - is_kept)[games].tolist()
    all_tags = hearing.settings.free_tags.take_games(np.isin(np.arange(len(is_kept)), games)).as_dicts()
    problems = []
    for game, number, row, tags in zip(games.tolist(), numbers, rows, all_tags, strict=True):
        problem = _problem(hearing, game, number, tags, breaches.get(game))
        problem.is_kept, problem.row = bool(is_kept[game]), row
        problems.append(problem)
    _add_hints(hearing, games, problems)
    return problems


def _problem(
    hearing: BatchValidator, game: int, number: int, tags: dict[str, str], breach: Violation | None
) -> Problem:
    heads, written = hearing.settings, hearing.raw_batch.raw_game(game)
    origin = hearing.origins.items[hearing.origins.of_game[game]]
    notation = notation_from_options(hearing.kernel_games.options[game])
    claims = _claims(hearing, game, written, breach)
    if game in hearing.errors or breach is None:
        fault = hearing.errors.get(game, GameError("", ""))
    elif breach.status == Status.RESULT_MISMATCH:
        fault = _result_fault(claims, breach.result)
    else:
        fault = _move_fault(hearing, game, written, breach, notation)
    _place(fault, written)
    return Problem(
        origin.file,
        number,
        origin.format,
        fault,
        written,
        tags,
        rules_from_bits(int(heads.rules[game])),
        notation.name,
        None if heads.first[game] == UNSPECIFIED else int(heads.first[game]),
        heads.starts.text(game),
        [claim.result for claim in claims],
        breach.plies if breach else 0,
        bool(breach and breach.finished),
    )


def _claims(hearing: BatchValidator, game: int, written: RawGame, breach: Violation | None) -> list[StatedResult]:
    """The results that a game states. Those of its tags have the offset -1."""
    heads = hearing.settings
    first, bits = int(heads.first_claim[game]), int(heads.claims[game])
    results = dict.fromkeys([first, *(result for result in (1, 2, 3) if bits >> result & 1)])
    claims = [StatedResult(result, -1, 1) for result in results if result]
    if game in hearing.reparsed:
        claims += hearing.reparsed[game].claims
    elif breach and breach.claim:
        claims.append(StatedResult(breach.claim, *_characters(written, breach.claim_offset, breach.claim_size)))
    default = int(heads.default_result[game])
    return claims or ([StatedResult(default, -1, 1)] if default else [])


def _characters(written: RawGame, at: int, size: int) -> tuple[int, int]:
    """Some bytes of the move text as its characters: where they start, and how many they are."""
    data = written.moves.encode(errors="replace")
    return len(data[:at].decode()), len(data[at : at + size].decode())


def _result_fault(claims: list[StatedResult], on_the_board: int) -> GameError:
    first = claims[0]
    claim = next((claim for claim in claims if claim.result != first.result), claims[-1])
    if claim.result != first.result:
        message = messages.conflicting_results_message(first.result, claim.result)
    else:
        message = messages.wrong_result_message(claim.result, on_the_board)
    fault = GameError(Status.RESULT_MISMATCH.code, message, width=claim.width)
    return replace(fault, tag="Result") if claim.offset < 0 else replace(fault, offset=claim.offset)


def _move_fault(
    hearing: BatchValidator, game: int, written: RawGame, breach: Violation, notation: Notation
) -> GameError:
    code, rules = Status(breach.status).code, rules_from_bits(int(hearing.settings.rules[game]))
    previous = breach.previous if breach.previous >= 0 else None
    position = breach.side, breach.target, breach.result
    message = messages.illegal_move_message(code, breach.square, previous, *position, rules, notation)
    if game in hearing.reparsed:
        move = hearing.reparsed[game].move_at(breach.offset)
        offset, width = move.offset, len(move.text)
        if move.square == PASS and move.text != LOST_TURN:
            code, message = "syntax", f"{move.text} is off the board"
    else:
        offset, width = _characters(written, breach.offset, breach.size)
    return GameError(
        code,
        message,
        width=width or 1,
        offset=offset,
        ply=breach.ply,
        move=breach.turns // 2 + 1,
        side=breach.side,
        in_variation=bool(breach.in_variation),
    )


def _place(fault: GameError, written: RawGame) -> None:
    place = Location(fault.line, fault.column)
    if fault.offset is not None:
        place = written.locate(fault.offset)
    elif fault.tag:
        for number, name in enumerate(written.tag_names):
            if fault.tag in (canonical_tag_name(name), aliased_tag_name(name)):
                place = written.locate_tag(number)
    fault.line, fault.column = place.line or written.line, place.column


def _add_hints(hearing: BatchValidator, games: Array, problems: list[Problem]) -> None:
    """Referee each game again under every further variant that could help, and with O to start."""
    trials = [
        (place, word, bits)
        for place, problem in enumerate(problems)
        if not problem.raw_game.error
        for word, bits in _worth_trying(problem.rules, problem.error.code)
    ]
    entries = _as_written(hearing, games[[place for place, _, _ in trials]])
    entries.options["rules"] = [bits for _, _, bits in trials]
    for (place, word, _), is_valid in zip(trials, _are_valid(entries).tolist(), strict=True):
        if is_valid:
            problems[place].error.legal_under += (word,)

    mismatches = [
        place
        for place, problem in enumerate(problems)
        if problem.error.code == Status.RESULT_MISMATCH.code and not problem.start and problem.first != O
    ]
    entries = _as_written(hearing, games[mismatches])
    entries.options["first"] = O
    for place in np.array(mismatches, np.intp)[_are_valid(entries)].tolist():
        problems[place].error.fits_o_first = True
        problems[place].error.message += messages.O_FIRST_HINT


@cache
def _worth_trying(rules: Rules, code: str) -> list[tuple[str, int]]:
    """The variants that could help against a fault, each with the bits of the rules that it would make."""
    further = {word: more.bits for word, more in rules.with_each_added_variant().items()}
    if code in ("", "bad-tag", "too-large"):
        return []
    if code == "bad-position":
        return list(further.items())
    return [(word, bits) for word, bits in further.items() if (word == "recursive") == (code == "syntax")]


def _as_written(hearing: BatchValidator, games: Array) -> KernelGames:
    """A copy of some entries, with those that were set aside readable again."""
    entries = hearing.kernel_games[games]
    is_aside = entries.options["syntax"] == kernel.Syntax.UNREADABLE
    entries.options["syntax"][is_aside] = hearing.raw_batch.syntaxes[games[is_aside]]
    return entries


def _are_valid(entries: KernelGames) -> Array:
    return np.asarray(referee_with_fallback(entries)["status"] == Status.LEGAL)
