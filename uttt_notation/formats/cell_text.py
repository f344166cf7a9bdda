"""Converts table cells and JSON values to text, and protects text from being run as a spreadsheet formula."""

import re
from datetime import date, datetime, time

# Matches the start of a text that a spreadsheet would run as a formula, or that would lose its leading white space.
# It also matches such a text behind apostrophes, so that guarding can always be undone.
FORMULA_START = r"'*(?:[-=+@\s]|$)"
# A float that is larger than this has lost digits, so it is not written as an integer.
_MAX_EXACT_FLOAT = 1e15


def plain_text(value: object) -> str:
    """Return a value as a person would type it. For example, 3.0 gives "3", True gives "true" and None gives ""."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < _MAX_EXACT_FLOAT:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date):
        return str(value)
    return "[...]" if isinstance(value, list | dict) else str(value)


def guard_formula(text: str) -> str:
    """Put an apostrophe before a text such as "=1+1", so that a spreadsheet shows it instead of running it."""
    return "'" + text if re.match(FORMULA_START, text) else text


def unguard_formula(text: str) -> str:
    """Undo `guard_formula`."""
    return text[1:] if text[:1] == "'" and re.match(FORMULA_START, text) else text
