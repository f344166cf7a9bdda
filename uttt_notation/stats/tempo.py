"""How games unfold: free choices, where players send each other, when boards fall, and which line wins."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES, LINE_MASKS, LINE_NAMES
from ..game.state import O_WINS, SIDES, X_WINS
from ..kernel.library import Array
from ..notations.moves import default_spellings
from ..records.batch import BY_O, SENT_TO_CLOSED, WON_BOARD, Batch
from . import intervals
from .sums import FieldSum, tabulated
from .tables import rates, tallies

PHASES = ("opening", "middle", "end")
# The first line that a set of boards holds; 8 if there is none, and 9 if there are several.
_LINE = np.array(
    [
        9
        if len(found := [place for place, line in enumerate(LINE_MASKS) if mask & line == line]) > 1
        else (*found, 8)[0]
        for mask in range(512)
    ]
)


def phase_plies(levels: int) -> int:
    """The length of the opening and of the middle game."""
    return 20 if levels == 2 else 180


@dataclass
class Tempo(FieldSum):
    games: int
    given: Array  # free choices, by the giver's side and whether the next mark won a board
    forced: Array  # the same for all other moves that have a next one
    balance: Array  # the starter's outcomes when it gave fewer, as many or more free choices
    sends: Array  # by side and board
    falls: Array  # boards won, by board and ply
    lines: Array
    phases: Array  # marks by phase and square

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Tempo":
        size, per_board = 9**rules.levels, 9 ** (rules.levels - 1)
        events, squares = batch.events, batch.squares
        # One count over all plies, by: a free choice given, being the last, the next mark winning a board, the mover.
        kinds = (events & (BY_O | SENT_TO_CLOSED)) | (np.roll(events, -1) & WON_BOARD)
        kinds[batch.ends[1:][batch.plies > 0] - 1] |= 4
        step = phase_plies(rules.levels)
        phase_ends = np.minimum(batch.plies[:, None], [step, 2 * step, size])
        phase = np.tile(np.arange(3, dtype=np.uint8), len(batch)).repeat(np.diff(phase_ends, prepend=0).ravel())
        by_phase = tabulated((16, 3, size), kinds, phase, squares)
        counts = by_phase.sum(axis=1).reshape(2, 2, 2, 2, size)
        followed = counts[:, 0].sum(axis=-1).transpose(0, 2, 1)
        sent = counts[:, 0].sum(axis=(0, 1)).reshape(2, 9, 9, -1).sum(axis=(1, 3))

        gifts = np.flatnonzero(events >= SENT_TO_CLOSED)
        games = _games_of(gifts, batch)
        lead = np.bincount(games, np.where(events[gifts] & BY_O == batch["first"][games], 1, -1), len(batch))
        won = np.flatnonzero(events & WON_BOARD > 0)
        result = batch["result"]
        decisive = np.flatnonzero(batch.finished & ((result == X_WINS) | (result == O_WINS)))
        return cls(
            len(batch),
            followed[1],
            followed[0],
            tabulated((3, 4), np.sign(lead) + 1, batch.outcomes),
            sent,
            tabulated((9, size + 1), squares[won] // per_board, won + 1 - batch.ends[_games_of(won, batch)]),
            np.bincount(_LINE[batch.boards[decisive, result[decisive] - 1]], minlength=10),
            by_phase.sum(axis=0),
        )


def _games_of(plies: Array, batch: Batch) -> Array:
    """The game of each of some plies, which are in order."""
    return np.repeat(np.arange(len(batch)), np.diff(np.searchsorted(plies, batch.ends)))


def free_choices(tempo: Tempo) -> pd.DataFrame:
    """How often the next mark wins a board, after each side sends to a closed board and to an open one."""
    counts = np.concatenate([tempo.given, tempo.forced])
    moves = counts.sum(axis=1)
    columns = {"side": SIDES * 2, "sent_to": np.repeat(["a closed board", "an open board"], 2), "moves": moves}
    return pd.DataFrame(
        columns | {"per_game": moves / tempo.games, "next_wins_board": counts[:, 1]} | rates(counts[:, 1], moves)
    )


def free_choice_results(tempo: Tempo) -> pd.DataFrame:
    return pd.DataFrame({"starter_gave": ["fewer", "as many", "more"], **tallies(tempo.balance)})


def sends(tempo: Tempo) -> pd.DataFrame:
    counts, totals = tempo.sends.ravel(), np.repeat(tempo.sends.sum(axis=1), 9)
    return pd.DataFrame(
        {"side": np.repeat(SIDES, 9), "board": BOARD_NAMES * 2, "moves": counts, **rates(counts, totals)}
    )


def falls(tempo: Tempo) -> pd.DataFrame:
    mean, low, high = np.array([intervals.mean_of_counts(counts) for counts in tempo.falls]).T
    return pd.DataFrame(
        {"board": BOARD_NAMES, "won": tempo.falls.sum(axis=1), "mean_ply": mean, "low": low, "high": high}
    )


def lines(tempo: Tempo) -> pd.DataFrame:
    names = [*LINE_NAMES, "no line (by a variant's rule)", "two lines at once"]
    frame = pd.DataFrame({"line": names, "games": tempo.lines, **rates(tempo.lines, tempo.lines.sum())})
    return frame[(frame.index < 8) | (frame.games > 0)].reset_index(drop=True)


def phases(tempo: Tempo) -> pd.DataFrame:
    size = tempo.phases.shape[1]
    columns = {"phase": np.repeat(PHASES, size), "square": default_spellings(2 if size == 81 else 3) * 3}
    return pd.DataFrame(columns | {"marks": tempo.phases.ravel()} | rates(tempo.phases.ravel(), tempo.games))


TABLES: dict[str, Callable[[Tempo], pd.DataFrame]] = {
    "free-choices": free_choices,
    "free-choice-results": free_choice_results,
    "sends": sends,
    "falls": falls,
    "lines": lines,
    "phases": phases,
}
