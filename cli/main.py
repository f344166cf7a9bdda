"""The entry point of the `uttt` command: it lists the subcommands, and imports the one that the user asked for."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand
from typer.main import get_command

from uttt_notation import __version__

from .errors import with_error_handling
from .help import PlainHelpCommand, PlainHelpGroup
from .options import with_flag_groups_expanded
from .streams import prepare_streams

# What `uttt --help` lists: each section's heading, and a summary of each command in it.
COMMANDS = {
    "Check and convert": {
        "validate": "Check every game against the rules, and explain each error.",
        "repair": "Suggest corrections for games that were written down wrongly.",
        "convert": "Write games in another format or notation.",
        "select": "Pick out games by player, result, date, opening or position.",
        "formats": "List the file formats, notations and rule variants.",
    },
    "Look at a game": {
        "board": "Make a web page for recording, reviewing and exploring games.",
        "replay": "Show a game on the terminal, or save it as a picture.",
        "position": "Draw a position, or convert it to another notation.",
        "analyse": "Review games: mark each error and say why it is one.",
        "coach": "Show players their weaknesses, with exercises from their own errors.",
        "evaluate": "Show the value of every legal move in a position.",
        "solve": "Prove who wins a position with best play.",
    },
    "Study a collection": {
        "stats": "Summarise results, lengths and openings.",
        "explore": "Show the moves played from a position, and how they scored.",
        "ratings": "Compute Elo ratings.",
        "compare": "Test whether one player is stronger than another.",
        "report": "Write a web page with statistics, charts and games.",
    },
    "Run a tournament": {
        "pair": "Make the next round, with its list of boards and its score sheets.",
        "standings": "Print a tournament table with points and tie-breaks, or a poster.",
    },
    "Work on a bot": {
        "match": "Play bots against each other.",
        "test": "Ask bots for their moves in set positions, and show what a change fixed or broke.",
        "tune": "Find the best values for a bot's constants by playing games.",
        "engine": "Run our engine as a bot.",
        "suite": "Make balanced openings for matches.",
        "book": "Make an opening book from games.",
        "training": "Export games as arrays for training a network.",
    },
    "Make games": {
        "generate": "Play games between built-in players.",
        "sheet": "Make a score sheet to print, or a workbook to type games into.",
    },
}
COMMAND_NAMES = [name for section in COMMANDS.values() for name in section]


def load_command(name: str) -> Any:
    """Import one of COMMAND_NAMES from the package `commands`, and return it as Typer's command object."""
    function = getattr(import_module(f".commands.{name}", __package__), name)
    app = typer.Typer(add_completion=False)
    app.command(name, cls=PlainHelpCommand)(with_error_handling(with_flag_groups_expanded(function)))
    return get_command(app)


class _LazyGroup(PlainHelpGroup):
    """The top-level command. It knows each subcommand by its summary, and imports one only when that is about to run.

    Importing them all would load pandas and matplotlib, which takes longer than most commands need to run.
    """

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        for heading, section in COMMANDS.items():
            for name, summary in section.items():
                self.add_command(TyperCommand(name, short_help=summary, rich_help_panel=heading))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMAND_NAMES:
            self.add_command(load_command(args[0]))
        return super().resolve_command(ctx, args)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"uttt-notation {__version__}")
        raise typer.Exit


def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Read, referee, convert and study Ultimate Tic-Tac-Toe games, in any format and under any rule variant.

    \b
    uttt validate games.txt
    uttt report games.upgn -o report.html

    The exit code is 0 if all went well, 1 if some game was invalid, and 2 if the command could not run.
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=_LazyGroup,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top_level)
    return app


def _exit_by_exception_on_signals() -> None:
    """Make a request to stop raise SystemExit, so that a half-written file is removed on the way out."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
        number = getattr(signal, name, None)
        # A signal that is ignored stays so, as SIGHUP is under nohup.
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))


def run() -> None:
    """Run the command that the process's arguments name, and exit."""
    # Imports and readers create many objects without cycles. Each garbage collection would walk through them all, so
    # collect rarely, and skip the collection at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    prepare_streams()
    _exit_by_exception_on_signals()
    # Our matrices are small, and a thread pool for them would cost time and memory at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # On Windows, Typer would expand every argument as a file pattern, including --player "bot*".
    build_app()(prog_name="uttt", windows_expand_args=False)
