"""Makes standard input, output and error safe to use, however the command was started."""

import codecs
import os
import sys

_ERROR_HANDLER = "uttt-ascii-fallback"
# Replacements for the symbols that we print, for a terminal or a pipe whose encoding does not have them.
_ASCII_SYMBOLS = {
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


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    """Handle an encoding error. Any character but our own symbols becomes its code, so two names never look alike."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    replacements = [_ASCII_SYMBOLS.get(each) or each.encode("unicode_escape").decode() for each in characters]
    return "".join(replacements), error.end


def prepare_streams() -> None:
    """Replace any standard stream that is closed, and keep characters that cannot be encoded from raising an error.

    A closed standard input or output is replaced by the null device, opened in the wrong direction. Using it then
    raises an ordinary OSError, so results are never lost in silence. Only standard error may really go nowhere.
    """
    for name, mode, flags in (("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))
    codecs.register_error(_ERROR_HANDLER, _replace_with_ascii)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors=_ERROR_HANDLER)
