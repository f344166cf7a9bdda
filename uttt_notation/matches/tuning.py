"""Runs a tuning: a match whose players' values follow from its results so far. tuning_plan.py describes its games.

The saved games are the whole state of a tuning, because SPSA takes the same steps again when it is given their results.
"""

import re
from collections.abc import Container, Generator, Mapping
from contextlib import closing

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import format_count
from ..game.state import SIDES, O, X
from ..records.batch import LOSS, OUTCOME, WIN, Batch
from ..records.game_tree import GameTree
from ..stats.repeated_games import game_keys
from .runner import MatchRunner
from .schedule import ScheduledGame
from .settings import MatchSettings
from .spsa import Spsa, Values
from .tuning_plan import MINUS, PLUS, START, TUNED, TuningPlan, format_values, start_values

# A tuning stops if it begins with this many forfeits in a row.
_MAX_FIRST_FORFEITS = 20
_VALUES_TAG = "Parameters"  # follows an X or an O
_RECORDED_VALUE = re.compile(r"=(-?[0-9]+(?:\.[0-9]+)?)(?:, |$)")


class TuningRunner(MatchRunner):
    """One tuning. `spsa` has its values."""

    plan: TuningPlan

    def __init__(self, plan: TuningPlan, settings: MatchSettings, notes: Notes) -> None:
        super().__init__(plan, settings, notes)
        self.spsa = Spsa(plan.parameters, plan.tuning_pairs, plan.seed)
        # Both games of a pair have the same values. These are those of each unfinished pair, by the players' names.
        self._values_by_pair: dict[int, dict[str, Values]] = {}
        self._first_results: dict[int, int] = {}  # of the pairs in which only one game has ended

    def describe_progress(self) -> str:
        if self._is_tuned:
            return "tuned against start: +{} ={} -{}".format(*self.score.tally(TUNED))
        return format_values(self.spsa.best_values())

    def confirmation_games(self) -> Batch:
        """Return the games of tuned against start. A pair that repeats an earlier pair is no evidence, and is left out.

        Call this once the tuning is complete.
        """
        games = self.games()
        games = games.take(np.arange(2 * self.plan.tuning_pairs, len(games)))
        _, first_pairs = np.unique(game_keys(games).reshape(-1, 2), axis=0, return_index=True)
        is_new = np.isin(np.arange(len(games)) // 2, first_pairs)
        if repeats := int((~is_new).sum()):
            message = (
                f"{repeats:,} of the {len(games):,} games of tuned against start repeat an earlier pair, "
                "and are not counted; the bot needs more openings, or some randomness of its own"
            )
            self._notes.add("repeated pairs", message)
        return games.take(is_new)

    def note_forfeits(self) -> None:
        """Add a note if any games were forfeited, because those may have misled the tuning."""
        losses = [self.score.losses(name) for name in self.score.names]
        if forfeits := sum(sum(by_kind.values()) - by_kind["on the board"] for by_kind in losses):
            message = f"{format_count(forfeits, 'game')} ended in a forfeit, which the tuning counted as a loss"
            self._notes.add("forfeits", message)

    @property
    def _is_tuned(self) -> bool:
        return self.spsa.steps_done == self.spsa.steps

    def _play_games(self, finished_rounds: Container[int]) -> Generator[GameTree, None, None]:
        """Play as a match does, but save nothing and raise UtttError if the first games are all forfeited."""
        held_games: list[GameTree] = []
        has_worked = self.score.games > 0
        with closing(super()._play_games(finished_rounds)) as games:
            for game in games:
                held_games.append(game)
                has_worked |= "Termination" not in game.tags
                if has_worked:
                    yield from held_games
                    held_games = []
                elif len(held_games) == min(_MAX_FIRST_FORFEITS, self.plan.total_games):
                    values = " against ".join(game.tags[side + _VALUES_TAG] for side in SIDES)
                    raise UtttError(
                        f"the first {len(held_games)} games were all forfeited, so nothing can be tuned; "
                        f"in the last, with {values}, {game.tags['Fault']}"
                    )

    def _prepare_game(self, game: ScheduledGame) -> ScheduledGame | None:
        """Give the players their values. The confirmation cannot start until every game before it has ended."""
        if game.pair <= self.spsa.steps:
            plus, minus = self.spsa.perturbed_values(game.pair)
            values = self._values_by_pair.setdefault(game.pair, {PLUS: plus, MINUS: minus})
        elif self._is_tuned:
            values = {TUNED: self.spsa.best_values(), START: start_values(self.plan.parameters)}
        else:
            return None
        x_player, o_player = (self.plan.with_values(player, values[player.name]) for player in game.players)
        tags = {SIDES[side] + _VALUES_TAG: format_values(values[game.players[side].name]) for side in (X, O)}
        return game._replace(players=(x_player, o_player), extra_tags={**game.extra_tags, **tags})

    def _count_game(self, tags: Mapping[str, str], result: int) -> None:
        super()._count_game(tags, result)
        pair = int(tags["GamePair"])
        if pair > self.spsa.steps:
            return
        outcome = OUTCOME[X if tags["X"] == PLUS else O, result]
        wins_less_losses = int(outcome == WIN) - int(outcome == LOSS)
        if pair in self._first_results:
            self.spsa.add_result(pair, self._first_results.pop(pair) + wins_less_losses)
            del self._values_by_pair[pair]
        else:
            self._first_results[pair] = wins_less_losses
            self._values_by_pair[pair] = {tags[side]: self._recorded_values(tags, side) for side in SIDES}

    def _name_for_notes(self, player_name: str) -> str:
        return "the bot"

    def _recorded_values(self, tags: Mapping[str, str], side: str) -> Values:
        """Return the values that one side had in a game, which an earlier run may have played."""
        words = _RECORDED_VALUE.findall(tags.get(side + _VALUES_TAG, ""))
        if len(words) != len(self.plan.parameters):
            raise UtttError(f"the tag {side}{_VALUES_TAG} of round {tags['Round']} is damaged")
        numbers = [float(word) if "." in word else int(word) for word in words]
        return {parameter.name: number for parameter, number in zip(self.plan.parameters, numbers, strict=True)}
