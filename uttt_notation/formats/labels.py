"""What people write around a game's moves to say who played and who won."""

import re

from ..records.raw_games import Location, RawTag

_NAME = r"[^\W\d][^():;,=|\t]{0,60}?"
_PLAYER = rf"({_NAME})(?: ?\((?:as )?([XOxo])\))?"
_HEADING = r"(?i:(round|game|match|board|table)) ?([0-9]{1,4})[.:,]? ?-? ?|[0-9]{1,3}[.)] "
# A dash parts a title as well, so it counts only after a side.
_AGAINST = r" (?i:vs?\.?|versus|against) |(?<=\))(?: ?[-–—,&] ?| and | )"
_VERSUS = re.compile(rf"\s*+(?:{_HEADING})?{_PLAYER}(?:{_AGAINST}){_PLAYER}(?:\s*+(?:[:,;\t]|$)|(?= [0-9½][-/]))")
_VERDICT = re.compile(rf"(?i)\s*+({_NAME} (wins?|won|resign(s|ed))|(won by|winner( is)?) {_NAME})[.!\s]*+")


def players_in(text: str, line: int | None = None) -> tuple[list[RawTag], int]:
    """The tags of a text that starts like "Ada v Ben" or "Ada (O) - Ben (X)", and where that ends."""
    match = _VERSUS.match(text[:200].rstrip("\n").replace("\xa0", " "))
    if match is None:
        return [], 0
    kind, number, one, its_side, other, other_side = match.groups("")
    sides = "OX" if its_side.upper() == "O" or other_side.upper() == "X" else "XO"
    tags = [RawTag(side, name.strip(), Location(line)) for side, name in zip(sides, (one, other), strict=True)]
    return tags + [RawTag("Round", number, Location(line))] * (kind.lower() == "round"), match.end()


def is_verdict(text: str) -> bool:
    """Whether a text is like "Ada won"."""
    return len(text) < 80 and _VERDICT.fullmatch(text) is not None
