"""`uttt suite` makes a set of balanced openings for matches."""

from typing import Annotated

import typer

from uttt_notation.basics.notes import Notes
from uttt_notation.engine.balanced_openings import DEFAULT_PLIES
from uttt_notation.engine.game_generation import generate_openings

from ..console import print_note
from ..options import Output, RulesFlag, To, ToNotation
from ..output import save_generated_games


def suite(
    openings: Annotated[int, typer.Option(min=1, metavar="N", help="How many openings to make.")] = 100,
    plies: Annotated[
        int, typer.Option(min=1, metavar="N", help="The length of each opening, counting both players' marks.")
    ] = DEFAULT_PLIES,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="The same seed always gives the same openings.")] = 0,
    rules: RulesFlag = "standard",
    to: To = None,
    to_notation: ToNotation = None,
    output: Output = None,
) -> None:
    """Make openings for matches. None adds to either side's advantage, and no two are the same or mirror images.

    \b
    uttt suite --openings 500 --rules most-boards -o openings.upgn
    uttt suite --plies 6 --to last-positions
    """
    batches = generate_openings(openings, plies, rules, seed, Notes(print_note))
    save_generated_games(batches, openings, to, to_notation, output)
