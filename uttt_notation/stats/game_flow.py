"""How games unfold: free choices, where players send each other, when boards fall, and which line wins."""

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
from .summary_tables import rates, tallies

PHASES = ("opening", "middle", "end")
_NO_LINE, _SEVERAL_LINES = 8, 9


def phase_plies(levels: int) -> int:
    """The length of the opening and of the middle game."""
    return 20 if levels == 2 else 180


def phase_of(plies: Array, levels: int) -> Array:
    """The place in PHASES of each ply, counted from 1."""
    return np.asarray(np.minimum((plies - 1) // phase_plies(levels), len(PHASES) - 1), np.int8)


def _winning_lines(won: Array, drawn: Array, rules: Rules) -> Array:
    """How many games each line won, from the winners' boards and the drawn ones."""
    lines = np.array(LINE_MASKS, np.uint16)
    counted = won | drawn if rules.shared_draws else won
    is_held = (counted[:, None] & lines == lines) & (won[:, None] & lines > 0)
    held = is_held.sum(axis=1)
    places = np.select([held == 0, held > 1], [_NO_LINE, _SEVERAL_LINES], is_held.argmax(axis=1))
    return np.bincount(places, minlength=_SEVERAL_LINES + 1)


@dataclass
class GameFlow(FieldAccumulator):
    games: int
    given: Array  # free choices, by the giver's side and whether the next mark won a board
    forced: Array  # the same for all other moves that have a next one
    balance: Array  # the starter's outcomes when it gave fewer, as many or more free choices
    sends: Array  # by side and board
    falls: Array  # boards won, by board and ply
    lines: Array
    phases: Array  # marks by phase and square

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "GameFlow":
        plies = MainLines(batch.offsets, batch.squares, batch.events)
        marks, falls, gifts = count_plies(plies, 9**rules.levels, phase_plies(rules.levels))
        not_last = marks[:, 0].sum(axis=-2)
        followed = not_last.sum(axis=-1).transpose(0, 2, 1)
        sent = not_last.sum(axis=(0, 1)).reshape(2, 9, 9, -1).sum(axis=(1, 3))
        starters_gifts = np.where(batch["first"], -gifts, gifts)
        result = batch["result"]
        decisive = np.flatnonzero(batch.is_finished & ((result == X_WINS) | (result == O_WINS)))
        return cls(
            len(batch),
            followed[1],
            followed[0],
            count_combinations((3, 4), np.sign(starters_gifts) + 1, batch.outcomes),
            sent,
            falls,
            _winning_lines(batch.boards[decisive, result[decisive] - 1], batch.boards[decisive, 2], rules),
            marks.sum(axis=(0, 1, 2, 3)),
        )


def free_choices(tempo: GameFlow) -> pd.DataFrame:
    """How often the next mark wins a board, after each side sends to a closed board and to an open one."""
    counts = np.concatenate([tempo.given, tempo.forced])
    moves = counts.sum(axis=1)
    columns = {"side": SIDES * 2, "sent_to": np.repeat(["a closed board", "an open board"], 2), "moves": moves}
    return pd.DataFrame(
        columns | {"per_game": moves / tempo.games, "next_wins_board": counts[:, 1]} | rates(counts[:, 1], moves)
    )


def free_choice_results(tempo: GameFlow) -> pd.DataFrame:
    return pd.DataFrame({"starter_gave": ["fewer", "as many", "more"], **tallies(tempo.balance)})


def sends(tempo: GameFlow) -> pd.DataFrame:
    counts, totals = tempo.sends.ravel(), np.repeat(tempo.sends.sum(axis=1), 9)
    return pd.DataFrame(
        {"side": np.repeat(SIDES, 9), "board": BOARD_NAMES * 2, "moves": counts, **rates(counts, totals)}
    )


def falls(tempo: GameFlow) -> pd.DataFrame:
    mean, low, high = np.array([intervals.mean_of_counts(counts) for counts in tempo.falls]).T
    return pd.DataFrame(
        {"board": BOARD_NAMES, "won": tempo.falls.sum(axis=1), "mean_ply": mean, "low": low, "high": high}
    )


def lines(tempo: GameFlow) -> pd.DataFrame:
    names = [*LINE_NAMES, "no line (by a variant's rule)", "two lines at once"]
    frame = pd.DataFrame({"line": names, "games": tempo.lines, **rates(tempo.lines, tempo.lines.sum())})
    return frame[(frame.index < 8) | (frame.games > 0)].reset_index(drop=True)


def phases(tempo: GameFlow) -> pd.DataFrame:
    size = tempo.phases.shape[1]
    columns = {"phase": np.repeat(PHASES, size), "square": default_square_names(2 if size == 81 else 3) * 3}
    return pd.DataFrame(columns | {"marks": tempo.phases.ravel()} | rates(tempo.phases.ravel(), tempo.games))


TABLES: dict[str, Callable[[GameFlow], pd.DataFrame]] = {
    "free-choices": free_choices,
    "free-choice-results": free_choice_results,
    "sends": sends,
    "falls": falls,
    "lines": lines,
    "phases": phases,
}
