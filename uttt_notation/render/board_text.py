"""A position as lines of text, with a style for each piece so that a terminal can colour it."""

from collections.abc import Mapping

from ..game.squares import square_at, square_path
from ..game.state import DRAW, State, first_square_node, node_at
from ..notations.moves import notation_for_levels

StyledText = tuple[str, str]
LEGEND = "[X] last move   * can be played   x o - a board won by X, won by O, drawn"


def styled_board_lines(
    state: State, last: int | None = None, notation: str = "grid", labels: Mapping[int, StyledText] | None = None
) -> list[list[StyledText]]:
    """The styles are frame, x, o, legal and empty, each perhaps with last, in-x, in-o or in-drawn.

    `labels` stand in place of some squares, and are three characters wide.
    """
    levels = state.rules.levels
    size, legal = 3**levels, state.legal_mask()
    has_axes = levels == 2 and notation == "grid"
    gaps = {3: "|", 9: "‖" if levels == 3 else "|"}
    lines: list[list[StyledText]] = []

    def rule(row: int) -> list[StyledText]:
        dash = "=" if levels == 3 and row % 9 == 0 else "-"
        return [("   +" + (dash * 9 + "+") * (size // 3), "frame")]

    for row in range(size):
        lines += [rule(row)] if row % 3 == 0 else []
        line = [(f"{9 - row:>2} " if has_axes else "   ", "frame")]
        for column in range(size):
            line += [(gaps[9 if column % 9 == 0 else 3], "frame")] if column % 3 == 0 else []
            square = square_at(row, column, levels)
            line.append((labels or {}).get(square) or _square(state, square, bool(legal >> square & 1), square == last))
        lines.append([*line, (gaps[9], "frame")])
    lines.append(rule(0))
    if has_axes:
        lines.append(
            [("    " + " ".join("".join(f" {file} " for file in files) for files in ("abc", "def", "ghi")), "frame")]
        )
    elif levels == 2 and 0 < legal.bit_count() <= 9:  # no axes can name these squares
        names = " ".join(notation_for_levels(notation).square_names[square] for square in state.legal_moves())
        lines.append([("   * ", "legal"), (names, "frame")])
    # The outer boards once more, small, beside the first rows.
    lines[1].append(("   boards", "frame"))
    for row in range(3):
        owners = [state.owner(1 + 3 * row + column) for column in range(3)]
        lines[2 + row] += [
            ("  ", "frame"),
            *((f" {'.XO-'[owner]}", ("empty", "x", "o", "empty")[owner]) for owner in owners),
        ]
    return lines


def _square(state: State, square: int, legal: bool, last: bool) -> StyledText:
    parts = square_path(square, state.rules.levels)
    board = next(filter(None, (state.owner(node_at(parts[:depth])) for depth in range(1, len(parts)))), 0)
    mark = state.owner(first_square_node(state.rules) + square)
    text = " XO"[mark] if mark else "*" if legal else ".xo-"[board]
    style = ("", "x", "o")[mark] or ("legal" if legal else "empty")
    style += " last" if last else f" in-{'drawn' if board == DRAW else 'xo'[board - 1]}" if board else ""
    return f"[{text}]" if last else f" {text} ", style


def plain_text(lines: list[list[StyledText]]) -> str:
    return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)


def board_text(state: State, last: int | None = None, notation: str = "grid") -> str:
    return plain_text(styled_board_lines(state, last, notation))
