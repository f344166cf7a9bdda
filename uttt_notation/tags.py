"""The names of tags, and the ways people write results and dates in them."""

import re
from collections.abc import Mapping
from datetime import date

from .game.state import DRAW, NO_RESULT, O_WINS, X_WINS
from .notations.moves import DASHES

ROSTER = ("Event", "Site", "Date", "Round", "X", "O")
STRUCTURAL = ("Result", "Variant", "First", "FEN", "Notation")
KNOWN = {name.lower(): name for name in (*ROSTER, *STRUCTURAL, "Time", "Termination", "GameID", "Comment")}

# In a file with tag pairs these stand for a tag that the game lacks, and are otherwise tags of their own.
STAND_INS = {
    **dict.fromkeys(("playerx", "xplayer", "white"), "X"),
    **dict.fromkeys(("playero", "oplayer", "black"), "O"),
    "winner": "Result",
    "position": "FEN",
}
# Column headings, JSON keys and the labels of a typed sheet.
_LOOSE = {
    **KNOWN,
    **STAND_INS,
    **dict.fromkeys(("xname", "namex", "cross", "crosses"), "X"),
    **dict.fromkeys(("oname", "nameo", "nought", "noughts"), "O"),
    **dict.fromkeys(("whowon", "outcome", "wonby"), "Result"),
    **dict.fromkeys(("rules", "ruleset", "variants"), "Variant"),
    **dict.fromkeys(("whostarted", "started", "starter", "firstplayer", "startingplayer"), "First"),
    **dict.fromkeys(("ufen", "startposition"), "FEN"),
}

BLANKS = " \t\r\n"
_HYPHENS = str.maketrans(dict.fromkeys(DASHES + ":", "-"))
_RESULTS = {
    **dict.fromkeys(("", "*", "?", "-", "unfinished", "unknown", "ongoing", "n/a"), NO_RESULT),
    **dict.fromkeys(("1-0", "x", "xwins", "xwon", "xwin", "playerx", "white"), X_WINS),
    **dict.fromkeys(("0-1", "o", "owins", "owon", "owin", "playero", "black"), O_WINS),
    **dict.fromkeys(("1/2-1/2", "½-½", "1/2", "½", "0.5-0.5", "0,5-0,5", "draw", "drawn", "tie", "tied", "="), DRAW),
}
_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip


def folded(name: str) -> str:
    """A name without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name).lower()


def known_name(name: str) -> str:
    """The usual spelling of a tag that we know, also from "x" or "Date:". Any other name is kept."""
    return KNOWN.get(name.lower().rstrip(":="), name)


def valid_name(name: str) -> str:
    """The nearest name that a UPGN tag can have."""
    return re.sub(r"[^\w.+#=:-]+", "_", re.sub(r"^\W+", "", name.strip())) or "Tag"


def loose_name(label: str) -> str:
    """The tag that a column heading, JSON key or typed label stands for. `tag:` keeps a name as it is."""
    if label.startswith("tag:"):
        return valid_name(label[4:])
    return _LOOSE.get(folded(label)) or valid_name(label)


def is_known_label(label: str) -> bool:
    return folded(label) in _LOOSE


def read_result(text: str, tags: Mapping[str, str]) -> int | None:
    """A result, a side or a player's name as a result code; None if it is none of these."""
    result = _RESULTS.get("".join(text.translate(_HYPHENS).lower().split()))
    if result is None and (side := side_named(re.sub(r"(?i) (wins|won)$", "", text), tags)) is not None:
        return side + 1
    return result


def side_named(name: str, tags: Mapping[str, str]) -> int | None:
    """The side that this player, and only this player, has."""
    sides = [side for side, tag in enumerate("XO") if tags.get(tag, "").casefold() == name.casefold()]
    return sides[0] if len(sides) == 1 else None


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def read_date(text: str, order: str | None = None) -> str | None:
    """A date as YYYY.MM.DD, or None if the text is not just a date. Raises AmbiguousDate for 01/02/2024."""
    text = re.sub(r"[ T]00:00(:00)?$", "", text.translate(str.maketrans(dict.fromkeys(DASHES, "-"))))
    if match := re.fullmatch(r"([0-9?]{4})[-./]([0-9?]{2})[-./]([0-9?]{2})", text):
        return ".".join(match.groups())
    if match := re.fullmatch(r"([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})|([0-9]{4})([0-9]{2})([0-9]{2})", text):
        return _date(*(int(part) for part in match.groups() if part))
    if match := re.fullmatch(r"([0-9]{1,2})([-./]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})", text):
        one, two, year = int(match[1]), int(match[3]), _year(match[4])
        readings = {"dmy": _date(year, two, one), "mdy": _date(year, one, two)}
        possible = set(readings.values()) - {None}
        if len(possible) < 2:
            return next(iter(possible), None)
        if order is None and match[2] != ".":  # with dots, the day comes first wherever they are used
            raise AmbiguousDate(text)
        return readings[order or "dmy"]
    words = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b|\bof\b|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", text.lower())
    for shape in (r"(?P<d>[0-9]{1,2}) (?P<m>[a-z]{3,9})", r"(?P<m>[a-z]{3,9}) (?P<d>[0-9]{1,2})"):
        if match := re.fullmatch(shape + " (?P<y>[0-9]{4}|[0-9]{2})", re.sub(r"[-.,/\s]+", " ", words).strip()):
            month = next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(match["m"])), 0)
            return _date(_year(match["y"]), month, int(match["d"]))
    return None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


def _date(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat().replace("-", ".")
    except ValueError:
        return None
