"""Everything that the report shows about one rule set, as one sum."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import DRAW
from ..kernel.library import Array
from ..records.batch import Batch
from . import ratings
from .accumulators import FieldAccumulator
from .advice import AdviceEvidence
from .game_flow import GameFlow
from .move_scores import FEWEST_GAMES, MoveScores, ScoreEstimates
from .page_sample import PageSample
from .player_accuracy import PlayerAccuracy
from .repeated_games import RepeatedGames
from .standings import Rounds, Tournament
from .summary import Summary
from .thrown_wins import ThrownWins

# With fewer games than this, a report shows each of them and next to no statistics.
FEW_GAMES = 100
_MOST_OPENINGS = 1000


class NotableGames:
    """`best` has a few games worth looking at: for each title the one of highest rank, the earlier on a tie."""

    def __init__(self, batch: Batch) -> None:
        finished = batch.is_finished & batch.starts_empty
        notes = batch.annotation_counts
        ranks: dict[str, tuple[Array, Array]] = {
            "Most annotated": (notes > 0, notes),
            "Quickest win": (finished & (batch["result"] != DRAW), -batch.plies),
            "Longest game": (batch.plies > 0, batch.plies),
            "Quickest draw": (finished & (batch["result"] == DRAW), -batch.plies),
        }
        best = {title: np.flatnonzero(fits)[rank[fits].argmax()] for title, (fits, rank) in ranks.items() if fits.any()}
        rows = np.array(sorted(set(best.values())), np.intp)
        chosen = batch.take(rows).table
        self.best = {
            title: (int(ranks[title][1][row]), Batch(chosen.slice(rows.searchsorted(row), 1)))
            for title, row in best.items()
        }

    def add(self, other: "NotableGames") -> None:
        for title, found in other.best.items():
            if title not in self.best or found[0] > self.best[title][0]:
                self.best[title] = found

    def rename(self, names: Mapping[str, str]) -> None:
        self.best = {title: (rank, game.with_players_renamed(names)) for title, (rank, game) in self.best.items()}


@dataclass
class ReportData(FieldAccumulator):
    """Its properties are for when all games have been added."""

    scores: MoveScores
    tempo: GameFlow
    evidence: AdviceEvidence
    review: ThrownWins
    habits: PlayerAccuracy
    sample: PageSample
    rounds: Rounds
    repeats: RepeatedGames
    notable_games: NotableGames

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int = 1) -> "ReportData":
        return cls(
            MoveScores.from_batch(batch, rules, depth),
            GameFlow.from_batch(batch, rules),
            AdviceEvidence.from_batch(batch, rules),
            ThrownWins.from_batch(batch, rules),
            PlayerAccuracy.from_batch(batch, rules),
            PageSample(batch),
            Rounds(batch),
            RepeatedGames(batch),
            NotableGames(batch),
        )

    @property
    def summary(self) -> Summary:
        return self.scores.summary

    @cached_property
    def first_player(self) -> ScoreEstimates:
        return ScoreEstimates.from_table(self.scores.score_table("first-player"))

    @cached_property
    def first_moves(self) -> ScoreEstimates:
        """With mirror images folded."""
        return ScoreEstimates.from_table(self.scores.folded_first_moves())

    @cached_property
    def openings(self) -> ScoreEstimates:
        return (
            ScoreEstimates.from_table(self.scores.score_table("openings", _MOST_OPENINGS))
            if self.scores.deeper
            else self.first_moves
        )

    @cached_property
    def rating_fit(self) -> ratings.RatingFit:
        return ratings.fit_ratings(self.evidence.pairings.rated_rows())

    @property
    def supports_ratings(self) -> bool:
        games = self.rating_fit.players.games
        return len(games) > 1 and games.median() >= FEWEST_GAMES

    @cached_property
    def habit_table(self) -> pd.DataFrame:
        return self.habits.table()

    @cached_property
    def standings(self) -> pd.DataFrame:
        return Tournament(self.evidence.pairings, self.rounds).standings()
