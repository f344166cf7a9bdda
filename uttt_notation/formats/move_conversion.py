"""Converts moves that are not in any of our notations, such as OpenSpiel's actions, into ones that are.

A conversion is only a candidate. The readers apply the one under which the moves obey the rules best.
"""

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

FOUR_NUMBERS_NOTE = "each move has four numbers, which were read as board row, board column, cell row and cell column"
ACTIONS_NOTE = (
    "the digits were read as OpenSpiel actions: each digit is a cell, "
    "and on a free choice an extra digit before it picks the board"
)
_DATES_NOTE = (
    "a spreadsheet seems to have changed moves such as 5-3, which it turned into dates. They were changed back, "
    "with the day and the month in the order that gives legal moves"
)

# "(1, 1, 0, 2)" anywhere, or "1 1 0 2" as the whole text.
_FOUR_NUMBERS = re.compile(
    r"[(\[] ?([0-3]), ?([0-3]), ?([0-3]), ?([0-3]) ?[)\]]|^ *([0-3])[ ,/-]+([0-3])[ ,/-]+([0-3])[ ,/-]+([0-3]) *$"
)
# A link to a game, such as "...?actions=X40O36".
_GAME_LINK = re.compile(r"\S*[?&]actions=(X[0-9]{1,2}(?:[XO][0-9]{1,2})*)\S*")
_ACTION_LIST = re.compile(r"^\s*[(\[]?[0-8](?:[ ,]++[0-8]){5,200}+[)\]]?\s*$")
_NUMPY_INTEGER = re.compile(r"np\.u?int[0-9]+\(([0-9]+)\)")
# Boards and cells go up to 9, so a move never becomes a date after September.
_MONTH_PATTERNS = ("jan", "feb", "m[aä]r", "apr", "ma[yi]", "jun", "jul", "aug", "sep")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class MoveConversion(NamedTuple):
    """A function that rewrites a line or a cell of moves, and the note that tells the user, if one is needed.

    Where possible, `convert` pads its output so that each move keeps its column for error messages.
    """

    note: str
    convert: Callable[[str], str]


NO_CONVERSION = MoveConversion("", str)


def candidate_conversions(
    texts: Sequence[str], settings: ReadSettings, may_have_dates: bool = True
) -> list[MoveConversion]:
    """Return NO_CONVERSION, followed by each conversion that applies to any of these lines or cells."""
    conversions = [NO_CONVERSION]
    if may_have_dates and any(DATE.fullmatch(text) for text in texts):
        conversions += [MoveConversion(_DATES_NOTE, partial(_convert_date, reverse)) for reverse in (False, True)]
    if any(_NUMPY_INTEGER.search(text) for text in texts):
        conversions.append(MoveConversion("", partial(_NUMPY_INTEGER.sub, _padded_number)))
    if settings.notation:  # the remaining conversions give `grid`, which would contradict the user
        return conversions
    if any(_FOUR_NUMBERS.search(text) for text in texts):
        conversions += [MoveConversion(FOUR_NUMBERS_NOTE, partial(_convert_four_numbers, base)) for base in (0, 1)]
    if any("actions=" in text for text in texts):
        conversions.append(MoveConversion("", _convert_link))
    rules = settings.rules or STANDARD
    if not rules.recursive and any(_ACTION_LIST.match(text) for text in texts):
        conversions.append(MoveConversion(ACTIONS_NOTE, partial(_convert_actions, State(rules))))
    return conversions


def _padded_number(match: re.Match[str]) -> str:
    return match[1].center(len(match[0]))


@cache
def moves_by_four_numbers(base: int) -> dict[str, str]:
    """Map texts such as "1,1,0,2" (board row, board column, cell row, cell column) to moves in `grid`.

    The numbers count from `base`, which is 0 or 1.
    """
    coordinates = product(map(str, range(base, base + 3)), repeat=4)
    return dict(zip(map(",".join, coordinates), GRID.square_names, strict=True))


def _convert_four_numbers(base: int, text: str) -> str:
    def convert_move(match: re.Match[str]) -> str:
        numbers = ",".join(filter(None, match.groups()))
        return moves_by_four_numbers(base).get(numbers, match[0]).ljust(len(match[0]))

    return _FOUR_NUMBERS.sub(convert_move, text)


def _convert_link(text: str) -> str:
    def convert_move(action: re.Match[str]) -> str:
        square = int(action[1])
        return " " + (GRID.square_names[square] if square < 81 else action[0])

    def convert_game(link: re.Match[str]) -> str:
        moves = re.sub("[XO]([0-9]+)", convert_move, link[1])
        return moves.rjust(link.end(1) - link.start())

    return _GAME_LINK.sub(convert_game, text)


def actions_to_squares(actions: Iterable[int], state: State) -> list[int | None]:
    """Return the square of each OpenSpiel action, or None for an action that picks the board of a free choice."""
    squares: list[int | None] = []
    chosen_board = None
    for action in actions:
        if state.target == ANYWHERE and chosen_board is None and not state.result:
            chosen_board = action
            squares.append(None)
        else:
            board = max(state.target - 1, 0) if chosen_board is None else chosen_board
            square = 9 * board + action
            squares.append(square)
            state = state.play(square)
            chosen_board = None
    return squares


def actions_to_moves(actions: Iterable[int], start: State) -> list[str]:
    """Return OpenSpiel actions as moves in `grid`, or [] if any move is illegal.

    Any digits obey the send rule when they are read as actions, so only a wholly legal game counts as evidence.
    """
    squares = [square for square in actions_to_squares(actions, start) if square is not None]
    states = accumulate(squares, State.play, initial=start)
    if any(map(State.move_error, states, squares)):
        return []
    return [GRID.square_names[square] for square in squares]


def _convert_actions(start: State, text: str) -> str:
    if not _ACTION_LIST.match(text):
        return text
    actions = map(int, re.findall("[0-8]", text))
    return " ".join(actions_to_moves(actions, start)) or text


def serial_number_to_date(text: str) -> str:
    """Convert a spreadsheet's five-digit day number, such as 45322, to an ISO date. Other text is not changed."""
    if not re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", text):
        return text
    return (_SPREADSHEET_EPOCH + timedelta(int(text[:5]))).isoformat()


def _convert_date(reverse: bool, text: str) -> str:
    """Convert a date such as "03-May" back to the move "5-3", or with `reverse` to "3-5"."""
    if not DATE.fullmatch(text):
        return text
    day = serial_number_to_date(text)
    named_month = [str(month) for month, name in enumerate(_MONTH_PATTERNS, 1) if re.search(name, day, re.IGNORECASE)]
    numbers = [*named_month, *re.findall(r"\b[0-9]{1,2}\b", day)]
    digits = [number.lstrip("0") for number in numbers[:2]]
    if list(map(len, digits)) != [1, 1]:
        return text
    return "-".join(reversed(digits) if reverse else digits)
