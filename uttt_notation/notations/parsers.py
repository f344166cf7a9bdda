"""Loads the lark parsers for the files in grammars/. Each is built once, and only when it is first needed."""

import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark


def is_fast_path_disabled() -> bool:
    """Return whether UTTT_PLAIN is set. It sends all text through the grammars instead of the kernel's tokeniser.

    The tests use it to check that the two give the same results.
    """
    return bool(os.environ.get("UTTT_PLAIN"))


@cache
def load_parser(name: str, start: str = "game") -> "Lark":
    """Return the parser for grammars/NAME.lark, which begins at the rule `start`."""
    from lark import Lark

    folder = Path(import_module("uttt_notation.grammars").__path__[0])
    return Lark.open(str(folder / f"{name}.lark"), parser="lalr", start=start, maybe_placeholders=False)


@cache
def terminal_pattern(grammar: str, name: str) -> re.Pattern[str]:
    """Return one terminal of a grammar as a regular expression, for code that searches text without parsing it."""
    return re.compile(load_parser(grammar).get_terminal(name).pattern.to_regexp())
