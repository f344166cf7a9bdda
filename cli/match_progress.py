"""Plays a match or a tuning for a command: it shows the progress, writes the games, and handles Ctrl-C."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from uttt_notation.basics.notes import Notes
from uttt_notation.matches.match_file import MatchFile
from uttt_notation.matches.runner import MatchRunner
from uttt_notation.pipeline.writer import GameWriter
from uttt_notation.records.batch import Batch

from .console import print_note
from .output import is_file, print_write_summary, write_games
from .progress import ProgressBar


def notes_above(bar: ProgressBar) -> Notes:
    """Return notes that are printed as they come, without running into the bar."""

    def print_note_above_bar(message: str) -> None:
        bar.clear()
        print_note(message)

    return Notes(print_note_above_bar)


def play_with_progress(
    runner: MatchRunner,
    writer: GameWriter | None,
    output: str | None,
    resume: bool,
    bar: ProgressBar,
    noun: str,
    after_game: Callable[[], None] = lambda: None,
) -> bool:
    """Play the games, and write them unless `writer` is None. Returns False if the user stopped them with Ctrl-C."""
    match_file = MatchFile(output, writer) if writer and output and _is_regular_file_name(output) else None
    try:
        with closing(runner.play(match_file, resume)) as games:
            games_with_progress = _show_progress(games, runner, bar, after_game)
            if writer and not match_file:
                write_games(games_with_progress, writer, output)
            else:
                for _ in games_with_progress:
                    pass
    except KeyboardInterrupt:
        bar.clear()
        message = f"the {noun} was interrupted"
        if match_file and match_file.path.exists():
            message += f"; its games are in {match_file.path}, and --resume continues it"
        print_note(message)
        return False
    finally:
        bar.clear()
    if writer:
        print_write_summary(writer, output)
    return True


def _is_regular_file_name(output: str) -> bool:
    """Return False for standard output, a pipe or a device, none of which can be read back to resume a match."""
    path = Path(output)
    return is_file(output) and (path.is_file() or not path.exists())


def _show_progress(
    games: Iterable[Batch], runner: MatchRunner, bar: ProgressBar, after_game: Callable[[], None]
) -> Iterator[Batch]:
    for game in games:
        bar.advance(runner.score.games - bar.done, runner.describe_progress())
        after_game()
        yield game
        sys.stdout.flush()
