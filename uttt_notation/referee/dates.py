"""Converts dates as people write them to the form that PGN uses, 2026.03.14."""

import re
from datetime import date, datetime
from functools import lru_cache

from ..notations.moves import DASHES

_TO_HYPHEN = str.maketrans(dict.fromkeys(DASHES, "-"))
# Dates such as 2026-03-14, 2026.??.?? and 20260314. PGN writes ? for a digit that is not known.
_YEAR_FIRST = re.compile(r"([0-9?]{4})[-./]([0-9?]{1,2})[-./]([0-9?]{1,2})|([0-9]{4})([0-9]{2})([0-9]{2})")
_DATE_AND_TIME = re.compile(r"(.{6,30}?)[ T]([0-9]{1,2}:[0-9]{2}[0-9:.+ZAPMapm -]{0,20})")
_MAX_DATE_LENGTH = 40


class AmbiguousDate(ValueError):
    """A date such as 01/02/2024 could have either its day or its month first."""


def split_time(text: str) -> tuple[str, str]:
    """Return a date and the time of day after it, which is "" if there is none.

    Midnight counts as none, because that is what programs write when they have no time.
    """
    match = _DATE_AND_TIME.fullmatch(text)
    if match is None:
        return text, ""
    time = match[2].strip()
    return match[1], "" if time in ("00:00", "00:00:00") else time


@lru_cache(4096)
def parse_date(text: str, order: str | None = None) -> str | None:
    """Return a date as YYYY.MM.DD, or None if the text is not simply a day of the calendar.

    `order` is "dmy" or "mdy". Without it, a date such as 01/02/2024 raises AmbiguousDate.
    """
    text = text.translate(_TO_HYPHEN)
    if match := _YEAR_FIRST.fullmatch(text):
        return _format_year_first(*filter(None, match.groups()))
    if text.isdigit() or ":" in text or len(text) > _MAX_DATE_LENGTH:
        return None
    day_first = _parse_complete_date(text, day_first=True)
    month_first = _parse_complete_date(text, day_first=False)
    # In every country that writes dates with dots, the day comes first.
    is_order_known = order or "." in text
    if day_first and month_first and day_first != month_first and not is_order_known:
        raise AmbiguousDate(text)
    day = (month_first or day_first) if order == "mdy" else (day_first or month_first)
    return day.isoformat().replace("-", ".") if day else None


def _format_year_first(year: str, month: str, day: str) -> str | None:
    parts = year, _pad_to_two_digits(month), _pad_to_two_digits(day)
    # To check that the date exists, put a value that always works in place of each unknown part.
    numbers = [default if "?" in part else int(part) for part, default in zip(parts, (2000, 1, 1), strict=True)]
    try:
        date(*numbers)
    except ValueError:
        return None
    return ".".join(parts)


def _pad_to_two_digits(part: str) -> str:
    return part.rjust(2, "?" if "?" in part else "0")


def _parse_complete_date(text: str, day_first: bool) -> date | None:
    """Return the date in a text, or None unless it has a day, a month and a year.

    dateutil fills in a missing part from a default date. So the text is complete if two defaults give the same date.
    """
    from dateutil.parser import parse

    defaults = datetime(1, 1, 1), datetime(3, 3, 3)
    try:
        days = {parse(text, dayfirst=day_first, default=default, ignoretz=True).date() for default in defaults}
    except (ValueError, OverflowError, ArithmeticError):
        return None
    return days.pop() if len(days) == 1 else None
