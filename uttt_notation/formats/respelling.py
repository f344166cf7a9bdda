"""Moves that are in no notation as they stand, and the changes of text that bring them into one."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from functools import cache, partial
from itertools import accumulate, product
from typing import NamedTuple

from ..game.rules import STANDARD
from ..game.state import ANYWHERE, State
from ..notations.moves import GRID
from ..records.move_resolution import DATE
from ..referee.read_settings import ReadSettings

_FOUR = re.compile(
    r"[(\[] ?([0-3]), ?([0-3]), ?([0-3]), ?([0-3]) ?[)\]]|^ *([0-3])[ ,/-]+([0-3])[ ,/-]+([0-3])[ ,/-]+([0-3]) *$"
)
_LINK = re.compile(r"\S*[?&]actions=(X[0-9]{1,2}(?:[XO][0-9]{1,2})*)\S*")
_DIGITS = re.compile(r"^\s*[(\[]?[0-8](?:[ ,]++[0-8]){5,200}+[)\]]?\s*$")
_NUMPY = re.compile(r"np\.u?int[0-9]+\(([0-9]+)\)")
_MONTHS = ("jan", "feb", "m[aä]r", "apr", "ma[yi]", "jun", "jul", "aug", "sep")
_DAY_ZERO = date(1899, 12, 30)
FOUR_NUMBERS = "four numbers are read as the row and column of a board, and then those of its cell"
ACTIONS = "the digits are read as OpenSpiel's actions, in which a free choice first picks its board"


class Respelling(NamedTuple):
    """`change` is given a line or a cell of moves. Where it can, it leaves each move in its column."""

    note: str
    change: Callable[[str], str]


AS_WRITTEN = Respelling("", str)


@cache
def squares_by_four(base: int) -> dict[str, str]:
    """By the row and column of a board and those of its cell, as in "1,1,0,2"."""
    fours = product(map(str, range(base, base + 3)), repeat=4)
    return dict(zip(map(",".join, fours), GRID.square_names, strict=True))


def _from_fours(base: int, text: str) -> str:
    def square(match: re.Match[str]) -> str:
        return squares_by_four(base).get(",".join(filter(None, match.groups())), match[0]).ljust(len(match[0]))

    return _FOUR.sub(square, text)


def _from_link(text: str) -> str:
    def square(action: re.Match[str]) -> str:
        return " " + (GRID.square_names[int(action[1])] if int(action[1]) < 81 else action[0])

    return _LINK.sub(lambda link: re.sub("[XO]([0-9]+)", square, link[1]).rjust(link.end(1) - link.start()), text)


def squares_of_actions(actions: Iterable[int], state: State) -> list[int | None]:
    """OpenSpiel's actions: each is a square, or None where it picks the board of a free choice."""
    squares: list[int | None] = []
    board = None
    for action in actions:
        if state.target == ANYWHERE and board is None and not state.result:
            board = action
            squares.append(None)
        else:
            square = 9 * (max(state.target - 1, 0) if board is None else board) + action
            squares.append(square)
            state, board = state.play(square), None
    return squares


def moves_of_actions(actions: Iterable[int], start: State) -> list[str]:
    """Any digits obey the send rule when read so. They give moves only if the whole game is legal."""
    squares = [square for square in squares_of_actions(actions, start) if square is not None]
    states = accumulate(squares, State.play, initial=start)
    return [] if any(map(State.move_error, states, squares)) else [GRID.square_names[square] for square in squares]


def _from_actions(start: State, text: str) -> str:
    if not _DIGITS.match(text):
        return text
    return " ".join(moves_of_actions(map(int, re.findall("[0-8]", text)), start)) or text


def spreadsheet_day(text: str) -> str:
    """A spreadsheet's five-digit number for a day as a date. Any other text stays."""
    return (_DAY_ZERO + timedelta(int(text[:5]))).isoformat() if re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", text) else text


def _from_date(step: int, text: str) -> str:
    if not DATE.fullmatch(text):
        return text
    day = spreadsheet_day(text)
    month = [str(number) for number, name in enumerate(_MONTHS, 1) if re.search(name, day, re.IGNORECASE)]
    parts = [part.lstrip("0") for part in (*month, *re.findall(r"\b[0-9]{1,2}\b", day))][:2]
    return "-".join(parts[::step]) if list(map(len, parts)) == [1, 1] else text


def respellings_for(texts: Sequence[str], options: ReadSettings, has_dates: bool = True) -> list[Respelling]:
    """Those that change any of these lines or cells, after AS_WRITTEN."""
    found = [AS_WRITTEN]
    if has_dates and any(DATE.fullmatch(text) for text in texts):
        note = "moves that a spreadsheet turned into dates are turned back, in the order that makes them legal"
        found += [Respelling(note, partial(_from_date, step)) for step in (1, -1)]
    if any(_NUMPY.search(text) for text in texts):
        found.append(Respelling("", partial(_NUMPY.sub, lambda match: match[1].center(len(match[0])))))
    if options.notation:
        return found
    if any(_FOUR.search(text) for text in texts):
        found += [Respelling(FOUR_NUMBERS, partial(_from_fours, base)) for base in (0, 1)]
    if any("actions=" in text for text in texts):
        found.append(Respelling("", _from_link))
    rules = options.rules or STANDARD
    if not rules.recursive and any(_DIGITS.match(text) for text in texts):
        found.append(Respelling(ACTIONS, partial(_from_actions, State(rules))))
    return found
