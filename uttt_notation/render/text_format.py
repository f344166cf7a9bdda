"""Text that people read: positions and numbers in words, and users' text made harmless."""

import math
from collections.abc import Mapping

from ..basics.text import shorten_text
from ..game.state import SIDES, State, node_path
from ..referee.messages import OUTCOMES, board_description


def game_title(tags: Mapping[str, str]) -> str:
    return " – ".join(shorten_text(tags.get(side, side), 30) for side in SIDES)


def describe_turn(state: State) -> str:
    """Who plays and where, or how the game ended."""
    if state.result:
        x, o = state.score()
        return f"Game over: {OUTCOMES[state.result]} (boards {x:g}–{o:g})"
    where = f"in {board_description(node_path(state.target))}" if state.target else "in any open board"
    if not state.decided and not state.target:
        where = (
            "on a square that the start rule allows"
            if state.rules.centre_start or state.rules.corner_start
            else "anywhere"
        )
    lost = f"{SIDES[1 - state.turn]} loses the turn. " if state.turn_was_lost else ""
    return f"{lost}{SIDES[state.turn]} to play {where}"


def format_percent(share: float, digits: int = 1) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.{digits}f}%"


def format_points(value: float) -> str:
    """As on a score board: 2½."""
    if math.isnan(value):
        return "–"
    whole, part = divmod(value, 1)
    return f"{whole:,.0f}" * bool(whole or not part) + {0.25: "¼", 0.5: "½", 0.75: "¾"}.get(part, "")


def format_signed(value: float, digits: int = 0) -> str:
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "+∞" if value > 0 else "−∞"
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−")


def format_interval(low: float, high: float) -> str:
    """An interval of shares."""
    return "–" if math.isnan(low) else f"{100 * low:.1f}–{100 * high:.1f}%"
