"""Builds the table `losses`, which says how each player's games were lost: on the board, or by a failure.

A *failure* is a loss on time, by an illegal move, or by a crash. The tag Termination says which it was.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..basics.text import format_count, join_names, shorten_text
from ..game.rules import Rules
from ..game.state import O_WINS, X_WINS, O, X
from ..kernel.library import Array
from ..records.batch import Batch
from .accumulators import FieldAccumulator
from .game_flow import winning_lines
from .row_counts import RowCounts, player_column

# Each failure has a pattern for the words that match runners use for it, and a phrase that follows "lost 3 games".
FAILURES = {
    "on_time": (r"\btime|\bflag", "on time"),
    "by_illegal_move": (r"illegal|invalid|infraction", "by an illegal move"),
    "by_crash": (r"abandon|crash|disconnect|stalled|exception", "by crashing or abandoning the game"),
}
# The columns of the table. A game that stopped early for any other reason, such as a resignation, counts as `other`.
CAUSES = ("by_line", "by_board_count", *FAILURES, "other")
_MAX_DESCRIBED_PLAYERS = 5


@dataclass
class Losses(FieldAccumulator):
    """Accumulates the games that have a winner."""

    counts: RowCounts  # by the `player` who lost, the `opponent`, and the `cause`, which is an index into CAUSES

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Losses":
        games = np.flatnonzero(np.isin(batch["result"], (X_WINS, O_WINS)))
        losers = np.where(batch["result"][games] == X_WINS, O, X)
        has_line = winning_lines(batch, games, rules).any(axis=1)
        causes_on_board = np.where(has_line, CAUSES.index("by_line"), CAUSES.index("by_board_count"))
        causes = np.where(batch.is_finished[games], causes_on_board, _stated_causes(batch, games))
        opponents = player_column(batch, games, 1 - losers)
        return cls(RowCounts(player=player_column(batch, games, losers), opponent=opponents, cause=causes))

    def table(self, among: tuple[str, str] | None = None) -> pd.DataFrame:
        """Return one row for each player who lost a game, with their `losses` and a column for each of CAUSES.

        With `among`, only the games between those two players count.
        """
        rows = self.counts.frame()
        if among:
            rows = rows[rows.player.isin(among) & rows.opponent.isin(among) & (rows.player != rows.opponent)]
        by_cause = {cause: rows.n * (rows.cause == index) for index, cause in enumerate(CAUSES)}
        table = pd.DataFrame({"losses": rows.n, **by_cause}).groupby(rows.player).sum()
        return table.sort_values("losses", ascending=False, kind="stable").reset_index()


def _stated_causes(batch: Batch, games: Array) -> Array:
    """Return the index of the cause that the tag Termination gives for each of some games."""
    terminations, _ = batch.tag_values("Termination")
    codes, texts = terminations[games].factorize()
    return np.asarray(np.array([CAUSES.index(_parse_termination(text)) for text in texts], int)[codes])


def _parse_termination(text: str) -> str:
    return next((cause for cause, (pattern, _) in FAILURES.items() if re.search(pattern, text, re.I)), "other")


def count_failures(losses: pd.DataFrame) -> "pd.Series[int]":
    """Return each player's number of failures by name, given the table of losses."""
    return losses.set_index("player")[list(FAILURES)].sum(axis=1)


def describe_failures(losses: pd.DataFrame) -> list[str]:
    """Return a warning for each of the players with the most failures, given the table of losses."""
    failures = count_failures(losses).sort_values(ascending=False, kind="stable")
    players = failures[failures > 0].index.tolist()
    rows = losses.set_index("player").loc[players[:_MAX_DESCRIBED_PLAYERS]]
    warnings = []
    for player, row in rows.to_dict("index").items():
        phrases = [
            f"{format_count(row[cause], 'game')} {phrase}" for cause, (_, phrase) in FAILURES.items() if row[cause]
        ]
        warning = f"the player {shorten_text(player)} lost {join_names(phrases)}"
        if 2 * failures[str(player)] > row["losses"]:
            warning += ", so the results measure those failures more than strength"
        else:
            warning += f", out of {row['losses']:,} losses in all"
        warnings.append(warning)
    if len(players) > _MAX_DESCRIBED_PLAYERS:
        warnings.append(f"{len(players):,} players had such failures, and `uttt stats --table losses` lists them all")
    return warnings
