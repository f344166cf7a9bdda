"""Recognises the versions of one bot by their names, such as v9, v10 and v10.1, and puts them in order."""

import re

_MIN_VERSIONS = 3
_NUMBER = re.compile(r"([0-9]{1,18})")


def find_versions(names: list[str]) -> list[str]:
    """Return the largest set of names that are alike up to their first number, in the order of their numbers.

    Returns no names if there are too few such versions to show a trend.
    """
    families: dict[str, list[str]] = {}
    for name in names:
        stem, *numbers_and_words = _NUMBER.split(name)
        if numbers_and_words:
            families.setdefault(stem.casefold(), []).append(name)
    versions = max(families.values(), key=len, default=[])
    return sorted(versions, key=_natural_order) if len(versions) >= _MIN_VERSIONS else []


def _natural_order(name: str) -> list[int | str]:
    # Splitting at the numbers leaves them at the odd indexes.
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(_NUMBER.split(name))]
