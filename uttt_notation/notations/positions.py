"""Reads and writes a position in each of the position notations that docs/formats.md describes.

Our own is `ufen`, in which the position after 1. e5 d6 is "9/9/9/3O5/4X4/9/9/9/9 X 7". grammars/position.lark tells the
notations apart, and the functions here interpret their fields.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from ..basics.errors import UtttError
from ..game.rules import STANDARD, Rules
from ..game.squares import flip_vertically, set_bits, square_at
from ..game.state import ANYWHERE, SIDES, O, State, X, first_square_node, node_at, node_path, state_from_marks, win_for
from .drawn_rows import parse_drawn_row
from .moves import GRID
from .parsers import load_parser

_MAX_DRAWING_LENGTH = 5000
_BOARD_NODES = range(1, 10)
# The side to move and the target board, as in ufen, on a line below a drawing or at the end of its last row.
_SIDE_AND_TARGET = re.compile(r"\n\s*([XO]) ([0-9])\s*$|(?<=\S{9}) ([XO]) ([0-9])\s*$")


class ParsedPosition(NamedTuple):
    """What the text of a position says. Whether that is possible depends on the rules; see `to_state`."""

    notation: str
    levels: int
    x: int  # X's marks, as a mask with one bit for each square
    o: int
    turn: int
    target: int  # a node, as in State
    winners: dict[int, int]  # the side that the text gives as the winner of a board, by that board's node

    def to_state(self, rules: Rules) -> State:
        """Return the position under these rules. Raises UtttError if it is impossible under them."""
        if self.levels != rules.levels:
            raise UtttError(f"the position has {9**self.levels} squares, but the rules are {rules}")
        if self.notation == "ranks":
            # This notation gives the last move, so its target may be a closed board, which means a free choice.
            state = state_from_marks(rules, self.x, self.o, self.turn, ANYWHERE, {})
            unplayable_boards = state.decided if rules.free_anywhere else state.closed
            return state if (unplayable_boards >> self.target) & 1 else state._replace(target=self.target)
        if self.notation == "ufen" or not self.winners:
            return state_from_marks(rules, self.x, self.o, self.turn, self.target, self.winners)

        # The other notations name the winner of every won board, and that must agree with the marks.
        first_square = first_square_node(rules)
        contested = State(rules, x=self.x << first_square, o=self.o << first_square).contested_boards()
        contested_winners = {node: side for node, side in self.winners.items() if node in contested}
        state = state_from_marks(rules, self.x, self.o, self.turn, self.target, contested_winners)
        if any(state.owner(node) != win_for(side) for node, side in self.winners.items()):
            raise UtttError("a board is given to a side that has no line in it")
        return state


def read_position(text: str, rules: Rules) -> State:
    """Return the position that a text in any notation gives under these rules.

    Raises UtttError if it is not a position, or is an impossible one. The message names any variant that allows it.
    """
    parsed = parse_position(text)
    try:
        return parsed.to_state(rules)
    except UtttError as error:
        variants = [word for word, other in rules.with_each_added_variant().items() if is_possible(parsed, other)]
        hint = f" (it is possible under --rules {' or '.join(variants)})" if variants else ""
        raise UtttError(f"impossible position: {error}{hint}") from None


def is_possible(position: ParsedPosition, rules: Rules) -> bool:
    try:
        position.to_state(rules)
    except UtttError:
        return False
    return True


def parse_position(text: str) -> ParsedPosition:
    """Read a position in any notation, or as a drawn grid. Raises UtttError if the text is none of these."""
    from lark import UnexpectedInput

    if drawn := _parse_drawing(text):
        return drawn
    try:
        tree = load_parser("position", "position").parse(text.strip())
    except UnexpectedInput as error:
        place = f" (reading stops at character {error.column})" if error.column > 1 else ""
        raise UtttError(
            f"{text.strip()[:100]!r} is not a position{place}; a position has nine rows, the side to move and the "
            "board to play in, such as '9/9/9/3O5/4X4/9/9/9/9 X 7'"
        ) from None
    return _PARSERS_BY_RULE[str(tree.data)](*map(str, tree.children))


def _expand_groups(field: str, size: int, letters: str, group_name: str) -> str:
    """Return a field such as "9/3O5/..." as one character per square, with "." for an empty one.

    Raises UtttError unless it has `size` groups of `size` squares, marked with these `letters`. Messages call a group
    by `group_name`, which is "rank" or "board".
    """
    groups = [re.sub(r"\d{1,2}", lambda run: "." * int(run[0]), group) for group in field.split("/")]
    if len(groups) != size:
        raise UtttError(f"the position has {len(groups)} {group_name}s, not {size}")
    for number, group in enumerate(groups, 1):
        if len(group) != size:
            raise UtttError(
                f"{group_name} {number} of the position, counting from the start of the text, has {len(group)} "
                f"squares, not {size}"
            )
        if set(group) - set(letters + "."):
            raise UtttError("the position mixes letter cases: upper case is ufen, lower case is board-fen or utn")
    return "".join(groups)


def _mark_masks(cells: Iterable[tuple[int, str]], letters: str) -> tuple[int, int]:
    """Return the masks of X's and O's marks, given each square with its character. `letters` has X's and then O's."""
    cells = list(cells)
    x, o = (sum(1 << square for square, character in cells if character == letter) for letter in letters)
    return x, o


def _stated_winners(boards: str, letters: str) -> dict[int, int]:
    """Return the winner of each won board by its node, given one character per board."""
    return {1 + board: letters.index(character) for board, character in enumerate(boards) if character in letters}


def _parse_ufen_board(digits: str, levels: int) -> int:
    """Return the node of a board as ufen numbers it: from 1 at the bottom left, with 0 for a free choice."""
    if digits in ("0", "-", "–", "—"):
        return ANYWHERE
    if len(digits) >= levels or "0" in digits:
        raise UtttError(f"{digits} is not a board")
    return node_at(flip_vertically(int(digit) - 1) for digit in digits)


def _parse_ufen(ranks: str, side: str, target: str, *winners: str) -> ParsedPosition:
    """Interpret the fields of ufen. Each of the `winners` looks like "5=X"."""
    levels = 3 if ranks.count("/") == 26 else 2
    characters = _expand_groups(ranks, 3**levels, "XO", "rank")
    x, o = _mark_masks(zip(chain.from_iterable(_squares_by_rank(levels)), characters, strict=True), "XO")
    winners_by_node = {_parse_ufen_board(winner[:-2], levels): SIDES.index(winner[-1]) for winner in winners}
    return ParsedPosition("ufen", levels, x, o, SIDES.index(side), _parse_ufen_board(target, levels), winners_by_node)


def _parse_utn_or_board_fen(boards: str, side: str, target: str) -> ParsedPosition:
    """Interpret the two notations that list boards in lower case. Only utn has dots, and it counts boards from 1."""
    is_utn = "." in boards
    target_node = ANYWHERE
    if target.isdigit():
        target_node = int(target) if is_utn else int(target) + 1
        if target_node not in _BOARD_NODES:
            raise UtttError(f"{target} is not a board: utn counts 1-9, board-fen 0-8, and - is a free choice")
    x, o = _mark_masks(enumerate(_expand_groups(boards, 9, "xo", "board")), "xo")
    return ParsedPosition("utn" if is_utn else "board-fen", 2, x, o, "xo".index(side), target_node, {})


def _parse_ugi_position(ranks: str, side: str, number_and_last_move: str) -> ParsedPosition:
    """Interpret a position as UGI engines write it, such as "9/9/9/9/4x4/9/9/9/9 o 1 e5"."""
    position = _parse_ufen(ranks.upper(), side.upper(), "0")
    last_move = GRID.parse(number_and_last_move.split()[-1])
    if last_move is None:
        return position._replace(notation="ranks", target=ANYWHERE)
    if not ((position.x | position.o) >> last_move) & 1:
        raise UtttError(f"the last move, {GRID.square_names[last_move]}, has no mark in the position")
    return position._replace(notation="ranks", target=1 + last_move % 9)


def _parse_drawing(text: str) -> ParsedPosition | None:
    """Read nine drawn rows of marks. Returns None if the text is not such a drawing.

    Unless the side and target follow it, the side with fewer marks is to move (X if they are equal), anywhere.
    """
    if "/" in text or len(text) > _MAX_DRAWING_LENGTH:
        return None
    drawing, *groups = _SIDE_AND_TARGET.split(text)
    cells = [cell for line in drawing.splitlines() for cell in parse_drawn_row(line) or ()]
    marks = ("".join(cells) or drawing.strip()).upper()
    if not re.fullmatch("[XO.]{81}", marks):
        return None
    default_side = "O" if marks.count("X") > marks.count("O") else "X"
    side, target = [group for group in groups if group] or (default_side, "0")
    return _parse_ufen("/".join(re.findall(".{9}", marks)), side, target)


def _parse_ultimattt(side: str, board_states: str, boards: str) -> ParsedPosition:
    x, o = _mark_masks(enumerate(_expand_groups(boards, 9, "XO", "board")), "XO")
    target = board_states.index("@") + 1 if board_states.count("@") == 1 else ANYWHERE
    return ParsedPosition("ultimattt", 2, x, o, SIDES.index(side), target, _stated_winners(board_states, "XO"))


def _parse_utttai(digits: str) -> ParsedPosition:
    """Interpret the 93 digits of uttt.ai: 81 cells, 9 boards, the side, the target (9 if free) and the result."""
    if not re.fullmatch("[012]{81}[0-3]{9}[12][0-9][0-3]", digits):
        raise UtttError("a digit is out of range: cells are 0-2, boards and the result 0-3, and the side 1 or 2")
    x, o = _mark_masks(enumerate(digits[:81]), "12")
    turn = int(digits[90]) - 1
    target = (int(digits[91]) + 1) % 10
    return ParsedPosition("utttai", 2, x, o, turn, target, _stated_winners(digits[81:90], "12"))


# The function for each alternative in grammars/position.lark.
_PARSERS_BY_RULE: dict[str, Callable[..., ParsedPosition]] = {
    "ufen": _parse_ufen,
    "lower": _parse_utn_or_board_fen,
    "ranks": _parse_ugi_position,
    "ultimattt": _parse_ultimattt,
    "utttai": _parse_utttai,
}


@cache
def _squares_by_rank(levels: int) -> list[list[int]]:
    """Return the squares of each row of the whole grid, from the top."""
    size = 3**levels
    return [[square_at(row, column, levels) for column in range(size)] for row in range(size)]


def _format_squares(state: State, squares: Iterable[int], letters: Sequence[str]) -> str:
    """Return one character for each square. `letters` has those for an empty square, an X and an O."""
    first_square = first_square_node(state.rules)
    return "".join(letters[state.owner(first_square + square)] for square in squares)


def _format_boards(state: State, letters: str) -> str:
    return "/".join(_format_squares(state, range(9 * board, 9 * board + 9), letters) for board in range(9))


def _count_empty_runs(text: str) -> str:
    """Replace each run of dots by its length, as chess's FEN does."""
    return re.sub(r"\.+", lambda run: str(len(run[0])), text)


