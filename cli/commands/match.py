"""`uttt match` plays bots against each other and prints the outcome, or checks that a bot follows its protocol."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.notes import Notes
from uttt_notation.collection.collection import Collection
from uttt_notation.collection.reporters import RaisingReporter
from uttt_notation.game.rules import Rules
from uttt_notation.matches.clocks import DEFAULT_MARGIN
from uttt_notation.matches.match_file import MatchFile
from uttt_notation.matches.protocol_check import check_bot
from uttt_notation.matches.runner import MatchRunner
from uttt_notation.matches.schedule import MatchPlan
from uttt_notation.matches.settings import MatchSettings, OpeningReader, PlayerSpec, plan_match
from uttt_notation.pipeline.writer import GameWriter, choose_format
from uttt_notation.records.batch import Batch
from uttt_notation.referee.read_settings import ReadSettings

from ..console import print_line, print_note
from ..errors import EXIT_INTERRUPTED, EXIT_INVALID_GAME
from ..options import AsJson, SprtModel, To, ToNotation, argument, flag
from ..output import goes_to_terminal, is_file, print_write_summary, write_games
from ..progress import ProgressBar

_CLOCKS = "Clocks"
_PLAYERS_HELP = (
    "The players. PROTOCOL is codingame (the default), riddles or ugi. "
    "In place of a command, name a built-in player: random, engine, engine-N, search or search-N."
)


def match(
    players: Annotated[list[str], argument("NAME=[PROTOCOL:]COMMAND...", _PLAYERS_HELP)],
    games: Annotated[
        int | None,
        flag("--games", "N", "How many games each two players play (default: 100, or until --sprt decides).", min=1),
    ] = None,
    rules: Annotated[
        str | None,
        flag("--rules", "WORDS", "The rule variants. The default is most-boards with a codingame bot, else standard."),
    ] = None,
    move_time: Annotated[
        int | None, flag("--move-time", "MS", "The milliseconds for each move (default: 100).", _CLOCKS, min=1)
    ] = None,
    clock: Annotated[
        str | None,
        flag("--clock", "MS+MS", "The time for the whole game, and the time added per move, as in 10000+100.", _CLOCKS),
    ] = None,
    margin: Annotated[
        int, flag("--margin", "MS", "How late an answer may be without losing (default: 50).", _CLOCKS, min=0)
    ] = DEFAULT_MARGIN,
    openings: Annotated[
        str | None,
        flag("--openings", "FILE", "Play each opening in this file from both sides. The word balanced generates some."),
    ] = None,
    sprt: Annotated[
        tuple[float, float] | None,
        flag("--sprt", "ELO0 ELO1", "Stop once it is clear whether the first player is ELO1 ahead, or only ELO0."),
    ] = None,
    sprt_model: SprtModel = "logistic",
    gauntlet: Annotated[
        bool, flag("--gauntlet", None, "Play the first player against each other one, and no other pairings.")
    ] = False,
    concurrency: Annotated[
        int | None,
        flag("--concurrency -j", "N", "How many games to play at once (default: one fewer than the cores).", min=1),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, metavar="S", help="The seed for built-in players and balanced openings.")
    ] = 0,
    check: Annotated[
        bool, flag("--check", None, "Play no match, but try out each bot and explain what it gets wrong.")
    ] = False,
    output: Annotated[
        str | None, flag("-o --output", "FILE", "Save the games in this file, each as soon as it ends.")
    ] = None,
    resume: Annotated[
        bool, flag("--resume", None, "Continue the interrupted match in the file that -o names.")
    ] = False,
    to: To = None,
    to_notation: ToNotation = None,
    as_json: AsJson = False,
) -> None:
    """Play bots against each other, and say which is stronger. A bot that crashes or is too slow loses only that game.

    \b
    uttt match "mine=python3 bot.py" --check
    uttt match new=./new old=./old --openings balanced --sprt 0 20 -o match.upgn
    uttt match mine=ugi:./engine weak=search-300 strong=engine --gauntlet -o gauntlet.parquet
    """
    bar = ProgressBar(None, hidden=goes_to_terminal(output))

    def print_note_above_bar(message: str) -> None:
        bar.clear()
        print_note(message)

    notes = Notes(print_note_above_bar)
    named_specs = [_parse_player(text) for text in players]
    settings = MatchSettings(
        games=games,
        rules=rules,
        move_time=move_time,
        clock=clock,
        margin=margin,
        openings=_opening_setting(openings, notes),
        sprt=sprt,
        sprt_model=sprt_model,
        gauntlet=gauntlet,
        concurrency=concurrency,
        seed=seed,
    )
    if check:
        has_faults = _check_bots(plan_match(named_specs, settings, notes))
        raise typer.Exit(1 if has_faults else 0)

    writer = GameWriter(choose_format(to, output, "upgn"), to_notation, notes)
    runner = MatchRunner(named_specs, settings, notes)
    is_open_ended = sprt and not games
    bar.total = None if is_open_ended else runner.plan.total_games
    is_complete = _play(runner, writer, output, resume, bar)
    if runner.score.games:
        from ..match_outcome import print_outcome  # This loads pandas and SciPy, which would delay the first game.

        # If the games went to standard output, the outcome must not be mixed into them.
        with redirect_stdout(sys.stdout if is_file(output) else sys.stderr):
            print_outcome(runner, settings, notes, as_json)
    if writer.left_out:
        raise typer.Exit(EXIT_INVALID_GAME)
    raise typer.Exit(0 if is_complete else EXIT_INTERRUPTED)


def _parse_player(text: str) -> tuple[str, PlayerSpec]:
    """Split NAME=COMMAND. A player given without a name is named after its whole text, such as "random"."""
    name, equals_sign, spec = text.partition("=")
    return (name, spec) if equals_sign else (text, text)


def _opening_setting(openings: str | None, notes: Notes) -> Literal["balanced"] | OpeningReader | None:
    if openings is None:
        return None
    if openings == "balanced":
        return "balanced"
    return partial(_read_openings, openings, notes)


def _read_openings(path: str, notes: Notes, rules: Rules) -> Iterator[Batch]:
    return Collection.from_files([path], ReadSettings(rules=rules), RaisingReporter(notes)).batches()


def _check_bots(plan: MatchPlan) -> bool:
    """Try out each outside program, and print what was found. Returns whether any of them did something wrong."""
    bots = [player for player in plan.players if player.protocol]
    if not bots:
        raise UtttError("--check tries out outside programs, and none of these players is one")
    has_faults = False
    for bot in bots:
        for result in check_bot(bot, plan):
            print_line(result.text)
            has_faults |= result.is_fault
    return has_faults


def _play(runner: MatchRunner, writer: GameWriter, output: str | None, resume: bool, bar: ProgressBar) -> bool:
    """Play the match and write its games. Returns False if the user stopped it with Ctrl-C."""
    match_file = MatchFile(output, writer) if output and _is_regular_file_name(output) else None
    try:
        with closing(runner.play(match_file, resume)) as games:
            games_with_progress = _show_progress(games, runner, bar)
            if match_file:
                for _ in games_with_progress:
                    pass
            else:
                write_games(games_with_progress, writer, output)
    except KeyboardInterrupt:
        bar.clear()
        message = "the match was interrupted"
        if match_file and runner.score.games:
            message += f"; its games are in {match_file.path}, and --resume continues it"
        print_note(message)
        return False
    finally:
        bar.clear()
    print_write_summary(writer, output)
    return True


def _is_regular_file_name(output: str) -> bool:
    """Return False for standard output, a pipe or a device, none of which can be read back to resume a match."""
    path = Path(output)
    return is_file(output) and (path.is_file() or not path.exists())


def _show_progress(games: Iterable[Batch], runner: MatchRunner, bar: ProgressBar) -> Iterator[Batch]:
    for game in games:
        bar.advance(runner.score.games - bar.done, str(runner.score))
        yield game
        sys.stdout.flush()
