"""Draws a position as lines of text. Each piece of a line has a style name, so that a terminal can colour it."""

from collections.abc import Mapping

from ..game.squares import square_at, square_path
from ..game.state import State, first_square_node, node_at
from ..notations.moves import notation_for_levels

# A piece of text, and its style names separated by spaces.
StyledText = tuple[str, str]

BOARD_LEGEND = "[X] last move   * can be played   x won by X   o won by O   - drawn"

# These are indexed by the owner of a square or board: nobody, X, O, or drawn.
_MARK_CHARACTERS = ".XO-"
_MARK_STYLES = ("empty", "x", "o", "empty")
_EMPTY_SQUARE_CHARACTERS = ".xo-"
_BOARD_STYLES = ("", " in-x", " in-o", " in-drawn")

_COLUMN_LETTERS = "     a  b  c   d  e  f   g  h  i "
_MAX_LISTED_MOVES = 9


def styled_board_lines(
    state: State, last_move: int | None = None, notation: str = "grid", labels: Mapping[int, StyledText] | None = None
) -> list[list[StyledText]]:
    """Return the lines of the drawing, each as a list of (text, style).

    A style is frame, x, o, legal or empty. A square may also have last, or the style of a decided board that it is in:
    in-x, in-o or in-drawn. `labels` replaces some squares with other text, which must be three characters wide.
    """
    levels = state.rules.levels
    size = 3**levels
    legal_mask = state.legal_mask()
    has_axes = levels == 2 and notation == "grid"
    outer_border = "‖" if levels == 3 else "|"
    labels = labels or {}

    lines: list[list[StyledText]] = []
    for row in range(size):
        if row % 3 == 0:
            lines.append(_horizontal_border(row, levels))
        line = [(f"{9 - row:>2} " if has_axes else "   ", "frame")]
        for column in range(size):
            if column % 3 == 0:
                line.append((outer_border if column % 9 == 0 else "|", "frame"))
            square = square_at(row, column, levels)
            is_legal = bool(legal_mask >> square & 1)
            line.append(labels.get(square) or _styled_square(state, square, is_legal, square == last_move))
        lines.append([*line, (outer_border, "frame")])
    lines.append(_horizontal_border(size, levels))

    if has_axes:
        lines.append([(_COLUMN_LETTERS, "frame")])
    elif levels == 2 and 0 < legal_mask.bit_count() <= _MAX_LISTED_MOVES:
        # Axes cannot name the squares in this notation, so the legal moves are listed instead.
        square_names = notation_for_levels(notation).square_names
        lines.append([("   * ", "legal"), (" ".join(square_names[square] for square in state.legal_moves()), "frame")])
    _append_board_owners(lines, state)
    return lines


def plain_text(lines: list[list[StyledText]]) -> str:
    """Join styled lines into one string, without their styles."""
    return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)


def board_text(state: State, last_move: int | None = None, notation: str = "grid") -> str:
    """Return the drawing of a position as one string, without styles."""
    return plain_text(styled_board_lines(state, last_move, notation))


def _horizontal_border(row_below: int, levels: int) -> list[StyledText]:
    dash = "=" if levels == 3 and row_below % 9 == 0 else "-"
    boards_across = 3 ** (levels - 1)
    return [("   +" + (dash * 9 + "+") * boards_across, "frame")]


def _styled_square(state: State, square: int, is_legal: bool, is_last_move: bool) -> StyledText:
    board_owner = _enclosing_board_owner(state, square)
    if square_owner := state.owner(first_square_node(state.rules) + square):
        character, style = _MARK_CHARACTERS[square_owner], _MARK_STYLES[square_owner]
    elif is_legal:
        character, style = "*", "legal"
    else:
        character, style = _EMPTY_SQUARE_CHARACTERS[board_owner], "empty"
    if is_last_move:
        return f"[{character}]", f"{style} last"
    return f" {character} ", style + _BOARD_STYLES[board_owner]


def _enclosing_board_owner(state: State, square: int) -> int:
    """Return the owner of the largest decided board that contains a square, or 0 if none is decided."""
    path = square_path(square, state.rules.levels)
    for depth in range(1, len(path)):
        if owner := state.owner(node_at(path[:depth])):
            return owner
    return 0


def _append_board_owners(lines: list[list[StyledText]], state: State) -> None:
    """Add a small map of who owns the nine boards, to the right of the first rows."""
    lines[1].append(("   boards", "frame"))
    for row, line in enumerate(lines[2:5]):
        line.append(("  ", "frame"))
        for column in range(3):
            owner = state.owner(1 + 3 * row + column)
            line.append((f" {_MARK_CHARACTERS[owner]}", _MARK_STYLES[owner]))
