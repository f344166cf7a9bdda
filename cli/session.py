"""One run over some files: its notes, its progress bar, what it left out, and its exit code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import typer

from uttt_notation import api

from .console import complain, note, say
from .groups import Choosing, Reading
from .progress import Bar

SHOWN_PROBLEMS = 5
# With more files than this, each kind of remark is made once.
_FEW_FILES = 10


class Session:
    """With `quiet`, the command reports invalid games itself."""

    def __init__(
        self, names: list[str], options: "api.Options", wanted: "api.Filter", scheduler: str | None, quiet: bool
    ) -> None:
        self.quiet = quiet
        self.games = self.invalid = self.failed_files = 0
        self.bar = Bar(None)
        self.notes = api.Notes(self._tell)
        self.collection = api.Collection.of_files(names, options, self._listen, self.notes, wanted, scheduler)
        self.bar.total = self.collection.size_on_disk() if sys.stderr.isatty() else None

    def _tell(self, message: str) -> None:
        self.bar.clear()
        note(message)

    def _listen(self, part: "api.Part[Any]") -> None:
        for file, key, message in part.notes:
            is_once = len(self.collection.files) > _FEW_FILES and key != "no games"
            self.notes.add(key if is_once else f"{file} {key}", f"{file}: {message}")
        to_show = 0 if self.quiet else max(SHOWN_PROBLEMS - self.invalid, 0)
        for problem in part.problems[:to_show]:
            self.bar.clear()
            say(problem.headline(), error=True)
        for error in part.errors:
            self.bar.clear()
            complain(str(error))
        self.games += part.count
        self.invalid += len(part.problems)
        self.failed_files += len(part.errors)
        self.bar.advance(part.disk_size, api.counted(self.games, "game"))

    def has_results(self, found: bool) -> bool:
        """Clear the way for results, and say so if no game is left to give any."""
        self.bar.clear()
        if not found and self.games:
            note("no game is left to count")
        return found

    def exit_code(self) -> int:
        left_out, cut_short = self.collection.left_out.total(), self.collection.cut_short
        if left_out and not self.quiet:
            note(f"left out {api.counted(left_out, 'invalid game')} of {self.games:,}; `uttt validate` explains each")
        if cut_short and not self.quiet:
            note(f"kept {api.counted(cut_short, 'game')} only up to an illegal move")
        if not self.games and not self.failed_files:
            complain("no games were found")
        if self.failed_files or not self.games:
            return 2
        return 1 if self.invalid else 0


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
    options = replace(reading.options(), strict=strict)
    api.keep_memory()
    run = Session(names, options, choosing.filter() if choosing else api.EVERY_GAME, scheduler, quiet)
    try:
        yield run
    finally:
        run.bar.clear()
    raise typer.Exit(run.exit_code())
