"""What a caller says about the files to be read, and the remarks that reading gives back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .errors import UtttError
from .game.rules import Rules, parse_rules
from .game.state import SIDES
from .notations.moves import notation_named
from .record import clean_text
from .tags import BLANKS, loose_name

ON_ILLEGAL = ("skip", "truncate", "forfeit")


@dataclass(frozen=True)
class Options:
    """`rules`, `first` and `tags` apply only to records that do not say."""

    format: str | None = None
    notation: str | None = None
    rules: Rules | None = None
    first: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    tags_from_path: str | None = None
    on_illegal: str = "skip"
    dates: str | None = None
    strict: bool = False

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
    ) -> "Options":
        """Check options as a user spells them. Raises UtttError."""
        if first is not None and first.upper() not in SIDES:
            raise UtttError(f"the first player is X or O, not {first!r}")
        if on_illegal not in ON_ILLEGAL:
            raise UtttError(f"an illegal game is handled by {', '.join(ON_ILLEGAL)}, not {on_illegal!r}")
        if dates not in (None, "dmy", "mdy"):
            raise UtttError(f"the order of dates is dmy or mdy, not {dates!r}")
        return cls(
            format and format.lower(),
            notation and notation_named(notation).name,
            None if rules is None else parse_rules(rules),
            None if first is None else SIDES.index(first.upper()),
            _clean(tags or {}),
            tags_from_path,
            on_illegal,
            dates,
        )

    def for_file(self, name: str, notes: "Notes") -> "Options":
        """These options with the tags that the file's path gives."""
        if not self.tags_from_path:
            return self
        found = _path_tags(self.tags_from_path, Path(name).absolute().as_posix())
        if found is None:
            notes.add("path", f"the path does not fit {self.tags_from_path!r}, so it gives no tags")
        return replace(self, tags={**(found or {}), **self.tags}, tags_from_path=None)


def _path_tags(pattern: str, path: str) -> dict[str, str] | None:
    names = re.findall(r"\{([^{}]+)\}", pattern)
    if not names:
        raise UtttError(f"{pattern!r} names no tag; a pattern looks like '{{X}}-vs-{{O}}/*'")
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\{[^{}]+\}|\*\*|[*?])", pattern)
    regex = "".join("([^/]+?)" if place % 2 and piece[0] == "{" else wildcards.get(piece, re.escape(piece))
                    for place, piece in enumerate(pieces))  # fmt: skip
    # The pattern may leave out the file's extensions.
    match = re.search(rf"(?:^|/){regex}(?:\.[A-Za-z][A-Za-z0-9]*)*$", path)
    return _clean(dict(zip(names, match.groups(), strict=True))) if match else None


def _clean(tags: Mapping[str, object]) -> dict[str, str]:
    return {loose_name(name): clean_text(str(value)).strip(BLANKS) for name, value in tags.items()}


class Notes:
    """Remarks for the user. Of those with the same key only the first is kept, and passed to `tell`."""

    MOST = 100

    def __init__(self, tell: Callable[[str], None] | None = None) -> None:
        self.said: dict[str, str] = {}
        self._tell = tell

    def add(self, key: str, message: str) -> None:
        if key not in self.said and len(self.said) < self.MOST:
            self.said[key] = message
            if self._tell:
                self._tell(message)
