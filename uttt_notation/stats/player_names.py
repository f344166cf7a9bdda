"""Decides which names belong to the same player.

Spellings that differ only in letter case, spacing or the kind of apostrophe have the same *key*, and are one player.
The exception is a key that is *contested*: two of its spellings play each other, so they must be different players.
The user can also merge any names by giving aliases.
"""

import fnmatch
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ..basics.errors import UtttError
from ..basics.text import clean_text
from ..records.batch import Batch

_PLACEHOLDER_NAMES = ("?", "", "-", "bye")
# This turns every kind of apostrophe into the plain one, and deletes zero-width spaces.
_CHARACTER_REPLACEMENTS = str.maketrans(dict.fromkeys("’‘ʼ´`′", "'") | dict.fromkeys("\u200b\ufeff"))


@lru_cache(1 << 16)
def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in letter case, spacing or the kind of apostrophe."""
    plain = unicodedata.normalize("NFC", name).translate(_CHARACTER_REPLACEMENTS)
    return " ".join(plain.casefold().split())


def is_named(name: str) -> bool:
    """Return whether this is a real name, and not a placeholder such as "?" or "bye"."""
    return name_key(name) not in _PLACEHOLDER_NAMES


def matches_pattern(text: str, pattern: str) -> bool:
    """Return whether the whole text matches the pattern, in which * is the only wildcard."""
    return fnmatch.fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


@dataclass
class Roster:
    """Accumulates the number of games of each spelling, and the set of contested keys."""

    spellings: Counter[str] = field(default_factory=Counter)
    contested: set[str] = field(default_factory=set)

    @classmethod
    def from_batch(cls, batch: Batch) -> "Roster":
        names, starters, seconds = batch.players
        games = np.bincount(starters, minlength=len(names)) + np.bincount(seconds, minlength=len(names))
        roster = cls(Counter(dict(zip(names, games.tolist(), strict=True))))
        keys = list(map(name_key, names))
        if len(set(keys)) < len(keys):
            _, key_codes = np.unique(keys, return_inverse=True)
            is_contest = (key_codes[starters] == key_codes[seconds]) & (starters != seconds)
            roster.contested = {keys[code] for code in np.unique(starters[is_contest]).tolist()}
        return roster

    @classmethod
    def from_names(cls, opponents: Collection[str]) -> "Roster":
        """Return the roster of a single game between these players."""
        keys = set(map(name_key, opponents))
        is_contest = len(keys) < len(set(opponents))
        return cls(Counter(opponents), keys if is_contest else set())

    def add(self, other: "Roster") -> None:
        self.spellings.update(other.spellings)
        self.contested |= other.contested

    def matches(self, name: str, pattern: str) -> bool:
        """Return whether the user's pattern selects this name. If its key is contested, the spelling must be exact."""
        if matches_pattern(name, pattern):
            return True
        key = name_key(name)
        return key not in self.contested and matches_pattern(key, name_key(pattern))

    def has_other_spelling(self, patterns: Iterable[str]) -> bool:
        """Return whether any name is selected by one of the patterns although it is spelled differently."""
        return any(
            self.matches(name, pattern) and not matches_pattern(name, pattern)
            for pattern in patterns
            for name in self.spellings
        )

    @cached_property
    def _spellings_by_key(self) -> dict[str, list[str]]:
        """The spellings of each key, commonest first, with mixed case winning a tie.

        The result is cached, so it must be read only after all games have been added.
        """
        by_key: dict[str, list[str]] = {}
        for name in sorted(self.spellings, key=lambda name: (-self.spellings[name], name.islower() or name.isupper())):
            by_key.setdefault(name_key(name), []).append(name)
        return by_key

    def variants(self) -> list[list[str]]:
        """Return the spellings of each name that has more than one."""
        return [names for names in self._spellings_by_key.values() if len(names) > 1 and is_named(names[0])]

    def display_name(self, name: str) -> str:
        """Return the spelling under which statistics show this player."""
        key = name_key(name)
        return name if key in self.contested else self._spellings_by_key.get(key, [name])[0]

    def renames(self) -> dict[str, str]:
        """Return a mapping from each less common spelling to its display name."""
        display_names = {name: self.display_name(name) for names in self.variants() for name in names}
        return {name: display_name for name, display_name in display_names.items() if display_name != name}


class Aliases:
    """The user's instructions to replace some names by others. `given` maps each old name to its new one.

    Aliases may form a chain, as in C=Cy and Cy=Cy Lane. Raises UtttError if a name is empty, or if they form a circle.
    """

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = {clean_text(str(old)).strip(): clean_text(str(new)).strip() for old, new in given.items()}
        if not all([*self.given, *self.given.values()]):
            raise UtttError('an alias needs two names, as in "Cy=Cy Lane"')
        self._final_names = {name: self._follow_chain(name) for name in self.given}
        self._final_names_by_key = {name_key(name): final_name for name, final_name in self._final_names.items()}

    def _follow_chain(self, name: str) -> str:
        chain = [name]
        while (next_name := self.given.get(chain[-1], chain[-1])) != chain[-1]:
            if next_name in chain:
                names = " and ".join(map(repr, chain))
                raise UtttError(f"the aliases of {names} run in a circle; remove one of them")
            chain.append(next_name)
        return chain[-1]

    def renames_for(self, roster: Roster) -> dict[str, str]:
        """Return the new name for each spelling in the roster that has an alias.

        An alias applies to every spelling with the same key, unless that key is contested.
        """
        renames = {}
        for name in roster.spellings:
            key = name_key(name)
            if name in self._final_names:
                renames[name] = self._final_names[name]
            elif key in self._final_names_by_key and key not in roster.contested:
                renames[name] = self._final_names_by_key[key]
        return renames