def _format_ufen_board(node: int) -> str:
    return "".join(str(flip_vertically(part) + 1) for part in node_path(node)) or "0"


def to_ufen(state: State) -> str:
    """Return a position in ufen. A fourth field names the winner of any board where both sides have a line."""
    ranks = "/".join(_format_squares(state, squares, ".XO") for squares in _squares_by_rank(state.rules.levels))
    winners = sorted(f"{_format_ufen_board(node)}={SIDES[side]}" for node, side in state.contested_boards().items())
    fields = _count_empty_runs(ranks), SIDES[state.turn], _format_ufen_board(state.target), ",".join(winners)
    return " ".join(fields).rstrip()


def to_ugi_position(state: State) -> str | None:
    """Return a position as UGI engines write it, where a last move stands for the target board.

    Returns None if that notation cannot express it, as when no mark of the opponent's could have sent the player there.
    """
    possible_last_moves = [square for square in set_bits(state.marks(1 - state.turn)) if 1 + square % 9 == state.target]
    if state.rules.recursive or state.contested_boards() or (state.target and not possible_last_moves):
        return None
    ranks, side, _ = to_ufen(state).lower().split()
    move_number = (state.marks(X) | state.marks(O)).bit_count() // 2 + 1
    last_move = GRID.square_names[possible_last_moves[0]] if possible_last_moves else "0000"
    return f"{ranks} {side} {move_number} {last_move}"


