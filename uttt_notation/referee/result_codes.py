"""What a file's codes for results and starters mean, learnt from its finished games."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import permutations
from typing import NamedTuple

from ..game.state import DRAW, NO_RESULT, O_WINS, RESULTS, SIDES, X_WINS
from .messages import OUTCOMES
from .origins import ResultCodes

_CODE = re.compile(
    r"(?i)[-+]?[0-9](\.[05])?|[a-z]|true|false|(p|player|agent|bot) ?_?[012ab]|first|second|wins?|won|loss|lost|lose"
)
# The codes for X, for O and for a draw that programs use, the commonest first.
_CONVENTIONS = (
    *(("1", "2", draw) for draw in ("0", "-1", "3")),
    ("1", "-1", "0"),
    *(("0", "1", draw) for draw in ("-1", "2")),
    ("1", "0", "0.5"),
    ("first", "second", "d"),
    ("a", "b", "d"),
)
_EXCHANGED = (NO_RESULT, O_WINS, X_WINS, DRAW)
_MOST_CODES = 4
_AGREEMENT = 0.75


class CodedGame(NamedTuple):
    """A game's two codes ("" for none), and the result that its board would give if X had started."""

    result: str
    starter: str
    outcome: int


def is_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def _plain(code: str) -> str:
    return re.sub(r"^(\+|(p|player|agent|bot) ?_?(?=.))|\.0$", "", code.lower())


def infer_result_codes(games: Counter[CodedGame], known: ResultCodes) -> ResultCodes:
    """A starter is X, O or a code. What is `known` stands, and a code that the games leave open is left out."""
    starters = {game.starter for game in games} - {"", *SIDES}
    results = sorted({game.result for game in games} - {""})
    ways = [known.starters] if starters <= known.starters.keys() else list(_ways_to_start(starters))
    found = [ResultCodes(_results(games, results, way) | known.results, way) for way in ways or [{}]]
    return max(found, key=_shared_codes)


def _shared_codes(codes: ResultCodes) -> int:
    """Programs call a side the same as starter and as winner, which is what tells a starter called 1."""
    wins = {"X": RESULTS[X_WINS], "O": RESULTS[O_WINS]}
    return sum(codes.results.get(code) == wins[side] for code, side in codes.starters.items())


def _ways_to_start(codes: Collection[str]) -> Iterable[dict[str, str]]:
    for sides in dict.fromkeys(custom[:2] for custom in _CONVENTIONS):
        if all(_plain(code) in sides for code in codes):
            yield {code: SIDES[sides.index(_plain(code))] for code in codes}


def _results(games: Counter[CodedGame], codes: list[str], starters: dict[str, str]) -> dict[str, str]:
    if len(codes) > _MOST_CODES:
        return {}
    votes: Counter[tuple[str, int]] = Counter()
    for (code, starter, outcome), count in games.items():
        if code and outcome:
            votes[code, _EXCHANGED[outcome] if starters.get(starter, starter) == "O" else outcome] += count
    meanings = [dict(zip(codes, results, strict=True)) for results in permutations(range(len(RESULTS)), len(codes))]
    agreements = [sum(votes[pair] for pair in meaning.items()) for meaning in meanings]
    if max(agreements) < _AGREEMENT * votes.total():
        return {}
    best = [meaning for meaning, agreement in zip(meanings, agreements, strict=True) if agreement == max(agreements)]
    best = list(filter(_is_customary, best)) or best
    return {code: RESULTS[best[0][code]] for code in codes if len({meaning[code] for meaning in best}) == 1}


def _is_customary(meaning: dict[str, int]) -> bool:
    return any(
        all(result and custom[result - 1] == _plain(code) for code, result in meaning.items())
        for custom in _CONVENTIONS
    )


def describe_codes(codes: ResultCodes) -> str:
    meanings = [f"{code} for '{OUTCOMES[RESULTS.index(result)]}'" for code, result in codes.results.items()]
    meanings += [f"{code} for '{side} started'" for code, side in codes.starters.items()]
    return f"going by its finished games and by custom, the file writes {', '.join(meanings)}"
