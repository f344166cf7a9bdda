"""One run over some files: its notes, its progress bar, what it left out, and its exit code."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from uttt_notation import compiled
from uttt_notation.api.collection import Collection, parts_of_files
from uttt_notation.bulk.part import Part
from uttt_notation.errors import ReadError
from uttt_notation.filters import EVERY_GAME
from uttt_notation.formats.reader import NoGames, game_files, read_source
from uttt_notation.formats.source import open_source
from uttt_notation.options import Notes
from uttt_notation.record import Record
from uttt_notation.render.words import counted

from .console import complain, note, say
from .groups import Choosing, Reading

if TYPE_CHECKING:
    from rich.progress import Progress

SHOWN_PROBLEMS = 5


class Bar:
    """A progress bar that appears only on a terminal, and only once the work has taken a moment."""

    def __init__(self, total: int | None) -> None:
        self.total, self.done, self.started = total, 0, time.monotonic()
        self.progress: Progress | None = None
        self.hidden = False  # while results stream to the same terminal

    def advance(self, amount: int, text: str) -> None:
        self.done += amount
        if not (self.progress or self.hidden) and sys.stderr.isatty() and time.monotonic() - self.started > 0.5:
            from rich.console import Console
            from rich.progress import Progress

            self.progress = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self.progress.add_task(text, total=self.total, completed=self.done)
            self.progress.start()
        if self.progress:
            self.progress.update(self.progress.task_ids[0], completed=self.done, description=text)

    def clear(self) -> None:
        """Make way for other output. The bar comes back when that has paused."""
        if self.progress:
            self.progress.stop()
        self.progress, self.started = None, time.monotonic()


class Session:
    """With `quiet`, the command reports invalid games itself."""

    def __init__(
        self,
        names: list[str],
        reading: Reading,
        choosing: Choosing | None,
        scheduler: str | None,
        quiet: bool,
        strict: bool,
    ) -> None:
        self.options, self.quiet = replace(reading.options(), strict=strict), quiet
        compiled.keep_memory()
        self.bar = Bar(None)
        self.notes = Notes(self._tell)
        self.files = game_files(names, self.notes)
        paths = [name for name, _ in self.files]
        self.bar.total = None if "-" in paths else sum(Path(path).stat().st_size for path in paths) or None
        wanted = choosing.filter() if choosing else EVERY_GAME
        self.collection = Collection(
            parts_of_files(self.files, self.options, scheduler), self._listen, wanted, names, paths
        )
        self.games = self.invalid = self.failed_files = 0

    def _tell(self, message: str) -> None:
        self.bar.clear()
        note(message)

    def _tell_about(self, file: str, message: str) -> None:
        self._note(file, message, message)

    def _note(self, file: str, key: str, message: str) -> None:
        """With many files, each kind of remark is made once."""
        self.notes.add(key if len(self.files) > 10 and key != "no games" else f"{file} {key}", f"{file}: {message}")

    def _listen(self, part: Part[Any]) -> None:
        for key, message in part.notes.items():
            self._note(part.file, key, message)
        for problem in part.problems[: 0 if self.quiet else max(SHOWN_PROBLEMS - self.invalid, 0)]:
            self.bar.clear()
            say(problem.headline(), error=True)
        self.games += part.count
        self.invalid += len(part.problems)
        if part.error:
            self._fail(part.error)
        self.bar.advance(part.size, counted(self.games, "game"))
        if not part.count and (len(self.files) == 1 or part.file == self.files[-1][0]):
            self.bar.clear()

    def _fail(self, error: ReadError) -> None:
        self.bar.clear()
        self.failed_files += 1
        complain(str(error))

    def every_record(self) -> Iterator[Record]:
        """Valid and invalid games alike, as written, by the plain path."""
        for name, in_folder in self.files:
            notes = Notes(partial(self._tell_about, name))
            try:
                with open_source(name, self.options, notes) as source:
                    read = 0
                    for record in read_source(source):
                        self.games, self.invalid = self.games + 1, self.invalid + bool(record.fault)
                        self.bar.advance(source.progress() - read, counted(self.games, "game"))
                        read = source.progress()
                        yield record
            except ReadError as error:
                if in_folder and isinstance(error, NoGames):
                    self._tell(str(error))
                else:
                    self._fail(error)

    def exit_code(self) -> int:
        left_out, cut_short = self.collection.left_out.total(), self.collection.cut_short
        if left_out and not self.quiet:
            note(f"left out {counted(left_out, 'invalid game')} of {self.games:,}; `uttt validate` explains each")
        if cut_short and not self.quiet:
            note(f"kept {counted(cut_short, 'game')} only up to an illegal move")
        if not self.games and not self.failed_files:
            complain("no games were found")
        return 2 if self.failed_files or not self.games else 1 if self.invalid else 0


@contextmanager
def session(
    names: list[str],
    reading: Reading,
    choosing: Choosing | None = None,
    scheduler: str | None = None,
    *,
    quiet: bool = False,
    strict: bool = False,
) -> Iterator[Session]:
    """Leaves the command with the exit code that the games call for."""
    run = Session(names, reading, choosing, scheduler, quiet, strict)
    try:
        yield run
    finally:
        run.bar.clear()
    raise typer.Exit(run.exit_code())
