"""`uttt generate` plays reproducible games between built-in players."""

from typing import Annotated

import typer

from uttt_notation.engine.game_generation import generate_games

from ..options import Output, RulesFlag, To, ToNotation, flag
from ..output import save_generated_games

_PLAYERS_HELP = (
    "The players, separated by commas. Each is random, a number N for a tree search with N simulations per move, "
    "or engine-N for the engine with N evaluations per move. Several players all meet each other."
)


def generate(
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many games to play.")] = 100,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="The same seed always gives the same games.")] = 0,
    rules: RulesFlag = "standard",
    players: Annotated[str, typer.Option(metavar="LIST", help=_PLAYERS_HELP)] = "random",
    first: Annotated[str, flag("--first", "X|O", "Who starts (default: X).")] = "X",
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
) -> None:
    """Play games between random players, tree searches or our engine. Only random players can play recursive games.

    \b
    uttt generate --games 100000 --rules lose-turn -o random.parquet
    uttt generate --games 600 --players random,100,1000 --seed 7 -o league.upgn
    """
    batches = generate_games(games, seed, rules, players.split(","), first)
    save_generated_games(batches, games, to, to_notation, output)
