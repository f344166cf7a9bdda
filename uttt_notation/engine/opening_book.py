"""Builds an opening book from the engine's moves, for a bot that plays either side.

The book has a move for every position that the bot can meet if it follows the book, whatever its opponent plays. Of the
mirror images of a line, only the canonical one is kept.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.squares import canonical_image
from ..game.state import O, State, X
from ..kernel.search import SearchResult
from ..theory.opening_theory import Opening, load_theory
from .engine import require_searchable, round_for_display, value_for_side
from .position_values import estimate_positions

# A book grows about eight times with every two plies, and has some 50,000 positions at this depth.
MAX_DEPTH = 10


class BookMove(NamedTuple):
    line: Opening  # the moves so far
    state: State
    move: int
    value: float  # for the side that moves


def engine_book(rules: Rules, depth: int, evaluations: int, on_ply: Callable[[int, int], None]) -> Iterator[BookMove]:
    """Yield the moves of the first `depth` plies, shorter lines first. Each search has `evaluations`.

    `on_ply` is told each ply and its number of positions, before they are searched. Raises UtttError for the recursive
    game, and for a depth beyond MAX_DEPTH.
    """
    require_searchable(rules)
    if depth > MAX_DEPTH:
        raise UtttError(f"a book of the engine's moves can be at most {MAX_DEPTH} plies deep, not {depth}")
    # For each side that the bot can have, these are the lines that it can meet at the current ply.
    lines_by_side: dict[int, set[Opening]] = {X: {()}, O: {()}}
    for ply in range(1, depth + 1):
        states = {line: _play_line(rules, line) for lines in lines_by_side.values() for line in lines}
        to_answer = sorted(line for side, lines in lines_by_side.items() for line in lines if states[line].turn == side)
        on_ply(ply, len(to_answer))
        answers = dict(zip(to_answer, _best_moves(rules, to_answer, evaluations), strict=True))
        for line, answer in answers.items():
            yield BookMove(line, states[line], answer.line[0], value_for_side(states[line].turn, answer.value) + 0)
        if ply < depth:
            lines_by_side = {side: _next_lines(side, lines, states, answers) for side, lines in lines_by_side.items()}


def _play_line(rules: Rules, line: Opening) -> State:
    return reduce(State.play, line, State(rules))


def _best_moves(rules: Rules, lines: list[Opening], evaluations: int) -> Iterator[SearchResult]:
    """Answer lines of one length. The opening theory comes from far longer searches, so it is used where it reaches."""
    theory = load_theory(rules)
    if theory and lines and len(lines[0]) < theory.depth:
        best_lines = (theory.lines[line] for line in lines)
        return (SearchResult(0, best.value, best.moves[len(lines[0]) :]) for best in best_lines)
    return map(round_for_display, estimate_positions((_play_line(rules, line) for line in lines), evaluations))


def _next_lines(
    side: int, lines: set[Opening], states: dict[Opening, State], answers: dict[Opening, SearchResult]
) -> set[Opening]:
    """Return the unfinished lines that are one ply longer, if `side` follows the book and its opponent need not."""
    next_lines = set()
    for line in lines:
        state = states[line]
        moves = answers[line].line[:1] if state.turn == side else state.legal_moves()
        next_lines |= {canonical_image((*line, move)) for move in moves if not state.play(move).result}
    return next_lines
