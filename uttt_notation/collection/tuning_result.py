"""Gives the result of a complete tuning: its values, and how they did against the starting ones."""

from typing import Any

from ..basics.notes import Notes
from ..matches.tuning import TuningRunner
from ..matches.tuning_plan import START, TUNED
from ..stats.sprt import DEFAULT_BOUNDS
from .collection import Collection
from .inputs import BatchInput
from .players import compare_players
from .reporters import RaisingReporter

_COMPARISON_KEYS = "elo", "low", "high", "los", "games", "wins", "draws", "losses"


def tuning_result(runner: TuningRunner) -> dict[str, Any]:
    """Return the object that `tune --json` prints."""
    runner.note_forfeits()
    # The runner has its own notes on forfeits and repeats, so those of the comparison are dropped.
    games = Collection(BatchInput([runner.confirmation_games()]), RaisingReporter(Notes()))
    [comparison] = compare_players(games, (TUNED, START), DEFAULT_BOUNDS, "logistic")
    return {"parameters": runner.spsa.best_values(), **{key: comparison[key] for key in _COMPARISON_KEYS}}
