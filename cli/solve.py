"""uttt solve"""

import sys
from typing import Annotated, Any

import typer

from uttt_notation import api

from .console import complain, note, say, say_json
from .groups import AsJson, Encoding, RulesFlag

_SHOWN_ERRORS = 20
_VALUES = {"1-0": "X wins", "0-1": "O wins", "1/2-1/2": "draw"}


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
    encoding: Encoding = None,
) -> None:
    """The exact value and a best move of each position, or unknown if the time runs out. Not for recursive games.

    \b
    uttt solve endgames.txt --seconds 60
    uttt convert game.upgn --to positions | tail -20 | uttt solve -
    """
    errors: list[str] = []
    try:
        for row, side in api.solved_rows(file, rules, seconds, api.Notes(note), errors, encoding):
            if as_json:
                say_json(row)
            else:
                say(_in_words(row, side, seconds))
            sys.stdout.flush()
    finally:
        for error in errors[:_SHOWN_ERRORS]:
            complain(error)
    raise typer.Exit(1 if errors else 0)


def _in_words(row: dict[str, Any], side: str, seconds: float) -> str:
    text = f"{row['position']}  {_VALUES.get(row['value'], f'unknown after {seconds:g} s')}"
    return f"{text}; best for {side} is {row['best']}" if row["best"] else text
