"""The spellings of one position. grammars/position.lark gives their shapes."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from ..basics.errors import UtttError
from ..game.rules import STANDARD, Rules
from ..game.squares import flip_vertically, set_bits, square_at
from ..game.state import ANYWHERE, SIDES, State, first_square_node, node_at, node_path, state_from_marks, win_for
from .drawn_rows import parse_drawn_row
from .moves import GRID
from .parsers import load_parser

_LONGEST_DRAWING = 5000


class ParsedPosition(NamedTuple):
    """What a position's text says, before any rules are applied. `x` and `o` are bits by square."""

    notation: str
    levels: int
    x: int
    o: int
    turn: int
    target: int
    winners: dict[int, int]  # the stated winners of boards, by node

    def to_state(self, rules: Rules) -> State:
        """Raises UtttError if the position is impossible under these rules."""
        if self.levels != rules.levels:
            raise UtttError(f"the position has {9**self.levels} squares, but the rules are {rules}")
        if self.notation == "ranks":  # its target is only the board that the last move points to
            state = state_from_marks(rules, self.x, self.o, self.turn, ANYWHERE, {})
            is_free = (state.decided if rules.free_anywhere else state.closed) >> self.target & 1
            return state if is_free else state._replace(target=self.target)
        if self.notation == "ufen" or not self.winners:
            return state_from_marks(rules, self.x, self.o, self.turn, self.target, self.winners)
        # These notations name the winner of every board, which must agree with the marks.
        contested = State(rules, x=self.x << 10, o=self.o << 10).contested_boards()
        winners = {node: side for node, side in self.winners.items() if node in contested}
        state = state_from_marks(rules, self.x, self.o, self.turn, self.target, winners)
        if any(state.owner(node) != win_for(side) for node, side in self.winners.items()):
            raise UtttError("a board is given to a side that has no line in it")
        return state


def parse_position(text: str) -> ParsedPosition:
    """Read any position notation. Raises UtttError if the text is none of them."""
    from lark import UnexpectedInput

    if drawn := _read_drawn(text):
        return drawn
    try:
        tree = load_parser("position", "position").parse(text.strip())
    except UnexpectedInput as error:
        raise UtttError(
            f"{text.strip()[:100]!r} is not a position (reading stops at character {max(error.column, 1)}); "
            "one looks like '9/9/9/3O5/4X4/9/9/9/9 X 7'"
        ) from None
    return _READERS[str(tree.data)](*map(str, tree.children))


def _expand(rows: str, count: int, letters: str, what: str) -> list[str]:
    expanded = [re.sub(r"\d{1,2}", lambda run: "." * int(run[0]), row) for row in rows.split("/")]
    if len(expanded) != count:
        raise UtttError(f"the position has {len(expanded)} {what}s, not {count}")
    for number, row in enumerate(expanded, 1):
        if len(row) != count:
            raise UtttError(f"{what} {number} of the position (as written) has {len(row)} squares, not {count}")
        if set(row) - set(letters + "."):
            raise UtttError("the position mixes letter cases: upper case is ufen, lower case is board-fen or utn")
    return expanded


def _marks(cells: Iterable[tuple[int, str]], letters: str) -> tuple[int, int]:
    cells = list(cells)
    x, o = (sum(1 << square for square, mark in cells if mark == letter) for letter in letters)
    return x, o


def _ufen_node(digits: str, levels: int) -> int:
    if digits in ("0", "-", "–", "—"):
        return ANYWHERE
    if len(digits) >= levels or "0" in digits:
        raise UtttError(f"{digits} is not a board")
    return node_at(flip_vertically(int(digit) - 1) for digit in digits)


def _read_ufen(rows: str, side: str, target: str, *winners: str) -> ParsedPosition:
    levels = 3 if rows.count("/") == 26 else 2
    ranks = _expand(rows, 3**levels, "XO", "rank")
    cells = zip(chain.from_iterable(_ranks(levels)), "".join(ranks), strict=True)
    won = {_ufen_node(winner[:-2], levels): SIDES.index(winner[-1]) for winner in winners}
    return ParsedPosition("ufen", levels, *_marks(cells, "XO"), SIDES.index(side), _ufen_node(target, levels), won)


