"""Formats the engine's ranking of a position's moves for the terminal.

A proved move is shown as a win, draw or loss. Any other is shown as the share of the points that the side to move
can expect.
"""

from ..engine.engine import value_for_side
from ..engine.position_values import MoveRanking
from ..game.state import DRAW, SIDES, State, win_for
from ..kernel.search import SearchResult
from ..notations.moves import default_square_names
from ..referee.messages import OUTCOMES
from .board_text import StyledText
from .text_format import describe_turn, expected_percent

# A move whose value is this close to the best move's is also highlighted as best.
_BEST_MOVE_MARGIN = 0.03


def square_labels(state: State, ranking: MoveRanking) -> dict[int, StyledText]:
    """Return a label for each legal move, as `styled_board_lines` takes them: W, D, L or a percentage."""
    labels = {}
    for move in ranking.moves:
        if move.result:
            text = f" {_proved_outcome(state.turn, move)[0].upper()} "
        else:
            text = f"{_percent_for_side(state.turn, move):>2} "
        is_best = abs(move.value - ranking.moves[0].value) < _BEST_MOVE_MARGIN
        labels[move.line[0]] = text, "best" if is_best else "legal"
    return labels


def evaluation_summary(state: State, ranking: MoveRanking) -> str:
    """Return a line that says whose turn it is, and what the position is worth."""
    turn = describe_turn(state)
    if state.result:
        return turn
    if ranking.position.result:
        return f"{turn}. Proved: {OUTCOMES[ranking.position.result]} with best play."
    percent = _percent_for_side(state.turn, ranking.position)
    return f"{turn}. Estimated: {SIDES[state.turn]} can expect {percent}% of the points."


def format_move_table(state: State, ranking: MoveRanking) -> list[str]:
    """Return a table as a heading and one line per move, or no lines if the game is over."""
    if not ranking.moves:
        return []
    square_names = default_square_names()
    lines = [f"move  for {SIDES[state.turn]}    eval  then"]
    for move in ranking.moves:
        name, *continuation = (square_names[square] for square in move.line)
        outcome = _proved_outcome(state.turn, move) if move.result else f"{_percent_for_side(state.turn, move)}%"
        value_for_x = "proved" if move.result else f"{move.value:+.2f}"
        lines.append(f"{name:<4}  {outcome:>5}  {value_for_x:>6}  {' '.join(continuation)}".rstrip())
    return lines


def _percent_for_side(side: int, estimate: SearchResult) -> int:
    return expected_percent(value_for_side(side, estimate.value))


def _proved_outcome(side: int, proof: SearchResult) -> str:
    if proof.result == DRAW:
        return "draws"
    return "wins" if proof.result == win_for(side) else "loses"
