"""uttt generate"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from .console import note
from .convert import write_games
from .groups import Output, RulesFlag, To, ToNotation, flag


def generate(
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many games.")] = 100,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="The same seed gives the same games.")] = 0,
    rules: RulesFlag = "standard",
    players: Annotated[
        str,
        typer.Option(metavar="LIST", help="random, or simulations a move; with several, all play all on both sides."),
    ] = "random",
    first: Annotated[str, flag(None, "--first", "X|O", "Who starts (default: X).")] = "X",
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
) -> None:
    """Play seeded games between random players or tree searches. Only random players play recursive games.

    \b
    uttt generate --games 100000 --rules lose-turn -o random.parquet
    uttt generate --games 600 --players random,100,1000 --seed 7 -o league.upgn
    """
    from uttt_notation.bulk.part import Games
    from uttt_notation.bulk.writing import Writer, choose_format
    from uttt_notation.engine.generate import Tournament, strength
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.options import Notes, Options

    from .session import Bar

    strengths = [strength(player) for player in players.split(",")]
    tournament = Tournament(games, seed, parse_rules(rules), strengths, Options.from_text(first=first).first or 0)
    bar = Bar(games)
    bar.hidden = output in (None, "-") and sys.stdout.isatty()

    def played() -> Iterator[Games]:
        for some in tournament.play(processes=True):
            bar.advance(len(some), "playing")
            yield some
        bar.clear()

    try:
        write_games(played(), Writer(choose_format(to, output, "upgn"), to_notation, Notes(note)), output)
    finally:
        bar.clear()
