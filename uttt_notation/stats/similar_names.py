"""Names that are probably one player's, such as "Dev" and "Dev Patel". They are pointed out, and never merged."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

import pandas as pd

from .player_names import is_named, name_key

# Every two names are compared, so larger fields are not looked at.
MOST_NAMES = 400
_ALIKE = 0.8


def find_similar_names(pairings: pd.DataFrame) -> list[tuple[str, str]]:
    """From rows of `starter`, `second` and `n`: a name, and the fuller or commoner one that it may stand for."""
    sides = pd.concat([pairings.starter, pairings.second], ignore_index=True)
    games = pd.concat([pairings.n, pairings.n], ignore_index=True).groupby(sides).sum()
    if len(games) > MOST_NAMES:
        return []
    words = {name: _words(name) for name in map(str, games.index) if is_named(name)}
    names = sorted(words, key=lambda name: (len(words[name]), _full_words(words[name]), games[name], len(name)))
    met = set(map(frozenset, pairings[["starter", "second"]].drop_duplicates().to_numpy().tolist()))
    return [
        (one, other)
        for one, other in combinations(names, 2)
        if _are_alike(words[one], words[other]) and frozenset((one, other)) not in met
    ]


def _words(name: str) -> list[str]:
    """Without accents or punctuation."""
    letters = "".join(sign for sign in unicodedata.normalize("NFKD", name_key(name)) if not unicodedata.combining(sign))
    return re.findall(r"[^\W_]+", letters.replace("'", ""))


def _full_words(words: Sequence[str]) -> int:
    return sum(len(word) > 1 for word in words)


def _are_alike(short: list[str], full: list[str]) -> bool:
    one, other = "".join(short), "".join(full)
    if not one or re.findall(r"\d+", one) != re.findall(r"\d+", other):  # versions of a bot
        return False
    if one == other or _is_short_for(short, full):
        return True
    # A long surname in common must not make two first names alike.
    likeness = SequenceMatcher(None, _rest(short, full), _rest(full, short))
    return likeness.quick_ratio() >= _ALIKE and likeness.ratio() >= _ALIKE


def _rest(words: list[str], others: list[str]) -> str:
    return "".join(word for word in words if word not in others)


def _is_short_for(short: list[str], full: list[str]) -> bool:
    """Whether each word is one of the others or starts one, in any order, as in "Patel, D." or "Ben"."""
    left = list(full)
    for word in sorted(short, key=len, reverse=True):
        match = word if word in left else next((other for other in left if other.startswith(word)), None)
        if match is None:
            return False
        left.remove(match)
    return max(map(len, short)) > 2 or any(len(word) > 1 and word in full for word in short)


def describe_similar_names(one: str, other: str) -> str:
    """With the flag that merges them, quoted so that a shell takes the names as text."""
    pair = f"{one}={other}"
    quoted = f'"{pair}"' if re.fullmatch(r"[\w =.,'’-]*", pair) else shlex.quote(pair)
    return f"“{one}” may be “{other}”; if so, merge them with --alias {quoted}"
