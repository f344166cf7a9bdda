"""The steps that each batch of valid games goes through: rename its players, filter its games, compute a result.

These steps run on the thread or Dask worker that validated the batch, so they cannot see any other batch.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Generic

from ..pipeline.cluster import HasGameNumbers
from ..pipeline.validation import BatchFunction, T, detach_batch
from ..records.batch import Batch
from ..stats.game_filter import NO_FILTER, GameFilter
from ..stats.player_names import Aliases, Roster
from ..stats.selection import filter_games


@dataclass
class JobOutput(Generic[T]):
    """What a BatchJob made of one batch. Either `value` or `postponed_games` is set."""

    value: T | None = None
    # Games that cannot be filtered until all names are known. See `BatchJob.finish`.
    postponed_games: Batch | None = None
    # The names in the batch, if the job counts them.
    roster: Roster = field(default_factory=Roster)
    # The names that an alias replaced.
    aliased_names: list[str] = field(default_factory=list)
    # Two players who played each other, and whom the aliases turn into one player.
    merged_opponents: tuple[str, str] | None = None

    def with_game_offset(self, offset: int) -> "JobOutput[T]":
        """Return a copy with `offset` added to the number of each game in it."""
        if self.postponed_games is not None:
            return replace(self, postponed_games=self.postponed_games.with_game_offset(offset))
        if isinstance(self.value, HasGameNumbers):
            return replace(self, value=self.value.with_game_offset(offset))
        return self


@dataclass(frozen=True)
class BatchJob(Generic[T]):
    """Applies `function` to the games of a batch that pass `game_filter`, after renaming players by `aliases`.

    With `counts_names`, the job also counts the players' names. A filter that names a player needs that.
    """

    function: "BatchFunction[T]"
    aliases: Aliases | None = None
    game_filter: GameFilter = NO_FILTER
    counts_names: bool = False

    def __call__(self, batch: Batch) -> JobOutput[T]:
        output: JobOutput[T] = JobOutput()
        if self.aliases and (renames := self.aliases.renames_for(Roster.from_batch(batch))):
            renamed = batch.with_players_renamed(renames)
            output.aliased_names = list(renames)
            output.merged_opponents = _find_merged_opponents(batch, renamed)
            batch = renamed
        if self.counts_names:
            output.roster = Roster.from_batch(batch)
        if self.game_filter.has_per_game_conditions:
            batch = filter_games(batch, self.game_filter, output.roster)
        if output.roster.has_other_spelling(self.game_filter.player_names):
            output.postponed_games = detach_batch(batch)
        else:
            output.value = self.function(batch)
        return output

    def finish(self, outputs: Iterable[JobOutput[T]], roster: Roster) -> Iterator[T]:
        """Yield the value for each batch in order, and add every batch's names to `roster`.

        A filter for the player "Ada" also takes the games of "ada", unless those two play each other somewhere in the
        collection. So a batch with such a spelling is postponed until all names are known, and so is every later one.
        """
        remaining = iter(outputs)
        for output in remaining:
            if output.postponed_games is not None:
                yield from self._finish_after_reading_all(chain([output], remaining), roster)
                return
            roster.add(output.roster)
            if output.value is not None:
                yield output.value

    def _finish_after_reading_all(self, outputs: Iterable[JobOutput[T]], roster: Roster) -> Iterator[T]:
        """Keep the outputs in a temporary file, so that memory does not grow with them, and then finish them."""
        with tempfile.TemporaryFile() as spool:
            for output in outputs:
                roster.add(output.roster)
                pickle.dump((output.value, output.postponed_games), spool)
            size = spool.tell()
            spool.seek(0)
            while spool.tell() < size:
                value, postponed_games = pickle.load(spool)
                if postponed_games is not None:
                    # The first filtering kept every spelling. Now those that turned out to be other players go.
                    value = self.function(filter_games(postponed_games, self.game_filter, roster))
                yield value


def _find_merged_opponents(batch: Batch, renamed: Batch) -> tuple[str, str] | None:
    """Return the original names from the first game whose two players have the same name only after renaming."""
    before = batch.players
    after = renamed.players
    [rows] = ((before.starters != before.opponents) & (after.starters == after.opponents)).nonzero()
    if not len(rows):
        return None
    return before.names[before.starters[rows[0]]], before.names[before.opponents[rows[0]]]