def _read_lower(rows: str, side: str, target: str) -> ParsedPosition:
    dotted = "." in rows
    node = int(target) + (not dotted) if target.isdigit() else ANYWHERE
    if target.isdigit() and not 1 <= node <= 9:
        raise UtttError(f"{target} is not a board: utn counts 1-9, board-fen 0-8, and - is a free choice")
    x, o = _marks(enumerate("".join(_expand(rows, 9, "xo", "board"))), "xo")
    return ParsedPosition("utn" if dotted else "board-fen", 2, x, o, "xo".index(side), node, {})


def _read_ranks(rows: str, side: str, rest: str) -> ParsedPosition:
    marks = _read_ufen(rows.upper(), side.upper(), "0")
    last = GRID.parse(rest.split()[-1])
    if last is not None and not (marks.x | marks.o) >> last & 1:
        raise UtttError(f"the last move, {GRID.square_names[last]}, has no mark in the position")
    return marks._replace(notation="ranks", target=ANYWHERE if last is None else 1 + last % 9)


def _read_drawn(text: str) -> ParsedPosition | None:
    """Nine rows of marks, and perhaps ufen's side and target after them."""
    if "/" in text or len(text) > _LONGEST_DRAWING:
        return None
    drawing, *stated = re.split(r"\n\s*([XO]) ([0-9])\s*$|(?<=\S{9}) ([XO]) ([0-9])\s*$", text)
    marks = "".join(cell for line in drawing.splitlines() for cell in parse_drawn_row(line) or ()) or drawing.strip()
    if not re.fullmatch("[XO.]{81}", marks := marks.upper()):
        return None
    side, target = list(filter(None, stated)) or ("O" if marks.count("X") > marks.count("O") else "X", "0")
    return _read_ufen("/".join(re.findall(".{9}", marks)), side, target)


def _stated_winners(boards: str, letters: str) -> dict[int, int]:
    return {1 + board: letters.index(mark) for board, mark in enumerate(boards) if mark in letters}


def _read_ultimattt(side: str, boards: str, rows: str) -> ParsedPosition:
    x, o = _marks(enumerate("".join(_expand(rows, 9, "XO", "board"))), "XO")
    target = boards.index("@") + 1 if boards.count("@") == 1 else ANYWHERE
    return ParsedPosition("ultimattt", 2, x, o, SIDES.index(side), target, _stated_winners(boards, "XO"))


def _read_utttai(digits: str) -> ParsedPosition:
    if not re.fullmatch("[012]{81}[0-3]{9}[12][0-9][0-3]", digits):
        raise UtttError("a digit is out of range: cells are 0-2, boards and the result 0-3, and the side 1 or 2")
    x, o = _marks(enumerate(digits[:81]), "12")
    target = (int(digits[91]) + 1) % 10
    return ParsedPosition("utttai", 2, x, o, int(digits[90]) - 1, target, _stated_winners(digits[81:90], "12"))


_READERS: dict[str, Callable[..., ParsedPosition]] = {
    "ufen": _read_ufen,
    "lower": _read_lower,
    "ranks": _read_ranks,
    "ultimattt": _read_ultimattt,
    "utttai": _read_utttai,
}


def _cells(state: State, squares: Iterable[int], letters: Sequence[str]) -> str:
    first = first_square_node(state.rules)
    return "".join(letters[state.owner(first + square)] for square in squares)


@cache
def _ranks(levels: int) -> list[list[int]]:
    return [[square_at(row, column, levels) for column in range(3**levels)] for row in range(3**levels)]


def _by_board(state: State, letters: str) -> str:
    return "/".join(_cells(state, range(9 * board, 9 * board + 9), letters) for board in range(9))


