"""The ways in which people and programs write a result."""

import re

from ..game.state import DRAW, NO_RESULT, O_WINS, X_WINS, win_for
from .moves import DASHES

DOUBLE_FORFEIT = "0-0"
_HYPHENS = str.maketrans(dict.fromkeys(DASHES + ":", "-"))
# These mean the same whatever the players are called.
_FIXED = {
    **dict.fromkeys(("", "*", "?", "-", DOUBLE_FORFEIT), NO_RESULT),
    **dict.fromkeys(("1-0", "x"), X_WINS),
    **dict.fromkeys(("0-1", "o"), O_WINS),
    **dict.fromkeys(("1/2-1/2", "½-½", "1/2", "½", "0.5-0.5", "0,5-0,5", "draw", "="), DRAW),
}
_WORDS = {
    **dict.fromkeys(("unfinished", "unknown", "ongoing", "n/a"), NO_RESULT),
    **dict.fromkeys(("xwins", "xwon", "xwin", "playerx", "white"), X_WINS),
    **dict.fromkeys(("owins", "owon", "owin", "playero", "black"), O_WINS),
    **dict.fromkeys(("drawn", "tie", "tied", "adraw", "draw", "itwasadraw"), DRAW),
}


def _squeezed(text: str) -> str:
    return "".join(text.translate(_HYPHENS).lower().split())


def could_be_a_name(text: str) -> bool:
    return _squeezed(text) not in _FIXED


def parse_result(text: str, players: tuple[str, ...] = ()) -> int | None:
    """A result, a side or the winner's name as a result code; None if it is none of these.

    A name comes before a word, so "White" is the side only if no player is called that.
    """
    if not could_be_a_name(text):
        return _FIXED[_squeezed(text)]
    if resigned := re.fullmatch(r"(?i)(.+) resign(s|ed)\W*", text):
        return {X_WINS: O_WINS, O_WINS: X_WINS}.get(parse_result(resigned[1], players) or NO_RESULT)
    name = re.sub(r"(?i)^(won by|winner( is)?) | (wins?|won)\W*$", "", text)
    side = find_player_side(name, players)
    return _WORDS.get(_squeezed(text).rstrip("!.")) if side is None else win_for(side)


def find_player_side(name: str, players: tuple[str, ...]) -> int | None:
    """The side of the only player who has this name or, failing that, whose name it is a part of, as "Ben M." is."""
    for fits in (str.__eq__, _is_part_of):
        sides = [side for side, player in enumerate(players) if fits(name.casefold(), player.casefold())]
        if sides:
            return sides[0] if len(sides) == 1 else None
    return None


def _is_part_of(name: str, player: str) -> bool:
    """Whole words and initials, with a word at least. A version number or a hyphen is part of its word."""
    words, own = (re.findall(r"[^\s,.]+(?:\.\d+)*", text) for text in (name, player))
    initials = {word[0] for word in own}
    has_word = any(len(word) > 1 and not word.isdigit() for word in words)
    return has_word and all(word in own or word in initials for word in words)
