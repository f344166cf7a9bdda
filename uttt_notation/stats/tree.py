"""The first plies of a collection as a graph of positions, for the explorer in the report."""

from dataclasses import dataclass, field

import numpy as np

from ..game.rules import Rules
from ..game.squares import symmetries
from ..game.state import State
from ..kernel.library import Array
from ..records.batch import Batch
from .explore import merged_squares
from .summary import Openings

# There are only about 60,000 openings this long, so the table stops growing.
DEPTH = 5


def openings_of(batch: Batch, rules: Rules) -> Openings:
    return Openings(batch, np.flatnonzero(batch.from_empty & (not rules.recursive)), DEPTH, rules.levels)


@dataclass
class Node:
    """A position in its smallest image. `moves` has the outcomes for the side to move, by merged square."""

    state: State
    merged: list[int]
    games: int = 0
    moves: dict[int, Array] = field(default_factory=dict)


def smallest(state: State) -> tuple[tuple[int, ...], int]:
    """The key of the image that stands for all eight, and the symmetry that gives it."""
    return min((key, symmetry) for symmetry, key in enumerate(state.image_keys()))


def nodes(openings: Openings, rules: Rules, most: int) -> dict[tuple[int, ...], Node]:
    """The most visited positions, by key, with transpositions merged. The first is the empty board; X starts."""
    squares, outcomes = openings.arrays()
    found: dict[tuple[int, ...], Node] = {}
    waiting = [(State(rules), 0, len(squares))]
    for ply in range(DEPTH):
        following = []
        for state, start, end in waiting:
            key, symmetry = smallest(state)
            if key not in found:
                image = state.mirrored(symmetry)
                found[key] = Node(image, merged_squares(image).tolist())
            node = found[key]
            node.games += int(outcomes[start:end].sum())
            played, firsts = np.unique(squares[start:end, ply], return_index=True)
            sums = np.add.reduceat(outcomes[start:end], firsts) if end > start else outcomes[:0]
            for square, first, last, counts in zip(
                played.tolist(), firsts, [*firsts[1:], end - start], sums, strict=False
            ):
                if square >= 0:
                    move = node.merged[symmetries()[symmetry][square]]
                    node.moves[move] = node.moves.get(move, 0) + (counts[[0, 3, 2, 1]] if state.turn else counts)
                    following += [(state.play(square), start + first, start + last)] if ply + 1 < DEPTH else []
        waiting = following
    return dict(sorted(found.items(), key=lambda item: -item[1].games)[:most])
