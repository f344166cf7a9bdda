"""Runs a whole match between bots: it plays the planned games, keeps the score, and saves each game as it ends."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import printable_text
from ..basics.threads import thread_count
from ..records.batch import Batch, concatenate_batches
from ..records.game_tree import GameTree
from ..referee.trees_to_batch import trees_to_batch
from ..stats.sprt import Sprt
from .concurrent_games import play_games
from .match_file import MatchFile
from .score import MatchScore
from .settings import MatchSettings, PlayerSpec, plan_match
from .single_game import PlayedGame

# A batch of one game takes far more memory than a row of a larger batch, so this many are joined at a time.
_BATCHES_TO_JOIN = 200


class MatchRunner:
    """One match. Raises UtttError if these players cannot play with these settings."""

    def __init__(self, named_specs: list[tuple[str, PlayerSpec]], settings: MatchSettings, notes: Notes) -> None:
        self._notes = notes
        self.plan = plan_match(named_specs, settings, notes)
        sprt = None if settings.sprt is None else Sprt.from_options(settings.sprt, settings.sprt_model)
        if sprt and len(named_specs) != 2:
            raise UtttError("an SPRT needs exactly two players")
        if len(named_specs) < 2:
            raise UtttError("a match needs two players or more")
        self.score = MatchScore([name for name, _ in named_specs], sprt)
        self._concurrency = _choose_concurrency(settings.concurrency, notes)
        self._joined_batches: list[Batch] = []
        self._recent_games: list[Batch] = []

    def play(self, match_file: MatchFile | None, resume: bool = False) -> Generator[Batch, None, None]:
        """Play the match, and yield each new game as a batch. Closing the generator stops the bots.

        With a `match_file`, each game is saved and yielded as soon as it ends. Without one, the games are yielded in
        the order of their numbers. With `resume`, the games that the file already has are not played again.
        """
        if resume and not match_file:
            raise UtttError("a match is resumed from its output file, so name one")
        earlier_games = match_file.read_earlier_games(self.plan, resume) if match_file else concatenate_batches([])
        self._joined_batches.append(earlier_games)
        for tags, result in zip(earlier_games.tag_table().as_dicts(), earlier_games["result"].tolist(), strict=True):
            self.score.add(tags, result)
        finished_rounds = set(_round_numbers(earlier_games))

        with ExitStack() as stack:
            stream = stack.enter_context(match_file.open_for_appending(earlier_games)) if match_file else None
            played = stack.enter_context(closing(play_games(self.plan, finished_rounds, self._concurrency, self.score)))
            trees = self._note_failures(played)
            if not match_file:
                trees = _in_number_order(trees)
            for tree in trees:
                batch = trees_to_batch([tree])
                if match_file and stream:
                    match_file.append(batch, stream)
                self._remember(batch)
                yield batch
        if match_file:
            match_file.finish(self.games())

    def games(self) -> Batch:
        """Return all games so far, including those from before a resumption, in the order of their numbers."""
        games = concatenate_batches([*self._joined_batches, *self._recent_games])
        return games.take(np.argsort(_round_numbers(games)))

    def _note_failures(self, games: Iterable[PlayedGame]) -> Iterator[GameTree]:
        """Yield each game's tree, after adding a note if a bot failed in a way that it had not before."""
        for game in games:
            if forfeit := game.forfeit:
                message = f"game {game.tree.number}, {forfeit.kind}: {game.tree.tags['Fault']}"
                if error_lines := forfeit.stderr_tail.splitlines():
                    message += f"; its last line on standard error was: {error_lines[-1]}"
                self._notes.add(f"{game.forfeited_by} {forfeit.kind}", printable_text(message))
            if bot := game.opening_ignored_by:
                message = (
                    f"{bot} ignores the list of legal moves, so it cannot take openings; "
                    "its games continue from the move that it chose"
                )
                self._notes.add(f"{bot} ignores openings", message)
            yield game.tree

    def _remember(self, game: Batch) -> None:
        self._recent_games.append(game)
        if len(self._recent_games) == _BATCHES_TO_JOIN:
            self._joined_batches.append(concatenate_batches(self._recent_games))
            self._recent_games = []


def _choose_concurrency(requested: int | None, notes: Notes) -> int:
    """Return how many games to play at once. By default one core is left free for the runner itself."""
    cores = thread_count()
    concurrency = max(cores - 1, 1) if requested is None else requested
    if concurrency < 1:
        raise UtttError("at least one game must be played at a time")
    if concurrency > cores:
        notes.add("cores", f"with more games at once than the {cores} cores, bots may lose on time")
    return concurrency


def _round_numbers(games: Batch) -> list[int]:
    """Return each game's number in the match, which is kept in its Round tag."""
    rounds, _ = games.tag_values("Round")
    return list(map(int, rounds.tolist()))


def _in_number_order(trees: Iterable[GameTree]) -> Iterator[GameTree]:
    """Yield games 1, 2, 3 and so on, holding back any game that ends before an earlier one."""
    waiting = {}
    next_number = 1
    for tree in trees:
        waiting[tree.number] = tree
        while next_number in waiting:
            yield waiting.pop(next_number)
            next_number += 1
