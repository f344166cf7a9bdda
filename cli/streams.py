"""Makes the standard streams safe to use, however the command was started."""

import codecs
import os
import sys

# Our own signs, for a terminal or a pipe whose encoding lacks them.
_PLAINER = {
    "−": "-",
    "–": "-",
    "∞": "inf",
    "±": "+/-",
    "…": "...",
    "█": "#",
    "▒": "=",
    "░": ".",
    "‖": "|",
    "“": '"',
    "”": '"',
}


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """Any other character is shown by its code, so that two names never look the same."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(_PLAINER.get(each) or each.encode("unicode_escape").decode() for each in characters), error.end


def prepare_streams() -> None:
    """A closed stream is opened the wrong way round, so using it is an ordinary error. Only notes may go nowhere."""
    for name, mode, flags in (("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))
    codecs.register_error("uttt-plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="uttt-plainer")
