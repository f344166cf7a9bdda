"""`uttt match` plays bots against each other and prints the outcome, or checks that a bot follows its protocol."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.matches.protocol_check import check_bot
from uttt_notation.matches.runner import MatchRunner
from uttt_notation.matches.schedule import MatchPlan
from uttt_notation.matches.settings import MatchSettings, plan_match
from uttt_notation.pipeline.writer import GameWriter, choose_format

from ..console import print_line
from ..errors import EXIT_INTERRUPTED, EXIT_INVALID_GAME
from ..match_options import MatchRules, Players, PlayFlags, Resume, SavedGames, parse_openings, parse_player
from ..match_progress import notes_above, play_with_progress
from ..options import AsJson, SprtModel, To, ToNotation, flag
from ..output import goes_to_terminal, is_file
from ..progress import ProgressBar


def match(
    players: Players,
    play_flags: PlayFlags,
    games: Annotated[
        int | None,
        flag("--games", "N", "How many games each two players play (default: 100, or until --sprt decides).", min=1),
    ] = None,
    rules: MatchRules = None,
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
    check: Annotated[
        bool, flag("--check", None, "Play no match, but try out each bot as strictly as its protocol's owner would.")
    ] = False,
    output: SavedGames = None,
    resume: Resume = False,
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
    notes = notes_above(bar)
    settings = MatchSettings(
        play=play_flags.to_settings(),
        games=games,
        rules=rules,
        openings=parse_openings(openings, notes),
        sprt=sprt,
        sprt_model=sprt_model,
        gauntlet=gauntlet,
    )
    plan = plan_match([parse_player(text) for text in players], settings, notes)
    if check:
        has_faults = _check_bots(plan, settings)
        raise typer.Exit(1 if has_faults else 0)

    writer = GameWriter(choose_format(to, output, "upgn"), to_notation, notes)
    runner = MatchRunner(plan, settings, notes)
    is_open_ended = sprt and not games
    bar.total = None if is_open_ended else runner.plan.total_games
    is_complete = play_with_progress(runner, writer, output, resume, bar, "match")
    if runner.score.games:
        from ..match_outcome import print_outcome  # This loads pandas and SciPy, which would delay the first game.

        # If the games went to standard output, the outcome must not be mixed into them.
        with redirect_stdout(sys.stdout if is_file(output) else sys.stderr):
            print_outcome(runner, settings, notes, as_json)
    if writer.left_out:
        raise typer.Exit(EXIT_INVALID_GAME)
    raise typer.Exit(0 if is_complete else EXIT_INTERRUPTED)


def _check_bots(plan: MatchPlan, settings: MatchSettings) -> bool:
    """Try out each outside program, and print what was found. Returns whether any of them did something wrong."""
    bots = [player for player in plan.players if player.protocol]
    if not bots:
        raise UtttError("--check tries out outside programs, and none of these players is one")
    has_faults = False
    for bot in bots:
        for result in check_bot(bot, plan, settings):
            print_line(result.text)
            has_faults |= result.is_fault
    return has_faults
