"""Runs a whole match between bots: it plays the planned games, keeps the score, and saves each game as it ends."""

from collections.abc import Container, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import join_names, printable_text
from ..records.batch import Batch, concatenate_batches
from ..records.game_tree import GameTree
from ..referee.trees_to_batch import trees_to_batch
from ..stats.sprt import Sprt
from .codingame import FOLLOW_THE_LIST_ADVICE
from .concurrent_games import GameTask, run_games
from .match_file import MatchFile, read_complete_games
from .resuming import prepare_to_resume
from .schedule import MatchPlan, ScheduledGame
from .score import MatchScore
from .settings import MatchSettings, choose_concurrency
from .single_game import PlayedGame, play_game

# A batch of one game takes far more memory than a row of a larger batch, so this many are joined at a time.
_BATCHES_TO_JOIN = 200


class MatchRunner:
    """One match. Raises UtttError if the plan cannot be played with these settings."""

    def __init__(self, plan: MatchPlan, settings: MatchSettings, notes: Notes) -> None:
        self.plan = plan
        self._notes = notes
        sprt = None if settings.sprt is None else Sprt.from_options(settings.sprt, settings.sprt_model)
        if sprt and len(plan.players) != 2:
            raise UtttError("an SPRT needs exactly two players")
        if len(plan.players) < 2:
            raise UtttError("a match needs two players or more")
        self.score = MatchScore([player.name for player in plan.players], sprt)
        self._concurrency = choose_concurrency(settings.play.concurrency, notes)
        self._joined_batches: list[Batch] = []
        self._recent_games: list[Batch] = []

    def play(self, match_file: MatchFile | None, resume: bool = False) -> Generator[Batch, None, None]:
        """Play the match, and yield each new game as a batch. Closing the generator stops the bots.

        With a `match_file`, each game is saved and yielded as soon as it ends. Without one, the games are yielded in
        the order of their numbers. With `resume`, the games that the file already has are not played again.
        """
        earlier_games = self._resume(match_file) if resume else concatenate_batches([])
        if match_file and not resume:
            match_file.check_has_no_games()
        finished_rounds = set(_round_numbers(earlier_games))

        with ExitStack() as stack:
            stream = stack.enter_context(match_file.open_for_appending(earlier_games)) if match_file else None
            trees: Iterable[GameTree] = stack.enter_context(closing(self._play_games(finished_rounds)))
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

    def describe_progress(self) -> str:
        """Return a few words for the progress bar."""
        return str(self.score)

    def _resume(self, match_file: MatchFile | None) -> Batch:
        """Read, check and count the games that an earlier run has saved, and return them."""
        if not match_file:
            raise UtttError("a match is resumed from its output file, so name one")
        path = match_file.find_saved_games()
        if path is None:
            return concatenate_batches([])
        games = read_complete_games(path)
        prepare_to_resume(self.plan, games, path, self._notes)
        self._joined_batches.append(games)
        for tags, result in zip(games.tag_table().as_dicts(), games["result"].tolist(), strict=True):
            self._count_game(tags, result)
        return games

    def _play_games(self, finished_rounds: Container[int]) -> Generator[GameTree, None, None]:
        """Play and count the games that are not already finished, and yield them in the order in which they end."""
        pending = (game for game in self.plan.scheduled_games() if game.number not in finished_rounds)
        next_game = next(pending, None)

        def next_task() -> GameTask[PlayedGame] | None:
            nonlocal next_game
            game = self._prepare_game(next_game) if next_game else None
            if game is None:
                return None
            next_game = next(pending, None)
            return partial(play_game, self.plan, game, self.plan.opening_for_cycle(game.cycle))

        with closing(run_games(next_task, self._concurrency)) as played_games:
            for played in played_games:
                self._record_files(played)
                self._note_failures(played)
                self._count_game(played.tree.tags, played.tree.result)
                yield played.tree

    def _prepare_game(self, game: ScheduledGame) -> ScheduledGame | None:
        """Return the next game as it is to be played, or None if it must not start now.

        Once the SPRT is decided, no new pair of games starts. The games that are under way are played out, and if they
        undo the decision the match goes on.
        """
        return game if game.is_second_of_pair or not self.score.is_decided else None

    def _count_game(self, tags: Mapping[str, str], result: int) -> None:
        self.score.add(tags, result)

    def _record_files(self, game: PlayedGame) -> None:
        """Give a game the hashes of its bots' files. Raises UtttError if a bot's code has changed during the match."""
        for side, player in enumerate(game.players):
            if not player.files:
                continue
            changes = player.files.find_changes()
            if changes.code:
                bot = self._name_for_notes(player.name)
                raise UtttError(
                    f"{join_names(changes.code)} changed during the match, which stops here so as not to mix two "
                    f"versions of {bot}; restore the earlier version and use --resume, or start afresh"
                )
            for name in changes.outputs:
                message = f"{name} changed during the match, so it is taken for the bot's output and is not hashed"
                self._notes.add(f"output {name}", message)
            game.tree.tags |= player.files.tags(side)

    def _note_failures(self, game: PlayedGame) -> None:
        """Add a note if a bot failed in a way that it had not before."""
        if forfeit := game.forfeit:
            message = f"game {game.tree.number}, {forfeit.kind}: {game.tree.tags['Fault']}"
            if error_lines := forfeit.stderr_tail.splitlines():
                message += f"; its last line on standard error was: {error_lines[-1]}"
            self._notes.add(f"{self._name_for_notes(game.forfeited_by)} {forfeit.kind}", printable_text(message))
        if game.opening_ignored_by:
            bot = self._name_for_notes(game.opening_ignored_by)
            message = (
                f"{bot} ignores the list of legal moves, so its games continue from the move that it chose, "
                f"and it cannot take openings. {FOLLOW_THE_LIST_ADVICE}"
            )
            self._notes.add(f"{bot} ignores openings", message)

    def _name_for_notes(self, player_name: str) -> str:
        """Return what to call a player's bot. Each kind of note is given once for each such name."""
        return player_name

    def _remember(self, game: Batch) -> None:
        self._recent_games.append(game)
        if len(self._recent_games) == _BATCHES_TO_JOIN:
            self._joined_batches.append(concatenate_batches(self._recent_games))
            self._recent_games = []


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
