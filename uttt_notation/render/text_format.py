"""Formats game titles, turns, percentages and points as text for people. A missing number (NaN) becomes a dash."""

import math
from collections.abc import Mapping

from ..basics.text import shorten_text
from ..game.state import SIDES, State, node_path
from ..referee.messages import OUTCOMES, board_description
from ..theory.opening_theory import TheoryLine, format_opening
from .move_names import moves_in_notation

MISSING = "–"
_FRACTIONS = {0.25: "¼", 0.5: "½", 0.75: "¾"}


def game_title(tags: Mapping[str, str]) -> str:
    """Return the players' names, as in "Ada – Ben". A player with no name is called X or O."""
    return " – ".join(shorten_text(tags.get(side, side), 30) for side in SIDES)


def describe_turn(state: State) -> str:
    """Return who must play and where, as in "O to play in the top-left board", or how the game ended."""
    if state.result:
        x_boards, o_boards = state.score()
        return f"Game over: {OUTCOMES[state.result]} (boards {x_boards:g}–{o_boards:g})"
    turn = f"{SIDES[state.turn]} to play {_describe_target(state)}"
    return f"{SIDES[1 - state.turn]} loses the turn. {turn}" if state.turn_was_lost else turn


def _describe_target(state: State) -> str:
    if state.target:
        return f"in {board_description(node_path(state.target))}"
    has_any_mark = bool(state.decided)
    if has_any_mark:
        return "in any open board"
    if state.rules.centre_start or state.rules.corner_start:
        return "on a square that the start rule allows"
    return "anywhere"


def format_percent(share: float, digits: int = 1) -> str:
    """Format a share as a percentage: 0.543 gives "54.3%"."""
    return MISSING if math.isnan(share) else f"{100 * share:.{digits}f}%"


def expected_percent(value: float) -> int:
    """Return the percentage of the points that an estimated value, from -1 to 1, stands for.

    It is always from 1 to 99, because 0% or 100% would look like a proof.
    """
    return min(max(round(50 + 50 * value), 1), 99)


def format_value(value: float) -> str:
    """Format a value of the opening theory, from -1 to 1, as an expected score: 0.3 gives "65%"."""
    return format_percent((1 + value) / 2, 0)


def format_score(score: float) -> str:
    """Format a score on a bot's own scale. An infinite one stands for a mate."""
    if math.isinf(score):
        return "mate" if score > 0 else "mated"
    return MISSING if math.isnan(score) else f"{score + 0:,.10g}"


def describe_best_line(line: TheoryLine, side: str, notation: str) -> str:
    """Return a sentence that gives a line of the opening theory, and its value for `side`."""
    if abs(line.value) == 1:
        worth = f"is a proved {'win' if line.value > 0 else 'loss'} for {side}"
    else:
        worth = f"the engine values at {format_value(line.value)} of the points for {side}"
    return f"In theory the best line is {moves_in_notation(format_opening(line.moves), notation)}, which {worth}."


def format_points(points: float) -> str:
    """Format points as a tournament table does: 2.5 gives "2½", and 0.5 gives "½"."""
    if math.isnan(points):
        return MISSING
    whole, fraction = divmod(points, 1)
    whole_text = "" if fraction and not whole else f"{whole:,.0f}"
    return whole_text + _FRACTIONS.get(fraction, "")


def format_signed(value: float, digits: int = 0) -> str:
    """Format a number with a plus or a proper minus sign: "+12", "−3" or "+∞"."""
    if math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "+∞" if value > 0 else "−∞"
    # Adding 0.0 turns -0.0 into 0.0, so that a tiny negative number is not shown as "−0".
    rounded = round(value, digits) + 0.0
    return f"{rounded:+.{digits}f}".replace("-", "−")


def format_percentage_points(difference: float) -> str:
    """Format a difference between two shares: 0.054 gives "+5.4"."""
    return format_signed(100 * difference, 1)


def format_interval(low: float, high: float) -> str:
    """Format an interval of shares: 0.5 and 0.6 give "50.0–60.0%"."""
    return MISSING if math.isnan(low) else f"{100 * low:.1f}–{100 * high:.1f}%"
