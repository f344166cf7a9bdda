"""The verdict on each game of a part, with the keys of `validate --json`."""

from collections.abc import Iterator
from heapq import merge
from operator import itemgetter
from typing import Any

from ..bulk.part import Games, Part
from ..game.rules import rules_from_bits
from ..game.state import RESULTS
from ..notations.moves import NOTATION_NAMES
from ..verdicts import FINISHED, Problem


def verdict_rows(part: Part[Games]) -> Iterator[dict[str, Any]]:
    bad = {problem.game for problem in part.problems}
    valid = (values for values in _valid([] if part.value is None else part.value) if values[0] not in bad)
    names: dict[int, str] = {}
    for game, rules, notation, plies, result, finished, error in merge(
        valid, map(_invalid, part.problems), key=itemgetter(0)
    ):
        yield {
            "file": part.file,
            "game": game,
            "valid": error is None,
            "format": part.format,
            "rules": names.get(rules) or names.setdefault(rules, str(rules_from_bits(rules))),
            "notation": notation,
            "plies": plies,
            "result": RESULTS[result],
            "finished": finished,
            "error": error,
        }


def _valid(games: Games) -> Iterator[tuple[Any, ...]]:
    if isinstance(games, list):
        return ((r.number, r.rules.bits, r.notation, r.plies, r.result, r.finished, None) for r in games)
    notations = [NOTATION_NAMES[place] for place in games["notation"].tolist()]
    numbers = (games["game"], games["rules"], games.plies, games["result"], games["ending"] == FINISHED)
    game, rules, plies, results, finished = (column.tolist() for column in numbers)
    return zip(game, rules, notations, plies, results, finished, [None] * len(games), strict=True)


def _invalid(problem: Problem) -> tuple[Any, ...]:
    fault = problem.fault
    error = {"code": fault.code, "message": fault.message, "ply": fault.ply, "line": fault.line, "column": fault.column}
    error_with_hints = error | {"legal_under": list(fault.legal_under)}
    return (
        problem.game,
        problem.rules,
        problem.notation,
        problem.plies,
        problem.result,
        problem.finished,
        error_with_hints,
    )
