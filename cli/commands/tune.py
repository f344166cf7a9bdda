"""`uttt tune` finds the best values for a bot's constants by playing games, and then tests them against the old."""

import re
from functools import partial
from typing import Annotated, Any

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.notes import Notes
from uttt_notation.basics.text import format_count, join_names
from uttt_notation.matches.settings import MatchSettings
from uttt_notation.matches.spsa import Parameter, Spsa
from uttt_notation.matches.tuning import TuningRunner
from uttt_notation.matches.tuning_plan import (
    DEFAULT_GAMES,
    fill_placeholders,
    format_value,
    format_values,
    option_values,
    plan_tuning,
)
from uttt_notation.pipeline.writer import GameWriter, choose_format
from uttt_notation.render.text_format import format_signed

from ..console import print_json, print_line, print_note, print_rows
from ..errors import EXIT_INTERRUPTED, EXIT_INVALID_GAME
from ..match_options import MatchRules, PlayFlags, Resume, SavedGames, parse_openings
from ..match_progress import notes_above, play_with_progress
from ..options import AsJson, To, argument, flag
from ..progress import ProgressBar

# `uttt match` needs a name before a command. Here one is allowed, and has no use.
_PLAYER_NAME = re.compile(r"\A[\w.-]+=")
# A tuned value within this share of its range from one end may be held back by that end.
_NEAR_THE_END = 0.05
_PROGRESS_NOTES = 10


def tune(
    command: Annotated[
        str, argument("[PROTOCOL:]COMMAND", "The bot, as for `uttt match`, with {NAME} where each value goes.")
    ],
    play_flags: PlayFlags,
    param: Annotated[
        list[str] | None,
        flag(
            "--param",
            "NAME=START:LOW..HIGH",
            "A number to tune. It is whole unless one of the three has a decimal point. "
            "If the command has no {NAME}, it is sent as a UGI option. Repeatable.",
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="How many games to play in all. The last fifth tests the result.")
    ] = DEFAULT_GAMES,
    rules: MatchRules = None,
    openings: Annotated[
        str, flag("--openings", "FILE", "Take the openings from this file. By default, balanced ones are generated.")
    ] = "balanced",
    output: SavedGames = None,
    resume: Resume = False,
    to: To = None,
    as_json: AsJson = False,
) -> None:
    """Tune numbers in a bot's command or its UGI options by SPSA, and then play the result against the start.

    \b
    uttt tune "./bot --explore {c} --depth {d}" --param c=1.4:0..3 --param d=4:2..8 -o tuning.upgn
    uttt tune ugi:./engine --param Margin=100:0..400 --nodes 5000 -o tuning.upgn
    """
    if output == "-":
        raise UtttError("the result of a tuning goes to standard output, so its games need a file")
    if to and not output:
        raise UtttError("--to is the format of the saved games, so name a file for them with -o")
    bar = ProgressBar(games)
    notes = notes_above(bar)
    command = _PLAYER_NAME.sub("", command)
    parameters = [Parameter.from_text(text) for text in param or []]
    settings = MatchSettings(
        play=play_flags.to_settings(), games=games, rules=rules, openings=parse_openings(openings, notes)
    )
    writer = GameWriter(choose_format(to, output, "upgn"), None, notes) if output else None
    runner = TuningRunner(plan_tuning(command, parameters, settings, notes), settings, notes)
    if whole_names := [parameter.name for parameter in parameters if parameter.is_whole]:
        print_note(f"only whole numbers are tried for {join_names(whole_names)}; a decimal point allows fractions")
    if not play_with_progress(runner, writer, output, resume, bar, "tuning", partial(_note_values, runner.spsa, notes)):
        print_note(f"the values so far, which are not confirmed, are {format_values(runner.spsa.best_values())}")
        raise typer.Exit(EXIT_INTERRUPTED)

    from uttt_notation.collection.tuning_result import tuning_result  # This loads pandas, which would delay the games.

    result = tuning_result(runner)
    if as_json:
        print_json(result)
    else:
        _print_result(result, parameters, command)
    raise typer.Exit(EXIT_INVALID_GAME if writer and writer.left_out else 0)


def _note_values(spsa: Spsa, notes: Notes) -> None:
    """Show the values after each part of the tuning. Unlike the progress bar, this also reaches a log."""
    if part := _PROGRESS_NOTES * spsa.steps_done // spsa.steps:
        message = f"after {2 * spsa.steps_done:,} of {2 * spsa.steps:,} tuning games"
        notes.add(f"progress {part}", f"{message}: {format_values(spsa.best_values())}")


def _print_result(result: dict[str, Any], parameters: list[Parameter], command: str) -> None:
    values = result["parameters"]
    rows = []
    for parameter in parameters:
        name, start, low, high = parameter
        rows.append(
            [name, f"{format_value(low)}..{format_value(high)}", format_value(start), format_value(values[name])]
        )
    print_rows(["parameter", "range", "start", "tuned"], rows, is_numeric=[False, True, True, True])

    games = format_count(result["games"], "game")
    tally = f"{result['wins']:,} won, {result['draws']:,} drawn, {result['losses']:,} lost"
    elo, low_elo, high_elo = (format_signed(result[key]) for key in ("elo", "low", "high"))
    print_line(f"\nTuned against start, in {games} that the tuning did not use: {tally}")
    print_line(f"{elo} Elo (95% interval {low_elo} to {high_elo})")
    if result["high"] < 0:
        print_line("The tuned values are weaker, so keep the starting ones.", bold=True)
    elif result["low"] <= 0:
        print_line("These games show no gain. The starting values may be as good, or more games are needed.", bold=True)
    else:
        print_line("The tuned values are stronger.", bold=True)
        _print_how_to_use(values, parameters, command)


def _print_how_to_use(values: dict[str, float], parameters: list[Parameter], command: str) -> None:
    print_line(f"The tuned bot is: {fill_placeholders(command, values)}")
    if options := option_values(command, values):
        print_line(f"Its options are: {format_values(options)}")
    for parameter in parameters:
        value = values[parameter.name]
        if min(value - parameter.low, parameter.high - value) <= _NEAR_THE_END * parameter.width:
            print_line(f"{parameter.name} is at or near an end of its range, so a value beyond that may be better.")
