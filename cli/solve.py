"""uttt solve"""

import sys
from itertools import tee
from typing import Annotated

import typer

from .console import complain, note, say, say_json
from .groups import AsJson, RulesFlag


def solve(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A position a line, in any notation; - is standard input.", show_default=False
        ),
    ],
    seconds: Annotated[float, typer.Option(metavar="S", help="The time for each position.")] = 10,
    rules: RulesFlag = "standard",
    as_json: AsJson = False,
) -> None:
    """The exact value and a best move of each position, or unknown if the time runs out. Not for recursive games.

    \b
    uttt solve endgames.txt --seconds 60
    uttt convert game.upgn --to positions | tail -20 | uttt solve -
    """
    from uttt_notation.engine.solver import require_searchable, solve_all
    from uttt_notation.formats.position_lists import each_position
    from uttt_notation.formats.source import open_source
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.game.state import RESULTS, SIDES, State
    from uttt_notation.notations.moves import default_spellings
    from uttt_notation.notations.positions import ufen
    from uttt_notation.options import Notes, Options

    variant = parse_rules(rules)
    require_searchable(State(variant))
    errors: list[str] = []
    solved = 0
    with open_source(file, Options(), Notes(note)) as source:
        states, to_solve = tee(each_position(source, variant, errors))
        for state, (result, best, nodes) in zip(states, solve_all(to_solve, seconds), strict=True):
            value = RESULTS[result] if result else None
            move = None if best is None else default_spellings()[best]
            solved += 1
            if as_json:
                say_json({"position": ufen(state), "value": value, "best": move, "nodes": nodes})
            else:
                verdict = (f"unknown after {seconds:g} s", "X wins", "O wins", "draw")[result]
                say(f"{ufen(state)}  {verdict}{f'; best for {SIDES[state.turn]} is {move}' if move else ''}")
            sys.stdout.flush()
        for error in errors[:20]:
            complain(error)
        if source.damage or not solved:
            raise source.error(
                source.damage[0] if source.damage else "there is no position in it; for whole games, use `uttt analyse`"
            )
    raise typer.Exit(bool(errors))
