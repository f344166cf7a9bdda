"""Which names are one player's: those typed in different ways, and those that the user says are."""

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

_NOBODY = ("?", "", "-", "bye")
_PLAIN_SIGNS = str.maketrans(dict.fromkeys("’‘ʼ´`′", "'") | dict.fromkeys("\u200b\ufeff"))


@lru_cache(1 << 16)
def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spaces or the kind of apostrophe."""
    return " ".join(unicodedata.normalize("NFC", name).translate(_PLAIN_SIGNS).casefold().split())


def is_named(name: str) -> bool:
    return name_key(name) not in _NOBODY


def matches_pattern(text: str, pattern: str) -> bool:
    """Equal, or matching a pattern with *."""
    return fnmatch.fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


@dataclass
class Roster:
    """How often each spelling plays. `contested` has the keys of which two spellings play each other."""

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
            meet = (key_codes[starters] == key_codes[seconds]) & (starters != seconds)
            roster.contested = {keys[code] for code in np.unique(starters[meet]).tolist()}
        return roster

    @classmethod
    def from_names(cls, opponents: Collection[str]) -> "Roster":
        """That of one game."""
        keys = set(map(name_key, opponents))
        return cls(Counter(opponents), keys if len(keys) < len(set(opponents)) else set())

    def add(self, other: "Roster") -> None:
        self.spellings.update(other.spellings)
        self.contested |= other.contested

    def matches(self, name: str, pattern: str) -> bool:
        """Whether a name that the user asked for, perhaps with a *, stands for this one."""
        key = name_key(name)
        return matches_pattern(name, pattern) or (key not in self.contested and matches_pattern(key, name_key(pattern)))

    def has_other_spelling(self, patterns: Iterable[str]) -> bool:
        """Whether some name fits a pattern only when its spelling is set aside."""
        names = self.spellings
        return any(
            self.matches(name, pattern) and not matches_pattern(name, pattern) for pattern in patterns for name in names
        )

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        """The spellings of each name, the commonest first. Ask only once all games are in."""
        by_key: dict[str, list[str]] = {}
        for name in sorted(self.spellings, key=lambda name: (-self.spellings[name], name.islower() or name.isupper())):
            by_key.setdefault(name_key(name), []).append(name)
        return by_key

    def variants(self) -> list[list[str]]:
        """Each name that is typed in several ways."""
        return [names for names in self._by_key.values() if len(names) > 1 and is_named(names[0])]

    def display_name(self, name: str) -> str:
        """How statistics show the player who is called so."""
        key = name_key(name)
        return name if key in self.contested else self._by_key.get(key, [name])[0]

    def renames(self) -> dict[str, str]:
        """The usual name for each other spelling."""
        return {
            name: usual for names in self.variants() for name in names if (usual := self.display_name(name)) != name
        }


class Aliases:
    """What the user says of names. Raises UtttError if one is empty, or if they run in a circle."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = {clean_text(str(name)).strip(): clean_text(str(meant)).strip() for name, meant in given.items()}
        if not all([*self.given, *self.given.values()]):
            raise UtttError('an alias needs two names, as in "Cy=Cy Lane"')
        self._by_key = {name_key(name): name for name in self.given}
        self._meant = {name: self._last_of_chain(name) for name in self.given}

    def _last_of_chain(self, name: str) -> str:
        chain = [name]
        while (meant := self.given.get(chain[-1], chain[-1])) != chain[-1]:
            if meant in chain:
                raise UtttError(f"the aliases of {' and '.join(map(repr, chain))} run in a circle")
            chain.append(meant)
        return chain[-1]

    def renames_for(self, roster: Roster) -> dict[str, str]:
        """The new name for each that has an alias, in any spelling but an opponent's."""
        found = {}
        for name in roster.spellings:
            key = name_key(name)
            if name in self._meant:
                found[name] = self._meant[name]
            elif key in self._by_key and key not in roster.contested:
                found[name] = self._meant[self._by_key[key]]
        return found
