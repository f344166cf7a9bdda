"""`uttt solve` proves the result of positions with best play."""

import sys
from itertools import tee
from typing import Annotated, Any

import typer

from uttt_notation.engine.json_output import solution_as_json
from uttt_notation.engine.position_values import solve_positions
from uttt_notation.game.state import SIDES

from ..console import print_json, print_line
from ..options import AsJson, Encoding, RulesFlag
from ..position_input import FileOrPosition, Moves, open_positions

_RESULT_WORDS = {"1-0": "X wins", "0-1": "O wins", "1/2-1/2": "draw"}


def solve(
    file: FileOrPosition = None,
    moves: Moves = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="The time to spend on each position.")] = 10,
    rules: RulesFlag = "standard",
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Prove who wins each position with best play, and give a best move.

    If the time runs out first, the result is unknown. Recursive games cannot be solved.

    \b
    uttt solve endgames.txt --seconds 60
    uttt convert game.upgn --to positions | tail -20 | uttt solve -
    """
    with open_positions(file, moves, rules, encoding) as positions:
        states, states_to_solve = tee(position.state for position in positions)
        for solution, state in zip(solve_positions(states_to_solve, seconds), states, strict=True):
            row = solution_as_json(state, solution)
            if as_json:
                print_json(row)
            else:
                print_line(_describe_solution(row, SIDES[state.turn], seconds))
            sys.stdout.flush()


def _describe_solution(row: dict[str, Any], side: str, seconds: float) -> str:
    result = _RESULT_WORDS.get(row["value"], f"unknown after {seconds:g} s")
    text = f"{row['position']}  {result}"
    return f"{text}; best for {side} is {row['best']}" if row["best"] else text