def _shorten(rows: str) -> str:
    return re.sub(r"\.+", lambda run: str(len(run[0])), rows)


def to_ufen(state: State) -> str:
    levels = state.rules.levels
    ranks = "/".join(_cells(state, squares, ".XO") for squares in _ranks(levels))

    def digits(node: int) -> str:
        return "".join(str(flip_vertically(part) + 1) for part in node_path(node)) or "0"

    winners = ",".join(sorted(f"{digits(node)}={SIDES[side]}" for node, side in state.contested_boards().items()))
    return f"{_shorten(ranks)} {SIDES[state.turn]} {digits(state.target)} {winners}".rstrip()


def to_ugi_position(state: State) -> str | None:
    """As UGI engines write it. None if no mark of the other side can have given the target."""
    senders = [square for square in set_bits(state.marks(1 - state.turn)) if 1 + square % 9 == state.target]
    if state.rules.recursive or state.contested_boards() or (state.target and not senders):
        return None
    ranks, side, _ = to_ufen(state).lower().split()
    number = (state.marks(0) | state.marks(1)).bit_count() // 2 + 1
    return f"{ranks} {side} {number} {GRID.square_names[senders[0]] if senders else '0000'}"


def _utn(state: State) -> str:
    return f"{_by_board(state, '.xo')} {'xo'[state.turn]} {state.target or '-'}"


def ufen_to_utn(text: str) -> str:
    """A two-level position in UTN's notation, which shows no more than marks, turn and target."""
    diagram = parse_position(text)
    first = first_square_node(STANDARD)
    return _utn(State(STANDARD, diagram.turn, diagram.target, diagram.x << first, diagram.o << first))


def _board_fen(state: State) -> str:
    return f"{_shorten(_by_board(state, '.xo'))} {'xo'[state.turn]} {state.target - 1 if state.target else '-'}"


def _ultimattt(state: State) -> str:
    boards = "".join("@" if node == state.target else ".XO#"[state.owner(node)] for node in range(1, 10))
    return f"{SIDES[state.turn]};{boards};{_by_board(state, '.XO')}"


def _utttai(state: State) -> str:
    boards = "".join(str(state.owner(node)) for node in range(1, 10))
    return f"{_cells(state, range(81), '012')}{boards}{state.turn + 1}{(state.target - 1) % 10}{state.result}"


POSITION_NOTATIONS: dict[str, Callable[[State], str]] = {
    "ufen": to_ufen,
    "utn": _utn,
    "board-fen": _board_fen,
    "ultimattt": _ultimattt,
    "utttai": _utttai,
}


def format_position(state: State, notation: str = "ufen") -> str:
    """Raises UtttError for an unknown notation, or one that cannot hold the position."""
    if notation not in POSITION_NOTATIONS:
        raise UtttError(f"unknown position notation {notation!r}; they are {', '.join(POSITION_NOTATIONS)}")
    if notation != "ufen" and state.rules.recursive:
        raise UtttError(f"{notation} has 81 squares; only ufen holds a recursive position")
    contested = state.contested_boards()
    if (contested and notation in ("utn", "board-fen")) or (notation == "ultimattt" and state.target in contested):
        raise UtttError(f"{notation} cannot say who first won a board where both sides have a line; ufen can")
    return POSITION_NOTATIONS[notation](state)


def read_position(text: str, rules: Rules) -> State:
    """Read any position notation under these rules. Raises UtttError, naming any variant that would allow it."""
    diagram = parse_position(text)
    try:
        return diagram.to_state(rules)
    except UtttError as error:
        fits = [word for word, wider in rules.with_each_added_variant().items() if is_possible(diagram, wider)]
        hint = f" (it is possible under --rules {' or '.join(fits)})" if fits else ""
        raise UtttError(f"impossible position: {error}{hint}") from None


def is_possible(diagram: ParsedPosition, rules: Rules) -> bool:
    try:
        diagram.to_state(rules)
    except UtttError:
        return False
    return True
