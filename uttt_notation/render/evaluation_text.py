"""The values of a position's moves as text. They are shown for the side to move, as its share of the points."""

from ..engine.engine import value_for_side
from ..engine.position_values import MoveRanking
from ..game.state import DRAW, SIDES, State, win_for
from ..kernel.search import SearchResult
from ..notations.moves import default_square_names
from ..referee.messages import OUTCOMES
from .board_text import StyledText
from .text_format import describe_turn

# A move within so much of the best is drawn as one of the best.
_AS_GOOD = 0.03


def _share(side: int, found: SearchResult) -> int:
    return min(max(round(50 + 50 * value_for_side(side, found.value)), 1), 99)


def _outcome(side: int, found: SearchResult) -> str:
    return "draws" if found.result == DRAW else "wins" if found.result == win_for(side) else "loses"


def square_labels(state: State, ranking: MoveRanking) -> dict[int, StyledText]:
    labels = {}
    for found in ranking.moves:
        text = f" {_outcome(state.turn, found)[0].upper()} " if found.result else f"{_share(state.turn, found):>2} "
        labels[found.line[0]] = text, "best" if abs(found.value - ranking.moves[0].value) < _AS_GOOD else "legal"
    return labels


def evaluation_summary(state: State, ranking: MoveRanking) -> str:
    if state.result:
        return describe_turn(state)
    if ranking.position.result:
        return f"{describe_turn(state)}. Proved: {OUTCOMES[ranking.position.result]} with best play."
    share = _share(state.turn, ranking.position)
    return f"{describe_turn(state)}. Estimated: {SIDES[state.turn]} can expect {share}% of the points."


def move_lines(state: State, ranking: MoveRanking) -> list[str]:
    """A heading, and a line for each move."""
    names, lines = default_square_names(), []
    for found in ranking.moves:
        move, *rest = (names[square] for square in found.line)
        value = _outcome(state.turn, found) if found.result else f"{_share(state.turn, found)}%"
        evaluation = "proved" if found.result else f"{found.value:+.2f}"
        lines.append(f"{move:<4}  {value:>5}  {evaluation:>6}  {' '.join(rest)}".rstrip())
    return [f"move  for {SIDES[state.turn]}    eval  then", *lines] if lines else []
