"""Counts how games unfold: free choices, where players send each other, when boards are won, and which lines win.

A player gives the opponent a *free choice* by sending them to a closed board.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES, LINE_MASKS, LINE_NAMES
from ..game.state import O_WINS, SIDES, X_WINS
from ..kernel.counting import count_plies
from ..kernel.library import Array
from ..kernel.writing import MainLines
from ..notations.moves import default_square_names
from ..records.batch import Batch
from . import intervals
from .accumulators import FieldAccumulator, count_combinations
from .summary_tables import share_columns, tally_columns

PHASES = ("opening", "middle", "end")
# In `GameFlow.lines`, these two indexes follow those of the eight lines.
_NO_LINE, _SEVERAL_LINES = 8, 9


def phase_plies(levels: int) -> int:
    """Return the length of the opening in plies. The middle game is equally long, and the rest is the end."""
    return 20 if levels == 2 else 180


def phase_index(plies: Array, levels: int) -> Array:
    """Return the index in PHASES of each ply. Plies are counted from 1."""
    return np.asarray(np.minimum((plies - 1) // phase_plies(levels), len(PHASES) - 1), np.int8)


@dataclass
class GameFlow(FieldAccumulator):
    """Accumulates the counts behind the TABLES of this module. Each comment describes an array and its axes."""

    games: int
    # Moves that gave a free choice, by the mover's side and whether the next move won a board.
    to_closed_board: Array
    # The same for all other moves, except the last of each game.
    to_open_board: Array
    # Games, by whether the starter gave fewer, as many or more free choices than it got, and by outcome.
    free_choice_outcomes: Array
    # Moves, by the mover's side and the board that they sent the opponent to.
    sends: Array
    # Boards won, by board and ply.
    board_wins: Array
    # Games won on the board, by the winning line.
    lines: Array
    # Moves, by phase and square.
    phases: Array

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "GameFlow":
        main_lines = MainLines(batch.offsets, batch.squares, batch.events)
        moves, board_wins, free_choice_balance = count_plies(main_lines, 9**rules.levels, phase_plies(rules.levels))
        # The axes of `moves` are: gave a free choice, ended the game, the next move won a board, side, phase, square.
        non_final_moves = moves[:, 0].sum(axis=-2)
        to_open_board, to_closed_board = non_final_moves.sum(axis=-1).transpose(0, 2, 1)
        # A square's second digit in base 9 is the board that it sends the opponent to.
        sends = non_final_moves.sum(axis=(0, 1)).reshape(2, 9, 9, -1).sum(axis=(1, 3))
        starter_balance = np.where(batch["first"], -free_choice_balance, free_choice_balance)

        results = batch["result"]
        decisive = np.flatnonzero(batch.is_finished & ((results == X_WINS) | (results == O_WINS)))
        return cls(
            games=len(batch),
            to_closed_board=to_closed_board,
            to_open_board=to_open_board,
            free_choice_outcomes=count_combinations((3, 4), np.sign(starter_balance) + 1, batch.outcomes),
            sends=sends,
            board_wins=board_wins,
            lines=_count_winning_lines(winning_lines(batch, decisive, rules)),
            phases=moves.sum(axis=(0, 1, 2, 3)),
        )


def winning_lines(batch: Batch, games: Array, rules: Rules) -> Array:
    """Return, for each of some games that have a winner, whether the winner has each of the eight lines of boards."""
    # `batch.boards` has three bit masks per game: the boards that X won, that O won, and that were drawn.
    winner_boards = batch.boards[games, batch["result"][games] - X_WINS]
    usable_boards = winner_boards | batch.boards[games, 2] if rules.shared_draws else winner_boards
    masks = np.array(LINE_MASKS, np.uint16)
    return np.asarray(((usable_boards[:, None] & masks) == masks) & ((winner_boards[:, None] & masks) > 0))


def _count_winning_lines(is_complete: Array) -> Array:
    """Return how many games each line won, given the `winning_lines` of those games."""
    line_counts = is_complete.sum(axis=1)
    indexes = np.select([line_counts == 0, line_counts > 1], [_NO_LINE, _SEVERAL_LINES], is_complete.argmax(axis=1))
    return np.bincount(indexes, minlength=_SEVERAL_LINES + 1)


def free_choices(flow: GameFlow) -> pd.DataFrame:
    """Return how often each side sends to a closed and to an open board, and how often the reply wins a board."""
    counts = np.concatenate([flow.to_closed_board, flow.to_open_board])
    moves = counts.sum(axis=1)
    next_wins_board = counts[:, 1]
    return pd.DataFrame(
        {
            "side": SIDES * 2,
            "sent_to": np.repeat(["a closed board", "an open board"], 2),
            "moves": moves,
            "per_game": moves / flow.games,
            "next_wins_board": next_wins_board,
            **share_columns(next_wins_board, moves),
        }
    )


def free_choice_results(flow: GameFlow) -> pd.DataFrame:
    """Return the starter's results when it gave fewer free choices than it got, as many, and more."""
    return pd.DataFrame({"starter_gave": ["fewer", "as many", "more"], **tally_columns(flow.free_choice_outcomes)})


def sends(flow: GameFlow) -> pd.DataFrame:
    """Return how often each side sent the opponent to each board."""
    counts = flow.sends.ravel()
    side_totals = np.repeat(flow.sends.sum(axis=1), 9)
    columns = {"side": np.repeat(SIDES, 9), "board": BOARD_NAMES * 2, "moves": counts}
    return pd.DataFrame(columns | share_columns(counts, side_totals))


def board_wins(flow: GameFlow) -> pd.DataFrame:
    """Return how often each board was won, and at which ply on average."""
    mean, low, high = np.array([intervals.mean_of_counts(counts) for counts in flow.board_wins]).T
    return pd.DataFrame(
        {"board": BOARD_NAMES, "won": flow.board_wins.sum(axis=1), "mean_ply": mean, "low": low, "high": high}
    )


def lines(flow: GameFlow) -> pd.DataFrame:
    """Return how many games each line of boards won. The two special rows are included only if they occur."""
    names = [*LINE_NAMES, "no line (by a variant's rule)", "two lines at once"]
    frame = pd.DataFrame({"line": names, "games": flow.lines, **share_columns(flow.lines, flow.lines.sum())})
    return frame[(frame.index < _NO_LINE) | (frame.games > 0)].reset_index(drop=True)


def phases(flow: GameFlow) -> pd.DataFrame:
    """Return how often each square was marked in each phase."""
    square_count = flow.phases.shape[1]
    square_names = default_square_names(2 if square_count == 81 else 3)
    marks = flow.phases.ravel()
    columns = {"phase": np.repeat(PHASES, square_count), "square": square_names * len(PHASES), "marks": marks}
    return pd.DataFrame(columns | share_columns(marks, flow.games))


TABLES: dict[str, Callable[[GameFlow], pd.DataFrame]] = {
    "free-choices": free_choices,
    "free-choice-results": free_choice_results,
    "sends": sends,
    "falls": board_wins,
    "lines": lines,
    "phases": phases,
}
