"""The first plies of a collection as a graph of positions, for the explorer in the report."""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.squares import symmetries
from ..game.state import State
from ..kernel.library import Array
from ..records.batch import Batch
from .explore import merged_squares
from .mirrors import images
from .summary import Openings

# There are only about 60,000 openings this long, so the table stops growing.
DEPTH = 5
# How a position is reached: so many plies of an image of one opening.
_WAY = ["position", "row", "ply", "symmetry"]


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
    if not len(squares):
        return {}
    visits = pd.concat([_visits(squares, outcomes, ply) for ply in range(DEPTH)], ignore_index=True)
    games = visits.groupby("position", sort=False).games.sum().nlargest(most)
    visits = visits[visits.position.isin(games.index)]
    by_move = visits.groupby(["position", "move"])[list(range(4))].sum()

    found, keys = {}, {}
    for position, row, ply, first_symmetry in visits.drop_duplicates("position")[_WAY].to_numpy().tolist():
        state = reduce(State.play, images(2)[first_symmetry, squares[row, :ply]].tolist(), State(rules))
        keys[position] = smallest(state)
        image = state.mirrored(keys[position][1])
        found[position] = Node(image, merged_squares(image).tolist(), int(games[position]))
    for (position, square), counts in zip(by_move.index, by_move.to_numpy(), strict=True):
        if square >= 0:
            node, (_, symmetry) = found[position], keys[position]
            move = node.merged[symmetries()[symmetry][square]]
            node.moves[move] = node.moves.get(move, 0) + (counts[[0, 3, 2, 1]] if node.state.turn else counts)
    return {keys[position][0]: found[position] for position in games.index}


def _visits(squares: Array, outcomes: Array, ply: int) -> pd.DataFrame:
    """A row for each opening that gets to a ply, with a number that is the same for all images of its position.

    No board can be won this early, so the marks and the last cell say it all. `move` is in the image `symmetry`.
    """
    rows = np.flatnonzero((squares[:, :ply] >= 0).all(axis=1))
    openings = squares[rows, :ply]
    is_new = np.append(True, (openings[1:] != openings[:-1]).any(axis=1))[: len(rows)]  # they are in order
    played = images(2)[:, openings[is_new]].astype(np.int64)
    parts = np.concatenate([np.sort(played[..., 0::2]), np.sort(played[..., 1::2]), played[..., ply - 1 :] % 9], axis=2)
    numbers = ((parts + 1) @ 82 ** np.arange(parts.shape[2]))[:, is_new.cumsum() - 1]
    symmetry, following = numbers.argmin(axis=0), squares[rows, ply]
    return pd.DataFrame(outcomes[rows]).assign(
        position=numbers.min(axis=0),
        row=rows,
        ply=ply,
        symmetry=symmetry,
        move=np.where(following < 0, -1, images(2)[symmetry, following].astype(np.int64)),
        games=outcomes[rows].sum(axis=1),
    )