def _to_utn(state: State) -> str:
    return f"{_format_boards(state, '.xo')} {SIDES[state.turn].lower()} {state.target or '-'}"


def ufen_to_utn(text: str) -> str:
    """Convert a two-level position. It needs no rules, because utn shows only the marks, the turn and the target."""
    position = parse_position(text)
    first_square = first_square_node(STANDARD)
    state = State(STANDARD, position.turn, position.target, position.x << first_square, position.o << first_square)
    return _to_utn(state)


def _to_board_fen(state: State) -> str:
    target = state.target - 1 if state.target else "-"
    return f"{_count_empty_runs(_format_boards(state, '.xo'))} {SIDES[state.turn].lower()} {target}"


def _to_ultimattt(state: State) -> str:
    board_states = "".join("@" if node == state.target else ".XO#"[state.owner(node)] for node in _BOARD_NODES)
    return f"{SIDES[state.turn]};{board_states};{_format_boards(state, '.XO')}"


def _to_utttai(state: State) -> str:
    cells = _format_squares(state, range(81), "012")
    board_states = "".join(str(state.owner(node)) for node in _BOARD_NODES)
    target = (state.target - 1) % 10
    return f"{cells}{board_states}{state.turn + 1}{target}{state.result}"


POSITION_NOTATIONS: dict[str, Callable[[State], str]] = {
    "ufen": to_ufen,
    "utn": _to_utn,
    "board-fen": _to_board_fen,
    "ultimattt": _to_ultimattt,
    "utttai": _to_utttai,
}


def format_position(state: State, notation: str = "ufen") -> str:
    """Return a position as text. Raises UtttError for an unknown notation, or one that cannot express the position."""
    if notation not in POSITION_NOTATIONS:
        raise UtttError(f"unknown position notation {notation!r}; they are {', '.join(POSITION_NOTATIONS)}")
    if notation != "ufen" and state.rules.recursive:
        raise UtttError(f"{notation} has 81 squares; only ufen can express a recursive position")
    contested = state.contested_boards()
    if (contested and notation in ("utn", "board-fen")) or (notation == "ultimattt" and state.target in contested):
        raise UtttError(f"{notation} cannot say who first won a board where both sides have a line; ufen can")
    return POSITION_NOTATIONS[notation](state)
