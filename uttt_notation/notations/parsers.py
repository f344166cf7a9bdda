"""Loads the lark grammars, each once and only when it is first needed."""

import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark


def is_fast_path_disabled() -> bool:
    """Whether UTTT_PLAIN asks for all text to go through the grammars, and none through the kernel's tokeniser."""
    return bool(os.environ.get("UTTT_PLAIN"))


@cache
def load_parser(name: str, start: str = "game") -> "Lark":
    from lark import Lark

    folder = Path(import_module("uttt_notation.grammars").__path__[0])
    return Lark.open(str(folder / f"{name}.lark"), parser="lalr", start=start, maybe_placeholders=False)


@cache
def terminal_pattern(grammar: str, name: str) -> re.Pattern[str]:
    """A terminal of a grammar as a regular expression, for code that must find it in a stream."""
    return re.compile(load_parser(grammar).get_terminal(name).pattern.to_regexp())
