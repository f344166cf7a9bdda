"""What a caller says about the files to be read."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import WHITESPACE, clean_text
from ..game.rules import Rules, parse_rules
from ..game.state import SIDES
from ..notations.moves import get_notation
from .tag_names import tag_for_field

# In the order of the kernel's numbers for them.
ON_ILLEGAL = ("skip", "truncate", "forfeit")
# What --columns may name beside tags.
COLUMN_PARTS = ("moves", "move", "game", "ply", "row", "col", "board", "cell")


@dataclass(frozen=True)
class ReadSettings:
    """`rules`, `first` and `tags` apply only to records that do not say."""

    format: str | None = None
    notation: str | None = None
    rules: Rules | None = None
    first: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    tags_from_path: str | None = None
    on_illegal: str = "skip"
    dates: str | None = None
    encoding: str | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    pattern: str | None = None
    strict: bool = False
    mentions_rare_notations: bool = False  # whether a note says that the moves would also be legal in a rare notation

    @classmethod
    def from_text(
        cls,
        format: str | None = None,
        notation: str | None = None,
        rules: str | None = None,
        first: str | None = None,
        tags: Mapping[str, str] | None = None,
        tags_from_path: str | None = None,
        on_illegal: str = "skip",
        dates: str | None = None,
        encoding: str | None = None,
        aliases: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | str | None = None,
        pattern: str | None = None,
    ) -> "ReadSettings":
        """Check options as a user spells them. Raises UtttError."""
        if first is not None and first.upper() not in SIDES:
            raise UtttError(f"the first player is X or O, not {first!r}")
        if on_illegal not in ON_ILLEGAL:
            raise UtttError(f"an illegal game is handled by {', '.join(ON_ILLEGAL)}, not {on_illegal!r}")
        for name, given in {"tags": tags, "aliases": aliases}.items():
            if not isinstance(given or {}, Mapping):
                raise UtttError(f"{name} takes a dict from names to values, not {given!r}")
        if dates not in (None, "dmy", "mdy"):
            raise UtttError(f"the order of dates is dmy or mdy, not {dates!r}")
        return cls(
            format and format.lower(),
            notation and get_notation(notation).name,
            None if rules is None else parse_rules(rules),
            None if first is None else SIDES.index(first.upper()),
            _clean(tags or {}),
            tags_from_path,
            on_illegal,
            dates,
            encoding and _codec_named(encoding),
            dict(aliases or {}),
            _columns(columns or {}),
            pattern and compile_pattern(pattern).pattern,
        )

    def tags_for(self, path: str, notes: Notes) -> Mapping[str, str]:
        """The tags for games of this file that lack them, with those that its path gives."""
        if not self.tags_from_path:
            return self.tags
        names, pattern = _path_pattern(self.tags_from_path)
        match = pattern.search(Path(path).absolute().as_posix())
        if match is None:
            notes.add("path", f"the path does not fit {self.tags_from_path!r}, so it gives no tags")
            return self.tags
        return _clean(dict(zip(names, match.groups(), strict=True))) | dict(self.tags)


def _columns(given: Mapping[str, str] | str) -> dict[str, str]:
    if isinstance(given, str):
        pairs = [pair.partition("=") for pair in re.split(",(?=[^,=]+=)", given)]
        if not all(name.strip() and heading.strip() for name, _, heading in pairs):
            raise UtttError(f'--columns takes pairs such as "X=Kreuz,moves=log.moves", not {given!r}')
        given = {name.strip(): heading.strip() for name, _, heading in pairs}
    return {name.lower() if name.lower() in COLUMN_PARTS else name: str(heading) for name, heading in given.items()}


def compile_pattern(pattern: str) -> Any:
    """Unlike re, regex can be told when to give up. Raises UtttError."""
    import regex

    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UtttError(f"--pattern is no regular expression: {error}") from None
    if "move" not in compiled.groupindex:
        raise UtttError("--pattern needs a group for the move, as in 'played (?P<move>\\S+)'")
    return compiled


def _codec_named(name: str) -> str:
    try:
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise UtttError(f"unknown encoding {name!r}; some are utf-8, cp1252, cp1251 and shift-jis") from None


@cache
def _path_pattern(pattern: str) -> tuple[list[str], re.Pattern[str]]:
    """The tags that a pattern names, and what finds their values."""
    names = re.findall(r"\{([^{}]+)\}", pattern)
    if not names:
        raise UtttError(f"{pattern!r} names no tag; a pattern looks like '{{X}}-vs-{{O}}/*'")
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]", **{f"{{{name}}}": "([^/]+?)" for name in names}}
    pieces = re.split(r"(\{[^{}]+\}|\*\*|[*?])", pattern)
    regex = "".join(wildcards.get(piece, re.escape(piece)) for piece in pieces)
    # The pattern may leave out the file's extensions.
    return names, re.compile(rf"(?:^|/){regex}(?:\.[A-Za-z][A-Za-z0-9]*)*$")


def _clean(tags: Mapping[str, object]) -> dict[str, str]:
    return {tag_for_field(name): clean_text(str(value)).strip(WHITESPACE) for name, value in tags.items()}
