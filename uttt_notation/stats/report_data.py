"""Gathers everything that the HTML report shows about one rule set, in a single pass over the games."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import DRAW
from ..kernel.library import Array
from ..records.batch import Batch
from . import ratings
from .accumulators import NOT_ADDED, FieldAccumulator
from .advice import AdviceEvidence
from .bot_diagnosis import BotDiagnosis
from .game_flow import GameFlow
from .head_to_head import HeadToHead
from .move_scores import MIN_GAMES_TO_SHOW, MoveScores, ScoreEstimates
from .page_sample import PageSample
from .player_accuracy import PlayerAccuracy
from .repeated_games import RepeatedGames
from .sprt import DEFAULT_BOUNDS, MODELS, Sprt
from .standings import Rounds, Tournament
from .summary import Summary
from .theory_tables import EarlyMoves
from .thrown_wins import ThrownWins

# With fewer games than this, a report shows every game and very few statistics.
MIN_GAMES_FOR_STATISTICS = 100
_MAX_OPENINGS = 1000


class NotableGames:
    """Accumulates the game that best deserves each of a few titles, such as "Quickest win".

    `best` maps a title to the game's merit (higher is better) and a batch of that game. The earlier game wins a tie.
    """

    def __init__(self, batch: Batch) -> None:
        is_complete = batch.is_finished & batch.starts_empty
        annotations = batch.annotation_counts
        # Each title has a mask of the games that are eligible for it, and the merit of every game.
        criteria: dict[str, tuple[Array, Array]] = {
            "Most annotated": (annotations > 0, annotations),
            "Quickest win": (is_complete & (batch["result"] != DRAW), -batch.plies),
            "Longest game": (batch.plies > 0, batch.plies),
            "Quickest draw": (is_complete & (batch["result"] == DRAW), -batch.plies),
        }
        winners = {}
        for title, (is_eligible, merits) in criteria.items():
            if is_eligible.any():
                row = np.flatnonzero(is_eligible)[merits[is_eligible].argmax()]
                winners[title] = int(merits[row]), row
        # The winners are copied out together, because a slice of the whole batch would keep all of it in memory.
        rows = np.array(sorted({row for _, row in winners.values()}), np.intp)
        table = batch.take(rows).table
        self.best = {
            title: (merit, Batch(table.slice(rows.searchsorted(row), 1))) for title, (merit, row) in winners.items()
        }

    def add(self, other: "NotableGames") -> None:
        for title, (merit, game) in other.best.items():
            if title not in self.best or merit > self.best[title][0]:
                self.best[title] = merit, game

    def rename(self, names: Mapping[str, str]) -> None:
        self.best = {title: (merit, game.with_players_renamed(names)) for title, (merit, game) in self.best.items()}


@dataclass
class ReportData(FieldAccumulator):
    """All the accumulators of a report. The properties are cached, so read them only after all games are added."""

    rules: Rules = field(metadata=NOT_ADDED)
    scores: MoveScores
    early_moves: EarlyMoves  # these are compared with the opening theory
    game_flow: GameFlow
    # This is for testing common tips. It also has each pairing's results, from which ratings and standings follow.
    advice_evidence: AdviceEvidence
    thrown_wins: ThrownWins  # proved wins that a player let go
    accuracy: PlayerAccuracy
    bots: BotDiagnosis
    sample: PageSample  # the games to embed in the page
    rounds: Rounds
    repeats: RepeatedGames
    notable_games: NotableGames

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int = 1) -> "ReportData":
        return cls(
            rules,
            MoveScores.from_batch(batch, rules, depth),
            EarlyMoves.from_batch(batch, rules),
            GameFlow.from_batch(batch, rules),
            AdviceEvidence.from_batch(batch, rules),
            ThrownWins.from_batch(batch, rules),
            PlayerAccuracy.from_batch(batch, rules),
            BotDiagnosis.from_batch(batch, rules),
            PageSample(batch),
            Rounds(batch),
            RepeatedGames(batch),
            NotableGames(batch),
        )

    @property
    def summary(self) -> Summary:
        return self.scores.summary

    @property
    def first_player(self) -> ScoreEstimates:
        return self.advice_evidence.starter_score

    @cached_property
    def first_moves(self) -> ScoreEstimates:
        """The scores of the first moves, with mirror images merged."""
        return ScoreEstimates.from_table(self.scores.canonical_first_moves())

    @cached_property
    def openings(self) -> ScoreEstimates:
        """The scores of the commonest openings. At depth 1, these are the first moves."""
        if not self.scores.opening_counts:
            return self.first_moves
        return ScoreEstimates.from_table(self.scores.score_table("openings", _MAX_OPENINGS))

    @cached_property
    def rating_fit(self) -> ratings.RatingFit:
        return ratings.fit_ratings(self.advice_evidence.pairings.rated_rows())

    @property
    def supports_ratings(self) -> bool:
        """Whether there are at least two players, and the typical one has enough games for a rating to be shown."""
        games = self.rating_fit.players.games
        return len(games) > 1 and games.median() >= MIN_GAMES_TO_SHOW

    @cached_property
    def leader_superiority(self) -> "pd.Series[float]":
        """For each row of the ratings, the probability that the first player is stronger than that one.

        With only two players, this is the figure that `compare` gives, which allows for paired openings.
        """
        superiority = pd.Series(self.rating_fit.leader_superiority)
        if len(superiority) == 2 and (comparison := self.compare_with_leader(1)):
            superiority[1] = comparison["los"]
        return superiority

    def compare_with_leader(self, row: int) -> dict[str, Any] | None:
        """Return what `compare` gives for the first player of the ratings against the one in this row.

        Returns None if the two never met, or if the report has kept only a sample of the games.
        """
        games = self.sample.games()
        if len(games) < self.sample.total_count:
            return None
        names = self.rating_fit.players.player
        players = names.iloc[0], names.iloc[row]
        head_to_head = HeadToHead.from_batch(games, self.rules, players)
        return head_to_head.compare(players, Sprt(*DEFAULT_BOUNDS, MODELS[0]))

    @cached_property
    def accuracy_table(self) -> pd.DataFrame:
        """The table `accuracy`, which has one row per player of the reviewed games."""
        return self.accuracy.table()

    @cached_property
    def claims_table(self) -> pd.DataFrame:
        """The table `claims`, which has one row for each player who reports scores."""
        return self.bots.claims.table()

    @cached_property
    def standings(self) -> pd.DataFrame:
        """The standings by the games that were played. A report replaces them with those that also count byes."""
        return Tournament(self.advice_evidence.pairings, self.rounds).standings()
