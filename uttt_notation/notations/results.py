"""The ways in which people and programs write a result."""

import re

from ..game.state import DRAW, NO_RESULT, O_WINS, X_WINS, win_for
from .moves import DASHES

_HYPHENS = str.maketrans(dict.fromkeys(DASHES + ":", "-"))
# These mean the same whatever the players are called.
_FIXED = {
    **dict.fromkeys(("", "*", "?", "-"), NO_RESULT),
    **dict.fromkeys(("1-0", "x"), X_WINS),
    **dict.fromkeys(("0-1", "o"), O_WINS),
    **dict.fromkeys(("1/2-1/2", "½-½", "1/2", "½", "0.5-0.5", "0,5-0,5", "draw", "="), DRAW),
}
_WORDS = {
    **dict.fromkeys(("unfinished", "unknown", "ongoing", "n/a"), NO_RESULT),
    **dict.fromkeys(("xwins", "xwon", "xwin", "playerx", "white"), X_WINS),
    **dict.fromkeys(("owins", "owon", "owin", "playero", "black"), O_WINS),
    **dict.fromkeys(("drawn", "tie", "tied"), DRAW),
}


def _squeezed(text: str) -> str:
    return "".join(text.translate(_HYPHENS).lower().split())


def could_be_a_name(text: str) -> bool:
    return _squeezed(text) not in _FIXED


def read_result(text: str, players: tuple[str, ...] = ()) -> int | None:
    """A result, a side or the winner's name as a result code; None if it is none of these.

    A name comes before a word, so "White" is the side only if no player is called that.
    """
    if not could_be_a_name(text):
        return _FIXED[_squeezed(text)]
    side = side_named(re.sub(r"(?i) (wins|won)$", "", text), players)
    return _WORDS.get(_squeezed(text)) if side is None else win_for(side)


def side_named(name: str, players: tuple[str, ...]) -> int | None:
    """The side that this player, and only this player, has."""
    sides = [side for side, player in enumerate(players) if player.casefold() == name.casefold()]
    return sides[0] if len(sides) == 1 else None
