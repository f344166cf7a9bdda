"""Finds pairs of names that probably belong to one player, such as "Dev" and "Dev Patel".

Such names are only pointed out to the user. They are never merged without an alias.
"""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

import pandas as pd

from .player_names import is_named, name_key

# Every pair of names is compared, so the search is skipped if there are more names than this.
_MAX_NAMES = 400
# Two names are taken for a misspelling of each other if difflib's ratio is at least this.
_MIN_SIMILARITY = 0.8


def find_similar_names(pairings: pd.DataFrame) -> list[tuple[str, str]]:
    """Return pairs of a name and the fuller or commoner name that it may stand for.

    `pairings` has the columns `starter`, `second` and `n`. Two names that played each other are never paired.
    """
    players = pd.concat([pairings.starter, pairings.second], ignore_index=True)
    games = pd.concat([pairings.n, pairings.n], ignore_index=True).groupby(players).sum()
    if len(games) > _MAX_NAMES:
        return []
    words = {name: _split_words(name) for name in map(str, games.index) if is_named(name)}
    names = sorted(words, key=lambda name: (len(words[name]), _count_non_initials(words[name]), games[name], len(name)))
    opponents = set(map(frozenset, pairings[["starter", "second"]].drop_duplicates().to_numpy().tolist()))
    return [
        (name, fuller_name)
        for name, fuller_name in combinations(names, 2)
        if _are_similar(words[name], words[fuller_name]) and frozenset((name, fuller_name)) not in opponents
    ]


def _split_words(name: str) -> list[str]:
    """Return the words of a name in lower case, without accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name_key(name))
    unaccented = "".join(character for character in decomposed if not unicodedata.combining(character))
    return re.findall(r"[^\W_]+", unaccented.replace("'", ""))


def _count_non_initials(words: Sequence[str]) -> int:
    return sum(len(word) > 1 for word in words)


def _are_similar(short_words: list[str], full_words: list[str]) -> bool:
    short_name = "".join(short_words)
    full_name = "".join(full_words)
    # Names with different numbers, such as "v12" and "v13", are usually different versions of a bot.
    if not short_name or re.findall(r"\d+", short_name) != re.findall(r"\d+", full_name):
        return False
    if short_name == full_name or _is_abbreviation(short_words, full_words):
        return True
    # Shared words are left out, so that a long surname cannot make two different first names seem similar.
    matcher = SequenceMatcher(None, _join_unshared(short_words, full_words), _join_unshared(full_words, short_words))
    return matcher.quick_ratio() >= _MIN_SIMILARITY and matcher.ratio() >= _MIN_SIMILARITY


def _join_unshared(words: list[str], other_words: list[str]) -> str:
    return "".join(word for word in words if word not in other_words)


def _is_abbreviation(short_words: list[str], full_words: list[str]) -> bool:
    """Return whether each short word starts a different full word, in any order, as "Patel, D." does "Dev Patel"."""
    unmatched = list(full_words)
    for word in sorted(short_words, key=len, reverse=True):
        match = word if word in unmatched else next((other for other in unmatched if other.startswith(word)), None)
        if match is None:
            return False
        unmatched.remove(match)
    # Initials alone would match too many names. One word must have three letters, or be a whole word such as "Cy".
    return any(len(word) > 2 or (len(word) == 2 and word in full_words) for word in short_words)


def describe_similar_names(name: str, fuller_name: str) -> str:
    """Return a note that suggests the --alias flag for these names, quoted so that it is safe to paste into a shell."""
    alias = f"{name}={fuller_name}"
    quoted = f'"{alias}"' if re.fullmatch(r"[\w =.,'’-]*", alias) else shlex.quote(alias)
    return f"“{name}” may be “{fuller_name}”; if so, merge them with --alias {quoted}"
