"""Makes users' text fit to store, and harmless for a terminal or a page."""

import re

WHITESPACE = " \t\r\n"

# Control codes, and the marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def printable_text(text: str) -> str:
    """The same number of characters, none of which a terminal or an XML file would act on."""
    return _UNPRINTABLE.sub("\ufffd", text)


def clean_text(text: str) -> str:
    """Text that every format can store: no NUL and no half of a surrogate pair."""
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


def clean_comment(text: str) -> str:
    """A comment with each run of spaces and line ends as one space, so that wrapping it changes nothing."""
    return re.sub("[\t\r\n][ \t\r\n]*| [ \t\r\n]+", " ", clean_text(text)).strip(" ")


def folded_name(name: str) -> str:
    """A name without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name).lower()


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten_text(text: object, most: int = 40) -> str:
    """A user's text as one short line."""
    text = re.sub("[\t\n]", " ", printable_text(str(text)[: most + 1]))
    return text if len(text) <= most else text[: most - 1] + "…"
