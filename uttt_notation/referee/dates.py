"""Dates as people write them, to PGN's 2026.03.14."""

import re
from datetime import date, datetime
from functools import lru_cache

from ..notations.moves import DASHES

_HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))
_YEAR_FIRST = re.compile(r"([0-9?]{4})[-./]([0-9?]{1,2})[-./]([0-9?]{1,2})|([0-9]{4})([0-9]{2})([0-9]{2})")
_WITH_TIME = re.compile(r"(.{6,30}?)[ T]([0-9]{1,2}:[0-9]{2}[0-9:.+ZAPMapm -]{0,20})")


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def split_time(text: str) -> tuple[str, str]:
    """A date, and the time of day after it or "". Midnight is what programs write for no time."""
    match = _WITH_TIME.fullmatch(text)
    if match is None:
        return text, ""
    time = match[2].strip()
    return match[1], "" if time in ("00:00", "00:00:00") else time


@lru_cache(4096)
def parse_date(text: str, order: str | None = None) -> str | None:
    """A date as YYYY.MM.DD, or None if the text is not just a day that exists. Raises AmbiguousDate for 01/02/2024."""
    text = text.translate(_HYPHENS)
    if match := _YEAR_FIRST.fullmatch(text):
        return _year_first(*filter(None, match.groups()))
    if text.isdigit() or ":" in text or len(text) > 40:
        return None
    day_first, month_first = _parsed(text, day_first=True), _parsed(text, day_first=False)
    is_dotted = "." in text  # then the day comes first, wherever dots are used
    if day_first != month_first and day_first and month_first and not (order or is_dotted):
        raise AmbiguousDate(text)
    day = (month_first or day_first) if order == "mdy" else (day_first or month_first)
    return day.isoformat().replace("-", ".") if day else None


def _year_first(year: str, month: str, day: str) -> str | None:
    """PGN writes ? for a digit that is not known."""
    parts = year, month.rjust(2, "?" if "?" in month else "0"), day.rjust(2, "?" if "?" in day else "0")
    known = [stand_in if "?" in part else int(part) for part, stand_in in zip(parts, (2000, 1, 1), strict=True)]
    try:
        date(*known)
    except ValueError:
        return None
    return ".".join(parts)


def _parsed(text: str, day_first: bool) -> date | None:
    """dateutil fills in missing parts from a default, so a date is whole only if two defaults give the same."""
    from dateutil.parser import parse

    try:
        days = {parse(text, dayfirst=day_first, default=datetime(n, n, n), ignoretz=True).date() for n in (1, 3)}
    except (ValueError, OverflowError, ArithmeticError):
        return None
    return days.pop() if len(days) == 1 else None
