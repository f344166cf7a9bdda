"""A progress bar that appears only on a terminal, and only once the work has taken a moment."""

import sys
import time
from typing import TYPE_CHECKING

from uttt_notation.basics.text import printable_text

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_SHOWING = 0.5


class ProgressBar:
    """A bar on standard error. `total` is None if the amount of work is not known.

    Set `hidden` while results are streaming to the same terminal, since the two would overwrite each other.
    """

    def __init__(self, total: int | None, hidden: bool = False) -> None:
        self.total = total
        self.hidden = hidden
        self.done = 0
        self._quiet_since = time.monotonic()
        self._display: Progress | None = None

    def advance(self, amount: int, description: str) -> None:
        self.done += amount
        is_due = time.monotonic() - self._quiet_since > _SECONDS_BEFORE_SHOWING and sys.stderr.isatty()
        if is_due and not self._display and not self.hidden:
            self._show()
        if self._display:
            from rich.markup import escape

            [task] = self._display.task_ids
            self._display.update(task, completed=self.done, description=escape(printable_text(description)))

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        self._display = Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        self._display.add_task("", total=self.total, completed=self.done)
        self._display.start()

    def clear(self) -> None:
        """Remove the bar so that something else can be printed. It comes back when the printing has paused."""
        if self._display:
            self._display.stop()
        self._display = None
        self._quiet_since = time.monotonic()
