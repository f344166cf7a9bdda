"""Sets opening theory beside practice, by adding columns to tables and finding where games leave the best line.

The column `eval` is the engine's value, from -1 to 1. It is NaN where the theory does not reach.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.squares import canonical_image
from ..game.state import State
from ..kernel.library import Array
from ..records.batch import Batch
from ..records.imposed_openings import imposed_plies
from ..theory.opening_theory import (
    Opening,
    OpeningTheory,
    TheoryLine,
    format_opening,
    load_theory,
    opening_of_position,
    parse_opening,
    value_for_mover,
)
from .accumulators import FieldAccumulator, count_combinations

# No theory is deeper than three plies. A fourth move is read only to see that an opening is longer than that.
_NAMES_TO_READ = 4
_NO_CELL = 9
_PLY_NAMES = ("first", "reply", "next")


def add_opening_theory(table: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Return the table `openings` or `first-moves` with two more columns.

    `eval` is the opening's value for the starter. `better_line` is the opening up to its first move that leaves the
    best line, with the best move in that one's place. It is None if no move within the theory leaves the best line.
    """
    theory = load_theory(rules)
    columns_by_start: dict[tuple[str, ...], tuple[float, str | None]] = {}
    rows = []
    for text in table["opening" if "opening" in table else "move"].tolist():
        start = tuple(text.split(maxsplit=_NAMES_TO_READ)[:_NAMES_TO_READ])
        if start not in columns_by_start:
            columns_by_start[start] = _judge_opening(theory, " ".join(start))
        rows.append(columns_by_start[start])
    return table.assign(
        eval=np.array([value for value, _ in rows], float),
        better_line=pd.Series([line for _, line in rows], table.index, object),
    )


def _judge_opening(theory: OpeningTheory | None, text: str) -> tuple[float, str | None]:
    if theory is None:
        return np.nan, None
    opening = parse_opening(text)
    line = theory.best_line(opening)
    ply = theory.first_departure(opening)
    better_line = theory.best_line(opening[: ply - 1]) if ply else None
    return line.value if line else np.nan, format_opening(better_line.moves[:ply]) if better_line else None


def best_continuation(state: State, move: int | None = None) -> TheoryLine | None:
    """Return the best play from a position, or the best that starts with `move`, with its value for the side to move.

    Returns None unless the theory covers the moves of this position.
    """
    theory = load_theory(state.rules)
    opening = opening_of_position(state) if theory else None
    if theory is None or opening is None or len(opening) >= theory.depth:
        return None
    line = theory.best_line(opening if move is None else (*opening, move))
    if line is None:
        return None
    return TheoryLine(value_for_mover(line.value, len(opening) + 1), line.moves[len(opening) :])


def add_move_theory(table: pd.DataFrame, state: State) -> pd.DataFrame:
    """Return a table of the moves from a position, which is indexed by square, with two more columns.

    `eval` is the move's value for the side that plays it. `line` is the best play that starts with it, or None.
    """
    lines = [best_continuation(state, square) for square in table.index.tolist()]
    return table.assign(
        eval=np.array([line.value if line else np.nan for line in lines], float),
        line=pd.Series([format_opening(line.moves) if line else None for line in lines], table.index, object),
    )


@dataclass
class EarlyMoves(FieldAccumulator):
    """Counts the two-level games that start from the empty board, by their first three plies.

    Games with an imposed opening are left out, because their players did not choose those moves.
    """

    # The axes are the first square, and the cells of the next two moves. A game that is too short has _NO_CELL there.
    counts: Array

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "EarlyMoves":
        games = np.flatnonzero(
            batch.starts_empty & (batch.plies > 0) & ~batch.is_recursive & (imposed_plies(batch) == 0)
        )
        squares = batch.squares.take(batch.opening_indexes(games, 3), mode="clip")
        cells = np.where(np.arange(3) < batch.plies[games, None], squares % 9, _NO_CELL)
        return cls(count_combinations((81, _NO_CELL + 1, _NO_CELL + 1), squares[:, 0], cells[:, 1], cells[:, 2]))

    def games_by_opening(self) -> Counter[Opening]:
        """Return the number of games that start with each opening. Mirror images are merged."""
        games: Counter[Opening] = Counter()
        for first_square, *cells in np.argwhere(self.counts).tolist():
            opening = [first_square]
            for cell in cells:
                if cell != _NO_CELL:
                    opening.append(9 * (opening[-1] % 9) + cell)
            games[canonical_image(opening)] += int(self.counts[first_square, *cells])
        return games


def departures_table(early_moves: EarlyMoves, theory: OpeningTheory) -> pd.DataFrame:
    """Return one row for each ply of the theory that some game reached without leaving the best line. The columns are:

    - `move`: which move it is: the first, the reply to that, or the starter's next.
    - `games`: how many games played this ply and were on the best line until then.
    - `departures`, `share`: how many of those left the best line with it.
    - `commonest_departure`, `eval`: the opening by which most of them did, and its value for the starter.
    - `better_line`, `better_eval`: the same opening with the best move instead, and its value.
    """
    games_on_line = [0] * theory.depth
    departures: list[Counter[Opening]] = [Counter() for _ in range(theory.depth)]
    for opening, games in sorted(early_moves.games_by_opening().items()):
        departure = theory.first_departure(opening)
        for index in range(departure or min(len(opening), theory.depth)):
            games_on_line[index] += games
        if departure:
            departures[departure - 1][opening[:departure]] += games

    rows = []
    for ply_name, games, counts in zip(_PLY_NAMES, games_on_line, departures, strict=False):
        if not games:
            break
        row: dict[str, object] = {"move": ply_name, "games": games, "departures": counts.total()}
        row["share"] = counts.total() / games
        for opening, _ in counts.most_common(1):
            better_line = theory.lines[opening[:-1]]
            row |= {"commonest_departure": format_opening(opening), "eval": theory.lines[opening].value}
            row |= {"better_line": format_opening(better_line.moves[: len(opening)]), "better_eval": better_line.value}
        rows.append(row)
    return pd.DataFrame(rows)
