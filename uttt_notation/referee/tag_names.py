"""Maps the names that people and programs give to a game's details, such as "White" or "Who won?", to our tags."""

import re
from functools import lru_cache

from ..basics.text import folded_name
from ..records.tags import STANDARD_TAGS, STRUCTURAL_TAGS

# The usual spelling of each tag that we know, by its name in lower case.
KNOWN_TAGS = {
    name.lower(): name for name in (*STANDARD_TAGS, *STRUCTURAL_TAGS, "Time", "Termination", "GameID", "Comment")
}
# In a PGN-like file, each of these stands for the tag on its right, unless the game has that tag too.
TAG_ALIASES = {
    **dict.fromkeys(("playerx", "xplayer", "white"), "X"),
    **dict.fromkeys(("playero", "oplayer", "black"), "O"),
    "winner": "Result",
    "position": "FEN",
}
# The tag for a column heading, a JSON key or a label on a typed sheet, by its `folded_name`.
_TAGS_BY_FIELD = {
    **KNOWN_TAGS,
    **TAG_ALIASES,
    **dict.fromkeys(("xname", "namex", "cross", "crosses"), "X"),
    **dict.fromkeys(("oname", "nameo", "nought", "noughts"), "O"),
    **dict.fromkeys(("whowon", "outcome", "wonby"), "Result"),
    **dict.fromkeys(("rules", "ruleset", "variants"), "Variant"),
    **dict.fromkeys(("whostarted", "started", "starter", "firstplayer", "startingplayer"), "First"),
    **dict.fromkeys(("ufen", "startposition"), "FEN"),
}
# Patterns for folded names that probably stand for a tag, but are not certain to.
_PLAYER = "(player|p|pupil|student|agent|bot|engine|name)"
_LIKELY_PATTERNS = {
    "X": f"{_PLAYER}(x|1|one)(name)?|x{_PLAYER}",
    "O": f"{_PLAYER}(o|2|two)(name)?|o{_PLAYER}",
    "First": "(who|player)?(went|goes|moved|moves|played|plays|was|is)first|(who)?(starts|began|begins|opened|opens)"
    "|opener|first(tomove|toplay|mover|moveby|turn|side)|start(ing|ed)?(side|player|by|mark)",
    "Result": "(who(is|was)?the)?winner(name|id|side|player|is)?|whohaswon|whowins|victor"
    "|(game|final|match)(result|outcome|winner)",
}
# A folded name for a field that has the rest of a game's moves, such as "Moves (continued)".
CONTINUATION = re.compile("moves.*(cont|2$)|(more|restof(the)?|further|remaining)moves|^cont(d|inued|inuation)?$")
_MAX_LABEL_LENGTH = 40


def valid_tag_name(name: str) -> str:
    """Return the nearest name that a UPGN tag can have: "Time (s)" gives "Time_s_"."""
    return re.sub(r"[^\w.+#=:-]+", "_", re.sub(r"^\W+", "", name.strip())) or "Tag"


@lru_cache(4096)
def canonical_tag_name(name: str) -> str:
    """Return a valid name for a tag, in its usual spelling if we know it: "x" gives "X", and "date:" gives "Date"."""
    name = valid_tag_name(name)
    return KNOWN_TAGS.get(name.lower().rstrip(":="), name)


def aliased_tag_name(name: str) -> str | None:
    """Return the tag that one of the TAG_ALIASES stands for, or None for any other name."""
    return TAG_ALIASES.get(name.lower().replace("_", ""))


@lru_cache(4096)
def tag_for_field(field: str) -> str:
    """Return the tag for a column heading or JSON key. The prefix "tag:" makes a name stand for itself."""
    if field.startswith("tag:"):
        return valid_tag_name(field.removeprefix("tag:"))
    return _TAGS_BY_FIELD.get(folded_name(field)) or valid_tag_name(field)


@lru_cache(4096)
def likely_tag_for_field(field: str) -> str | None:
    """Return the tag that a field such as "player 1" or "setup.winner" probably stands for in somebody else's file.

    Returns None if there is none, or if `tag_for_field` already knows the field. In a file that we wrote, such a field
    is simply a tag of that name.
    """
    name = folded_name(field.rpartition(".")[2] or field)
    if field.startswith("tag:") or ("." not in field and name in _TAGS_BY_FIELD):
        return None
    if name in _TAGS_BY_FIELD:
        return _TAGS_BY_FIELD[name]
    return next((tag for tag, pattern in _LIKELY_PATTERNS.items() if re.fullmatch(pattern, name)), None)


def tag_for_label(label: str) -> str | None:
    """Return the tag that a typed label such as "Who won" stands for, or None if it is not one that we know."""
    if tag := _TAGS_BY_FIELD.get(folded_name(label)):
        return tag
    return likely_tag_for_field(label) if len(label) < _MAX_LABEL_LENGTH and "." not in label else None
