"""Names the idea behind a puzzle's first move, such as a sacrifice. docs/analysis.md describes each theme."""

from ..game.state import State
from .move_facts import move_facts


def find_theme(start: State, first_move: int) -> str:
    """Return the first theme that fits the winning move of a puzzle."""
    facts = move_facts(start)[first_move]
    if facts.wins_game:
        return "finishing move"
    if facts.keeps_turn:
        return "extra move"
    if facts.allows_board:
        return "sacrifice"
    if all(reply.gives_free_choice for reply in move_facts(start.play(first_move)).values()):
        return "forced free choice"
    if facts.takes_board:
        return "key board"
    if facts.blocks_threat:
        return "block"
    if facts.makes_threat:
        return "two in a row"
    return "quiet move"
