"""The names of tags, and what people and programs call them."""

import re
from functools import lru_cache

from ..basics.text import folded_name
from ..records.tags import STANDARD_TAGS, STRUCTURAL_TAGS

KNOWN_TAGS = {
    name.lower(): name for name in (*STANDARD_TAGS, *STRUCTURAL_TAGS, "Time", "Termination", "GameID", "Comment")
}

# In a file with tag pairs these stand for a tag that the game lacks, and are otherwise tags of their own.
TAG_ALIASES = {
    **dict.fromkeys(("playerx", "xplayer", "white"), "X"),
    **dict.fromkeys(("playero", "oplayer", "black"), "O"),
    "winner": "Result",
    "position": "FEN",
}
# Column headings, JSON keys and the labels of a typed sheet.
_LOOSE = {
    **KNOWN_TAGS,
    **TAG_ALIASES,
    **dict.fromkeys(("xname", "namex", "cross", "crosses"), "X"),
    **dict.fromkeys(("oname", "nameo", "nought", "noughts"), "O"),
    **dict.fromkeys(("whowon", "outcome", "wonby"), "Result"),
    **dict.fromkeys(("rules", "ruleset", "variants"), "Variant"),
    **dict.fromkeys(("whostarted", "started", "starter", "firstplayer", "startingplayer"), "First"),
    **dict.fromkeys(("ufen", "startposition"), "FEN"),
}
_WHO = "(player|p|pupil|student|agent|bot|engine|name)"
_LIKELY = {
    "X": f"{_WHO}(x|1|one)(name)?|x{_WHO}",
    "O": f"{_WHO}(o|2|two)(name)?|o{_WHO}",
    "First": "(who|player)?(went|goes|moved|moves|played|plays|was|is)first|(who)?(starts|began|begins|opened|opens)"
    "|opener|first(tomove|toplay|mover|moveby|turn|side)|start(ing|ed)?(side|player|by|mark)",
    "Result": "(who(is|was)?the)?winner(name|id|side|player|is)?|whohaswon|whowins|victor"
    "|(game|final|match)(result|outcome|winner)",
}
CONTINUATION = re.compile("moves.*(cont|2$)|(more|restof(the)?|further|remaining)moves|^cont(d|inued|inuation)?$")


def valid_tag_name(name: str) -> str:
    """The nearest name that a UPGN tag can have."""
    return re.sub(r"[^\w.+#=:-]+", "_", re.sub(r"^\W+", "", name.strip())) or "Tag"


@lru_cache(4096)
def canonical_tag_name(name: str) -> str:
    """A valid name, in its usual spelling if we know the tag: also from "x" or "Date:"."""
    name = valid_tag_name(name)
    return KNOWN_TAGS.get(name.lower().rstrip(":="), name)


def aliased_tag_name(name: str) -> str | None:
    return TAG_ALIASES.get(name.lower().replace("_", ""))


@lru_cache(4096)
def tag_for_field(label: str) -> str:
    """The tag that a column heading, JSON key or typed label stands for. `tag:` keeps a name as it is."""
    if label.startswith("tag:"):
        return valid_tag_name(label[4:])
    return _LOOSE.get(folded_name(label)) or valid_tag_name(label)


@lru_cache(4096)
def likely_tag_for_field(label: str) -> str | None:
    """The tag that other people's field probably stands for. In the files that we write, it is a tag of its own."""
    name = folded_name(label.rpartition(".")[2] or label)
    if label.startswith("tag:") or ("." not in label and name in _LOOSE):
        return None
    return _LOOSE.get(name) or next((tag for tag, pattern in _LIKELY.items() if re.fullmatch(pattern, name)), None)


def tag_for_label(label: str) -> str | None:
    """The tag that a typed label stands for, if we know it."""
    return _LOOSE.get(folded_name(label)) or (
        likely_tag_for_field(label) if len(label) < 40 and "." not in label else None
    )
