"""Wraps src/move_facts.c, which says what each legal move does, such as whether it takes a board."""

import ctypes
from typing import NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, address_of, bind_function

_move_facts = bind_function("move_facts", ctypes.c_char_p, SIZE, INT, POINTER, returns=INT)


class MoveFacts(NamedTuple):
    """What one move does. To take a board is to win it, and a threat is two in a row in an undecided board."""

    wins_game: bool
    takes_board: bool
    keeps_turn: bool  # this can happen only under the variant lose-turn
    gives_free_choice: bool  # the opponent can choose among two or more boards
    blocks_threat: bool
    makes_threat: bool
    # These say that some reply wins the game, takes a board, blocks a threat, or makes a threat.
    allows_win: bool
    allows_board: bool
    allows_block: bool
    allows_threat: bool


def find_move_facts(ufen: str, rule_bits: int, legal_moves: list[int]) -> dict[int, MoveFacts]:
    """Return the facts of each of a position's legal moves. Raises ValueError if the position cannot be searched."""
    facts = np.zeros((81, len(MoveFacts._fields)), bool)
    if not _move_facts(ufen.encode(), len(ufen), rule_bits, address_of(facts)):
        raise ValueError(f"no move can be described in {ufen}")
    return {square: MoveFacts(*facts[square].tolist()) for square in legal_moves}
